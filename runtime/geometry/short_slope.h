// Tells a bevelled kerb or a leaning riser from a hillside, both of which are steep triangles.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_

#include <array>
#include <cstdint>

#include "foothold/core/vec.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// Gentler faces are not measured.
inline constexpr double kTangentOf40Degrees = 0.839;

// A steep triangle is cut into equal strips that run uphill. This is the middle line of one.
struct SlopeLine {
  uint32_t triangle = 0;
  uint32_t strip = 0;
  uint32_t strips = 1;

  bool operator==(const SlopeLine&) const = default;
};

// The line of the strip that holds `place`. `uphill` is a unit vector.
SlopeLine SlopeLineAt(uint32_t triangle, const std::array<Vec2, 3>& corners, Vec2 uphill,
                      Vec2 place);

// As in a SolidSpan.
struct SlopeEnds {
  double base = -kInfinity;
  double peak = kInfinity;
};

// Each end is infinite unless the line, followed across the mesh, soon comes to a floor there.
SlopeEnds MeasureShortSlope(const Solid& solid, const SlopeLine& line);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_
