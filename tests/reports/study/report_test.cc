#include "reports/study/report.h"

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reports/comparison_files.h"
#include "reports/comparison_table.h"
#include "reports/json.h"
#include "reports/summary.h"
#include "reports/text.h"
#include "tests/reports/sample_runs.h"
#include "tests/reports/study/sample_study.h"
#include "tests/support/browser/browser.h"
#include "tests/support/files.h"

namespace foothold::reports {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::map<std::string, std::string> FilesOf(const Report& report) {
  std::map<std::string, std::string> files;
  for (const auto& [name, content] : report.files) {
    if (content) EXPECT_TRUE(files.emplace(name, *content).second) << name;
  }
  return files;
}

void ExpectInOrder(const std::string& text, const std::vector<std::string>& parts) {
  size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part;
  }
}

// It has a failure, a crossover, a diagnosis and a tuned factor.
StudyRuns EventfulStudy(const std::vector<std::string>& names) {
  StudyRuns study = LevelStudy(
      {.strategies = names,
       .scenarios = {names[0], names[1]},
       .factors = {{names[0], {"1", "10", "100"}}, {names[1], {names[1], names[2]}, true}},
       .seeds = 8,
       .tuning_seeds = 2});
  RandomStream random(1, "eventful");
  Plant(study, "missed", [&](const RunPlace& at) {
    return (at.strategy == 1 ? 20 * at.Level(0) : at.strategy == 2 ? 90 : 20) + random.Uniform();
  });
  Plant(study, "guard_stops", [](const RunPlace& at) { return at.strategy == 2 ? 50 : 0; });
  Plant(study, "checks", [](const RunPlace& at) { return 1000 * at.strategy; });
  study.conditions[0].runs.closed_loop[1][0] = {.status = RunStatus::kCrashed,
                                                .failures = {names[0]}};
  study.name = study.description = study.resolved_study = names[0];
  study.replay_page = "<p>";
  return study;
}

const std::vector<std::string> kHostileNames = {
    "<script>alert(1)</script>", "=1+1", "a,\"b\"", "$(x)", "50%_\\", "../x", "[a]|*\xff\n",
    std::string(300, 'W')};

TEST(StudyReportTest, ThePageLeadsWithTheFindingAndNeedsNothingFromOutside) {
  const StudyRuns study = EventfulStudy({"a", "b", "c"});
  const Report report = MakeReport(study);
  auto files = FilesOf(report);
  ExpectInOrder(files["report.html"],
                {"<h1>With 1 of 480 runs", "replay.html", "<h2>Failures", "<h2>Results",
                 "<h2>Paired differences", "<h2>Misses against work", "<h2>Factors", "Crossover",
                 "<h2>Families", "<h2>Tuning", "<h2>Diagnoses", "closed doors", "<h2>All metrics",
                 "<h2>Method", "1001 to 1002"});
  for (const char* outside : {"://", "src=", "url(", "<link", "<script", "CPU"})
    EXPECT_THAT(files["report.html"], Not(HasSubstr(outside))) << outside;
  ExpectInOrder(report.text, {"With 1 of 480", "crashed", "arrival rate", "Tuning chose",
                              "clearly worse at a=100", "closed doors"});
  for (const std::string_view line : absl::StrSplit(report.text, '\n'))
    EXPECT_LE(DisplayWidth(line), 100) << line;
  EXPECT_EQ(FilesOf(MakeReport(study)), files);
}

TEST(StudyReportTest, TheSummaryAndTheCsvFilesHoldTheSameRows) {
  StudyRuns study = LevelStudy({.factors = {{"rate", {"1", "2"}}}});
  Plant(study, "missed",
        [](const RunPlace& at) { return at.strategy == 0 ? 4 + 2 * at.Level(0) : 0; });
  auto files = FilesOf(MakeReport(study));
  EXPECT_THAT(files["tables/means.csv"], HasSubstr("\nall,,,base,missed,5,5,5,10,2,20,20,\n"));
  EXPECT_THAT(files["tables/means.csv"],
              HasSubstr("\nfactor,rate,2,other,missed,0,0,0,10,1,10,10,0.2588"));
  EXPECT_THAT(files["tables/differences.csv"],
              HasSubstr("\nfactor,rate,2,other,base,missed,-6,-6,-6,10,1,10,10,"));
  const Json summary = Json::parse(files["summary.json"]);
  for (const std::string name : {"means", "differences", "crossovers", "tuning", "failures"})
    EXPECT_EQ(summary[name].size() + 1, std::ranges::count(files["tables/" + name + ".csv"], '\n'))
        << name;
  const Json row = *std::ranges::find_if(summary["differences"],
                                         [](const Json& r) { return r["metric"] == "missed"; });
  EXPECT_EQ(row["difference"], -5);
  EXPECT_EQ(row["verdict"], "better");
  EXPECT_EQ(summary["fronts"]["checks"], Json::array({"other"}));
}

