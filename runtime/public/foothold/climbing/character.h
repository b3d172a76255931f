#ifndef FOOTHOLD_CLIMBING_CHARACTER_H_
#define FOOTHOLD_CLIMBING_CHARACTER_H_

#include <algorithm>

#include "foothold/climbing/profile.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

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

// A body that rests against something touches it, and rounding would make that a hit. So the checks
// use a capsule that is thinner all round by this much, and the execution by twice as much.
inline double SlackOf(const MoverSettings& settings) {
  return std::min(1e-4, settings.radius / 100);
}
// The mover's capsule, skin included, less `slack` all round.
Capsule Slimmed(const MoverSettings& settings, const Vec3& feet, double slack);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CHARACTER_H_
