// The capsule mover: walks, climbs steps and slopes, slides along walls, falls and rides platforms.
//
// The moved capsule has the radius `radius + skin` and the height `height + skin`, with no skin
// under the feet and 2.5 mm less overhead. On level ground the feet are at the surface. The
// capsule's bottom is round, so the feet are a little above a slope, and a little below an edge
// that the capsule rests on.
#ifndef FOOTHOLD_MOTION_MOVER_H_
#define FOOTHOLD_MOTION_MOVER_H_

#include <algorithm>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"

namespace foothold {

// In metres and seconds.
struct MoverSettings {
  double radius = 0.3;
  double height = 1.8;                 // At least twice the radius.
  double skin = 0.03;                  // The gap kept to walls and ceilings.
  double step_height = 0.35;           // Less than half the height.
  double max_slope_radians = kPi / 4;  // Less than a right angle.
  double ground_snap = 0.2;            // Follows the ground down a drop of up to this much.
  double acceleration = 28;
  double braking = 32;
  double air_control = 0.45;  // The fraction of `acceleration` that works in the air.
  double gravity = 24;
  double jump_speed = 7;
  QueryFilter filter;  // Leaves out the character's own body, if the world holds one.
};

// A step needs a tread this deep, in metres. Edges that are nearer to each other make one step.
inline double LeastTread(const MoverSettings& settings) {
  return std::min(0.1, settings.radius / 2);
}

struct MoverState {
  Vec3 feet;
  Vec3 velocity;               // Without a platform's velocity. Horizontal while grounded.
  double heading_radians = 0;  // The last direction asked for. Turns with a platform.
  bool grounded = false;
  BodyHandle support;  // The body that the character stands on, or null.
  Pose support_pose;   // The pose of `support` at the last move.
  Vec2 drift;          // In the air: the velocity of the platform that was left.

  void Persist(Archive& archive);
  void Hash(Hasher& hasher) const;
};

struct MoveResult {
  Vec3 moved;            // Without the motion from platforms and from being pushed.
  bool blocked = false;  // A wall, ceiling, high step or steep slope cut the level motion short.
  BodyHandle blocker;    // If blocked, the first body that was in the way.
  Vec3 pushed;           // The displacement that resolved overlaps with other bodies.
  bool crushed = false;  // A body left the character no way out, and it did not walk.
  // A body was fast enough to pass through the character since the last move, and shoved it ahead.
  bool struck = false;
};

// A character at rest, standing on the ground if there is any within a step of `feet`.
MoverState PlaceMover(const CollisionWorld& world, const MoverSettings& settings, const Vec3& feet,
                      double heading_radians = 0);

// Moves horizontally by exactly `displacement`, unless the character slides along an obstacle or
// off a steep slope. Gravity acts for `dt` seconds. Several calls in one tick apply a platform's
// motion only once. Requires dt >= 0, and a displacement of at most 10 km.
MoveResult MoveBy(const CollisionWorld& world, const MoverSettings& settings, Vec2 displacement,
                  double dt, MoverState& state);

// MoveBy() for one of several moves in a tick. `world_seconds` is how long the bodies have moved
// since the character's last move: the whole tick for the first part, and 0 for the others.
MoveResult MovePart(const CollisionWorld& world, const MoverSettings& settings, Vec2 displacement,
                    double dt, double world_seconds, MoverState& state);

// Accelerates toward `wanted_velocity`, and moves. `jump` has an effect only on the ground.
MoveResult Walk(const CollisionWorld& world, const MoverSettings& settings, Vec2 wanted_velocity,
                bool jump, double dt, MoverState& state);

struct Clearance {
  double distance = 0;  // Horizontal. The displacement's whole length unless blocked.
  Vec3 feet;            // After that distance.
  bool blocked = false;
  BodyHandle blocker;
};

// How far the capsule, without its skin, could walk straight along `displacement`. It climbs steps
// and slopes as the mover does, and follows the ground down any drop.
Clearance ClearDistance(const CollisionWorld& world, const MoverSettings& settings,
                        const Vec3& feet, Vec2 displacement);

}  // namespace foothold

#endif  // FOOTHOLD_MOTION_MOVER_H_
