#ifndef FOOTHOLD_LINKS_LIFT_H_
#define FOOTHOLD_LINKS_LIFT_H_

#include <cstddef>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"

namespace foothold::links {

// A lift or platform: a body that moves between rests without turning. Agents wait for it wherever
// a floor meets its deck at a rest, ride it, and step off. They do not know when it will come.
//
// The world must give the body's velocity while it moves.
struct Lift {
  static constexpr size_t kMostRests = 32;

  BodyHandle body;
  std::vector<Vec3> rests;  // Positions of the body's pose.
  double wait_seconds = 5;  // What a path's cost allows for the wait.
};

}  // namespace foothold::links

#endif  // FOOTHOLD_LINKS_LIFT_H_
