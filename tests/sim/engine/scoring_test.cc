// Episodes whose scores can be worked out on paper, and soundness on random worlds.
#include <gmock/gmock.h>

#include <format>

#include "runtime/core/random.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// An agent walks 28 m along y = 4.5 at 2 m/s. A crate can stand in its way from x = 20 on.
constexpr std::string_view kWalk = R"(
  world {
    grid { open { columns: 32 rows: 9 } }
    bodies { name: "crate" box { x: 1 y: 1 z: 2 } position { x: 20.5 y: 4.5 z: 1 } absent: true }
    bodies { name: "behind" box { x: 1 y: 1 z: 2 } position { x: 3.5 y: 4.5 z: 1 } absent: true }
  }
  agents { name: "a" start { x: 2.5 y: 4.5 } goal { x: 30.5 y: 4.5 } }
  navigation { strategy: "none" shadow: ["corridor", "cell", "periodic", "always", "oracle"] }
)";

reports::RunResult Walk(std::string_view more, const std::vector<std::string>& overrides = {}) {
  return RunText(std::string(kWalk).append(more), overrides);
}

TEST(Scoring, AnEpisodeIsDetectedLateOrMissed) {
  const reports::RunResult run = Walk(R"(events { tick: 100 spawn: "crate" })");
  EXPECT_EQ(Get(run, "invalidations"), 1);
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "guard_stops"), 1);
  EXPECT_EQ(Get(run, "corridor", "detected_at_once"), 1);
  // It has gone 100 / 30 m, less 0.055 m for getting up to speed, of the 17.17 m to contact.
  EXPECT_NEAR(Get(run, "corridor", "mean_distance_left"), 13.89, 0.01);
  EXPECT_EQ(Get(run, "periodic", "detected"), 1);
  EXPECT_EQ(Get(run, "periodic", "detected_at_once"), 0);
  EXPECT_EQ(Get(run, "periodic", "mean_delay_ticks"), 20);
  EXPECT_EQ(Get(run, "oracle", "precision"), 1);
}

TEST(Scoring, AnEpisodeThatHealsUnflaggedHasLapsed) {
  const reports::RunResult run =
      Walk(R"(events { tick: 100 spawn: "crate" } events { tick: 110 remove: "crate" })");
  EXPECT_EQ(Get(run, "lapsed"), 1);
  EXPECT_EQ(Get(run, "missed"), 0);
  EXPECT_EQ(run.metrics.Get("recall"), std::nullopt);
  EXPECT_EQ(Get(run, "periodic", "lapsed"), 1);
  EXPECT_EQ(Get(run, "cell", "false_alarms"), 1) << "the crate's going is a change too";
  EXPECT_EQ(Get(run, "corridor", "false_alarms"), 0);
  // On every tick with a path, but for the ten of the episode.
  EXPECT_EQ(Get(run, "always", "false_alarms"), run.ticks - 1 - 10);
}

TEST(Scoring, APromptDriverLeavesSlowShadowsNoEpisodeToFlag) {
  const reports::RunResult run =
      Walk(R"(events { tick: 100 spawn: "crate" })", {"navigation.strategy=oracle"});
  EXPECT_EQ(Get(run, "guard_stops"), 0);
  EXPECT_EQ(Get(run, "periodic", "lapsed"), 1);
}

TEST(Scoring, AChangeBehindTheAgentIsNoEpisode) {
  const reports::RunResult run = Walk(R"(events { tick: 200 spawn: "behind" })");
  EXPECT_EQ(Get(run, "invalidations"), 0);
  EXPECT_EQ(Get(run, "cell", "false_alarms"), 1);
  EXPECT_EQ(Get(run, "corridor", "false_alarms"), 0);
}

TEST(Scoring, ACostlierCellIsAHazardThatNoGuardSees) {
  constexpr std::string_view kMud =
      "events { tick: 100 set_cost { min { x: 20 y: 4 } max { x: 22 y: 5 } cost: 10 } }";
  const reports::RunResult blind = Walk(kMud);
  EXPECT_EQ(Get(blind, "missed"), 1);
  EXPECT_EQ(Get(blind, "guard_stops"), 0);
  EXPECT_NEAR(Get(blind, "cost") - Get(blind, "distance"), 2 * 9, 1e-9);
  const reports::RunResult warned = Walk(kMud, {"navigation.strategy=corridor"});
  EXPECT_NEAR(Get(warned, "cost"), Get(warned, "distance"), 1e-9);
  EXPECT_LT(Get(warned, "cost"), 28.1);
}

TEST(Scoring, TheWarmUpIsLeftOut) {
  const reports::RunResult run = Walk(R"(warmup_ticks: 101 events { tick: 100 spawn: "crate" })");
  EXPECT_EQ(Get(run, "invalidations"), 0);
  EXPECT_EQ(Get(run, "missed"), 0);
  EXPECT_EQ(Get(run, "guard_stops"), 1);
}

