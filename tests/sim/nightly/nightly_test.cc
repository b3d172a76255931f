#include "sim/nightly/nightly.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/regress/judge_folder.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"
#include "tests/sim/cli/program.h"
#include "tests/support/browser/browser.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
namespace regress = reports::regress;
using reports::Json;
using reports::RunStatus;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kWalk = R"(
  name: "walk" max_ticks: 60 tick_rate_hz: 4
  world { grid { open { columns: 8 rows: 8 } } }
  crowds { count: 2 }
  expect { value: "metrics.collisions" max: 0 }
)";

class NightlyTest : public testing::Test {
 protected:
  std::string At(const std::string& name) const { return scratch_.path() / name; }
  void Replace(const std::string& file, const std::string& from, const std::string& to) const {
    scratch_.Write(file, absl::StrReplaceAll(Contents(At(file)), {{from, to}}));
  }
  Json Verdicts(const std::string& out) const {
    return Json::parse(Contents(At(out + "/verdict.json")))["verdicts"];
  }
  // No slowdown is past this tolerance, so no test depends on a time.
  Outcome Night(const Words& more = {}) const {
    Words words = {"nightly",
                   "--out",
                   At("night"),
                   "--baseline",
                   At("baseline"),
                   "--library",
                   At("library"),
                   "--compare",
                   walk_,
                   "--compare-seeds=1",
                   "--seeds=2",
                   "--repeats=3",
                   "--time-tolerance=1000000"};
    words.insert(words.end(), more.begin(), more.end());
    return Foothold(words);
  }
  int Accept() const {
    return Foothold({"accept", At("night"), "--baseline", At("baseline")}).status;
  }
  void Establish() const {
    EXPECT_EQ(Night().status, 3);
    EXPECT_EQ(Accept(), 0);
  }

  Outcome NightInto(const std::string& out) const {
    return Foothold(
        {"nightly", "--out", At(out), "--library", At("library"), "--repeats=0", "--seeds=1"});
  }
  std::map<fs::path, std::string> FilesIn(const std::string& folder) const {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(At(folder))) {
      if (entry.is_regular_file()) files[entry.path()] = Contents(entry.path());
    }
    return files;
  }
  bool HasReports(const std::string& out) const {
    return fs::exists(At(out + "/report.html")) || fs::exists(At(out + "/report.md")) ||
           fs::exists(At(out + "/junit.xml")) || fs::exists(At(out + "/verdict.json"));
  }

  ScratchFolder scratch_;
  std::string walk_ = scratch_.Write("library/walk.txtpb", kWalk);
};

TEST_F(NightlyTest, RegressGivesZeroOneAndThree) {
  const auto compare = [&](const std::string& out, const std::string& setting) {
    return Foothold({"compare", walk_, "--strategies=cell,none", "--seeds=2", "--set", setting,
                     "--out", At(out)});
  };
  ASSERT_EQ(compare("a", "crowds[0].count=2").status, 0);
  EXPECT_EQ(Foothold({"regress", At("a"), At("a")}).status, 0);

  ASSERT_EQ(compare("b", "max_ticks=1").status, 0);
  const Outcome changed = Foothold({"regress", At("a"), At("b"), "--out", At("verdict")});
  EXPECT_EQ(changed.status, 1);
  // Its command gives the very hash that it reports.
  const Json finding = Verdicts("verdict")["behaviour"]["findings"][0];
  const Words command = absl::StrSplit(finding["command"].get<std::string>(), ' ');
  const Json run = Json::parse(Foothold({command.begin() + 1, command.end()}).out);
  EXPECT_THAT(changed.out, HasSubstr("→ " + run["state_hash"].get<std::string>()));

  fs::copy(At("a"), At("c"));
  const std::string rows = Contents(At("a/runs.csv"));
  scratch_.Write("c/runs.csv", rows.substr(0, rows.rfind('\n', rows.size() - 2) + 1));
  EXPECT_EQ(Foothold({"regress", At("a"), At("c")}).status, 3);
  EXPECT_EQ(Foothold({"accept", At("a"), "--baseline", At("kept")}).status, 0);
  EXPECT_EQ(Foothold({"accept", At("c"), "--baseline", At("kept")}).status, 3);
  EXPECT_EQ(Contents(At("kept/runs.csv")), rows);
  EXPECT_EQ(Foothold({"regress", At("nowhere"), At("a")}).status, 3);
  EXPECT_EQ(Foothold({"regress", At("a"), At("nowhere")}).status, 3);
  EXPECT_EQ(Foothold({"regress", At("a"), At("b"), "--out", At("b")}).status, 2);
  scratch_.Write("c/runs.csv", "damaged\n");
  EXPECT_EQ(Foothold({"regress", At("a"), At("c")}).status, 2);
}

