// The obstacles that strategies are shown, when agents do not learn of every change at once.
#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_OBSTACLES_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_OBSTACLES_H_

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "runtime/nav/knowledge/obstacle_list.h"
#include "runtime/nav/knowledge/sensor.h"

namespace foothold::nav {

// Like cells, obstacles are first noticed, and become known when their notices are released.
class BelievedObstacles {
 public:
  // `truth` must outlive this object. With `forget_ticks` above 0, Look() drops an obstacle that
  // has not been seen for that long.
  BelievedObstacles(const ObstacleList& truth, Tick forget_ticks)
      : truth_(truth), forget_ticks_(forget_ticks) {}

  std::span<const Obstacle> obstacles() const { return known_.obstacles(); }

  // Notices the bodies as they are now, wherever they are.
  void NoticeAll(std::span<const BodyHandle> changed, Tick now);
  // Notices the obstacles that the sensor sees, and the places that it sees empty.
  void Look(const Sensor& sensor, Tick now);
  // `key` must be different for each place.
  void AddPhantom(uint32_t key, const Aabb& extent, Tick now);
  // Applies the notices that were made up to `released`.
  void Commit(Tick released);

  void Persist(Archive& archive);

 private:
  struct Notice {
    Tick made_at = 0;
    BodyHandle body;
    std::optional<Obstacle> obstacle;  // Nothing if it has gone.

    void Persist(Archive& archive) {
      archive.Field("made_at", made_at).Field("body", body).Field("obstacle", obstacle);
    }
  };
  // What the sensor last showed of an obstacle.
  struct Sighting {
    Aabb extent;
    Vec3 velocity;
    Tick seen_at = 0;

    void Persist(Archive& archive) {
      archive.Field("min", extent.min).Field("max", extent.max);
      archive.Field("velocity", velocity).Field("seen_at", seen_at);
    }
  };

  void NoticeSeen(BodyHandle body, Obstacle obstacle, Tick now);

  const ObstacleList& truth_;
  const Tick forget_ticks_;
  ObstacleList known_;
  std::vector<Notice> notices_;  // Oldest first.
  std::map<BodyHandle, Sighting> sightings_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_OBSTACLES_H_
