// All that the agents believe, and how they come to believe it. docs/knowledge.md has the rules.
#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEF_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEF_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/knowledge.h"
#include "foothold/nav/navigator.h"
#include "runtime/nav/knowledge/believed_map.h"
#include "runtime/nav/knowledge/believed_obstacles.h"
#include "runtime/nav/knowledge/sensor.h"

namespace foothold::nav {

class Belief {
 public:
  // Starts with the true map as it is. The world and the two truths must outlive the belief.
  Belief(const Knowledge& knowledge, double tick_seconds, const CollisionWorld& world,
         const NavMap& true_map, const ObstacleList& true_obstacles);

  const NavMap& map() const { return map_.map(); }
  // The list to which a navigator adds what its agents touch. Update() empties it.
  std::vector<Touch>& touches() { return touches_; }

  // One tick, once the truths are up to date and before the world's feed is cleared. The result is
  // valid until the next call, or until the world changes.
  Perception Update(Tick now, std::span<const CellChange> true_changes, const Roster& roster);

  // The true map must be restored first.
  void Persist(Archive& archive);

 private:
  void AddPhantoms(Tick now);
  void AddPhantomIfSeen(Cell cell, Tick now);
  bool IsBatchDue(Tick now) const;
  // `changes` without those whose notices are lost.
  std::span<const CellChange> Told(std::span<const CellChange> changes, Tick now);
  std::span<const MovingBody> NoticedMovingBodies();

  const Knowledge knowledge_;
  const double tick_seconds_;
  const CollisionWorld& world_;
  std::optional<Sensor> sensor_;
  BelievedMap map_;
  BelievedObstacles obstacles_;
  Tick released_ = -1;  // The notices that were made up to this tick may reach the map.
  std::vector<Touch> touches_;

  // During a tick.
  std::vector<Cell> tiles_;
  std::vector<CellChange> told_;
  std::vector<MovingBody> moving_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEF_H_
