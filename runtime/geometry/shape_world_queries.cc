// The index only proposes shapes. Each answer comes from the shapes alone, and ties follow a total
// order, so nothing depends on how the index happens to be arranged.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/core/bounded_vector.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/shape.h"
#include "foothold/geometry/shape_world.h"
#include "runtime/geometry/eight_boxes.h"
#include "runtime/geometry/mesh_queries.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// Covers the rounding of a query's bounds, in metres.
constexpr double kMargin = 1e-6;

// The box around a long motion is mostly empty, so it is searched in legs of about this many
// metres.
constexpr double kLegLength = 6;
constexpr double kMostLegs = 256;

BoxRegion RegionAround(const Aabb& box) {
  constexpr Vec3 kAllRound = {kMargin, kMargin, kMargin};
  return BoxRegion({box.min - kAllRound, box.max + kAllRound});
}

Aabb BoundsOf(const Capsule& capsule) {
  const double radius = capsule.radius;
  return {capsule.feet - Vec3{radius, radius, 0},
          capsule.feet + Vec3{radius, radius, capsule.height}};
}

// False only if the capsule stays well clear of the solid. For a box it looks for a plane between
// them: that of a face, or an upright one along the motion.
bool MayMeet(const Solid& solid, const Capsule& capsule, const Vec3& motion) {
  if (solid.kind != Solid::Kind::kBox) return true;
  const double half_length = std::max(0.0, capsule.height / 2 - capsule.radius);
  const Vec3 half_motion = motion * 0.5;
  const Vec3 offset = capsule.feet + Vec3{0, 0, capsule.height / 2} + half_motion - solid.centre;
  const Vec2 aside = {-motion.y, motion.x};
  double gap = -kInfinity;
  double breadth = 0;
  const auto try_face = [&](const Vec3& normal, double half) {
    gap = std::max(gap, std::abs(Dot(offset, normal)) - std::abs(Dot(half_motion, normal)) -
                            (half + half_length * std::abs(normal.z)));
    breadth += half * std::abs(Dot(aside, normal.xy()));
  };
  try_face(solid.x_axis, solid.half.x);
  try_face(solid.y_axis, solid.half.y);
  try_face(solid.z_axis, solid.half.z);
  const double reach = capsule.radius + kMargin;
  const double beside = std::abs(Dot(offset.xy(), aside)) - breadth;
  return std::max(gap - reach, beside * std::abs(beside) - reach * reach * LengthSquared(aside)) <=
         0;
}

struct CapsuleCast {
  BoxRegion RegionBetween(const Vec3& from, const Vec3& to) const {
    const Aabb start = BoundsOf(capsule);
    return RegionAround({start.min + Min(from, to), start.max + Max(from, to)});
  }
  // Only a capsule that sinks can hit a ground.
  double Lowest() const { return motion.z < 0 ? capsule.feet.z + motion.z : kInfinity; }
  bool MayHit(const Solid& solid, double until) const {
    return MayMeet(solid, capsule, motion * until);
  }
  std::optional<Hit> Against(const Solid& solid, const Stretch& leg) const {
    if (solid.kind == Solid::Kind::kMesh) return SweepAgainstMesh(solid, capsule, motion, leg);
    return SweepAgainst(solid, capsule, motion);
  }

  const Capsule& capsule;
  const Vec3& motion;
};

struct RayCast {
  LineRegion RegionBetween(const Vec3& from, const Vec3& to) const {
    return {origin + from, to - from,
            RegionAround({origin + Min(from, to), origin + Max(from, to)})};
  }
  double Lowest() const { return origin.z + std::min(motion.z, 0.0); }
  static bool MayHit(const Solid& /*solid*/, double /*until*/) { return true; }
  std::optional<Hit> Against(const Solid& solid, const Stretch& leg) const {
    if (solid.kind == Solid::Kind::kMesh) return RaycastAgainstMesh(solid, origin, motion, leg);
    return RaycastAgainst(solid, origin, motion);
  }

  const Vec3& origin;
  const Vec3& motion;
};

}  // namespace

bool ShapeWorld::Precedes(ShapeHandle a, ShapeHandle b) const {
  const ShapeTraits& first = shapes_[a.slot].traits;
  const ShapeTraits& second = shapes_[b.slot].traits;
  return std::tie(first.body_id, first.shape_id, a) < std::tie(second.body_id, second.shape_id, b);
}

bool ShapeWorld::WinsEveryTie(ShapeHandle shape) const {
  const ShapeTraits& traits = shapes_[shape.slot].traits;
  return shape.slot == 0 && traits.body_id == kNoId && traits.shape_id == kNoId &&
         !has_negative_ids_;
}

template <typename Visit>
void ShapeWorld::ForGroundsFrom(double lowest, const Visit& visit) const {
  for (const uint32_t slot : grounds_) {
    if (lowest - kMargin <= shapes_[slot].solid.centre.z) visit(slot);
  }
}

template <typename Visit>
void ShapeWorld::ForShapesIn(const Aabb& box, const QueryFilter& filter, const Visit& visit) const {
  const auto offer = [&](uint32_t slot) {
    if (shapes_[slot].Passes(filter)) visit(shapes_[slot]);
  };
  if (filter.only_shape) {
    if (BodyOf(filter.only_shape)) offer(filter.only_shape.slot);
    return;
  }
  ForGroundsFrom(box.min.z, offer);
  tree_.ForEachIn(RegionAround(box), offer);
}

