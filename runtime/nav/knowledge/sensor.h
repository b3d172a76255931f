// What the agents can see of the real world.
#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_SENSOR_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_SENSOR_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/knowledge.h"
#include "foothold/nav/roster.h"

namespace foothold::nav {

// A line of sight runs from just over a step above an agent's feet, to as high above the floor that
// is looked at. So it clears kerbs and follows ramps, and walls and other storeys block it.
class Sensor {
 public:
  struct Eye {
    Vec3 feet;
    Vec2 heading;
    const MoverSettings* body = nullptr;
  };

  // `world` must outlive the sensor.
  Sensor(const CollisionWorld& world, const Sensing& sensing);

  const Sensing& sensing() const { return sensing_; }
  // Puts an eye on each agent, until the roster next changes.
  void Place(const Roster& roster);
  std::span<const Eye> eyes() const { return eyes_; }
  // The square that holds all that the eye could see.
  Rect Reach(const Eye& eye) const;

  // Whether the eye sees the nearest part of `area`, on a floor at that height.
  bool SeesFloor(const Eye& eye, const Rect& area, double floor) const;
  // Whether any eye sees the nearest part of the space `box`.
  bool SeesPlace(const Aabb& box) const;
  // Nothing if no eye sees the body. Otherwise its extent, cut to the reach of the eyes that do.
  std::optional<Aabb> SeenPart(BodyHandle body, const Aabb& extent) const;

 private:
  bool IsInView(const Eye& eye, Vec2 way) const {
    return Dot(way, eye.heading) >= least_cosine_ * Length(way);
  }
  bool Sees(const Eye& eye, const Rect& area, double height) const;
  bool SeesBody(const Eye& eye, BodyHandle body, const Aabb& extent) const;

  const CollisionWorld& world_;
  Sensing sensing_;
  double least_cosine_;  // Of the angle between the heading and a line of sight.
  std::vector<Eye> eyes_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_SENSOR_H_
