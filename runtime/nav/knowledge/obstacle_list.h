#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_OBSTACLE_LIST_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_OBSTACLE_LIST_H_

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/obstacle.h"

namespace foothold::nav {

// Obstacles by the bodies that they stand for. It gives the ids, which say nothing of the bodies'
// handles, and so nothing of bodies that are not listed.
class ObstacleList {
 public:
  // Both in order of id.
  std::span<const Obstacle> obstacles() const { return obstacles_; }
  std::span<const BodyHandle> bodies() const { return bodies_; }
  // Null if the body is not listed. Valid until the next Set().
  const Obstacle* Find(BodyHandle body) const;

  // Adds the body, or updates it and keeps its id and `noticed_at`. Removes it for nullopt.
  void Set(BodyHandle body, const std::optional<Obstacle>& obstacle);

  void Persist(Archive& archive);

 private:
  using Entry = std::pair<BodyHandle, uint64_t>;

  size_t PlaceOf(uint64_t id) const;

  std::vector<Obstacle> obstacles_;
  std::vector<BodyHandle> bodies_;
  std::vector<Entry> ids_;  // Sorted.
  uint64_t last_id_ = 0;
};

// Lists the bodies of a world that have appeared or moved since this object was made.
class ObstacleTracker {
 public:
  // `world` must outlive the tracker.
  explicit ObstacleTracker(const CollisionWorld& world);

  // Reads the world's feed of changes.
  void Update(Tick now);
  const ObstacleList& list() const { return list_; }

  void Persist(Archive& archive) { archive.Field("list", list_); }

 private:
  const CollisionWorld& world_;
  ObstacleList list_;
  // The bodies that were in the feed from the start, sorted. Empty after the first Update().
  std::vector<std::pair<BodyHandle, Pose>> first_poses_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_OBSTACLE_LIST_H_
