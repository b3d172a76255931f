#ifndef FOOTHOLD_RUNTIME_CLIMBING_CHARACTER_H_
#define FOOTHOLD_RUNTIME_CLIMBING_CHARACTER_H_

#include "runtime/climbing/definitions/profile.h"
#include "runtime/geometry/collision_world.h"
#include "runtime/motion/mover.h"

namespace foothold::climbing {

// What belongs to one character or its game, and so is in no profile and no snapshot.
struct Character {
  double step_height = 0.35;  // Held below half the capsule's height.
  double max_slope_radians = 0.8;
  double ground_snap = 0.2;
  double world_gravity = 9.81;  // For the fall after letting go of a hold.
  BodyHandle own_body;          // If the world holds one. It stands in for `ignoredBodyId`.
  int query_budget = 512;       // The most narrow queries in one probe, its path checks included.
};

MoverSettings MoverSettingsOf(const Profile& profile, const Character& character,
                              bool compact = false);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_CHARACTER_H_
