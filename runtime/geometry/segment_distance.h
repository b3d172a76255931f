// The distance from a segment to a convex solid, in the solid's own frame.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_SEGMENT_DISTANCE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_SEGMENT_DISTANCE_H_

#include <optional>

#include "foothold/core/vec.h"
#include "runtime/geometry/solid.h"

namespace foothold {

struct Segment {
  Vec3 At(double offset) const { return middle + direction * offset; }

  Vec3 middle;
  Vec3 direction;  // Unit.
  double half_length = 0;
};

// For a box, cylinder or hull in any orientation. Nothing if the segment touches or enters it.
std::optional<Separation> GapBetween(const Solid& solid, const Segment& segment);

// The shortest translation that separates a segment from a box, cylinder or hull that it enters.
Separation ShortestExit(const Solid& solid, const Segment& segment);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_SEGMENT_DISTANCE_H_