TEST(StudyReportTest, AComparisonKeepsItsTableAndKeysAndGainsTheRest) {
  const Comparison comparison = Analyse(WarehouseRuns());
  const Report report = MakeReport(StudyOfComparison(comparison.runs, std::nullopt));
  EXPECT_THAT(report.text, testing::StartsWith(ComparisonTable(comparison)));
  EXPECT_THAT(report.text, HasSubstr("Running into closed doors ('none', 'centerline' and"));
  auto files = FilesOf(report);
  Json summary = Json::parse(files["summary.json"]);
  for (const char* added : {"diagnoses", "fronts", "intervals"}) EXPECT_EQ(summary.erase(added), 1);
  EXPECT_EQ(summary, ComparisonToJson(comparison));
  for (const char* name : {"figures/difference_missed.svg", "figures/front_checks.svg",
                           "tables/results.tex", "tables/work.md"})
    EXPECT_TRUE(files.contains(name)) << name;
  ExpectInOrder(files["report.html"], {"<h1>", "<h2>Ranking", "<h2>The map", "Clang 22.1.0"});
  for (const char* absent : {"replay.html", "so large"})
    EXPECT_THAT(files["report.html"], Not(HasSubstr(absent)));
  for (const MetricInfo& info : kMetrics)
    EXPECT_THAT(files["report.html"], HasSubstr("<th>" + std::string(info.name) + "<small>"));
}

TEST(StudyReportTest, TimeStaysInItsOwnFiles) {
  StudyRuns study = LevelStudy({});
  const auto untimed = FilesOf(MakeReport(study));
  study.conditions[0].runs.cpu_seconds.assign(2, std::vector(10, 0.125));
  auto timed = FilesOf(MakeReport(study));
  EXPECT_THAT(timed["tables/time.md"], HasSubstr("| other | 0.125 |"));
  for (const auto& [name, content] : untimed)
    EXPECT_EQ(timed[name] == content, name != "report.html") << name;
}

TEST(StudyReportTest, NamesStayTextAndPickNoPath) {
  const Report report = MakeReport(EventfulStudy(kHostileNames));
  auto files = FilesOf(report);
  for (const auto& [name, content] : files) {
    EXPECT_THAT(name, testing::MatchesRegex(R"(((figures|tables)/)?[a-z0-9_]+\.[a-z]+)"));
    if (!name.ends_with(".json") && !name.ends_with(".csv"))
      EXPECT_THAT(content, Not(HasSubstr("<script>"))) << name;
    EXPECT_EQ(ValidUtf8(content), content) << name;
  }
  EXPECT_THAT(files["tables/means.csv"], HasSubstr("\nfactor,'=1+1,'=1+1,\"a,\"\"b\"\"\",missed,"));
  EXPECT_EQ(Json::parse(files["summary.json"])["means"].back()["factor"], "=1+1");
}

// Any mix of gaps in a small study, down to no run at all.
TEST(StudyReportTest, NoPatternOfFailuresBreaksIt) {
  RandomStream random(1, "patterns");
  for (int trial = 0; trial < 24; ++trial) {
    StudyRuns study =
        LevelStudy({.factors = {{"a", {"0", "1e300"}}, {"b", {"1", "1.0"}, trial % 2 == 0}},
                    .seeds = 1 + random.Below(3),
                    .tuning_seeds = random.Below(3)});
    Plant(study, "missed", [&](const RunPlace&) {
      return random.Chance(0.2) ? std::nullopt : std::optional(random.Uniform());
    });
    const double loss = (trial % 6) / 5.0;
    const auto spoil = [&](std::vector<RunResult>& runs) {
      for (RunResult& run : runs) {
        if (random.Chance(loss))
          run = {.status = random.Chance(0.5) ? RunStatus::kMissing : RunStatus::kFailed};
      }
    };
    for (Condition& condition : study.conditions) {
      for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
        std::ranges::for_each(runs->closed_loop, spoil);
        spoil(runs->shadow_runs);
      }
    }
    study.conditions.erase(study.conditions.begin() + trial % 4);
    if (trial >= 18) study = StudyOfComparison(study.conditions[0].runs, std::nullopt);
    auto files = FilesOf(MakeReport(study));
    EXPECT_TRUE(Json::accept(files["summary.json"]));
    EXPECT_THAT(files["report.html"], Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]")))
        << trial;
  }
}

