// The real program, with real signals and limits.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <format>
#include <set>
#include <string>
#include <vector>

#include "reports/format/text.h"
#include "reports/store/result_folder.h"
#include "sim/sweep/job.h"
#include "sim/sweep/journal.h"
#include "sim/sweep/ownership.h"
#include "tests/sim/sweep/laboratory.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using reports::RunStatus;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// 24 runs.
constexpr const char* kSmallStudy = R"(
    strategies: ['world', 'chunk', 'none'] seeds: 2 tuning_seeds: 1
    factors { name: 'crowd' field: 'crowds[0].count' numbers: [2, 3] }
    factors { name: 'size' field: 'chunk:size' numbers: [2, 4] tuned: true })";
// 90 runs, none of which is two rows. They last long enough to be interrupted.
constexpr const char* kLongerStudy = "strategies: ['world', 'cell'] seeds: 30 set: 'max_ticks=400'";

const std::vector<std::string> kSweepToOut = {"sweep", "s.txtpb", "--out", "out", "--jobs", "1"};

class SweepCommand : public testing::Test {
 protected:
  void RunReference(const std::string& study) {
    lab_.WriteStudy(study);
    const Outcome outcome = lab_.Run({"sweep", "s.txtpb", "--out", "whole", "--jobs", "2"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  // It then has what an undisturbed sweep has, and did no job twice.
  void ExpectToResume() {
    const Outcome outcome = lab_.Run(kSweepToOut);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
    EXPECT_THAT(lab_.Recorded("out"), testing::UnorderedElementsAreArray(lab_.Recorded("whole")));
  }

  void WaitForRecords(size_t count) {
    WaitUntil([&] { return lab_.Recorded("out").size() >= count; });
  }

  std::string AnotherMap() const {
    std::string map = Contents(lab_.path() / "yard.map");
    return map.replace(map.find('@'), 1, ".");
  }

  // Those that are not ok.
  std::multiset<RunStatus> Troubles() const {
    const reports::StudyRuns study = *reports::ReadResults(std::vector{lab_.path() / "out"});
    std::multiset<RunStatus> statuses;
    for (const reports::Condition& condition : study.conditions) {
      for (const auto& run : condition.runs.shadow_runs) statuses.insert(run.status);
      for (const auto& runs : condition.runs.closed_loop) {
        for (const auto& run : runs) statuses.insert(run.status);
      }
    }
    statuses.erase(RunStatus::kOk);
    return statuses;
  }

  Laboratory lab_;
};

char StateOfProcess(pid_t id) {
  const std::string stat = Contents(std::format("/proc/{}/stat", id));
  return stat.at(stat.rfind(')') + 2);
}

// Stops the one worker of a sweep, at a moment when it has a job.
pid_t StopWorkerOf(pid_t sweep) {
  pid_t worker = 0;
  WaitUntil([&] {
    const std::string children = Contents(std::format("/proc/{0}/task/{0}/children", sweep));
    worker = children.empty() ? 0 : std::stoi(children);
    return worker != 0;
  });
  FOOTHOLD_CHECK(worker > 0, "the sweep has a worker");
  kill(worker, SIGSTOP);
  WaitUntil([&] { return StateOfProcess(worker) == 'T' && StateOfProcess(sweep) == 'S'; });
  return worker;
}

TEST_F(SweepCommand, ResumesAfterKillAndKeepsASecondSweepOut) {
  RunReference(kLongerStudy);
  for (const size_t records : {5, 30}) {
    Running first(lab_.path(), kSweepToOut);
    WaitForRecords(records);
    kill(first.id(), SIGSTOP);
    const Outcome second = lab_.Run(kSweepToOut);
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.err, HasSubstr("another sweep is running in this folder"));
  }
  EXPECT_FALSE(fs::exists(lab_.path() / "out/runs.csv"));
  ExpectToResume();
}

TEST_F(SweepCommand, ResumesAfterAFullDisk) {
  RunReference(kSmallStudy);
  const auto sweep_within = [&](rlim_t bytes) {
    const rlimit limit = {bytes, bytes};
    const Outcome outcome =
        Running(lab_.path(), kSweepToOut, [&] { setrlimit(RLIMIT_FSIZE, &limit); }).Wait();
    EXPECT_EQ(outcome.status, 3);
    return outcome.err;
  };
  for (const rlim_t bytes : {3000, 9000}) {
    EXPECT_THAT(sweep_within(bytes), HasSubstr("journal: cannot write the file: file too large"));
    EXPECT_EQ(fs::file_size(lab_.path() / "out/journal"), bytes);
  }
  ExpectToResume();
  // With all the runs done, it is the results that do not fit. The old ones stay.
  EXPECT_THAT(sweep_within(9000), HasSubstr("file too large"));
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
}

TEST_F(SweepCommand, ResumesFromAJournalThatWasCut) {
  RunReference(kSmallStudy);
  const std::string whole = Contents(lab_.path() / "whole/journal");
  for (const size_t size : {size_t{30}, size_t{5000}, whole.size() - 1}) {
    fs::remove_all(lab_.path() / "out");
    lab_.Write("out/journal", whole.substr(0, size));
    ExpectToResume();
  }
}

TEST_F(SweepCommand, ACrashAndAHangCostARowEachUntilTheyAreRetried) {
  RunReference(kLongerStudy + std::string(" time_limit_seconds: 2"));
  Running sweep(lab_.path(), kSweepToOut, [] {
    const rlimit no_core = {};
    setrlimit(RLIMIT_CORE, &no_core);
  });
  WaitForRecords(3);
  const pid_t worker = StopWorkerOf(sweep.id());
  const size_t records = lab_.Recorded("out").size();
  kill(worker, SIGABRT);
  kill(worker, SIGCONT);
  WaitForRecords(records + 2);
  StopWorkerOf(sweep.id());
  EXPECT_EQ(sweep.Wait().status, 1);
  EXPECT_THAT(Troubles(), ElementsAre(RunStatus::kCrashed, RunStatus::kTimedOut));

  EXPECT_THAT(lab_.Run(kSweepToOut).err, HasSubstr("90 of 90 runs done"));
  EXPECT_EQ(lab_.Run({"report", "out", "--out", "again"}).status, 1);
  EXPECT_THAT(lab_.Differences("out", "again"), IsEmpty());
  fs::copy(lab_.path() / "out", lab_.path() / "stale", fs::copy_options::recursive);
  const Outcome retried = lab_.Run({"sweep", "s.txtpb", "--out", "out", "--retry"});
  EXPECT_EQ(retried.status, 0);
  EXPECT_THAT(retried.err, HasSubstr("88 of 90 runs done"));
  // Neither the old rows nor the old journal undo the retry.
  EXPECT_EQ(lab_.Run({"report", "again", "--out", "out"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "out", "--out", "stale"}).status, 0);
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "stale"}).status, 0);
  EXPECT_THAT(lab_.Differences("whole", "stale"), IsEmpty());
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
}

