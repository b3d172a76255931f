#ifndef FOOTHOLD_NAV_OBSTACLE_H_
#define FOOTHOLD_NAV_OBSTACLE_H_

#include <cstdint>
#include <string>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"

namespace foothold::nav {

// A body that has appeared or moved since the first map, as the agents believe it to be. A phantom
// of the sensor is one too, with no kind.
struct Obstacle {
  // In ticks. A sensor cannot tell how long an obstacle was there before it was seen.
  Tick age(Tick now) const { return now - noticed_at; }
  void Persist(Archive& archive);

  uint64_t id = 0;  // From 1, in the order in which obstacles became known. Never used again.
  std::string kind;
  Tick noticed_at = 0;
  Tick updated_at = 0;  // When the two below were last noticed to change.
  Aabb extent;          // With a sensor, only as far as that has reached.
  Vec3 velocity;        // Of the middle of `extent`, in metres a second.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_OBSTACLE_H_
