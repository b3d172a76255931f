// Counts the times that a new path leaves a valid old one by another way round an obstacle.
#ifndef FOOTHOLD_SIM_ORACLE_ROUTE_SWITCHES_H_
#define FOOTHOLD_SIM_ORACLE_ROUTE_SWITCHES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "sim/oracle/path_judge.h"

namespace foothold::sim {

// Whether a closed line winds round a place that has no floor at about the line's heights.
bool EnclosesObstacle(const nav::NavMap& map, nav::ProfileId profile, std::span<const Vec3> loop);

class RouteSwitches : public nav::PathObserver {
 public:
  // All must outlive this object. `judge` is that of `map`, and must hear of a dropped path later.
  RouteSwitches(const nav::NavMap& map, const nav::Roster& roster, const PathJudge& judge)
      : map_(map), roster_(roster), judge_(judge) {}

  void OnDropped(nav::AgentId agent) override;
  void OnApplied(nav::AgentId agent, const nav::Path& path) override;
  // A path that was dropped on an earlier tick is not being replaced.
  void EndTick() { dropped_.reset(); }

  int64_t count() const { return count_; }
  void Persist(Archive& archive) { archive.Field("count", count_); }

 private:
  const nav::NavMap& map_;
  const nav::Roster& roster_;
  const PathJudge& judge_;
  int64_t count_ = 0;

  // The last valid path that was dropped: whose it was, and what was left of it.
  std::optional<nav::AgentId> dropped_;
  nav::Stamp stamp_;
  std::vector<Vec3> loop_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_ROUTE_SWITCHES_H_