TEST_F(NightlyTest, ASweepNeedsEveryShardAndItsFindingsCanBeRepeated) {
  const std::string study = scratch_.Write("study.txtpb", R"(
    scenarios { file: "library/walk.txtpb" } strategies: "cell" strategies: "none" seeds: 1
    factors { name: "rate" field: "tick_rate_hz" numbers: 5 numbers: 6 })");
  ASSERT_EQ(Foothold({"sweep", study, "--out", At("whole")}).status, 0);
  ASSERT_EQ(Foothold({"sweep", study, "--out", At("parts"), "--shard=0/2"}).status, 0);
  EXPECT_EQ(Foothold({"regress", At("whole"), At("parts")}).status, 3);
  ASSERT_EQ(Foothold({"sweep", study, "--out", At("parts"), "--shard=1/2"}).status, 0);
  EXPECT_EQ(Foothold({"regress", At("whole"), At("parts")}).status, 0);
  EXPECT_EQ(Foothold({"accept", At("whole"), "--baseline", At("parts")}).status, 2);
  EXPECT_EQ(Foothold({"regress", At("whole"), At("whole"), "--out", At("parts")}).status, 2);

  const Json run = Json::parse(
      Foothold({"run", walk_, "--set=tick_rate_hz=6", "--seed=1", "--json", "--strategy=cell"})
          .out);
  Replace("whole/runs.csv", "cell,1,ok," + run["state_hash"].get<std::string>(),
          "cell,1,ok,0000000000000000");
  EXPECT_THAT(
      Foothold({"regress", At("whole"), At("parts")}).out,
      HasSubstr("foothold run library/walk.txtpb --set tick_rate_hz=6 --set expect= --seed 1 "
                "--json --strategy cell\n"));
}

TEST_F(NightlyTest, ANightIsGreenOnlyAgainstAnAcceptedBaseline) {
  Establish();
  const Outcome again = Night();
  EXPECT_EQ(again.status, 0) << again.out;
  EXPECT_EQ(Verdicts("night")["time"]["answer"], "passed");
  EXPECT_EQ(Foothold({"regress", At("baseline"), At("night"), "--time-tolerance=1000000"}).out,
            again.out);

  Replace("library/walk.txtpb", "count: 2 }",
          R"(count: 2 profile: "slow" } profiles { name: "slow" speed: 0.1 })");
  const Outcome changed = Night();
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, HasSubstr("profiles[slow] added"));
  EXPECT_EQ(Accept(), 0);
  EXPECT_EQ(Night({"--judge-only"}).status, 0);
  EXPECT_EQ(regress::ReadHistory(At("night"))->size(), 3);

  fs::remove_all(At("night/comparisons"));
  EXPECT_EQ(Night({"--judge-only"}).status, 3);
  EXPECT_EQ(Accept(), 3);
  EXPECT_EQ(Foothold({"nightly", "--out", At("baseline/"), "--baseline", At("baseline")}).status,
            2);
}

TEST_F(NightlyTest, ABrokenNightIsRedAndCannotBeAccepted) {
  Establish();
  const std::string accepted = Contents(At("baseline/night.json"));
  Replace("library/walk.txtpb", "max: 0", "min: 1");
  scratch_.Write("library/typo.txtpb", "max_tiks: 3");
  const Outcome broken = Night();
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.out, HasSubstr("metrics.collisions is 0, expected at least 1"));
  EXPECT_THAT(broken.out, HasSubstr("did you mean 'max_ticks'"));
  EXPECT_EQ(Accept(), 1);
  EXPECT_EQ(Contents(At("baseline/night.json")), accepted);
}

