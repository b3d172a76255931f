// The capsule mover: walks, climbs steps and slopes, slides along walls, falls and rides platforms.
//
// The body that it moves is `radius + skin` wide and `height + skin` tall, with no skin underfoot.
// On level ground the feet are at the surface. On a slope or an edge the round bottom rests on it,
// so the feet are a little above the slope, or below the edge.
#ifndef FOOTHOLD_MOTION_MOVER_H_
#define FOOTHOLD_MOTION_MOVER_H_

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
  double skin = 0.03;                  // Kept from walls and ceilings.
  double step_height = 0.35;           // Less than half the height.
  double max_slope_radians = kPi / 4;  // Less than a right angle.
  double ground_snap = 0.2;            // A walker follows the ground down a drop of this much.
  double acceleration = 28;
  double braking = 32;
  double air_control = 0.45;  // The share of `acceleration` that works in the air.
  double gravity = 24;
  double jump_speed = 7;
  QueryFilter filter;  // Leaves out the character's own body, if the world holds one.
};

struct MoverState {
  Vec3 feet;
  Vec3 velocity;               // Its own, without a platform's. Level while it is grounded.
  double heading_radians = 0;  // The way it was last asked to go. Turns with a platform.
  bool grounded = false;
  BodyHandle support;  // What it stands on, or null.
  Pose support_pose;   // Where that was when the mover last looked.
  Vec2 drift;          // In the air: the velocity of the platform that it left.

  void Persist(Archive& archive);
  void Hash(Hasher& hasher) const;
};

struct MoveResult {
  Vec3 moved;            // Its own motion, without what carried or pushed it.
  bool blocked = false;  // A wall, ceiling, high step or steep slope cut the level motion short.
  BodyHandle blocker;    // The first of those.
  Vec3 pushed;           // How far it was moved to get out of bodies that had come too close.
  bool crushed = false;  // It is inside a body and there is no way out. It did not move.
};

// A character at rest, standing on the ground if there is any within a step of `feet`.
MoverState PlaceMover(const CollisionWorld& world, const MoverSettings& settings, const Vec3& feet,
                      double heading_radians = 0);

// Moves by exactly `displacement` on the ground plan, unless it is blocked (it then slides along
// the obstacle) or slips off something too steep to stand on. Gravity acts for `dt` seconds. It may
// be called several times in a tick: a platform's motion is applied once.
MoveResult MoveBy(const CollisionWorld& world, const MoverSettings& settings, Vec2 displacement,
                  double dt, MoverState& state);

// Accelerates toward `wanted_velocity`, and moves. `jump` has an effect only on the ground.
MoveResult Walk(const CollisionWorld& world, const MoverSettings& settings, Vec2 wanted_velocity,
                bool jump, double dt, MoverState& state);

struct Clearance {
  double distance = 0;  // On the ground plan. The whole length of the displacement unless blocked.
  Vec3 feet;            // After that distance.
  bool blocked = false;
  BodyHandle blocker;
};

// How far the bare body, without its skin, could walk straight along `displacement`. It climbs as
// the mover does, and follows the ground down any drop.
Clearance ClearDistance(const CollisionWorld& world, const MoverSettings& settings,
                        const Vec3& feet, Vec2 displacement);

}  // namespace foothold

#endif  // FOOTHOLD_MOTION_MOVER_H_
