#include "reports/regress/judge.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/regress/output/outputs.h"
#include "reports/regress/outside_results.h"
#include "reports/store/result_writer.h"
#include "tests/reports/sample_runs.h"
#include "tests/support/files.h"

namespace foothold::reports::regress {
namespace {

using enum Answer;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;

// The verdicts that are not green.
std::map<std::string, Answer> Troubles(const Judgement& judgement) {
  std::map<std::string, Answer> troubles;
  for (const Verdict& verdict : judgement.verdicts) {
    if (verdict.answer > kPassed) troubles[verdict.id] = verdict.answer;
  }
  return troubles;
}

Verdict VerdictOn(const Judgement& judgement, const std::string& id) {
  return *std::ranges::find(judgement.verdicts, id, &Verdict::id);
}

class JudgeStudyTest : public testing::Test {
 protected:
  JudgeStudyTest() {
    before_.machine = "here";
    before_.conditions[0].rerun.scenario = {"my level.txtpb", "--set", "crowds[0].count=5"};
    before_.conditions[0].runs.cpu_seconds.assign(2, {1, 2, 3, 4});
    for (RunResult& run : before_.conditions[0].runs.closed_loop[1])
      run.metrics.Set("expansions", 200);
    now_ = before_;
  }

  ComparisonRuns& runs() { return now_.conditions[0].runs; }
  Judgement Judged(const Tolerances& tolerances = {}) const {
    return Judge(ResultSetOf(before_), ResultSetOf(now_), tolerances);
  }

  StudyRuns before_ = StudyOfComparison(LevelRuns({"a", "b"}, 4));
  StudyRuns now_;
};

TEST_F(JudgeStudyTest, AChangeSaysWhatHowMuchAndHowToSeeIt) {
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  runs().closed_loop[1][0].state_hash = 99;
  runs().closed_loop[1][2].metrics.Set("trips", 90);
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("behaviour", kFailed)));
  const Finding finding = VerdictOn(Judged(), "behaviour").findings.at(0);
  EXPECT_EQ(finding.subject, "level with b");
  EXPECT_EQ(FindingInWords(finding), "2 of 4 runs. On seed 3: trips 100 → 90 (-10%)");
  EXPECT_EQ(finding.command,
            "foothold run 'my level.txtpb' --set 'crowds[0].count=5' --seed 3 --json --strategy b");
}

TEST_F(JudgeStudyTest, AShadowIsJudgedByItsOwnMetrics) {
  runs().shadow_runs[1].shadow["b"].Set("missed", 1);
  const std::vector<Finding> findings = VerdictOn(Judged(), "behaviour").findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0].command, HasSubstr("--seed 2 --json --strategy none --shadow b"));
}

TEST_F(JudgeStudyTest, WorkMayFallAndMayRiseOnlyWithinItsBudget) {
  runs().closed_loop[1][0].metrics.Set("expansions", 150);
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  runs().closed_loop[1][1].metrics.Set("expansions", 210);
  EXPECT_THAT(Troubles(Judged({.work = 0.049})), ElementsAre(Pair("work", kFailed)));
  EXPECT_THAT(Troubles(Judged({.work = 0.05})), IsEmpty());
}

TEST_F(JudgeStudyTest, LessWorkMayRaiseTheScore) {
  for (StudyRuns* study : {&before_, &now_}) {
    MetricValues& metrics = study->conditions[0].runs.closed_loop[1][0].metrics;
    metrics.Set("work", study == &now_ ? 10 : 20);
    metrics.Set("work_sweeps", study == &now_ ? 1 : 2);
    metrics.Set("score", study == &now_ ? 0.9 : 0.8);
  }
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  std::swap(before_, now_);
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("work", kFailed)));
}

TEST_F(JudgeStudyTest, AnEditedScenarioFailsOnNoHashWorkOrTime) {
  before_.conditions[0].runs.manifest.resolved_scenario = "max_ticks: 5\n";
  runs().manifest.resolved_scenario = "max_ticks: 6\n";
  runs().closed_loop[1][0].state_hash = 99;
  runs().closed_loop[1][0].metrics.Set("expansions", 900);
  runs().cpu_seconds[1] = {2.02, 3.98, 6.1, 8};
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  EXPECT_THAT(JudgementText(Judged()), HasSubstr("max_ticks 5 → 6"));
  runs().manifest.resolved_scenario = "max_ticks: 5\n";
  EXPECT_EQ(Troubles(Judged()).size(), 3);
}

