// Capsules and rays against a mesh, in the mesh's own frame. Its spans are in mesh_spans.cc.
#include "runtime/geometry/mesh_queries.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "foothold/core/vec.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/eight_boxes.h"
#include "runtime/geometry/facet.h"
#include "runtime/geometry/segment_distance.h"

namespace foothold {
namespace {

// Covers the rounding of a query's bounds, in metres.
constexpr double kIndexMargin = 1e-6;

Segment LocalAxis(const Solid& solid, const Capsule& capsule) {
  return {solid.PointToLocal(capsule.feet + Vec3{0, 0, capsule.height / 2}),
          solid.DirectionToLocal({0, 0, 1}), std::max(0.0, capsule.height / 2 - capsule.radius)};
}

// All that is within `reach` of the axis, as it moves between two displacements.
BoxRegion RegionNear(const Segment& axis, double reach, const Vec3& from, const Vec3& to) {
  const Vec3 half = Max(axis.direction, -axis.direction) * axis.half_length +
                    Vec3{1, 1, 1} * (reach + kIndexMargin);
  return BoxRegion({axis.middle - half + Min(from, to), axis.middle + half + Max(from, to)});
}

// Keeps the hit of the lowest rank.
class BestHit {
 public:
  void Offer(const Hit& hit, double rank, uint32_t triangle) {
    if (best_ &&
        std::pair(rank, static_cast<int32_t>(triangle)) > std::pair(rank_, best_->triangle))
      return;
    rank_ = rank;
    best_ = hit;
    best_->triangle = static_cast<int32_t>(triangle);
  }

  std::optional<Hit> InWorld(const Solid& solid) const {
    if (!best_) return std::nullopt;
    return Hit{.fraction = best_->fraction,
               .point = solid.PointToWorld(best_->point),
               .normal = solid.DirectionToWorld(best_->normal),
               .triangle = best_->triangle};
  }

 private:
  double rank_ = 0;
  std::optional<Hit> best_;
};

}  // namespace

std::optional<MeshSeparation> SeparateFromMesh(const Solid& solid, const Capsule& capsule,
                                               double within) {
  const Segment axis = LocalAxis(solid, capsule);
  std::optional<MeshSeparation> nearest;
  solid.mesh->tree().ForEachIn(
      RegionNear(axis, capsule.radius + std::max(within, 0.0), {}, {}), [&](uint32_t index) {
        const MeshSeparation found = {
            Facet(solid.mesh->CornersOf(index)).GapTo(axis, capsule.radius),
            static_cast<int32_t>(index)};
        const auto order = [](const MeshSeparation& one) {
          return std::pair(one.gap.distance, one.triangle);
        };
        if (found.gap.distance < within && (!nearest || order(found) < order(*nearest)))
          nearest = found;
      });
  if (nearest) {
    nearest->gap.normal = solid.DirectionToWorld(nearest->gap.normal);
    nearest->gap.point = solid.PointToWorld(nearest->gap.point);
  }
  return nearest;
}

std::optional<Hit> SweepAgainstMesh(const Solid& solid, const Capsule& capsule, const Vec3& motion,
                                    const Stretch& stretch) {
  // A capsule meets all the triangles of a wall at once. As with a box, the contact is then the one
  // nearest to its middle, and not one that lies on an inner edge and looks like a step. This is
  // the distance that a contact counts as later, for each metre that it is from the middle.
  constexpr double kTieBreak = 1e-10;
  const Segment axis = LocalAxis(solid, capsule);
  const Vec3 way = solid.DirectionToLocal(motion);
  BestHit best;
  solid.mesh->tree().ForEachIn(
      RegionNear(axis, capsule.radius, solid.DirectionToLocal(stretch.from),
                 solid.DirectionToLocal(stretch.to)),
      [&](uint32_t index) {
        const std::optional<Hit> hit =
            Facet(solid.mesh->CornersOf(index)).Sweep(axis, capsule.radius, way);
        if (!hit) return;
        const double off_middle = Distance(hit->point, axis.middle + way * hit->fraction);
        best.Offer(*hit, hit->fraction * Length(way) + kTieBreak * off_middle, index);
      });
  return best.InWorld(solid);
}

std::optional<Hit> RaycastAgainstMesh(const Solid& solid, const Vec3& origin, const Vec3& motion,
                                      const Stretch& stretch) {
  const Vec3 start = solid.PointToLocal(origin);
  const Vec3 way = solid.DirectionToLocal(motion);
  const Vec3 up = solid.DirectionToLocal({0, 0, 1});
  const Vec3 from = solid.DirectionToLocal(stretch.from);
  const Vec3 to = solid.DirectionToLocal(stretch.to);
  BestHit best;
  solid.mesh->tree().ForEachIn(
      LineRegion(start + from, to - from, RegionNear({start}, 0, from, to)), [&](uint32_t index) {
        const std::optional<Hit> hit = Facet(solid.mesh->CornersOf(index)).Raycast(start, way, up);
        if (hit) best.Offer(*hit, hit->fraction, index);
      });
  return best.InWorld(solid);
}

}  // namespace foothold
