#include "sim/nightly/nightly.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "reports/json.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/results.h"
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
                   "--fixed-seeds=0",
                   "--fresh-seeds=0",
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

  ASSERT_EQ(compare("b", "tick_rate_hz=5").status, 0);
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
  EXPECT_EQ(Foothold({"accept", At("c"), "--baseline", At("a")}).status, 3);
  EXPECT_EQ(Contents(At("a/runs.csv")), rows);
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

  const Json run = Json::parse(
      Foothold({"run", walk_, "--set=tick_rate_hz=6", "--seed=1", "--json", "--strategy=cell"})
          .out);
  Replace("whole/runs.csv", "cell,1,ok," + run["state_hash"].get<std::string>(),
          "cell,1,ok,0000000000000000");
  EXPECT_THAT(Foothold({"regress", At("whole"), At("parts")}).out,
              HasSubstr("foothold run library/walk.txtpb --set tick_rate_hz=6 --seed 1 --json "
                        "--strategy cell\n"));
}

TEST_F(NightlyTest, ANightIsGreenOnlyAgainstAnAcceptedBaseline) {
  Establish();
  const Outcome again = Night();
  EXPECT_EQ(again.status, 0) << again.out;
  EXPECT_EQ(Verdicts("night")["time"]["answer"], "passed");
  EXPECT_EQ(Foothold({"regress", At("baseline"), At("night"), "--time-tolerance=1000000"}).out,
            again.out);

  Replace("library/walk.txtpb", "count: 2", "count: 3");
  const Outcome changed = Night();
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, HasSubstr("Its scenario has changed too"));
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
    return Specimen();
  };
  std::vector<regress::Night> saved;
  const NightListener listener = {[&](const regress::Night& night) {
                                    saved.push_back(night);
                                    return Status();
                                  },
                                  [](std::string_view) { return Progress(); }};
  const regress::Night crashed = *RunNight(
      {.out = At("night"), .library = {walk_}, .fixed_seeds = 2, .generate = generate}, listener);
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