TEST_F(NightlyTest, ABaselineIsNeverAnOutput) {
  Establish();
  fs::create_directory_symlink(At("baseline"), At("link"));
  const auto accepted = FilesIn("baseline");
  for (const char* out : {"baseline", "link/", "baseline/new"}) {
    EXPECT_THAT(NightInto(out).err, HasSubstr("an accepted baseline")) << out;
    EXPECT_THAT(Foothold({"regress", At("night"), At("night"), "--out", At(out)}).err,
                HasSubstr("an accepted baseline"));
  }
  const std::string stored = At("baseline/comparisons/walk");
  EXPECT_THAT(Foothold({"report", stored}).err, HasSubstr("an accepted baseline"));
  EXPECT_THAT(Foothold({"compare", "scenarios/library/control.txtpb", "--out", stored}).err,
              HasSubstr("an accepted baseline"));
  EXPECT_EQ(Foothold({"accept", At("night"), "--baseline", At("baseline/new")}).status, 2);
  EXPECT_EQ(FilesIn("baseline"), accepted);
}

TEST_F(NightlyTest, ABaselineIsReplacedWholeOrNotAtAll) {
  fs::create_directory(At("baseline"));
  Establish();
  const Words accept_study = {"accept", At("night/comparisons/walk"), "--baseline", At("link/")};
  fs::create_directory_symlink(At("baseline"), At("link"));
  const std::string notes = scratch_.Write("baseline/comparisons/notes.txt", "mine");
  const auto before = FilesIn("baseline");
  EXPECT_THAT(Foothold(accept_study).err, HasSubstr("such as comparisons/notes.txt"));
  EXPECT_EQ(FilesIn("baseline"), before);

  fs::remove(notes);
  EXPECT_EQ(Foothold(accept_study).status, 0);
  EXPECT_FALSE(fs::exists(At("baseline/night.json")) || fs::exists(At("baseline/comparisons")));
  EXPECT_EQ(Foothold({"regress", At("baseline"), At("night/comparisons/walk")}).status, 0);
  EXPECT_EQ(Accept(), 0);
  EXPECT_FALSE(fs::exists(At("baseline/manifest.json")));
  // The library, the night, the link, the baseline and the two before it: no draft is left.
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 6);
}

TEST_F(NightlyTest, NoFileOfTheUsersIsOverwritten) {
  EXPECT_EQ(NightInto("night").status, 3);
  for (const char* name : {"report.md", "report.html", "junit.xml", "verdict.json", "night.json",
                           "history.json", "comparisons"}) {
    const std::string file = scratch_.Write(std::string("mine/") + name, "{}");
    const auto before = FilesIn("mine");
    EXPECT_EQ(NightInto("mine").status, 2) << name;
    EXPECT_EQ(Foothold({"regress", At("night"), At("night"), "--out", At("mine")}).status, 2);
    EXPECT_EQ(Foothold({"accept", At("night"), "--baseline", At("mine")}).status, 2);
    EXPECT_EQ(FilesIn("mine"), before);
    fs::remove(file);
  }
  scratch_.Write("mine/notes.txt", "in nobody's way");
  EXPECT_EQ(NightInto("mine").status, 3);
}

TEST_F(NightlyTest, NoReportOutlivesACommandThatStopsEarly) {
  Establish();
  const auto before = FilesIn("night");
  EXPECT_EQ(Night({"--dry-run"}).status, 0);
  EXPECT_EQ(Night({"--dry-run", "--compare", At("nope")}).status, 2);
  EXPECT_EQ(FilesIn("night"), before);
  EXPECT_EQ(Night({"--compare", At("nope")}).status, 2);
  EXPECT_FALSE(HasReports("night"));
  EXPECT_EQ(Night({"--judge-only"}).status, 0);

  const auto judge = [&](const std::string& current) {
    return Foothold({"regress", At("baseline"), At(current), "--out", At("out"), "--json"});
  };
  EXPECT_EQ(judge("night").status, 0);
  const Outcome absent = judge("nothing");
  EXPECT_EQ(absent.status, 3);
  EXPECT_EQ(Json::parse(absent.out)["colour"], "amber");
  EXPECT_EQ(Contents(At("out/verdict.json")), absent.out);
  scratch_.Write("night/night.json", "damaged");
  EXPECT_EQ(judge("night").status, 2);
  EXPECT_FALSE(HasReports("out"));
}

