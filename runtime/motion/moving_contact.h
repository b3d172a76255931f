// Contact between a capsule and a moving body over a span of time, so that neither can skip the
// other. A body is taken to keep its velocities: its pose's position goes straight, and it turns
// about that position.
#ifndef FOOTHOLD_RUNTIME_MOTION_MOVING_CONTACT_H_
#define FOOTHOLD_RUNTIME_MOTION_MOVING_CONTACT_H_

#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold {

// A capsule that goes straight, at an even speed. Times are in seconds from now.
struct TimedMove {
  Capsule capsule;  // At `begin`.
  Vec3 motion;
  double begin = 0;
  double end = 0;
};

struct MovingContact {
  double fraction = 0;  // Of the move.
  // These two are as if the capsule had kept its place on the body, which is where it is now.
  Vec3 feet;
  Vec3 normal;
};

// The first contact in which the capsule goes deeper into the body.
std::optional<MovingContact> FirstContact(const CollisionWorld& world, const QueryFilter& filter,
                                          const MovingBody& moving, const TimedMove& move);

// How deep the capsule is in the body at the time `seconds`. 0 if they are apart.
double DepthAt(const CollisionWorld& world, const QueryFilter& filter, const MovingBody& moving,
               const Capsule& capsule, double seconds);

// Shoves a character ahead of each body that has got past its axis in the last `seconds`. A slower
// body is left to depenetration, which finds the right side by itself. The result says `crushed` if
// something held the character back, and the body went through it.
MoveResult ShoveByFastBodies(const CollisionWorld& world, const MoverSettings& settings,
                             double seconds, MoverState& state);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_MOTION_MOVING_CONTACT_H_
