#include <cmath>
#include <optional>

#include "foothold/core/check.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"
#include "runtime/motion/walker.h"

namespace foothold {
namespace {

// Ground that is farther down than this, in metres, is not followed.
constexpr double kDeepestDrop = 1000;

// The times that a walk may be stopped by something that it then passes under.
constexpr int kMostDucks = 64;

Vec3 Dropped(const Walker& walker, const Vec3& feet) {
  // Most floors are near, and a short sweep finds them faster and more exactly.
  for (const double depth : {1.0, kDeepestDrop}) {
    if (const std::optional<Hit> floor = walker.Sweep(feet, {0, 0, -depth})) {
      return feet - Vec3{0, 0, depth * floor->fraction};
    }
  }
  return feet;
}

}  // namespace

Clearance ClearDistance(const CollisionWorld& world, const MoverSettings& settings,
                        const Vec3& feet, Vec2 displacement) {
  const double length = Length(displacement);
  FOOTHOLD_CHECK(std::isfinite(length), "a walk is finite");
  const Walker walker(world, settings, 0);
  const double ground = world.ground_height();
  Vec3 here = feet;
  Vec2 left = displacement;
  double walked = 0;
  for (int ducks = 0; left != Vec2{};) {
    // The ground has no holes, so all that matters there is what stands on it.
    if (here.z <= ground + kNegligible) {
      const std::optional<Hit> hit = walker.Sweep(here, WithZ(left, 0));
      if (!hit) return {length, here + WithZ(left, 0)};
      here += WithZ(left * hit->fraction, 0);
      left = left * (1 - hit->fraction);
    }
    const Vec2 piece = walker.FirstPiece(left);
    walked += Length(piece);
    FOOTHOLD_CHECK(walked <= kLongestWalk, "one look ahead walks at most 10 km");
    const Walker::AdvanceResult walk = walker.Advance(here, piece, /*on_foot=*/true);
    const bool advanced = Distance(here.xy(), walk.feet.xy()) > kNegligible;
    here = Dropped(walker, walk.feet);
    left = left - piece + walk.left;
    if (!walk.obstacle) continue;
    const bool may_pass_under = advanced && walk.feet.z - here.z > kNegligible;
    if (!may_pass_under || ++ducks > kMostDucks) {
      return {Distance(feet.xy(), here.xy()), here, true, walk.obstacle->body};
    }
  }
  return {length, here};
}

}  // namespace foothold
