// Contenders and confined crowds, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "sim/experiment/compare.h"
#include "sim/sweep/job.h"
#include "sim/sweep/sweep.h"
#include "tests/sim/sweep/laboratory.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kStudyOfContenders = R"(
    scenarios { file: '../yard.txtpb' }
    set: ['profiles=[{name: "p"}]', 'crowds[0].profile=p', 'scoring.work_price=7']
    strategies: ['chunk', 'chunk:planner=jps']
    contenders { name: 'rash' strategy: 'periodic' set: ['response = REPLAN', 'periodic:seconds=2', 'no_guard=true'] }
    contenders { name: 'agile' set: ['profiles[0].climbing.file=agile.json', 'profiles[0].climbing.document.capsuleRadius=0.2'] }
    factors { name: 'size' field: 'chunk:size' numbers: [2, 4] }
    seeds: 2 baseline: 'rash' replay_strategy: 'agile')";

class StudyOfContenders : public testing::Test {
 protected:
  StudyOfContenders() {
    lab_.Write("study/agile.json", lab_.Run({"list", "climbing"}).out);
    lab_.Write("study/s.txtpb", kStudyOfContenders);
  }

  Laboratory lab_;
};

TEST_F(StudyOfContenders, EachRowCanBeRepeatedByRun) {
  const SweepPlan plan = *PlanSweep(lab_.path() / "study/s.txtpb");
  Sweep sweep = *Sweep::Prepare(plan, {.folder = lab_.path() / "out", .jobs = 2});
  ASSERT_TRUE(sweep.Claim().ok());
  ASSERT_TRUE(sweep.Run().ok());
  const reports::StudyRuns study = sweep.Results();
  // One shadow run, two for each `chunk`, and one for each of the others.
  EXPECT_EQ(plan.templates.size(), 7);
  EXPECT_EQ(study.baseline, 2);
  EXPECT_EQ(study.factors[0].unit, "cells");
  EXPECT_THAT(study.replay_page, HasSubstr("Replay of yard, size=2: rash beside agile"));

  const reports::Condition& condition = study.conditions[1];
  const reports::ComparisonRuns& runs = condition.runs;
  EXPECT_THAT(runs.strategies, ElementsAre("chunk", "chunk:planner=jps", "rash", "agile"));
  EXPECT_THAT(runs.notes[1].differences, IsEmpty());
  EXPECT_THAT(runs.notes[2].differences, ElementsAre("no_guard=true"));
  EXPECT_EQ(runs.work_price, 7);
  EXPECT_EQ(runs.tick_rate_hz, 10);
  EXPECT_TRUE(runs.shadow_runs[0].shadow.at("chunk") ==
              runs.shadow_runs[0].shadow.at("chunk:planner=jps"));
  for (size_t i = 0; i < runs.strategies.size(); ++i) {
    std::vector<std::string> words = {"run", "--json",     "--seed",
                                      "2",   "--strategy", condition.rerun.strategies[i]};
    words.insert(words.end(), condition.rerun.scenario.begin(), condition.rerun.scenario.end());
    const Outcome outcome = Running(lab_.path() / "study", words).Wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json again = nlohmann::json::parse(outcome.out);
    const reports::RunResult& row = runs.closed_loop[i][1];
    EXPECT_EQ(again["state_hash"], reports::HashText(row.state_hash));
    for (size_t m = 0; m < reports::kMetrics.size(); ++m) {
      if (const auto value = row.metrics.Get(reports::Metric::At(m)))
        EXPECT_EQ(again["metrics"][reports::kMetrics[m].name], *value) << reports::kMetrics[m].name;
    }
  }
}

TEST_F(StudyOfContenders, AChangedFileRepeatsOnlyItsContendersRuns) {
  const auto sweep = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"sweep", "study/s.txtpb", "--out"});
    return lab_.Run(words);
  };
  for (const char* shard : {"0/2", "1/2"}) EXPECT_EQ(sweep({"old", "--shard", shard}).status, 0);
  EXPECT_THAT(sweep({"old", "--dry-run"}).out, HasSubstr("14 of 14 runs done"));
  std::string profile = Contents(lab_.path() / "study/agile.json");
  lab_.Write("study/agile.json", profile.replace(profile.find("24.0"), 4, "20.0"));
  EXPECT_THAT(sweep({"old"}).err, HasSubstr("a scenario or one of its files has changed"));
  EXPECT_THAT(sweep({"new", "--reuse", "old", "--dry-run"}).out, HasSubstr("12 of 14 runs done"));
}