TEST_F(SweepCommand, RefusesTheFolderOfAnotherStudyAndLeavesItAlone) {
  RunReference(kSmallStudy);
  const auto results = lab_.Results("whole");
  const std::string journal = Contents(lab_.path() / "whole/journal");
  const auto expect_refusal = [&](const std::string& file, const std::string& text,
                                  const char* cause) {
    const std::string before = Contents(lab_.path() / file);
    lab_.Write(file, text);
    for (const char* option : {"--jobs=1", "--shard=1/2"}) {
      const Outcome outcome = lab_.Run({"sweep", "s.txtpb", "--out", "whole", option});
      EXPECT_EQ(outcome.status, 3);
      EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    lab_.Write(file, before);
  };
  const auto longer = [&](const char* file, const char* more) {
    return Contents(lab_.path() / file) + more;
  };
  expect_refusal("s.txtpb", longer("s.txtpb", " first_seed: 2"), "the study has changed");
  expect_refusal("yard.txtpb", longer("yard.txtpb", " warmup_ticks: 2"),
                 "a scenario or one of its files has");
  expect_refusal("yard.map", AnotherMap(), "a scenario or one of its files has");
  EXPECT_TRUE(lab_.Results("whole") == results);
  EXPECT_TRUE(Contents(lab_.path() / "whole/journal") == journal);

  lab_.WriteStudy(kSmallStudy + std::string("\n# A comment changes nothing.\n"));
  EXPECT_THAT(lab_.Run({"sweep", "s.txtpb", "--out", "whole"}).err,
              HasSubstr("24 of 24 runs done"));
}

TEST_F(SweepCommand, RefusesTheFolderOfAnotherProgram) {
  std::string identity = IdentityOf(*PlanSweep(lab_.WriteStudy(kSmallStudy)));
  ASSERT_THAT(identity, testing::EndsWith(reports::HashText(ProgramDigest())));
  identity.back() ^= 1;
  fs::create_directory(lab_.path() / "out");
  const auto journal = *Journal::Open(lab_.path() / "out/journal", {});
  ASSERT_TRUE(journal->Append(0, identity).ok());
  const Outcome outcome = lab_.Run(kSweepToOut);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("the program has changed"));
}