TEST(Scoring, WithoutTheGuardAMissIsACollision) {
  const reports::RunResult run =
      Walk(R"(events { tick: 100 spawn: "crate" })", {"navigation.no_guard=true"});
  EXPECT_EQ(Get(run, "missed"), 1);
  EXPECT_EQ(Get(run, "collisions"), 1);
  EXPECT_EQ(Get(run, "guard_stops"), 0);
  EXPECT_EQ(Get(run, "arrived"), 1);
}

TEST(Scoring, AnUnnoticedOpeningIsRegret) {
  constexpr std::string_view kShortcutOpens = R"(
    max_ticks: 10
    world {
      grid { rows: [".....", ".###.", ".###.", ".###.", "....."] }
      bodies { name: "door" box { x: 1 y: 1 z: 2 } position { x: 2.5 y: 0.5 z: 1 } }
    }
    profiles { name: "slow" speed: 0.001 }
    agents { name: "a" profile: "slow" start { x: 0.5 y: 0.5 } goal { x: 4.5 y: 0.5 } }
    events { tick: 5 remove: "door" }
    navigation { regret_every_ticks: 10 cooldown_ticks: 0 })";
  const reports::RunResult kept = RunText(kShortcutOpens);
  EXPECT_EQ(Get(kept, "invalidations"), 0);
  EXPECT_NEAR(Get(kept, "mean_regret"), 12 - 4, 0.01);
  EXPECT_EQ(Get(kept, "searches"), 1) << "sampling is charged to nobody";
  EXPECT_EQ(
      Get(RunText(kShortcutOpens, {"navigation.strategy=world", "navigation.response=replan"}),
          "mean_regret"),
      0);
}

// Walls, steps, a ramp, a bridge and a moving box, under every kind of churn.
std::string RandomWorld(uint64_t seed, std::string_view planner) {
  RandomStream random(seed, "soundness");
  const double cell_size = std::to_array({1.0, 0.5, 0.25}).at(random.Below(3));
  const double radius = random.Uniform(0.15, 0.8);
  const double step_x = random.Uniform(3, 17);
  const char* response = std::to_array({"REVALIDATE", "REPLAN", "REPAIR"}).at(random.Below(3));
  const char* driver = std::to_array({"none", "none", "corridor", "periodic"}).at(random.Below(4));
  const int latency = random.Between(0, 6);
  return std::format(R"(
    seed: {} max_ticks: 240 tick_rate_hz: 20
    world {{
      grid {{ generate {{ width: 20 length: 20 random {{ density: 0.04 obstacle_size: 1 }} }} cell_size: {} }}
      bodies {{ name: "step" box {{ x: 3 y: 5 z: 0.25 }} position {{ x: {} y: 5 z: 0.125 }} yaw_degrees: 20 }}
      bodies {{ name: "ramp" box {{ x: 5 y: 3 z: 0.2 }} position {{ x: 8 y: 14 z: 0.5 }} pitch_degrees: -15 }}
      bodies {{ name: "bridge" box {{ x: 2 y: 12 z: 0.2 }} position {{ x: 15 y: 10 z: 2.5 }} }}
      bodies {{ name: "crane" box {{ x: 1 y: 1 z: 0.2 }} position {{ y: 9 z: 2.2 }} motion: KINEMATIC velocity {{ x: 1.5 }} }}
    }}
    profiles {{ name: "p" radius: {} max_drop: 1.5 }}
    crowds {{ count: 8 profile: "p" on_arrival: NEW_GOAL }}
    churn {{ obstacles_per_second: 5 mean_lifetime_seconds: 2 size_m: 0.8 mix {{ block: 4 open: 1 raise_cost: 2 }} }}
    navigation {{
      strategy: "{}" planner: "{}" response: {} min_latency_ticks: {} ghost_agents: true
      shadow: ["world", "chunk", "chunk:size=3", "cell", "corridor", "adaptive", "always", "oracle", "centerline"]
    }})",
                     seed, cell_size, step_x, radius, driver, planner, response, latency);
}

TEST(Soundness, SoundStrategiesDetectEveryEpisodeAtOnceWithAnyPlanner) {
  constexpr int kSeeds = 32;
  double episodes = 0;
  double centerline_late = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const std::string text = RandomWorld(seed, nav::Planners()[seed % nav::Planners().size()].name);
    SCOPED_TRACE(text);
    const reports::RunResult run = RunText(text);
    for (const auto& [name, score] : run.shadow) {
      if (name != "centerline")
        EXPECT_EQ(score.Get("detected_at_once"), Get(run, "invalidations")) << name;
    }
    EXPECT_EQ(Get(run, "oracle", "false_alarms"), 0);
    EXPECT_EQ(Get(run, "collisions"), 0);
    episodes += Get(run, "invalidations");
    centerline_late += Get(run, "invalidations") - Get(run, "centerline", "detected_at_once");
  }
  EXPECT_GT(episodes, 5 * kSeeds);
  EXPECT_GT(centerline_late, kSeeds);
}

}  // namespace
}  // namespace foothold::sim