TEST_F(NightlyTest, ADamagedHistoryIsSetAside) {
  Establish();
  scratch_.Write("night/history.json", "first");
  scratch_.Write("other/history.json", "other");
  const Outcome night = Night({"--history", At("other")});
  EXPECT_EQ(night.status, 0);
  EXPECT_THAT(night.err, HasSubstr("set aside as " + At("night/history.damaged.json")));
  EXPECT_EQ(Contents(At("other/history.json")), "other");
  scratch_.Write("night/history.json", "second");
  EXPECT_EQ(Night({"--judge-only"}).status, 0);
  EXPECT_EQ(Contents(At("night/history.damaged.json")), "first");
  EXPECT_EQ(Contents(At("night/history.damaged.2.json")), "second");
}

TEST_F(NightlyTest, EachTimingIsCalibratedAndAnOlderNightStillOpens) {
  Establish();
  const regress::Night night = *regress::ReadNight(At("night"));
  EXPECT_EQ(night.calibration.size(), 3);
  EXPECT_EQ(night.timings.at(0).seconds.size(), 3);
  Json older = Json::parse(Contents(At("baseline/night.json")));
  ASSERT_EQ(older.erase("calibration") + older.erase("source_digest"), 2);
  scratch_.Write("baseline/night.json", older.dump());
  EXPECT_EQ(Night({"--judge-only"}).status, 0);
}

// Its code and its calibration take these multiples of their usual times.
regress::Night TimedNight(double code, double calibration) {
  return {.machine = "here",
          .cases = {{.name = "walk", .run = {}}},
          .timings = {{.name = "walk", .seconds = {code, 1.001 * code, 0.999 * code}}},
          .calibration = {calibration, 1.001 * calibration, 0.999 * calibration}};
}

regress::Judgement JudgeNights(const regress::Night& before, const regress::Night& now) {
  return JudgeResults(regress::Results(before), now);
}

TEST(NightVerdictTest, ASlowMachineExcusesOnlyItsOwnShareOfARise) {
  using enum regress::Answer;
  const regress::Night usual = TimedNight(1, 1);
  EXPECT_EQ(JudgeNights(usual, TimedNight(1.5, 1)).answer(), kFailed);
  EXPECT_EQ(JudgeNights(usual, TimedNight(1.75, 1.5)).answer(), kPassed);  // 1.5 * 1.2 = 1.8
  EXPECT_EQ(JudgeNights(usual, TimedNight(1.85, 1.5)).answer(), kFailed);
  EXPECT_EQ(JudgeNights(usual, TimedNight(1, 0.5)).answer(), kPassed);
  regress::Night older = usual;
  older.calibration.clear();
  EXPECT_EQ(JudgeNights(older, TimedNight(1.5, 1.5)).answer(), kFailed);

  const regress::Judgement slow = JudgeNights(usual, TimedNight(1.5, 1.5));
  EXPECT_THAT(JudgementMarkdown(slow), HasSubstr("a machine that was 50% slower"));
  EXPECT_THAT(JudgementText(slow), HasSubstr("(+50%), which the slower machine explains"));
}

TEST(NightVerdictTest, ARiseThatMayBeNoiseIsNotFoldedAway) {
  regress::Night noisy = TimedNight(1, 1);
  noisy.timings[0].seconds = {1, 1, 8};
  const std::string page = JudgementPage(JudgeNights(TimedNight(1, 1), noisy), nullptr);
  EXPECT_THAT(page, HasSubstr("which may be noise"));
  EXPECT_THAT(page, Not(HasSubstr("What passed")));
}

TEST(NightVerdictTest, TheHeadlineSaysWhenTimeWasNotCompared) {
  regress::Night elsewhere = TimedNight(2, 1);
  EXPECT_EQ(Headline(JudgeNights(elsewhere, elsewhere)),
            "Green: nothing is broken, changed or missing.");
  elsewhere.machine = "there";
  EXPECT_EQ(Headline(JudgeNights(TimedNight(1, 1), elsewhere)),
            "Green: nothing is broken, changed or missing; time was not compared.");
}

TEST(NightVerdictTest, AMetricThatTheBaselineLacksIsListedAndIsAmberWithinOneBuild) {
  using enum regress::Answer;
  regress::Night before = TimedNight(1, 1);
  before.build.commit = "abc";
  regress::Night now = before;
  now.cases[0].run.metrics.Set("trips", 1);
  EXPECT_EQ(JudgeNights(before, now).answer(), kIncomplete);
  before.source_digest = now.source_digest = "1";
  now.build.commit = "def";
  EXPECT_EQ(JudgeNights(before, now).answer(), kIncomplete);
  now.source_digest = "2";
  EXPECT_EQ(JudgeNights(before, now).answer(), kPassed);
  EXPECT_THAT(JudgementText(JudgeNights(before, now)), HasSubstr("trips: not compared"));
}

