#include "reports/study/report.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <map>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/model/work_weights.h"
#include "reports/store/result_folder.h"
#include "reports/store/result_writer.h"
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
  StudyRuns study = LevelStudy({.strategies = names,
                                .scenarios = {names[0], names[1]},
                                .factors = {{names[0], {"1", "10", "100"}, false, "obstacles/s"},
                                            {names[1], {names[1], names[2]}, true}},
                                .seeds = 8,
                                .tuning_seeds = 2});
  RandomStream random(1, "eventful");
  Plant(study, "missed", [&](const RunPlace& at) {
    return (at.strategy == 1 ? 20 * at.Level(0) : at.strategy == 2 ? 90 : 20) + random.Uniform();
  });
  Plant(study, "guard_stops",
        [&](const RunPlace& at) { return at.strategy == 2 ? 50 + random.Uniform() : 0; });
  Plant(study, "detected", [](const RunPlace&) { return 1; });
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
  ExpectInOrder(files["report.html"], {"<h1>With 1 of 480 runs",
                                       "replay.html",
                                       "<h2>Failures",
                                       "<h2>Ranking",
                                       "<h2>Paired differences",
                                       "<h2>Work",
                                       "<h2>Detection",
                                       "<h2>Shadow misses",
                                       "<h2>Factors",
                                       "a (obstacles/s)",
                                       "Crossover",
                                       "100 minus 1",
                                       "<h2>Combinations",
                                       "<h2>Families",
                                       "<h2>Tuning",
                                       "<h2>Diagnoses",
                                       "flags others late",
                                       "<h2>All metrics",
                                       "href=\"runs.csv",
                                       "href=\"tables/means.csv",
                                       "<h2>Method",
                                       "1001 to 1002"});
  for (const char* outside : {"://", "src=", "url(", "<link", "<script", "CPU"})
    EXPECT_THAT(files["report.html"], Not(HasSubstr(outside))) << outside;
  ExpectInOrder(report.text, {"With 1 of 480", "crashed", "arrival rate", "Tuning chose",
                              "clearly worse at a=100", "flags others late"});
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
  for (const std::string name :
       {"means", "differences", "level_differences", "winners", "crossovers", "tuning", "failures"})
    EXPECT_EQ(summary[name].size() + 1, std::ranges::count(files["tables/" + name + ".csv"], '\n'))
        << name;
  const Json row = *std::ranges::find_if(summary["differences"],
                                         [](const Json& r) { return r["metric"] == "missed"; });
  EXPECT_EQ(row["difference"], -5);
  EXPECT_EQ(row["verdict"], "better");
  EXPECT_EQ(summary["fronts"]["checks"], Json::array({"other"}));
}

TEST(StudyReportTest, AComparisonHasItsKeysFilesAndRemarks) {
  ComparisonRuns runs = WarehouseRuns();
  runs.notes.resize(runs.strategies.size());
  runs.notes[0].differences = {"no_guard=true"};
  const Report report = MakeReport(StudyOfComparison(runs, std::nullopt));
  ExpectInOrder(report.text, {"at once ('centerline')", "late ('periodic')"});
  auto files = FilesOf(report);
  const Json summary = Json::parse(files["summary.json"]);
  for (const char* key :
       {"failures", "diagnoses", "finding", "fronts", "intervals", "pairs", "ranked_by", "ranking",
        "scenario", "seeds", "shadow_driver", "work_price", "winners_by_price"})
    EXPECT_TRUE(summary.contains(key)) << key;
  for (const char* name : {"figures/difference_missed.svg", "figures/front_checks.svg",
                           "tables/results.tex", "tables/work.md"})
    EXPECT_TRUE(files.contains(name)) << name;
  for (const char* name : {"summary.json", "report.html", "tables/ranking.csv", "tables/results.md",
                           "tables/results.tex", "figures/price.svg"})
    EXPECT_THAT(files[name], HasSubstr("guard=true")) << name;
  ExpectInOrder(files["report.html"], {"<h1>", "<h2>Ranking", "<h2>The map", "Clang 22.1.0"});
  for (const char* absent : {"replay.html", "so large"})
    EXPECT_THAT(files["report.html"], Not(HasSubstr(absent)));
  for (const MetricInfo& info : kMetrics)
    EXPECT_THAT(files["report.html"], HasSubstr("<small>" + std::string(info.name) + ": "));
}

TEST(StudyReportTest, AFolderOfTheLastReleaseKeepsItsMetricOrIsRankedByTrips) {
  StudyRuns study =
      *ReadResults(std::vector<std::filesystem::path>{"tests/reports/store/formats/1"});
  const auto ranked_by = [&] {
    return Json::parse(FilesOf(MakeReport(study))["summary.json"])["ranked_by"];
  };
  EXPECT_EQ(ranked_by(), Json::array({"missed"}));
  study = *ReadResults(std::vector<std::filesystem::path>{"tests/reports/store/formats/1_compare"});
  EXPECT_EQ(ranked_by(), Json::array({"trips"}));
  EXPECT_THAT(MakeReport(study).text, HasSubstr("a release that had no score"));
}

