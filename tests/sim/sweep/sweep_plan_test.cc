#include "sim/sweep/sweep_plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "sim/experiment/compare.h"
#include "sim/sweep/sweep.h"
#include "tests/sim/sweep/laboratory.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<reports::StudyRuns> RunStudy(const std::filesystem::path& file,
                                    const SweepOptions& options) {
  FOOTHOLD_ASSIGN_OR_RETURN(const SweepPlan plan, PlanSweep(file));
  FOOTHOLD_ASSIGN_OR_RETURN(Sweep sweep, Sweep::Prepare(plan, options));
  FOOTHOLD_RETURN_IF_ERROR(sweep.Claim());
  FOOTHOLD_RETURN_IF_ERROR(sweep.Run());
  return sweep.Results();
}

// `compared` names its strategies as they were run, and `swept` as the study does.
void ExpectSameNumbers(const reports::ComparisonRuns& swept,
                       const reports::ComparisonRuns& compared) {
  const auto expect_same = [](const reports::RunResult& a, const reports::RunResult& b) {
    EXPECT_EQ(a.status, reports::RunStatus::kOk);
    EXPECT_EQ(std::tie(a.scenario, a.seed, a.ticks, a.state_hash),
              std::tie(b.scenario, b.seed, b.ticks, b.state_hash));
    EXPECT_TRUE(a.metrics == b.metrics);
    EXPECT_EQ(a.shadow.size(), b.shadow.size());
  };
  ASSERT_EQ(swept.seeds, compared.seeds);
  ASSERT_EQ(swept.strategies.size(), compared.strategies.size());
  EXPECT_EQ(swept.manifest.resolved_scenario, compared.manifest.resolved_scenario);
  for (size_t seed = 0; seed < swept.seeds.size(); ++seed) {
    expect_same(swept.shadow_runs[seed], compared.shadow_runs[seed]);
    for (size_t i = 0; i < swept.strategies.size(); ++i) {
      expect_same(swept.closed_loop[i][seed], compared.closed_loop[i][seed]);
      EXPECT_EQ(swept.closed_loop[i][seed].strategy, swept.strategies[i]);
      EXPECT_TRUE(swept.shadow_runs[seed].shadow.at(swept.strategies[i]) ==
                  compared.shadow_runs[seed].shadow.at(compared.strategies[i]));
    }
  }
}

TEST(SweepPlanning, OneConditionHasTheNumbersOfCompare) {
  const Laboratory lab;
  const reports::StudyRuns study = *RunStudy(lab.WriteStudy("seeds: 2 first_seed: 7"),
                                             {.folder = lab.path() / "out", .jobs = 2});
  ASSERT_EQ(study.conditions.size(), 1);
  const reports::ComparisonRuns& swept = study.conditions[0].runs;
  EXPECT_EQ(swept.strategies.size(), 10);
  EXPECT_GT(swept.shadow_runs[0].shadow.at("world").Get("false_alarms"), 0);
  const scenarios::Scenario scenario = *scenarios::LoadScenario(lab.path() / "yard.txtpb");
  ExpectSameNumbers(swept, *Compare(scenario, {swept.strategies, "none", 7, 2}));
}

TEST(SweepPlanning, EveryConditionHasTheNumbersOfItsOwnCompare) {
  const Laboratory lab;
  for (const std::string driver : {"none", "chunk"}) {
    const reports::StudyRuns study = *RunStudy(lab.WriteStudy("driver: '" + driver + R"('
        strategies: ['chunk', 'chunk:size=3', 'lookahead:metres=2', 'none']
        factors { name: 'crowd' field: 'crowds[0].count' numbers: [2, 4] }
        factors { name: 'size' field: ['chunk:size', 'lookahead:size'] numbers: [2, 16] tuned: true }
        seeds: 1 tuning_seeds: 1 first_tuning_seed: 50)"),
                                               {.folder = lab.path() / driver});
    ASSERT_EQ(study.conditions.size(), 4);
    for (const reports::Condition& condition : study.conditions) {
      const std::string size = ":size=" + study.factors[1].levels[condition.levels[1]];
      const scenarios::Scenario scenario = *scenarios::LoadScenario(
          lab.path() / "yard.txtpb",
          std::vector{"crowds[0].count=" + study.factors[0].levels[condition.levels[0]]});
      CompareOptions options = {
          {"chunk" + size, "chunk:size=3", "lookahead:metres=2" + size, "none"},
          driver == "none" ? driver : driver + size,
          1,
          1};
      ExpectSameNumbers(condition.runs, *Compare(scenario, options));
      options.first_seed = 50;
      ExpectSameNumbers(condition.tuning, *Compare(scenario, options));
    }
  }
}

