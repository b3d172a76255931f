#include "sim/engine/contender.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "scenarios/loading/climbing_inputs.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Climbers can get onto the deck and off it, and only a slim body passes the gap beside the post.
constexpr std::string_view kDeckYard = R"(
  max_ticks: 150 tick_rate_hz: 30
  world {
    bodies { name: "deck" box { x: 4 y: 4 z: 1.2 } position { x: 6 y: 2 z: 0.6 } }
    bodies { name: "post" box { x: 1 y: 1 z: 3 } position { x: 2.5 y: 1 z: 1.5 } }
  }
  profiles { name: "climber" max_drop: 2 climbing {} }
  profiles { name: "unused" }
  agents { name: "a" profile: "climber" start { x: 3.3 y: 3 } goal { x: 6 y: 2 z: 1.2 } }
)";
const std::vector<std::string> kCrowdAndChurn = {
    "crowds=[{count: 25 profile: 'climber' on_arrival: NEW_GOAL}]",
    "churn={obstacles_per_second: 9 size_m: 1 placement: BUSY_ROUTES keep_connected: true}"};

std::unique_ptr<Simulation> StartWith(const scenarios::Scenario& task, std::string contender) {
  return *Simulation::Create(task, {1, std::move(contender)});
}

std::string WhyRefused(const std::string& contender) {
  const scenarios::Scenario task = ScenarioOf(kDeckYard);
  const auto simulation = Simulation::Create(task, {1, contender});
  return simulation.ok() ? "" : simulation.error().ToString();
}

TEST(ContenderText, SeparatesParametersFromSettings) {
  const Contender read = *Contender::Read(
      R"(chunk:planner=jps,size=8:profiles[0].climbing.file="a:b,c.json":workers=2)"
      R"(:profiles[0].climbing.document.deniedActionTags=["a","]"]:profiles[1].climbing.file=it's)");
  EXPECT_EQ(read.strategy, "chunk:size=8");
  EXPECT_THAT(read.settings,
              ElementsAre("navigation.planner=jps", R"(profiles[0].climbing.file="a:b,c.json")",
                          "navigation.workers=2",
                          R"(profiles[0].climbing.document.deniedActionTags=["a","]"])",
                          "profiles[1].climbing.file=it's"));
  EXPECT_EQ(Contender::Read(read.Text())->settings, read.settings);
}

TEST(ContenderSettings, CannotChangeTheTask) {
  for (const std::string setting :
       {"world.grid.cell_size=2", "events=", "churn.obstacles_per_second=1", "work_price=0",
        "scoring.work_price=0", "max_ticks=150", "warmup_ticks=1", "tick_rate_hz=10", "seed=2",
        "ghost_agents=true", "navigation.ghostAgents=true", "min_latency_ticks=1",
        "latency_jitter_ticks=1", "speed=9", "profiles[0].speed=9", "agents[0].goal.x=5",
        "crowds[0].count=1"})
    EXPECT_THAT(WhyRefused("cell:" + setting), HasSubstr("belongs in a factor")) << setting;
}

TEST(ContenderSettings, AMistakeIsNamed) {
  const std::string document = "profiles[0].climbing.document.";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"navigation={ghost_agents: true}", "can set single fields"},
      {"profiles[0]={name: 'climber' speed: 9}", "can set single fields"},
      {"profiles=", "can set single fields"},
      {"profiles[0].name=x", "cannot set"},
      {"strategy=none", "cannot set"},
      {"profiles[1].radius=0.2", "no agent has the profile 'unused'"},
      {"profiles[2].radius=0.2", "has no profiles[2]"},
      {"planer=jps", "did you mean 'planner'?"},
      {"planner=jsp", "did you mean 'jps'?"},
      {"workers=0", "must be from 1 to 1024"},
      {"workers=1:navigation.workers=2", "is given twice"},
      {"profiles[0].step_height=1", "less than half the height"},
      {"profiles[0].climbing.file=gone.json", "no such file"},
      {document + "actions[valt].maxHeight=1", "did you mean 'vault'?"},
      {document + "actions[vault].maxHieght=1", "did you mean 'maxHeight'?"},
      {document + "actions[vault].maxHeight=-1", "must be at least minHeight"},
      {document + "gravity.x=1", "has no fields"},
      {document + "gravity[0]=1", "is not a list"},
      {document + "gravity=strong", "must be JSON"},
      {document + "gravity=" + std::string(50'000, '[') + std::string(50'000, ']'), "must be JSON"},
      {document + "capsuleRadius=0.2", "set the profile's `radius`"},
  };
  for (const auto& [setting, complaint] : cases)
    EXPECT_THAT(WhyRefused("cell:" + setting), HasSubstr(complaint)) << setting;
}

TEST(ContenderSettings, DriveAsTheSameOverridesDo) {
  const scenarios::Scenario task = ScenarioOf(kDeckYard);
  const uint64_t usual = Finish(*StartWith(task, "periodic")).state_hash;
  for (const std::string setting :
       {"navigation.response=REPLAN", "profiles[0].climbing=",
        "profiles[0].climbing.document.actions[mantle].durationNs=1.2e9"}) {
    const uint64_t hash = Finish(*StartWith(task, "periodic:" + setting)).state_hash;
    EXPECT_NE(hash, usual) << setting;
    EXPECT_EQ(hash, Finish(*StartWith(ScenarioOf(kDeckYard, {setting}), "periodic")).state_hash);
  }
}