TEST(StudyReportTest, TheCountsBehindWorkStandSideBySideWithTheirWeights) {
  StudyRuns study = LevelStudy({});
  for (const WorkWeight& weight : kWorkWeights)
    Plant(study, weight.metric, [](const RunPlace& at) { return 7 * at.strategy; });
  Plant(study, "work_jps_expansions", [](const RunPlace&) { return 0; });
  const std::string table = FilesOf(MakeReport(study))["tables/work_counts.md"];
  const std::vector<std::string> between_rows = absl::StrSplit(table, "ns) | 0 | 7 |\n");
  EXPECT_EQ(between_rows.size() - 1, kWorkWeights.size() - 1);
  EXPECT_THAT(table, testing::ContainsRegex(R"(astar expansions \([0-9.]+ ns\))"));
  EXPECT_THAT(table, Not(HasSubstr("jps")));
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

// The cells that reach past the window, or that their own box cuts.
constexpr const char* kCutCells = R"js([...document.querySelectorAll('td, th')].filter(cell =>
  cell.getBoundingClientRect().right > innerWidth || cell.scrollWidth > cell.clientWidth + 1
).map(cell => cell.textContent))js";

TEST(StudyReportTest, APhoneShowsEveryDigitAndLabelAndAFrontOneMarkerEach) {
  SKIP_WITHOUT_CHROMIUM();
  const ScratchFolder scratch;
  Browser browser;
  StudyRuns sweep = EventfulStudy({"mean lifetime of the obstacles that churn puts in the aisles",
                                   "periodic:response=REPLAN", "corridor:planner=dstar_lite"});
  sweep.primary_metric = Metric("mean_ticks_to_arrive");
  Plant(sweep, "mean_ticks_to_arrive", [](const RunPlace& at) { return at.strategy * at.seed; });
  for (const StudyRuns& study : {sweep, StudyOfComparison(WarehouseRuns())}) {
    ASSERT_TRUE(WriteResultFolder(study, MakeReport(study).files, scratch.path()).ok());
    browser.Open(scratch.path() / "report.html", {.width = 390});
    browser.Evaluate("document.querySelectorAll('details').forEach(d => d.open = true)");
    EXPECT_EQ(browser.Evaluate(kCutCells), Json::array());
    EXPECT_EQ(browser.Evaluate(kClippedText), Json::array());
    EXPECT_THAT(browser
                    .Evaluate("[...document.querySelectorAll('svg text, p')]"
                              ".map(e => e.textContent).join()")
                    .get<std::string>(),
                Not(testing::ContainsRegex("…|[Mm]ean mean")));
  }
  EXPECT_EQ(browser.Evaluate("getComputedStyle(document.querySelectorAll('#results td')[1], "
                             "'::before').content"),
            "\"score\"");
  // Six of the nine contenders have no misses, and several of those coincide.
  EXPECT_EQ(browser.Evaluate(R"js([...document.querySelectorAll('#front svg')].map(
                svg => svg.querySelectorAll('path[d$="z"]').length))js"),
            Json(std::vector(5, 9)));
}

TEST(StudyReportTest, EveryLatexTableCompilesAndFitsADefaultArticle) {
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system("kpsewhich booktabs.sty >/dev/null 2>&1") != 0)
    GTEST_SKIP() << "pdflatex with the package booktabs is not on PATH";
  const ScratchFolder scratch;
  std::string body;
  std::vector<std::string> names = kHostileNames;
  names.insert(names.end(), {"é漢 mmm www MMM @@@ %%% ---", "periodic:response=REPLAN"});
  for (const StudyRuns& study : {StudyOfComparison(WarehouseRuns()), EventfulStudy(names)}) {
    for (const auto& [name, content] : FilesOf(MakeReport(study))) {
      if (!name.ends_with(".tex")) continue;
      // A table of an ordinary comparison also fits the height of a float.
      body += study.kind == StudyRuns::Kind::kSweep ? content
                                                    : "\\begin{table}\\centering\n" + content +
                                                          "\\caption{A}\\end{table}\\clearpage\n";
    }
  }
  scratch.Write("all.tex", "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n" +
                               body + "\\end{document}\n");
  const int status = std::system(  // NOLINT(bugprone-command-processor)
      std::format(
          "cd {} && pdflatex -draftmode -interaction=batchmode -no-shell-escape all >/dev/null",
          ShellWord(scratch.path().string()))
          .c_str());
  const std::string log = Contents(scratch.path() / "all.log");
  EXPECT_EQ(status, 0) << log;
  EXPECT_THAT(log, Not(testing::ContainsRegex("Overfull|too large")));
}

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
    // A label of points that coincide lists several.
    const std::string page = absl::StrReplaceAll(
        FilesOf(MakeReport(shown))["report.html"],
        {{", zzb</text>", ""}, {", zzc</text>", ""}, {", zzb, zzc</text>", ""}});
    EXPECT_THAT(page, HasSubstr("&#39;zza&#39;"));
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
