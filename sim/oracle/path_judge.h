// Whether each agent's path is valid on one map, by the oracle's own geometry.
#ifndef FOOTHOLD_SIM_ORACLE_PATH_JUDGE_H_
#define FOOTHOLD_SIM_ORACLE_PATH_JUDGE_H_

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/roster.h"
#include "sim/oracle/hazard_finder.h"

namespace foothold::sim {

class PathJudge {
 public:
  // Both must outlive the judge, and the roster must have all its agents.
  PathJudge(const nav::NavMap& map, const nav::Roster& roster)
      : map_(map), roster_(roster), truths_(roster.size()), finder_(map) {}

  // Once a tick, with the changes of the judge's map.
  void Update(std::span<const nav::CellChange> changes);
  // The agent's new path is costlier wherever a cell costs more than it does on `planned_on` now.
  void OnApplied(nav::AgentId agent, const nav::NavMap& planned_on);
  void OnDropped(nav::AgentId agent) { truths_[agent] = {}; }

  // The paths that the last Update() found to have become invalid.
  std::span<const nav::AgentId> newly_invalid() const { return newly_invalid_; }
  const std::optional<nav::Hazard>& hazard(nav::AgentId agent) const {
    return truths_[agent].hazard;
  }
  // Whether the agent's path has a hazard at the distance `at` along it, or within a footprint
  // after.
  bool HasHazardAt(nav::AgentId agent, double at);
  bool HasPassedHazard(nav::AgentId agent) const;

  void Persist(Archive& archive) { archive.Each("truths", truths_); }

 private:
  struct Truth {
    // The costs on the centre line when the path was applied, other than 1.
    std::map<nav::Cell, double> costs;
    std::optional<nav::Hazard> hazard;

    void Persist(Archive& archive) { archive.Field("costs", costs).Field("hazard", hazard); }
  };

  void GatherChanges(std::span<const nav::CellChange> changes);
  bool IsNearChange(const nav::Leg& leg, double radius) const;
  // With `only_near_changes`, legs that no change has come near are taken to be still valid.
  std::optional<nav::Hazard> FindHazard(nav::AgentId agent, bool only_near_changes, double from = 0,
                                        double to = kInfinity);
  std::optional<double> FirstCostlier(const Truth& truth, const nav::Leg& leg);

  const nav::NavMap& map_;
  const nav::Roster& roster_;
  std::vector<Truth> truths_;  // By agent.

  HazardFinder finder_;
  std::vector<nav::CellRect> changed_;
  std::vector<Crossing> crossings_;
  std::vector<nav::AgentId> newly_invalid_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_PATH_JUDGE_H_
