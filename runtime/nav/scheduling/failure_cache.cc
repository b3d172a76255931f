#include "runtime/nav/scheduling/failure_cache.h"

#include "runtime/nav/search/endpoints.h"

namespace foothold::nav {

FailureCache::FailureCache(const NavMap& map, const CollisionWorld& world, Roster& roster,
                           OperationCounts& account)
    : map_(map), world_(world), roster_(roster), sweeper_(account) {
  for (ProfileId profile = 0; profile < map.profiles().size(); ++profile)
    reachability_.emplace_back(map, profile, &account);
}

void FailureCache::Hear(std::span<const CellChange> changes) {
  if (changes.empty()) return;
  for (Reachability& reachability : reachability_) reachability.Hear(changes);
}

bool FailureCache::Reconsider(AgentId id) {
  constexpr double kNoticeableMove = 0.01;
  const Agent& agent = roster_[id];
  const Failure* failure = agent.path.failure();
  if (failure == nullptr) return false;
  if (failure->map_version == map_.version() && failure->goal_generation == agent.goal_generation &&
      Distance(failure->feet, agent.origin()) < kNoticeableMove) {
    return false;
  }
  if (HasRoute(id)) {
    roster_.DropPath(id);
    return true;
  }
  roster_.FailPath(id, {map_.version(), agent.origin(), agent.goal_generation, failure->reason});
  return false;
}

bool FailureCache::HasRoute(AgentId id) {
  const Agent& agent = roster_[id];
  const Vec3 end =
      FittingPlace(map_, agent.profile, agent.goal, roster_.ArrivalDistance(id), sweeper_)
          .value_or(agent.goal);
  if (sweeper_.Probe(map_, agent.profile, {agent.origin(), end}).clear()) return true;
  const std::optional<Exit> exit = FindExit(map_, agent.profile, end, 0, sweeper_);
  if (!exit) return false;
  const std::optional<Location> entry =
      FindEntry(map_, world_, agent.profile, agent.origin(), sweeper_);
  return entry && reachability_[agent.profile].Connects(*entry, exit->node);
}

}  // namespace foothold::nav