constexpr const char* kClippedText =
    R"js([...document.querySelectorAll('svg.plot text')].filter(text => {
  const [inner, outer] = [text, text.ownerSVGElement].map(e => e.getBoundingClientRect());
  return inner.left < outer.left - 2 || inner.right > outer.right + 2 || inner.top < outer.top - 2 ||
         inner.bottom > outer.bottom + 2;
}).map(text => text.textContent))js";

TEST(StudyReportTest, PagesAndFiguresWorkInABrowser) {
  SKIP_WITHOUT_CHROMIUM();
  const ScratchFolder scratch;
  Browser browser;
  for (const StudyRuns& study :
       {StudyOfComparison(WarehouseRuns(), std::nullopt), EventfulStudy(kHostileNames)}) {
    ASSERT_TRUE(WriteResultFolder(study, MakeReport(study).files, scratch.path()).ok());
    browser.Open(scratch.path() / "report.html", {.width = kPhone.width, .dark = true});
    browser.Evaluate("document.querySelectorAll('details').forEach(d => d.open = true)");
    EXPECT_LE(browser.Evaluate("document.documentElement.scrollWidth"), kPhone.width);
    EXPECT_EQ(browser.Evaluate(kClippedText), Json::array());
    EXPECT_EQ(browser.Evaluate("getComputedStyle(document.querySelector('.plot .strong')).fill"),
              "rgb(232, 234, 237)");
    EXPECT_EQ(browser.Evaluate("document.scripts.length"), 0);
    EXPECT_THAT(browser.Evaluate("document.title").get<std::string>(),
                testing::StartsWith(study.name));
    for (const Json& link : browser.Evaluate(
             "[...document.links].map(a => a.getAttribute('href')).filter(h => h[0] != '#')"))
      EXPECT_TRUE(std::filesystem::exists(scratch.path() / link.get<std::string>())) << link;
    EXPECT_THAT(browser.Problems(), IsEmpty());
  }
  browser.Open(scratch.path() / "figures/factor_2_1_1_missed.svg", {.dark = true});
  EXPECT_EQ(
      browser.Evaluate(
          "document.documentElement.tagName + document.querySelectorAll('parsererror').length"),
      "svg0");
  EXPECT_EQ(browser.Evaluate("getComputedStyle(document.querySelector('.strong')).fill"),
            "rgb(27, 31, 36)");
  EXPECT_THAT(browser.Evaluate("document.documentElement.textContent").get<std::string>(),
              HasSubstr(kHostileNames[0]));
  EXPECT_THAT(browser.Problems(), IsEmpty());
}

TEST(StudyReportTest, ExportedFactorTablesSayWhatTheyLeaveOutAndWhatIsLinked) {
  StudyRuns study = LevelStudy(
      {.scenarios = {"a", "b"}, .factors = {{"rate", {"1", "2"}}, {"life", {"1", "2"}}}});
  std::erase_if(study.conditions, [](const Condition& c) {
    return c.levels[0] != c.levels[1] || (c.family == "b" && c.levels[0] == 1);
  });
  auto files = FilesOf(MakeReport(study));
  for (const char* name : {"tables/factor_1_rate.md", "tables/factor_1_rate.tex"}) {
    EXPECT_THAT(files[name], HasSubstr("The factor life changes with rate."));
    EXPECT_THAT(files[name], HasSubstr("leaves out 1 condition"));
  }
}

TEST(StudyReportTest, NoSentenceOrCaptionHasABareStrategy) {
  StudyRuns study = EventfulStudy({"a", "b", "c"});
  for (Condition& condition : study.conditions) {
    for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      runs->driver = "zz";
      for (std::string& name : runs->strategies) {
        for (RunResult& run : runs->shadow_runs) run.shadow["zz" + name] = run.shadow[name];
        name.insert(0, "zz");
      }
    }
  }
  for (const StudyRuns& shown : {study, StudyOfComparison(study.conditions[0].runs)}) {
    // Only a cell or a label that is nothing but the name has it straight after a tag.
    const std::string page = FilesOf(MakeReport(shown))["report.html"];
    EXPECT_THAT(page, HasSubstr("&#39;zzc&#39;"));
    for (const char* bare : {" zz", "(zz", "<h1>zz", "<p>zz", "<b>zz"})
      EXPECT_EQ(page.substr(std::min(page.find(bare), page.size()), 60), "");
  }
}

TEST(StudyReportTest, LatexGetsNoCharacterThatWouldStopIt) {
  auto files = FilesOf(MakeReport(LevelStudy({.strategies = {"é漢", "b"}})));
  EXPECT_THAT(files["tables/results.tex"],
              HasSubstr(R"(é{\ifdefined\Umathcode{}漢\else(U+6F22)\fi})"));
}

}  // namespace
}  // namespace foothold::reports
