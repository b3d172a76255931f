// One triangle of a mesh, prepared for exact queries. It is solid from both sides.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_FACET_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_FACET_H_

#include <array>
#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/geometry/segment_distance.h"
#include "runtime/geometry/solid.h"

namespace foothold {

class Facet {
 public:
  // Requires corners that enclose an area.
  explicit Facet(const std::array<Vec3, 3>& corners)
      : corners_(corners),
        normal_(Normalized(Cross(corners[1] - corners[0], corners[2] - corners[0]))) {}

  // The gap to the capsule of that axis and radius. Of equally near points, it gives the one
  // nearest to the capsule's middle. An axis that passes through leaves along the normal, since
  // the way out past an edge mostly leads into a neighbour.
  Separation GapTo(const Segment& axis, double radius) const;

  // As CollisionWorld's queries, with the handles of a Hit left null.
  std::optional<Hit> Sweep(const Segment& axis, double radius, const Vec3& motion) const;
  std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion, const Vec3& up) const;

 private:
  double HeightOf(const Vec3& point) const { return Dot(point - corners_[0], normal_); }
  // In the plane and toward the inside, as long as the edge that begins at that corner.
  Vec3 Inward(int edge) const { return Cross(normal_, corners_[(edge + 1) % 3] - corners_[edge]); }
  std::optional<Separation> GapFromFace(const Segment& axis) const;
  Separation GapFromEdges(const Segment& axis) const;

  std::array<Vec3, 3> corners_;
  Vec3 normal_;  // Unit, and out of the side from which the corners run anticlockwise.
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_FACET_H_
