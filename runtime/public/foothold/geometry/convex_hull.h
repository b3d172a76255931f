#ifndef FOOTHOLD_GEOMETRY_CONVEX_HULL_H_
#define FOOTHOLD_GEOMETRY_CONVEX_HULL_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold {

// The smallest convex solid around some points, as a closed surface of triangles.
struct ConvexHull {
  struct Face {
    std::array<uint32_t, 3> corners;  // Anticlockwise, seen from outside.
    Vec3 normal;                      // Unit, and outward.
    double offset = 0;                // Dot(normal, p) for each p on the face.
  };

  // Fails unless the points are finite and enclose a volume.
  static Result<std::shared_ptr<const ConvexHull>> Around(std::span<const Vec3> points);

  std::vector<Vec3> vertices;
  std::vector<Face> faces;
};

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_CONVEX_HULL_H_
