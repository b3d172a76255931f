#include "runtime/nav/scheduling/path_acceptor.h"

#include <gtest/gtest.h>

#include "foothold/geometry/shape_world.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// Whether a search's result becomes the agent's path, when a version rises while it is in flight.
bool IsAppliedAfterRaising(void (*raise)(Agent&)) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  const TestMap made({"........"});
  const Settings settings = {.budget = {.min_latency_ticks = 1}};
  const std::unique_ptr<Planner> planner = *MakePlanner("astar");
  OperationCounts account;
  Roster roster(made.map);
  Scheduler scheduler(made.map, settings.budget, *planner);
  PathAcceptor acceptor(made.map, world, settings, roster, scheduler, account);
  const AgentId id = 0;
  roster.Put({{.intent = Intent::kGoal, .goal = {7.5, 0.5}}, {PlaceMover(world, {}, {0.5, 0.5})}});
  scheduler.AddAgent();
  scheduler.Ask(id, 0, /*danger=*/false);
  acceptor.Run(0);
  Agent agent = roster[id];
  raise(agent);
  roster.Put(agent);
  acceptor.Run(1);
  return roster.journey(id).path.has_value();
}

TEST(PathAcceptor, RefusesAResultIfAnyPartOfItsStampIsOld) {
  EXPECT_TRUE(IsAppliedAfterRaising([](Agent&) {}));
  EXPECT_FALSE(IsAppliedAfterRaising([](Agent& agent) { ++agent.searches.latest_request; }));
  EXPECT_FALSE(IsAppliedAfterRaising([](Agent& agent) { ++agent.goal_generation; }));
  EXPECT_FALSE(IsAppliedAfterRaising([](Agent& agent) { ++agent.profile_version; }));
}

}  // namespace
}  // namespace foothold::nav