TEST_F(JudgeStudyTest, AFailureIsRedEvenIfTheBaselineHasIt) {
  for (const RunStatus status : {RunStatus::kExpectationFailed, RunStatus::kFailed,
                                 RunStatus::kCrashed, RunStatus::kTimedOut}) {
    runs().closed_loop[0][0].status = status;
    EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("invariants", kFailed)));
  }
  before_ = now_;
  EXPECT_EQ(Judged().answer(), kFailed);
}

TEST_F(JudgeStudyTest, WhateverIsMissingOnEitherSideIsIncomplete) {
  const StudyRuns whole = now_;
  std::vector<StudyRuns> partial(3, whole);
  partial[0].conditions[0].runs.closed_loop[1][3] = {.status = RunStatus::kMissing};
  partial[1].conditions[0].runs.shadow_runs[0] = {.status = RunStatus::kMissing};
  partial[2].conditions[0].runs.seeds.pop_back();
  for (const StudyRuns& part : partial) {
    EXPECT_THAT(Troubles(Judge(ResultSetOf(whole), ResultSetOf(part))),
                ElementsAre(Pair("completeness", kIncomplete)));
    EXPECT_THAT(Troubles(Judge(ResultSetOf(part), ResultSetOf(whole))),
                ElementsAre(Pair("completeness", kIncomplete)));
  }
  EXPECT_EQ(Judge(ResultSetOf(partial[0]), ResultSetOf(partial[0])).answer(), kIncomplete);
  EXPECT_EQ(Judge(Error{}, ResultSetOf(whole)).answer(), kIncomplete);
}

TEST_F(JudgeStudyTest, AnotherPlatformsHashesAreNotComparable) {
  runs().closed_loop[0][0].state_hash = 99;
  runs().manifest.compiler = "GCC";
  EXPECT_EQ(Judged().answer(), kFailed);
  runs().manifest.mujoco_version = "4";
  EXPECT_THAT(Troubles(Judged()),
              ElementsAre(Pair("behaviour", kNotComparable), Pair("work", kNotComparable)));
}

TEST_F(JudgeStudyTest, TimeCountsOnlyOnTheSameMachine) {
  runs().cpu_seconds[1] = {2.02, 3.98, 6.1, 8};
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("time", kFailed)));
  EXPECT_THAT(Troubles(Judged({.time = 1.1})), IsEmpty());
  now_.machine = "there";
  EXPECT_EQ(VerdictOn(Judged(), "time").answer, kNotMeasured);
  now_.machine = before_.machine = "";
  EXPECT_EQ(VerdictOn(Judged(), "time").answer, kNotMeasured);
}

class JudgeNightTest : public testing::Test {
 protected:
  Judgement Judged() const { return Judge(ResultSetOf(before_), ResultSetOf(now_)); }

  ScratchFolder scratch_;
  Night before_ = {.machine = "here",
                   .cases = {{.part = Part::kFixedSeeds, .name = "0", .run = {}},
                             {.part = Part::kFreshSeeds, .name = "77", .run = {}}},
                   .situations = {{"rare", 1}},
                   .timings = {{.name = "scenario s", .seconds = {1, 1.01, 0.99}}},
                   .checks = {{.name = "gcc", .answer = kPassed}}};
  Night now_ = before_;
};

TEST_F(JudgeNightTest, FreshSeedsNeedNoBaselineAndMustReachEverySituation) {
  now_.cases[1].name = "78";
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  now_.situations["rare"] = 0;
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("situations", kFailed)));
}

TEST_F(JudgeNightTest, AFailureIsClassifiedByItsCodeAndNotByItsWords) {
  Case& item = now_.cases[0];
  item.run.status = RunStatus::kExpectationFailed;
  item.unmet = {{kAboveMax, "metrics.expansions", "too many"}};
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("work", kFailed)));
  item.unmet = {{"expectation.not_equal", "metrics.expansions", "expansions expected at most 5"}};
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("invariants", kFailed)));
  EXPECT_EQ(VerdictOn(Judged(), "invariants").findings.at(0).code, "expectation.not_equal");
}

