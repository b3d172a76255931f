// Tells a bevelled kerb or a leaning riser from a hillside, both of which are steep triangles.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_

#include <cstdint>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// Sets the `base` and `peak` of a span whose top is that triangle of the mesh, if the triangle is
// steeper than 40 degrees and the line of steepest slope through `place` soon comes to floors.
void MeasureShortSlope(const Solid& solid, uint32_t triangle, Vec2 place, SolidSpan& span);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_SHORT_SLOPE_H_