template <typename Cast>
std::optional<Hit> ShapeWorld::FirstHit(const Cast& cast, const QueryFilter& filter) const {
  const Vec3& motion = cast.motion;
  std::optional<Hit> first;
  if (motion == Vec3{}) return first;
  Stretch stretch = {{}, motion};
  const auto try_shape = [&](uint32_t slot) {
    const ShapeSlot& shape = shapes_[slot];
    if (!cast.MayHit(shape.solid, first ? first->fraction : 1) || !shape.Passes(filter)) return;
    const std::optional<Hit> hit = cast.Against(shape.solid, stretch);
    if (!hit) return;
    if (first && (first->fraction == hit->fraction ? !Precedes(shape.handle, first->shape)
                                                   : first->fraction < hit->fraction)) {
      return;
    }
    first = Hit{hit->fraction, hit->point, hit->normal, shape.body, shape.handle, hit->triangle};
  };
  if (filter.only_shape) {
    if (BodyOf(filter.only_shape)) try_shape(filter.only_shape.slot);
    return first;
  }
  ForGroundsFrom(cast.Lowest(), try_shape);
  // So ends a character's look at the ground under its feet.
  if (first && first->fraction == 0 && WinsEveryTie(first->shape)) return first;

  const double reach = std::max(std::abs(motion.x), std::abs(motion.y));
  int legs = 1;
  double fraction = 1;
  auto& [from, to] = stretch;
  if (reach >= kLegLength) [[unlikely]] {
    legs += static_cast<int>(std::min(kMostLegs, reach / kLegLength));
    fraction /= legs;
    to = motion * fraction;
  }
  for (int leg = 1;; ++leg) {
    tree_.ForEachIn(cast.RegionBetween(from, to), try_shape);
    if (leg == legs || (first && first->fraction < fraction)) return first;
    fraction = (leg + 1.0) / legs;
    from = std::exchange(to, motion * fraction);
  }
}

std::optional<Hit> ShapeWorld::Sweep(const Capsule& capsule, const Vec3& motion,
                                     const QueryFilter& filter) const {
  return FirstHit(CapsuleCast{capsule, motion}, filter);
}

std::optional<Hit> ShapeWorld::Raycast(const Vec3& origin, const Vec3& motion,
                                       const QueryFilter& filter) const {
  return FirstHit(RayCast{origin, motion}, filter);
}

size_t ShapeWorld::Overlaps(const Capsule& capsule, const QueryFilter& filter,
                            std::span<Contact> contacts) const {
  const auto deeper = [this](const Contact& a, const Contact& b) {
    return a.depth == b.depth ? Precedes(a.shape, b.shape) : a.depth > b.depth;
  };
  size_t count = 0;
  ForShapesIn(BoundsOf(capsule), filter, [&](const ShapeSlot& shape) {
    const auto [gap, triangle] =
        shape.solid.kind == Solid::Kind::kMesh
            ? SeparateFromMesh(shape.solid, capsule, 0).value_or(MeshSeparation{})
            : MeshSeparation{Separate(shape.solid, capsule)};
    if (gap.distance >= -kTouchDepth) return;
    InsertSorted(Contact{-gap.distance, gap.point, gap.normal, shape.body, shape.handle, triangle},
                 contacts, count, deeper);
  });
  return count;
}

void ShapeWorld::ShapesIn(const Aabb& box, const QueryFilter& filter,
                          std::vector<ShapeHandle>& shapes) const {
  shapes.clear();
  ForShapesIn(box, filter, [&](const ShapeSlot& shape) {
    if (BoxesMeet(shape.solid.Bounds(), box)) shapes.push_back(shape.handle);
  });
  std::ranges::sort(shapes);
}

size_t ShapeWorld::ShapesNear(const Vec3& point, const Aabb& box, const QueryFilter& filter,
                              std::span<NearShape> nearest) const {
  const auto nearer = [this](const NearShape& a, const NearShape& b) {
    return a.distance == b.distance ? Precedes(a.shape, b.shape) : a.distance < b.distance;
  };
  size_t found = 0;
  size_t count = 0;
  ForShapesIn(box, filter, [&](const ShapeSlot& shape) {
    const Aabb bounds = shape.solid.Bounds();
    if (!BoxesMeet(bounds, box)) return;
    ++found;
    const double distance = Distance(point, Max(bounds.min, Min(point, bounds.max)));
    InsertSorted(NearShape{distance, shape.handle}, nearest, count, nearer);
  });
  return found;
}

void ShapeWorld::SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const {
  ListSpans(area, nullptr, spans);
}

void ShapeWorld::CachedSpansOver(const Rect& area, SpanCache& cache,
                                 std::vector<SolidSpan>& spans) const {
  ListSpans(area, &cache, spans);
}

void ShapeWorld::ListSpans(const Rect& area, SpanCache* cache,
                           std::vector<SolidSpan>& spans) const {
  spans.clear();
  // A mesh's vertical faces reach a little beyond its bounds.
  constexpr Vec2 kReach = {1e-3, 1e-3};
  const Aabb column = {WithZ(area.min - kReach, -kInfinity), WithZ(area.max + kReach, kInfinity)};
  ForShapesIn(column, {}, [&](const ShapeSlot& shape) {
    const size_t first = spans.size();
    if (shape.solid.kind == Solid::Kind::kMesh) {
      AppendMeshSpans(shape.solid, area, cache, spans);
    } else if (const std::optional<SolidSpan> span = SpanOver(shape.solid, area)) {
      spans.push_back(*span);
    }
    for (SolidSpan& span : std::span(spans).subspan(first)) {
      span.shape = shape.handle;
      span.moving = bodies_[shape.body.slot].state.IsMoving();
    }
  });
}

double ShapeWorld::ground_height() const {
  double height = -kInfinity;
  for (const uint32_t slot : grounds_) height = std::max(height, shapes_[slot].solid.centre.z);
  return height;
}

}  // namespace foothold
