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

#include "runtime/core/vec.h"
#include "runtime/geometry/collision_world.h"
#include "runtime/geometry/shape.h"
#include "runtime/geometry/shape_world.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// Covers the rounding of a query's bounds.
constexpr Vec3 kMargin = {1e-6, 1e-6, 1e-6};

// The box around a long motion is mostly empty, so it is searched in legs of about this many
// metres.
constexpr double kLegLength = 6;
constexpr double kMostLegs = 256;

Aabb BoundsOf(const Capsule& capsule) {
  const double radius = capsule.radius;
  return {capsule.feet - Vec3{radius, radius, 0},
          capsule.feet + Vec3{radius, radius, capsule.height}};
}

// Puts `carried` in its place among the first `count` of `sorted`, and drops what no longer fits.
template <typename T, typename Less>
void InsertSorted(T carried, std::span<T> sorted, size_t& count, const Less& less) {
  for (T& kept : sorted.first(count)) {
    if (less(carried, kept)) std::swap(carried, kept);
  }
  if (count < sorted.size()) sorted[count++] = carried;
}

}  // namespace

bool ShapeWorld::Precedes(ShapeHandle a, ShapeHandle b) const {
  const ShapeTraits& first = shapes_[a.slot].traits;
  const ShapeTraits& second = shapes_[b.slot].traits;
  return std::tie(first.body_id, first.shape_id, a) < std::tie(second.body_id, second.shape_id, b);
}

template <typename Visit>
void ShapeWorld::ForShapesNear(const Aabb& box, const QueryFilter& filter,
                               const Visit& visit) const {
  const auto offer = [&](uint32_t slot) {
    const ShapeSlot& shape = shapes_[slot];
    if (filter.Admits(shape.body, shape.handle, shape.traits)) visit(shape);
  };
  if (filter.only_shape) {
    if (BodyOf(filter.only_shape)) offer(filter.only_shape.slot);
    return;
  }
  for (const uint32_t slot : grounds_) {
    if (box.min.z - kMargin.z <= shapes_[slot].solid.centre.z) offer(slot);
  }
  tree_.Query({box.min - kMargin, box.max + kMargin}, offer);
}

template <typename Cast>
std::optional<Hit> ShapeWorld::FirstHit(const Aabb& start, const Vec3& motion,
                                        const QueryFilter& filter, const Cast& cast) const {
  std::optional<Hit> first;
  const auto try_shape = [&](const ShapeSlot& shape) {
    const std::optional<Hit> hit = cast(shape.solid);
    if (!hit) return;
    if (first && (first->fraction == hit->fraction ? !Precedes(shape.handle, first->shape)
                                                   : first->fraction < hit->fraction)) {
      return;
    }
    first = Hit{hit->fraction, hit->point, hit->normal, shape.body, shape.handle};
  };
  const double reach = std::max(std::abs(motion.x), std::abs(motion.y));
  const int legs = 1 + static_cast<int>(std::min(kMostLegs, reach / kLegLength));
  Vec3 from;
  for (int leg = 1; leg <= legs; ++leg) {
    const double fraction = static_cast<double>(leg) / legs;
    const Vec3 to = motion * fraction;
    ForShapesNear({start.min + Min(from, to), start.max + Max(from, to)}, filter, try_shape);
    if (first && first->fraction < fraction) break;
    from = to;
  }
  return first;
}

std::optional<Hit> ShapeWorld::Sweep(const Capsule& capsule, const Vec3& motion,
                                     const QueryFilter& filter) const {
  return FirstHit(BoundsOf(capsule), motion, filter,
                  [&](const Solid& solid) { return SweepAgainst(solid, capsule, motion); });
}

std::optional<Hit> ShapeWorld::Raycast(const Vec3& origin, const Vec3& motion,
                                       const QueryFilter& filter) const {
  return FirstHit({origin, origin}, motion, filter,
                  [&](const Solid& solid) { return RaycastAgainst(solid, origin, motion); });
}

size_t ShapeWorld::Overlaps(const Capsule& capsule, const QueryFilter& filter,
                            std::span<Contact> contacts) const {
  const auto deeper = [this](const Contact& a, const Contact& b) {
    return a.depth == b.depth ? Precedes(a.shape, b.shape) : a.depth > b.depth;
  };
  size_t count = 0;
  ForShapesNear(BoundsOf(capsule), filter, [&](const ShapeSlot& shape) {
    const Separation gap = Separate(shape.solid, capsule);
    if (gap.distance >= -kTouchDepth) return;
    InsertSorted(Contact{-gap.distance, gap.point, gap.normal, shape.body, shape.handle}, contacts,
                 count, deeper);
  });
  return count;
}

void ShapeWorld::ShapesIn(const Aabb& box, const QueryFilter& filter,
                          std::vector<ShapeHandle>& shapes) const {
  shapes.clear();
  ForShapesNear(box, filter, [&](const ShapeSlot& shape) {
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
  ForShapesNear(box, filter, [&](const ShapeSlot& shape) {
    const Aabb bounds = shape.solid.Bounds();
    if (!BoxesMeet(bounds, box)) return;
    ++found;
    const double distance = Distance(point, Max(bounds.min, Min(point, bounds.max)));
    InsertSorted(NearShape{distance, shape.handle}, nearest, count, nearer);
  });
  return found;
}

void ShapeWorld::SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const {
  spans.clear();
  ForShapesNear({WithZ(area.min, -kInfinity), WithZ(area.max, kInfinity)}, {},
                [&](const ShapeSlot& shape) {
                  if (const std::optional<SolidSpan> span = SpanOver(shape.solid, area))
                    spans.push_back(*span);
                });
}

double ShapeWorld::ground_height() const {
  double height = -kInfinity;
  for (const uint32_t slot : grounds_) height = std::max(height, shapes_[slot].solid.centre.z);
  return height;
}

}  // namespace foothold
