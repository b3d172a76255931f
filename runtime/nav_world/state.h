// The parts of a NavWorld. Load() replaces them all at once.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_STATE_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_STATE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "foothold/navigation.h"
#include "runtime/links/climbing_driver.h"
#include "runtime/links/lift_driver.h"
#include "runtime/nav/knowledge/belief.h"
#include "runtime/nav_world/default_climber_host.h"
#include "runtime/nav_world/map_queries.h"
#include "runtime/nav_world/map_tracker.h"

namespace foothold::nav {

struct NavWorld::State {
  enum class Phase : uint8_t { kBetweenSteps, kStepping, kMovingPlayers };

  // Requires a definition that CheckDefinition() accepts.
  static Result<std::unique_ptr<State>> Create(NavWorldDefinition definition);
  explicit State(NavWorldDefinition valid);

  links::Graphs graphs() const;
  const NavMap& map() const { return belief ? belief->map() : tracker.map(); }
  const Roster& roster() const { return navigator->roster(); }

  // Each succeeds if the call may go ahead.
  Status CheckBetweenSteps() const;
  Status CheckHandle(AgentHandle agent, std::string_view where = "agent") const;
  Status CheckOrder(AgentHandle agent) const;
  Status CheckPlayerMove(AgentHandle agent) const;

  // Brings the maps and the obstacles up to date.
  Perception Perceive();
  // A slow search may find no path on its snapshot although a way has opened since. The agent then
  // searches again on the next tick, and the game need not hear of it.
  void DropOutdatedNoPathEvents();
  // Derives `free_slots` from the roster.
  void ListFreeSlots();
  // All but the records of removed agents.
  void Persist(Archive& archive);

  NavWorldDefinition definition;
  MapTracker tracker;
  ObstacleTracker obstacles;
  std::optional<Belief> belief;
  std::optional<Navigator> navigator;
  std::optional<DefaultClimberHost> default_host;  // Unless the game has its own.
  std::optional<links::ClimbingDriver> driver;
  std::optional<links::LiftDriver> lift_driver;
  std::optional<MapQueries> queries;

  Tick ticks = 0;
  // Generations rise across all slots, so that a free slot needs no record.
  uint32_t last_generation = 0;
  // The lowest is used first, which keeps the agents close together in memory.
  std::priority_queue<AgentId, std::vector<AgentId>, std::greater<>> free_slots;
  Phase phase = Phase::kBetweenSteps;
  // Of the last Step().
  std::span<const CellChange> true_changes;
  std::vector<Event> events;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_STATE_H_