TEST_F(SweepCommand, ReplacesNoResultsOfACompare) {
  RunReference(kSmallStudy);
  ASSERT_EQ(
      lab_.Run({"compare", "yard.txtpb", "--seeds=1", "--strategies=none", "--out=out"}).status, 0);
  const auto results = lab_.Results("out");
  EXPECT_THAT(lab_.Run(kSweepToOut).err, HasSubstr("holds other results"));
  EXPECT_THAT(lab_.Run({"report", "whole", "--out", "out"}).err, HasSubstr("holds other results"));
  EXPECT_EQ(lab_.Run({"report", "whole", "out", "--out", "both"}).status, 3);
  EXPECT_EQ(lab_.Run({"report", "out"}).status, 0);
  EXPECT_TRUE(lab_.Results("out") == results);
}

TEST_F(SweepCommand, ACompareFollowsOnlyAnotherCompare) {
  RunReference(kSmallStudy);
  const auto compare_into = [&](const char* folder) {
    return lab_.Run({"compare", "yard.txtpb", "--seeds=1", "--strategies=none", "--out", folder})
        .status;
  };
  const auto results = lab_.Results("whole");
  lab_.Write("begun/journal", Contents(lab_.path() / "whole/journal"));
  lab_.Write("parts/shard_0_of_2/journal", Contents(lab_.path() / "whole/journal"));
  for (const char* folder : {"whole", "begun", "parts"})
    EXPECT_EQ(compare_into(folder), 3) << folder;
  EXPECT_TRUE(lab_.Results("whole") == results);
  EXPECT_EQ(compare_into("out"), 0);
  EXPECT_EQ(compare_into("out"), 0);
}

TEST_F(SweepCommand, LosesNoFileOfTheUsers) {
  RunReference(kSmallStudy);
  for (const std::string name :
       {"runs.csv", "report.html", "timings.csv", "scenes.json", "manifest.json", "journal"}) {
    const fs::path file = lab_.Write("out/" + name, "mine\n");
    EXPECT_THAT(lab_.Run(kSweepToOut).err, HasSubstr(name));
    if (name != "journal") {
      EXPECT_NE(lab_.Run({"report", "whole", "--out", "out"}).status, 0);
      EXPECT_NE(lab_.Run({"compare", "yard.txtpb", "--out", "out"}).status, 0);
    }
    EXPECT_EQ(Contents(file), "mine\n");
    fs::remove(file);
    EXPECT_TRUE(fs::is_empty(lab_.path() / "out"));
  }
  // What a sweep leaves if it is killed while it puts its files in place.
  lab_.Write("out/runs.csv", "");
  lab_.Write("out/.manifest.json.1.part", "");
  EXPECT_EQ(lab_.Run(kSweepToOut).status, 0);
}

TEST_F(SweepCommand, AResumedSweepAndAReportKeepTheUsersColumn) {
  RunReference("strategies: 'none' seeds: 3");
  std::string annotated;
  int line = 0;
  const std::string rows = Contents(lab_.path() / "whole/runs.csv");
  for (const auto row : absl::StrSplit(rows, '\n', absl::SkipEmpty()))
    annotated += std::format("{},note {}\n", row, line++);
  lab_.Write("whole/runs.csv", annotated);
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "whole"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "whole"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "whole", "--out", "copy"}).status, 0);
  EXPECT_EQ(Contents(lab_.path() / "whole/runs.csv"), annotated);
  EXPECT_EQ(Contents(lab_.path() / "copy/runs.csv"), annotated);

  // As a spreadsheet saves it in some locales. It cannot be read, and must not be lost.
  const std::string foreign = absl::StrReplaceAll(annotated, {{",", ";"}});
  lab_.Write("whole/runs.csv", foreign);
  EXPECT_THAT(lab_.Run({"sweep", "s.txtpb", "--out", "whole"}).err,
              HasSubstr("moved to whole/earlier-1"));
  EXPECT_EQ(Contents(lab_.path() / "whole/earlier-1/runs.csv"), foreign);
}

TEST_F(SweepCommand, ResultsHoldNoAbsoluteName) {
  const std::string study = lab_.WriteStudy("strategies: 'none' seeds: 1");
  const std::vector<std::vector<std::string>> commands = {
      {"sweep", study},
      {"compare", lab_.path() / "yard.txtpb", "--seeds=1", "--strategies=none"},
      {"compare", "warehouse", "--seeds=1", "--strategies=none", "--set=max_ticks=5",
       "--set=crowds[0].count=1", "--set=world.grid.file=yard.map",
       "--set=world.grid.cell_size=1"}};
  for (const std::vector<std::string>& command : commands) {
    const Outcome outcome = lab_.Run(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  const fs::path level = lab_.Write("levels/empty.txtpb", "max_ticks: 2");
  lab_.Run({"nightly", "--library", level.parent_path(), "--repeats=0", "--out=results/night"});
  EXPECT_THAT(Contents(lab_.path() / "results/night/night.json"), HasSubstr("levels/empty.txtpb"));
  for (const fs::path& file : fs::recursive_directory_iterator(lab_.path() / "results")) {
    if (fs::is_directory(file)) continue;
    for (const fs::path& secret : {lab_.path(), fs::current_path()})
      EXPECT_EQ(Contents(file).find(secret.string()), std::string::npos)
          << file << " has " << secret;
  }
}

TEST_F(SweepCommand, AReportOfOneShardKeepsTheRowsThatItsFolderHas) {
  RunReference(kSmallStudy);
  const auto results = lab_.Results("whole");
  ASSERT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "out", "--shard", "0/3"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "out/shard_0_of_3", "--out", "whole"}).status, 0);
  EXPECT_TRUE(lab_.Results("whole") == results);
}

