#ifndef FOOTHOLD_CLIMBING_CHARACTER_H_
#define FOOTHOLD_CLIMBING_CHARACTER_H_

#include <algorithm>

#include "foothold/climbing/profile.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold::climbing {

// Settings of one character or its game, which are in neither a profile nor a snapshot.
struct Character {
  double step_height = 0.35;  // Clamped to less than half the capsule's height.
  double max_slope_radians = 0.8;
  double ground_snap = 0.2;
  double world_gravity = 9.81;  // For the fall after letting go of a hold.
  BodyHandle own_body;          // The character's own body, if any. Overrides `ignoredBodyId`.
  int query_budget = 512;       // The most casts and overlap tests in one probe.
};

MoverSettings MoverSettingsOf(const Profile& profile, const Character& character,
                              bool compact = false);

// Rounding could turn a resting contact into a hit. So probes shrink the capsule by this margin on
// every side, and a running action shrinks it by twice as much.
inline double SlackOf(const MoverSettings& settings) {
  return std::min(1e-4, settings.radius / 100);
}
// The mover's capsule with its skin, shrunk by `slack` on every side.
Capsule Slimmed(const MoverSettings& settings, const Vec3& feet, double slack);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CHARACTER_H_