TEST_F(JudgeNightTest, ATeamNeedNotRepeatTheSoakThatAnOlderReleaseGaveIt) {
  before_.cases.push_back({.name = "level", .run = {}});
  now_.cases = {before_.cases.back()};
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("completeness", kIncomplete)));
  now_.own_library = false;
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  before_.own_library = false;
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("completeness", kIncomplete)));
}

TEST_F(JudgeNightTest, WhatTheBaselineRanMustBeRunAgain) {
  now_.checks.clear();
  now_.timings.clear();
  now_.machine = "there";
  EXPECT_THAT(Troubles(Judged()),
              ElementsAre(Pair("checks", kIncomplete), Pair("time", kIncomplete)));
}

TEST_F(JudgeNightTest, AMetricThatTheBaselinesReleaseLackedIsNoChange) {
  now_.cases[0].run.metrics.Set("trips", 1);
  EXPECT_THAT(Troubles(Judged()), IsEmpty());
  std::swap(before_, now_);
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("behaviour", kFailed)));
}

TEST_F(JudgeNightTest, OnlyACheckThatEndedWellIsGreen) {
  const auto answer = [&](const std::string& rows) {
    now_.checks = ReadChecks(scratch_.Write("checks.csv", "name,status,seconds,command\n" + rows));
    return Judged().answer();
  };
  scratch_.Write("gcc.log", "first\nlast\n");
  EXPECT_EQ(answer("gcc,not_run,0,x\ngcc,0,5,x\n"), kPassed);
  EXPECT_EQ(answer("gcc,7,5,x\n"), kFailed);
  EXPECT_EQ(now_.checks.at(0).log, "first\nlast");
  for (const char* rows :
       {"", "gcc,not_run,0,x\n", "gcc,timed_out,9,x\n", "gcc,0,5,x\ntsan,0", "gcc,ok,1,x\n"})
    EXPECT_EQ(answer(rows), kIncomplete) << rows;
}

TEST_F(JudgeNightTest, BenchmarksAreReadByRepetition) {
  const std::vector<Timing> read = ReadBenchmarks(scratch_.Write("b.json", R"({"benchmarks": [
    {"run_name": "Ray/10", "run_type": "iteration", "cpu_time": 2.5e2, "time_unit": "ms"},
    {"run_name": "Bad", "run_type": "iteration", "error_occurred": true, "error_message": "no map"},
    {"run_name": "Ray/10", "run_type": "iteration", "cpu_time": 2, "time_unit": "s"},
    {"run_name": "Ray/10", "run_type": "aggregate", "cpu_time": 9, "hits": NaN}]})"));
  ASSERT_EQ(read.size(), 2);
  EXPECT_THAT(read[0].seconds, ElementsAre(0.25, 2));
  EXPECT_EQ(read[0].command, "./dev bench '--benchmark_filter=^Ray/10$'");
  EXPECT_EQ(read[1].problem, "no map");
  now_.benchmarks = ReadBenchmarks(scratch_.Write("b.json", R"({"benchmarks": [)"));
  EXPECT_THAT(Troubles(Judged()), ElementsAre(Pair("time", kIncomplete)));
}

TEST_F(JudgeNightTest, NamesAndLogsStayTextInEveryOutput) {
  const std::string text = "<script>|*x*\x1b\"&";
  now_.checks = {{text, text, kFailed, text, "```\n" + text}};
  const Judgement judgement = Judged();
  for (const std::string& markup : {JudgementPage(judgement, &now_), JudgementJunit(judgement)}) {
    EXPECT_THAT(markup, Not(HasSubstr("<script")));
    EXPECT_THAT(markup, HasSubstr("&#60;script&#62;|*x*\\x1b&#34;&#38;"));
  }
  EXPECT_THAT(JudgementJunit(judgement),
              HasSubstr(R"("checks" tests="3" failures="2" errors="1")"));
  EXPECT_THAT(JudgementMarkdown(judgement), HasSubstr(R"(** \<script\>\|\*x\*\\x1b"\&: )"));
  EXPECT_THAT(JudgementMarkdown(judgement), HasSubstr("\n    ```\n    <script>"));
  EXPECT_THAT(JudgementText(judgement), Not(HasSubstr("\x1b")));
  EXPECT_EQ(Json::parse(JudgementJson(judgement))["verdicts"]["checks"]["findings"][0]["subject"],
            text);
}

}  // namespace
}  // namespace foothold::reports::regress