TEST(StudyContenders, KeepTheirOwnSettingsAtEveryLevel) {
  const Laboratory lab;
  const SweepPlan plan = *PlanSweep(lab.WriteStudy(R"(
      strategies: ['cell', 'cell:planner=jps']
      factors { field: 'navigation.planner' values: ['astar', 'jps'] })"));
  EXPECT_NE(plan.conditions[0].driven_templates[0], plan.conditions[0].driven_templates[1]);
  EXPECT_THAT(plan.conditions[1].driven_templates,
              testing::Each(plan.conditions[0].driven_templates[1]));
}

TEST(StudyContenders, AMistakeIsRefusedBeforeAnyRun) {
  const Laboratory lab;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"contenders { set: 'planner=jps' }", "contenders[0]: needs a 'name'"},
      {"strategies: 'cell' contenders { name: 'cell' }", "'cell' is named twice"},
      {"contenders { name: 'a' set: 'planner' }", "contenders[0].set[0]: expected one FIELD=VALUE"},
      {"contenders { name: 'a' set: 'planner=jps:workers=1' }", "expected one FIELD=VALUE"},
      {"contenders { name: 'a' set: 'planner=x' }", "contender 'a' in yard: unknown planner"},
      {"contenders { name: 'a' set: 'max_ticks=9' }", "belongs in a factor"},
      {"strategies: 'cell:ghost_agents=false'", "belongs in a factor"},
      {"contenders { name: 'a' } baseline: 'corridor'", "'corridor' is not among"},
      {"set: ['profiles=[{name: \"p\"}]', 'agents=[{name: \"x\" profile: \"p\" start {x: 2.5 y: "
       "1.5}}]']"
       "contenders { name: 'a' set: 'profiles[0].radius=0.8' }",
       "inside a wall"},
  };
  for (const auto& [text, complaint] : cases) {
    const Result<SweepPlan> plan = PlanSweep(lab.WriteStudy(text));
    const Result<Sweep> sweep =
        plan.ok() ? Sweep::Prepare(*plan, {.folder = lab.path() / "out"}) : plan.error();
    ASSERT_FALSE(sweep.ok()) << text;
    EXPECT_THAT(sweep.error().ToString(), HasSubstr(complaint));
  }
}

TEST(StudyFactors, HaveTheUnitOfTheirField) {
  const Laboratory lab;
  const reports::StudyRuns study = OutlineOf(*PlanSweep(lab.WriteStudy(R"(
      factors { field: 'churn.obstacles_per_second' numbers: 1 }
      factors { field: 'churn.mean_lifetime_seconds' numbers: 1 }
      factors { field: 'crowds[0].count' numbers: 1 unit: 'carts' }
      factors { field: 'churn.cost_factor' numbers: 2 }
      factors { field: ['max_ticks', 'chunk:size'] numbers: 9 })")));
  std::vector<std::string> units(study.factors.size());
  std::ranges::transform(study.factors, units.begin(), &reports::Factor::unit);
  EXPECT_THAT(units, ElementsAre("obstacles/s", "s", "carts", "", ""));
}

TEST(ComparedContenders, ShareTheirStrategysShadow) {
  const Laboratory lab;
  const scenarios::Scenario yard = *scenarios::LoadScenario(lab.path() / "yard.txtpb");
  const reports::ComparisonRuns runs = *Compare(
      yard, {{"world", "world:response=REPLAN,workers=1", "none:planner=jps"}, "none", 1, 1});
  const auto& shadows = runs.shadow_runs[0].shadow;
  EXPECT_EQ(shadows.size(), 3);
  EXPECT_TRUE(shadows.at(runs.strategies[0]) == shadows.at(runs.strategies[1]));
  EXPECT_GT(runs.closed_loop[1][0].metrics.Get("searches"),
            runs.closed_loop[0][0].metrics.Get("searches"));
  // It is not the driver of the shadow run, though it has that strategy.
  EXPECT_NE(runs.closed_loop[2][0].metrics.Get("expansions"),
            runs.shadow_runs[0].metrics.Get("expansions"));
  EXPECT_THAT(runs.notes[1].differences, ElementsAre("workers=1"));
  EXPECT_EQ(runs.work_price, 100);
}

TEST(ComparedContenders, APlannerThatFallsBackIsNamed) {
  const Laboratory lab;
  const Outcome outcome =
      lab.Run({"compare", "yard.txtpb", "--seeds", "1", "--strategies", "cell,cell:planner=jps",
               "--set", "events=[{set_cost {max {x: 2 y: 2} cost: 3}}]"});
  EXPECT_THAT(outcome.err, HasSubstr("the planner of 'cell:planner=jps' fell back to astar in"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("the planner of 'cell' ")));
}

TEST(ConfinedCrowd, IsBadInputToAnExperimentAndAWarningElsewhere) {
  const Laboratory lab;
  const auto write_yard = [&](const std::string& near) {
    lab.Write("yard.txtpb", std::format(R"(max_ticks: 5 crowds {{ count: 2 {} }}
        world {{ grid {{ cell_size: 0.5 generate {{ width: 16 length: 16
                                                  rooms {{ room_size: 4 door_width: 0.5 }} }} }} }})",
                                        near));
  };
  lab.WriteStudy("seeds: 2 strategies: 'cell'");
  const std::vector<std::pair<std::vector<std::string>, int>> commands = {
      {{"compare", "yard.txtpb", "--seeds", "2", "--strategies", "cell"}, 2},
      {{"sweep", "s.txtpb"}, 2},
      {{"run", "yard.txtpb"}, 0},
      {{"run", "yard.txtpb", "--trace", "t"}, 0},
      {{"check", "yard.txtpb"}, 0},
      {{"check", "s.txtpb"}, 0}};
  write_yard("");
  for (const auto& [words, status] : commands) {
    const Outcome outcome = lab.Run(words);
    EXPECT_EQ(outcome.status, status) << words[0];
    EXPECT_THAT(outcome.err, HasSubstr("Crowd.near")) << words[0];
  }
  EXPECT_FALSE(std::filesystem::exists(lab.path() / "results"));
  write_yard("near { x: 2 y: 2 }");
  for (const auto& [words, status] : commands) {
    const Outcome outcome = lab.Run(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Crowd.near"))) << words[0];
  }
}

}  // namespace
}  // namespace foothold::sim