TEST(SweepPlanning, RunsOnceWhatAFactorDoesNotAffect) {
  const Laboratory lab;
  const SweepPlan plan = *PlanSweep(lab.WriteStudy(R"(
      strategies: ['world', 'chunk', 'chunk:size=16', 'none']
      factors { field: 'chunk:size' numbers: [4, 8, 16] })"));
  std::vector<std::string> drivers(plan.templates.size());
  std::ranges::transform(plan.templates, drivers.begin(), &SweepPlan::RunTemplate::driver);
  EXPECT_THAT(drivers, ElementsAre("none", "world", "chunk:size=4", "chunk", "chunk:size=8"));
  EXPECT_EQ(plan.runs(), 50);
}

TEST(SweepPlanning, TimesEachClosedLoopRunIfAsked) {
  const Laboratory lab;
  const reports::StudyRuns study =
      *RunStudy(lab.WriteStudy("strategies: ['cell', 'none'] seeds: 1 timed: true"),
                {.folder = lab.path() / "out"});
  EXPECT_THAT(study.conditions[0].runs.cpu_seconds,
              ElementsAre(ElementsAre(testing::Gt(0)), ElementsAre(testing::Gt(0))));
  EXPECT_NE(study.machine, "");
}

TEST(SweepPlanning, ShardsShareTheRunsEvenly) {
  const Laboratory lab;
  const SweepPlan plan = *PlanSweep(lab.WriteStudy("seeds: 100"));
  for (const uint64_t shards : {1, 2, 9, 1000}) {
    std::vector<int> runs(shards);
    std::vector<int> shadow_runs(shards);
    for (size_t job = 0; job < plan.runs(); ++job) {
      ++runs.at(plan.ShardOf(job, shards));
      if (!plan.TemplateOf(job).shadows.empty()) ++shadow_runs[plan.ShardOf(job, shards)];
    }
    EXPECT_LE(std::ranges::max(runs) - std::ranges::min(runs), 1);
    EXPECT_LE(std::ranges::max(shadow_runs), 200 / shards + 3);
  }
}

TEST(SweepPlanning, RefusesAMistakeBeforeAnyRun) {
  const Laboratory lab;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"strategies: 'coridor'", "s.txtpb:2: strategies[0]: unknown strategy 'coridor'"},
      {"strategies: ['cell', 'cell']", "'cell' is named twice"},
      {"strategies: 'cell' baseline: 'world'", "baseline: 'world' is not among the study's"},
      {"driver: 'x'", "driver: unknown strategy"},
      {"primary_metric: 'mised'", "did you mean 'missed'?"},
      {"primary_metric: 'agents'", "neither more nor less"},
      {"factors { field: 'chunk:sise' numbers: 1 }", "did you mean 'size'?"},
      {"factors { field: 'chunk:size' numbers: [4, 0.5] }", "size must be a whole number"},
      {"strategies: 'chunk:size=2' set: 'chunk:size=4'",
       "no strategy 'chunk' whose 'size' can be set"},
      {"factors { name: 'agents' field: 'crowds[0].count' numbers: 1 }", "have a column 'agents'"},
      {"factors { field: 'description' values: ['a', 'b'] }", "factors[0]: has no effect"},
      {"factors { field: 'crowds[0].count' numbers: [1, 2] }"
       "factors { field: 'crowds[0].agents_per_100_m2' numbers: [5, 9] }",
       "factors[0]: has no effect"},
      {"seeds: 100000 factors { field: 'max_ticks' numbers: [1, 2, 3] }", "exceeds the limit"},
      {"factors { name: 'n' field: 'crowds[0].count' numbers: [1, 2, 5000] }", "in yard, n=5000: "},
  };
  for (const auto& [text, complaint] : cases) {
    const auto study = RunStudy(lab.WriteStudy(text), {.folder = lab.path() / "out"});
    ASSERT_FALSE(study.ok()) << text;
    EXPECT_THAT(study.error().ToString(), HasSubstr(complaint));
  }
  EXPECT_FALSE(std::filesystem::exists(lab.path() / "out"));
}

TEST(SweepPlanning, UsesTheFilesAsTheyWereWhenItWasPlanned) {
  const Laboratory lab;
  lab.Write("model.xml", "<mujoco><include file='part.xml'/></mujoco>");
  lab.Write(
      "part.xml",
      "<mujoco><worldbody><geom type='box' size='.2 .2 .5' pos='4 2 .5'/></worldbody></mujoco>");
  const SweepPlan plan =
      *PlanSweep(lab.WriteStudy("set: ['world.mjcf_file=model.xml', 'churn='] seeds: 1"));
  for (const char* name : {"yard.txtpb", "yard.map", "model.xml", "part.xml"})
    lab.Write(name, "broken");
  Sweep sweep = *Sweep::Prepare(plan, {.folder = lab.path() / "out"});
  ASSERT_TRUE(sweep.Claim().ok());
  ASSERT_TRUE(sweep.Run().ok());
  EXPECT_EQ(sweep.Results().conditions[0].runs.closed_loop[0][0].status, reports::RunStatus::kOk);
}

TEST(SweepPlanning, TheShippedStudiesHaveAPlan) {
  int studies = 0;
  for (const auto& entry : std::filesystem::directory_iterator("scenarios/studies")) {
    const Result<SweepPlan> plan = PlanSweep(entry.path());
    EXPECT_TRUE(plan.ok()) << plan.error().ToString();
    ++studies;
  }
  EXPECT_GE(studies, 2);
}

}  // namespace
}  // namespace foothold::sim