TEST(ContenderSettings, AreScoredAgainstTheScenariosOwnProfile) {
  const scenarios::Scenario task = ScenarioOf(kDeckYard);
  const auto with = [&](const std::string& setting) {
    return Finish(*StartWith(task, "cell:profiles[0]." + setting));
  };
  const reports::RunResult usual = Finish(*StartWith(task, "cell"));
  ASSERT_EQ(Get(usual, "trips"), 1);
  const reports::RunResult slow = with("climbing.document.actions[mantle].durationNs=1.6e9");
  EXPECT_EQ(Get(slow, "progress"), Get(usual, "progress"));
  EXPECT_NEAR(Get(slow, "time_spent") - Get(usual, "time_spent"), 0.8, 0.1);

  // To call a climb dear gains nothing, and the contender pays for finding its links.
  const reports::RunResult dear = with("climbing.cost_factor=5");
  EXPECT_EQ(Get(dear, "progress"), Get(usual, "progress"));
  EXPECT_NEAR(Get(dear, "efficiency"), Get(usual, "efficiency"), 0.03);
  EXPECT_GT(Get(dear, "work"), Get(usual, "work"));
}

TEST(ContenderSettings, ChangeOneFieldOfAProfileFromAFile) {
  const ScratchFolder folder;
  climbing::Profile written = climbing::BuiltInProfile(0.25F, 1.6F);
  const std::string file = folder.Write("a.json", climbing::Encode(written)).string();
  const scenarios::Scenario task = ScenarioOf(kDeckYard);
  const auto run = StartWith(task,
                             "cell:profiles[0].climbing.document.actions[vault].apexHeight=1"
                             ":profiles[0].climbing.file='" +
                                 file + "'");
  std::ranges::find(written.actions, "vault", &climbing::Action::id)->apex_height = 1;
  EXPECT_EQ(climbing::Encode(*run->scenario().climbing->profiles.at("climber")),
            climbing::Encode(**climbing::SharedProfile::Make(written)));
  EXPECT_EQ(run->world().map().profile(0).body.radius, 0.25);
  EXPECT_EQ(run->world().task_map().profile(0).body.radius, 0.3);
}

TEST(ContenderSettings, AnotherProfileMeetsTheSameCrowdGridAndChurn) {
  const auto task_of = [](Simulation& run) {
    std::vector<std::tuple<double, double, double>> places;
    for (const Place& place : run.scenario_agents().places())
      places.emplace_back(place.point.x, place.point.y, place.point.z);
    for (int tick = 0; tick < 60; ++tick) run.Step();
    const reports::RunResult result = run.Report();
    return std::tuple(places, run.world().map().grid().columns, Get(result, "obstacles"),
                      Get(result, "obstacles_left_out"));
  };
  const scenarios::Scenario task = ScenarioOf(kDeckYard, kCrowdAndChurn);
  const auto usual = task_of(*StartWith(task, "cell"));
  for (const std::string setting : {"profiles[0].radius=0.1", "profiles[0].climbing="}) {
    EXPECT_EQ(task_of(*StartWith(task, "cell:" + setting)), usual) << setting;
    std::vector<std::string> overrides = kCrowdAndChurn;
    overrides.push_back(setting);
    EXPECT_NE(task_of(*StartWith(ScenarioOf(kDeckYard, overrides), "cell")), usual) << setting;
  }
}

TEST(ContenderSettings, TheTaskMapFollowsTheWorld) {
  const scenarios::Scenario task = ScenarioOf(
      kDeckYard, {"events=[{tick: 2 move {body: 'deck' to {x: 7 y: 2 z: 0.6} duration_ticks: 2}}, "
                  "{tick: 3 set_cost {max {x: 2 y: 2} cost: 4}}]"});
  const auto usual = StartWith(task, "cell:planner=jps:profiles[0].radius=0.3");
  const auto walker = StartWith(task, "cell:profiles[0].climbing=");
  EXPECT_FALSE(usual->world().contender_changes_profiles());
  EXPECT_TRUE(walker->world().contender_changes_profiles());
  const auto cells_that_differ = [](const nav::NavMap& a, const nav::NavMap& b) {
    int cells = 0;
    a.grid().all().ForEach([&](nav::Cell cell) {
      const bool same = a.column(cell) == b.column(cell) && a.cost(cell) == b.cost(cell) &&
                        a.LinksFrom(cell).size() == b.LinksFrom(cell).size();
      cells += same ? 0 : 1;
    });
    return cells;
  };
  for (int tick = 0; tick < 8; ++tick) {
    usual->Step();
    walker->Step();
    EXPECT_EQ(cells_that_differ(walker->world().task_map(), usual->world().map()), 0) << tick;
  }
  EXPECT_GT(cells_that_differ(walker->world().map(), usual->world().map()), 0);
  EXPECT_GT(cells_that_differ(walker->world().first_task_map(), usual->world().map()), 0);
  EXPECT_EQ(cells_that_differ(walker->world().first_task_map(), usual->world().first_map()), 0);
}

}  // namespace
}  // namespace foothold::sim