TEST_F(SweepCommand, ReusesOnlyTheRunsThatAreTheSame) {
  const std::string study = "strategies: ['world', 'none'] factors { field: 'max_ticks' numbers: ";
  lab_.WriteStudy(study + "[50, 60] } seeds: 2");
  ASSERT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "old"}).status, 0);
  RunReference(study + "[60, 70] } seeds: 3");
  EXPECT_THAT(lab_.Run({"sweep", "s.txtpb", "--out", "out", "--reuse", "old"}).err,
              HasSubstr("4 of 12 runs done"));
  fs::remove_all(lab_.path() / "old");
  ExpectToResume();
  lab_.Write("yard.map", AnotherMap());
  EXPECT_THAT(lab_.Run({"sweep", "s.txtpb", "--out", "new", "--reuse", "out", "--dry-run"}).out,
              HasSubstr("0 of 12 runs done"));
}

TEST_F(SweepCommand, MergedShardsEqualASingleRun) {
  RunReference(kSmallStudy + std::string(R"(
      name: '<script>' scenarios { file: 'yard.txtpb' name: '../x' family: '=1+1' }
      factors { name: 'a,"b"' levels { name: '$(x)' } levels { name: '50%_\\' set: 'max_ticks=40' } })"));
  EXPECT_TRUE(fs::exists(lab_.path() / "whole/replay.html"));
  // One is started from elsewhere.
  const std::string out = lab_.path() / "out";
  EXPECT_EQ(Running("/", {"sweep", lab_.path() / "s.txtpb", "--out", out, "--shard", "2/3"})
                .Wait()
                .status,
            0);
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "out", "--shard", "0/3"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "out"}).status, 3);
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "far", "--shard", "1/3"}).status, 0);
  EXPECT_THAT(lab_.Run({"report", "out", "far"}).err, HasSubstr("--out: is needed"));
  fs::rename(lab_.path() / "far/shard_1_of_3", lab_.path() / "out/shard_1_of_3");

  const Outcome merged =
      lab_.Run({"report", "out/shard_0_of_3", "out/shard_1_of_3/", "out/shard_2_of_3"});
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
  const Outcome swept = lab_.Run(kSweepToOut);
  EXPECT_THAT(swept.err, HasSubstr("done, 0 to do"));
  EXPECT_EQ(swept.out, merged.out);
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
}

TEST_F(SweepCommand, ShardsOfAnotherMapDoNotMerge) {
  lab_.WriteStudy("strategies: 'none' seeds: 2");
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "a", "--shard", "0/2"}).status, 0);
  lab_.Write("yard.map", AnotherMap());
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "b", "--shard", "1/2"}).status, 0);
  EXPECT_EQ(lab_.Run({"report", "a", "b", "--out", "out"}).status, 3);
  EXPECT_FALSE(fs::exists(lab_.path() / "out"));
}

TEST_F(SweepCommand, DryRunAndCheckWriteNothing) {
  lab_.WriteStudy(kSmallStudy);
  const std::string summary = "study 's': 4 conditions, 3 strategies, 3 seeds, 24 runs\n";
  const Outcome dry = lab_.Run({"sweep", "s.txtpb", "--dry-run"});
  EXPECT_EQ(dry.status, 0);
  EXPECT_THAT(dry.out, testing::StartsWith(summary));
  EXPECT_THAT(dry.out, HasSubstr("48, which the report counts as runs"));
  EXPECT_THAT(dry.out, testing::EndsWith("results/s: 0 of 24 runs done, 24 to do\n"));
  EXPECT_EQ(lab_.Run({"check", "s.txtpb"}).out, "s.txtpb: " + summary);
  const std::string canonical = lab_.Run({"check", "s.txtpb", "--canonical"}).out;
  EXPECT_THAT(canonical, HasSubstr("baseline: \"world\""));
  lab_.Write("again.txtpb", canonical);
  EXPECT_EQ(lab_.Run({"check", "again.txtpb", "--canonical"}).out, canonical);
  EXPECT_FALSE(fs::exists(lab_.path() / "results"));
}

}  // namespace
}  // namespace foothold::sim
