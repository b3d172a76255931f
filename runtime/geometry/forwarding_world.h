#ifndef FOOTHOLD_RUNTIME_GEOMETRY_FORWARDING_WORLD_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_FORWARDING_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "foothold/geometry/collision_world.h"

namespace foothold {

// Forwards every query to another world. Derive from it to override some of them.
class ForwardingWorld : public CollisionWorld {
 public:
  // `inner` must outlive this world.
  explicit ForwardingWorld(const CollisionWorld* inner) : inner_(*inner) {}

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override {
    return inner_.Sweep(capsule, motion, filter);
  }
  std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion,
                             const QueryFilter& filter) const override {
    return inner_.Raycast(origin, motion, filter);
  }
  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override {
    return inner_.Overlaps(capsule, filter, contacts);
  }
  void ShapesIn(const Aabb& box, const QueryFilter& filter,
                std::vector<ShapeHandle>& shapes) const override {
    inner_.ShapesIn(box, filter, shapes);
  }
  size_t ShapesNear(const Vec3& point, const Aabb& box, const QueryFilter& filter,
                    std::span<NearShape> nearest) const override {
    return inner_.ShapesNear(point, box, filter, nearest);
  }
  void SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const override {
    inner_.SpansOver(area, spans);
  }
  std::optional<BodyState> StateOf(BodyHandle body) const override { return inner_.StateOf(body); }
  BodyHandle BodyOf(ShapeHandle shape) const override { return inner_.BodyOf(shape); }
  bool IsConvex(ShapeHandle shape) const override { return inner_.IsConvex(shape); }
  ShapeTraits TraitsOf(ShapeHandle shape) const override { return inner_.TraitsOf(shape); }
  int32_t IdOf(BodyHandle body) const override { return inner_.IdOf(body); }
  BodyHandle FindBody(int32_t id) const override { return inner_.FindBody(id); }
  ShapeHandle FindShape(BodyHandle body, int32_t id) const override {
    return inner_.FindShape(body, id);
  }
  double ground_height() const override { return inner_.ground_height(); }
  std::span<const Aabb> changes() const override { return inner_.changes(); }
  std::span<const BodyHandle> changed_bodies() const override { return inner_.changed_bodies(); }
  std::span<const MovingBody> moving_bodies() const override { return inner_.moving_bodies(); }
  std::optional<Aabb> ExtentOf(BodyHandle body) const override { return inner_.ExtentOf(body); }
  std::string_view KindOf(BodyHandle body) const override { return inner_.KindOf(body); }

 private:
  const CollisionWorld& inner_;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_FORWARDING_WORLD_H_
