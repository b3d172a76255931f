// The default and the range of each field of scenario.proto.
#include <algorithm>
#include <cstdint>

#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

constexpr Range kCoordinates{-kFarthestCoordinate, kFarthestCoordinate};
constexpr Range kAngles{-1e6, 1e6};
constexpr Range kShares{0, 1};
constexpr Range kWeights{0, 1e6};
constexpr Range kCosts{1e-6, 1e6};
constexpr Range kTicks{0, kMostTicks};
constexpr Range kSides{1, kMostCellsPerSide};
constexpr Range kBudgets{1, UINT32_MAX};
constexpr Range kAgentSizes{0.001, 100};
constexpr Range kRates{0, 1e5};

constexpr std::initializer_list<FieldRule> kRules = {
    {.field = "Scenario.max_ticks",
     .range = Range{1, kMostTicks},
     .fallback = "3600",
     .limit_unit = "ticks"},
    {.field = "Scenario.tick_rate_hz", .range = Range{1, 10'000}, .fallback = "60"},
    {.field = "Scenario.warmup_ticks", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Scenario.agents", .limit_unit = "agents", .most_items = kMostAgents},

    {.field = "Scoring.work_price", .range = Range{0, 1e9}, .fallback = "100"},

    {.field = "Vec3.x", .range = kCoordinates},
    {.field = "Vec3.y", .range = kCoordinates},
    {.field = "Vec3.z", .range = kCoordinates},

    {.field = "World.bodies", .limit_unit = "bodies", .most_items = kMostBodies},
    {.field = "World.mjcf_file", .is_file = true},
    {.field = "AnchorGraph.file", .is_file = true},

    {.field = "Grid.file", .choice = "source", .is_file = true},
    {.field = "Grid.rows",
     .limit_unit = "rows",
     .most_items = kMostCellsPerSide,
     .choice = "source"},
    {.field = "Grid.open", .choice = "source"},
    {.field = "Grid.generate", .choice = "source"},
    {.field = "Grid.Size.columns", .range = kSides, .limit_unit = "cells on a side"},
    {.field = "Grid.Size.rows", .range = kSides, .limit_unit = "cells on a side"},
    {.field = "Grid.cell_size", .range = Range{kSmallestCell, kLargestCell}, .fallback = "1"},
    {.field = "Grid.wall_height", .range = kSizes, .fallback = "3"},
    {.field = "Grid.costs", .range = kCosts},

    {.field = "Generator.width", .range = kSizes, .fallback = "64"},
    {.field = "Generator.length", .range = kSizes, .fallback = "64"},
    {.field = "Generator.Warehouse.shelf_length", .range = kSizes, .fallback = "10"},
    {.field = "Generator.Warehouse.shelf_depth", .range = kSizes, .fallback = "2"},
    {.field = "Generator.Warehouse.aisle_width", .range = kSizes, .fallback = "3"},
    {.field = "Generator.Warehouse.clutter", .range = Range{0, 0.3}, .fallback = "0.01"},
    {.field = "Generator.Rooms.room_size", .range = kSizes, .fallback = "8"},
    {.field = "Generator.Rooms.door_width", .range = kSizes, .fallback = "1"},
    {.field = "Generator.Rooms.extra_doors", .range = kShares, .fallback = "0.5"},
    {.field = "Generator.Maze.corridor_width", .range = kSizes, .fallback = "1"},
    {.field = "Generator.Maze.loops", .range = kShares},
    {.field = "Generator.Random.density", .range = Range{0, 0.9}, .fallback = "0.2"},
    {.field = "Generator.Random.obstacle_size", .range = kSizes},

    {.field = "Body.sphere_radius", .range = kSizes},
    {.field = "Body.Round.radius", .range = kSizes},
    {.field = "Body.Round.height", .range = kSizes},
    {.field = "Body.yaw_degrees", .range = kAngles},
    {.field = "Body.pitch_degrees", .range = kAngles},
    {.field = "Body.roll_degrees", .range = kAngles},
    {.field = "Body.yaw_degrees_per_second", .range = kAngles},
    {.field = "Body.id", .range = Range{1, 1e9}},

    {.field = "Profile.radius", .range = kAgentSizes, .fallback = "0.3"},
    {.field = "Profile.height", .range = Range{2 * kAgentSizes.low, 2 * kAgentSizes.high}},
    {.field = "Profile.speed", .range = Range{0.001, kFastest}, .fallback = "2"},
    {.field = "Profile.skin", .range = Range{0, 10}, .fallback = "0.03"},
    {.field = "Profile.step_height", .range = Range{0, kAgentSizes.high}},
    {.field = "Profile.max_slope_degrees", .range = Range{0, 89}, .fallback = "45"},
    {.field = "Profile.acceleration", .range = kAccelerations, .fallback = "28"},
    {.field = "Profile.braking", .range = kAccelerations, .fallback = "32"},
    {.field = "Profile.max_drop", .range = Range{0, 1000}},
    {.field = "Profile.slope_cost", .range = kWeights},
    {.field = "Profile.turn_cost", .range = kWeights},
    {.field = "Profile.Climbing.file", .is_file = true},
    {.field = "Profile.Climbing.query_budget", .range = Range{1, 1e6}, .fallback = "512"},
    {.field = "Profile.Climbing.cost_factor", .range = kCosts, .fallback = "1"},
    {.field = "Profile.Climbing.Stamina.capacity", .range = kWeights},
    {.field = "Profile.Climbing.Stamina.regain_per_second", .range = kWeights},
    {.field = "Clip.Notify.time", .range = kShares},
    {.field = "Clip.Key.time", .range = kShares},
    {.field = "Clip.Key.yaw_degrees", .range = kAngles},

    {.field = "Agent.heading_degrees", .range = kAngles},
    {.field = "Script.Step.tick", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Script.Step.reload", .is_file = true},
    {.field = "Script.Step.set_profile", .is_file = true},
    {.field = "Script.Step.restore_file", .is_file = true},

    {.field = "Crowd.count",
     .range = Range{0, kMostAgents},
     .limit_unit = "agents",
     .choice = "size"},
    {.field = "Crowd.agents_per_100_m2", .range = kRates, .choice = "size"},
    {.field = "Crowd.scen_file", .is_file = true},

    {.field = "Event.tick", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Event.Move.duration_ticks", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Event.SetCost.cost", .range = kCosts},
    {.field = "Event.ReloadGraph.file", .is_file = true},

    {.field = "Churn.obstacles_per_second", .range = kRates, .choice = "rate"},
    {.field = "Churn.obstacles_per_second_per_100_m2", .range = kRates, .choice = "rate"},
    {.field = "Churn.mean_lifetime_seconds", .range = Range{0.001, 1e9}, .fallback = "5"},
    {.field = "Churn.size_cells", .range = kSides, .fallback = "1", .choice = "size"},
    {.field = "Churn.size_m", .range = kSizes, .choice = "size"},
    {.field = "Churn.cost_factor", .range = Range{1.000001, 1e6}, .fallback = "5"},
    {.field = "Churn.until_tick", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Churn.Mix.block", .range = kWeights},
    {.field = "Churn.Mix.open", .range = kWeights},
    {.field = "Churn.Mix.raise_cost", .range = kWeights},

    {.field = "Navigation.strategy", .fallback = "corridor"},
    {.field = "Navigation.planner", .fallback = "astar"},
    {.field = "Navigation.planner_pool_size", .range = Range{0, kMostAgents}, .fallback = "256"},
    {.field = "Navigation.workers", .range = Range{1, 1024}, .fallback = "8"},
    {.field = "Navigation.expansions_per_tick", .range = kBudgets, .fallback = "20000"},
    {.field = "Navigation.checks_per_tick", .range = kBudgets, .fallback = "20000"},
    {.field = "Navigation.min_latency_ticks", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Navigation.latency_jitter_ticks", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Navigation.cooldown_ticks",
     .range = kTicks,
     .fallback = "15",
     .limit_unit = "ticks"},
    {.field = "Navigation.starts_per_tick", .range = Range{1, kMostAgents}, .fallback = "64"},
    {.field = "Navigation.queue_length", .range = Range{1, kMostAgents}, .fallback = "1024"},
    {.field = "Navigation.merge_radius", .range = Range{0, 1000}},
    {.field = "Navigation.wait_timeout_ticks",
     .range = Range{1, kMostTicks},
     .fallback = "180",
     .limit_unit = "ticks"},
    {.field = "Navigation.local_expansions_per_tick", .range = kBudgets, .fallback = "20000"},
    {.field = "Client.latency_ticks", .range = Range{0, 1000}, .fallback = "6"},
    {.field = "Client.update_every_ticks", .range = Range{1, kMostTicks}, .fallback = "3"},

    {.field = "Audit.restore_at_ticks", .range = kTicks, .limit_unit = "ticks"},
    {.field = "Audit.patience_ticks", .range = Range{1, kMostTicks}, .limit_unit = "ticks"},
};

}  // namespace

const Schema& ScenarioSchema() {
  static const Schema kSchema("scenario", *v1::Scenario::descriptor()->file(), kRules);
  return kSchema;
}

void FillProfileDefaults(v1::Profile& profile) {
  FillDefaults(ScenarioSchema(), profile);
  if (!profile.has_height()) profile.set_height(std::max(1.8, 2 * profile.radius()));
  if (!profile.has_step_height()) profile.set_step_height(std::min(0.35, profile.height() / 3));
}

void FillScenarioDefaults(v1::Scenario& spec) {
  spec.mutable_navigation();
  spec.mutable_scoring();
  FillDefaults(ScenarioSchema(), spec);
  for (v1::Profile& profile : *spec.mutable_profiles()) FillProfileDefaults(profile);
  if (spec.has_churn() && !spec.churn().has_mix())
    spec.mutable_churn()->mutable_mix()->set_block(1);

  const v1::Generator& generator = spec.world().grid().generate();
  if (generator.has_random() && !generator.random().has_obstacle_size()) {
    v1::Grid& grid = *spec.mutable_world()->mutable_grid();
    grid.mutable_generate()->mutable_random()->set_obstacle_size(grid.cell_size());
  }
}

}  // namespace foothold::scenarios
