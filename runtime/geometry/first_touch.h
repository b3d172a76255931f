// Where a capsule that moves in a straight line first touches something convex.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_FIRST_TOUCH_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_FIRST_TOUCH_H_

#include <algorithm>
#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// `gap_at(fraction)` gives the Separation after that much of `motion`. The distance is a convex
// function of the fraction, so Newton's method never steps past its first zero. Aiming just inside
// the solid tells a hit from a graze.
template <typename GapAt>
[[gnu::always_inline]] inline std::optional<Hit> FirstTouch(const Vec3& motion,
                                                            const GapAt& gap_at) {
  const double noise_squared = 1e-18 * LengthSquared(motion);
  double fraction = 0;
  bool touching = false;
  for (;;) {
    const Separation gap = gap_at(fraction);
    const double closing = -Dot(gap.normal, motion);
    if (closing <= 0 || closing * closing <= noise_squared) return std::nullopt;
    if (fraction == 0) touching = gap.distance <= kTouchDepth / 2;
    const double next = fraction + (gap.distance + kTouchDepth) / closing;
    if (gap.distance <= -kTouchDepth / 2 || next == fraction) {
      return Hit{touching ? 0 : std::max(0.0, fraction + gap.distance / closing), gap.point,
                 gap.normal};
    }
    if (!(next <= 1)) return std::nullopt;
    fraction = next;
  }
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_FIRST_TOUCH_H_