TEST_F(NightlyTest, TheSoakRecordsItsSeedsAndFailsForWhatItNeverReached) {
  const Outcome night = Foothold({"nightly", "--out", At("night"), "--library", At("library"),
                                  "--repeats=0", "--fixed-seeds=2", "--fresh-seeds=1"});
  EXPECT_EQ(night.status, 1);
  EXPECT_EQ(Verdicts("night")["situations"]["answer"], "failed");
  const regress::Night stored = *regress::ReadNight(At("night"));
  ASSERT_EQ(stored.cases.size(), 4);
  EXPECT_EQ(stored.cases[2].run.state_hash, RunSeed(1).trial.hash);
  EXPECT_GT(std::stoull(stored.cases[3].name), 1000000);
  for (const std::string& situation : RunSeed(0).trial.situations)
    EXPECT_GE(stored.situations.at(situation), 1);
}

TEST_F(NightlyTest, ACrashOrAHangCostsOnlyItsOwnCase) {
  const auto generate = [](uint64_t seed, int /*attempt*/) {
    if (seed == 0) _exit(9);
    if (seed >= 100) sleep(3600);
    return GeneratedScenario();
  };
  std::vector<regress::Night> saved;
  const NightListener listener = {[&](const regress::Night& night) {
                                    saved.push_back(night);
                                    return Status();
                                  },
                                  [](std::string_view) { return Progress(); }};
  const regress::Night crashed = *RunNight(
      {.out = At("night"), .library = {{{"walk", walk_}}}, .fixed_seeds = 2, .generate = generate},
      listener);
  EXPECT_EQ(crashed.cases[0].run.status, RunStatus::kOk);
  EXPECT_EQ(crashed.cases[1].run.status, RunStatus::kCrashed);
  EXPECT_NE(crashed.cases[2].run.status, RunStatus::kMissing);
  // Whenever it is killed, what it has saved is not green.
  EXPECT_EQ(JudgeResults(regress::Results(saved[1]), saved[1]).answer(),
            regress::Answer::kIncomplete);
  EXPECT_EQ(saved[0].cases[0].run.status, RunStatus::kMissing);

  const regress::Night hung = *RunNight({.out = At("night"),
                                         .fresh_seeds = 1000,
                                         .first_fresh_seed = 100,
                                         .time_limit_seconds = 0.05,
                                         .generate = generate},
                                        listener);
  EXPECT_EQ(hung.cases[2].run.status, RunStatus::kTimedOut);
  EXPECT_EQ(hung.cases[3].run.status, RunStatus::kMissing);
}

TEST_F(NightlyTest, ThePageShowsTheColourAndTheTrendsOnAPhone) {
  SKIP_WITHOUT_CHROMIUM();
  Establish();
  scratch_.Write("library/<script>alert(1).txtpb", "max_tiks: 3");
  EXPECT_EQ(Night().status, 1);
  Browser browser;
  browser.Open(At("night/report.html"), kPhone);
  EXPECT_EQ(browser.Evaluate("document.querySelector('h1').textContent"),
            "Red: failed on invariants.");
  EXPECT_EQ(browser.Evaluate("document.querySelectorAll('.nights tbody tr').length"), 2);
  EXPECT_EQ(browser.Evaluate(
                "[...document.querySelectorAll('.nights th .answer')].filter(a => "
                "a.getBoundingClientRect().right < innerWidth).map(a => a.className).join()"),
            "answer red,answer amber");
  EXPECT_EQ(browser.Evaluate("document.querySelectorAll('figure svg').length"), 1);
  EXPECT_EQ(browser.Evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
  EXPECT_EQ(browser.Evaluate("document.body.innerText.includes('<script>alert(1)')"), true);
  EXPECT_TRUE(fs::exists(At(
      "night/" + browser.Evaluate("document.links[0].getAttribute('href')").get<std::string>())));
  EXPECT_THAT(browser.Problems(), IsEmpty());
  const std::string junit = Json(Contents(At("night/junit.xml"))).dump();
  EXPECT_EQ(browser.Evaluate("new DOMParser().parseFromString(" + junit +
                             ", 'text/xml').querySelectorAll('failure, parsererror').length"),
            2);
}

}  // namespace
}  // namespace foothold::sim
