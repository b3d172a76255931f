#ifndef FOOTHOLD_GEOMETRY_SHAPE_WORLD_H_
#define FOOTHOLD_GEOMETRY_SHAPE_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// A ready-made CollisionWorld of rigid bodies with exact shapes, which the caller positions. It
// starts empty, without a ground. Several threads may query it while no thread changes it.
class ShapeWorld final : public CollisionWorld {
 public:
  struct ShapeInfo {
    BodyHandle body;
    size_t index = 0;  // Among the shapes that the body was made of.
    PosedShape shape;  // In the world's frame.
  };

  // Worlds with different ids refuse each other's handles.
  explicit ShapeWorld(uint32_t id = 1) : id_(id) {}

  // The shapes are posed in the body's frame. All numbers must be finite.
  BodyHandle AddBody(std::span<const PosedShape> shapes, const Pose& pose = {});
  BodyHandle AddBody(const Shape& shape, const Pose& pose = {});
  BodyHandle AddBox(const Aabb& box);

  // Each returns false, and changes nothing, if the handle is not valid.
  bool RemoveBody(BodyHandle body);
  bool SetPose(BodyHandle body, const Pose& pose);
  // The world never moves a body by itself. The change feed reports a body that starts or stops.
  bool SetVelocity(BodyHandle body, const Vec3& linear, const Vec3& angular);
  // Sets the traits of all the body's shapes. If `shape_id` is set, the shapes get consecutive ids
  // from it. The change feed does not report this call.
  bool SetTraits(BodyHandle body, const ShapeTraits& traits);
  // Names what the body is, for strategies. Call it before the next Step() of a NavWorld.
  bool SetKind(BodyHandle body, std::string_view kind);

  void ClearChanges() {
    changes_.clear();
    changed_bodies_.clear();
  }

  std::optional<ShapeInfo> Describe(ShapeHandle shape) const;

  // Saves or restores the handles, poses, velocities, traits, kinds and the change feed. The shapes
  // are not saved: a restore calls `shapes_of` to get each body's shapes.
  using ShapeSource = std::function<std::span<const PosedShape>(BodyHandle)>;
  void Persist(Archive& archive, const ShapeSource& shapes_of);

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override;
  std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion,
                             const QueryFilter& filter) const override;
  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override;
  void ShapesIn(const Aabb& box, const QueryFilter& filter,
                std::vector<ShapeHandle>& shapes) const override;
  size_t ShapesNear(const Vec3& point, const Aabb& box, const QueryFilter& filter,
                    std::span<NearShape> nearest) const override;
  void SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const override;
  void CachedSpansOver(const Rect& area, SpanCache& cache,
                       std::vector<SolidSpan>& spans) const override;
  std::optional<BodyState> StateOf(BodyHandle body) const override;
  BodyHandle BodyOf(ShapeHandle shape) const override;
  bool IsConvex(ShapeHandle shape) const override;
  ShapeTraits TraitsOf(ShapeHandle shape) const override;
  int32_t IdOf(BodyHandle body) const override;
  // Both are linear searches: through the bodies, and through one body's shapes.
  BodyHandle FindBody(int32_t id) const override;
  ShapeHandle FindShape(BodyHandle body, int32_t id) const override;
  double ground_height() const override;
  std::span<const Aabb> changes() const override { return changes_; }
  std::span<const BodyHandle> changed_bodies() const override { return changed_bodies_; }
  std::span<const MovingBody> moving_bodies() const override { return moving_; }
  std::optional<Aabb> ExtentOf(BodyHandle body) const override;
  std::string_view KindOf(BodyHandle body) const override;

 private:
  struct BodySlot {
    void Persist(Archive& archive);

    uint32_t generation = 0;
    bool alive = false;
    BodyState state;
    std::vector<uint32_t> shapes;
    std::string kind;
  };

  // What queries read, in three cache lines.
  struct alignas(64) ShapeSlot {
    void Persist(Archive& archive) { archive.Field("handle", handle).Field("traits", traits); }
    bool Passes(const QueryFilter& filter) const { return filter.Admits(body, handle, traits); }

    ShapeHandle handle;
    ShapeTraits traits;
    BodyHandle body;  // Null while the slot is free.
    Solid solid;
    uint32_t index = 0;  // Among its body's shapes.
  };

  bool Holds(BodyHandle body) const;
  // Whether `a` wins a tie with `b`. Requires valid handles.
  bool Precedes(ShapeHandle a, ShapeHandle b) const;
  // True only if `shape` precedes every other shape, as a ground does that was added first.
  bool WinsEveryTie(ShapeHandle shape) const;
  // Fills the shape slots of `body`, and adds them to the tree.
  void Install(BodyHandle body, std::span<const PosedShape> shapes);
  void Reinstall(Archive& archive, const ShapeSource& shapes_of);
  void CheckShapeCount() const;
  void ReportChanged(BodyHandle body);
  // Adds the body to `moving_`, updates it there or removes it, as its state now requires.
  void UpdateMoving(BodyHandle body);

  // Calls visit(slot) for each ground that is at least as high as `lowest`.
  template <typename Visit>
  void ForGroundsFrom(double lowest, const Visit& visit) const;
  // Calls visit(slot) for each shape that passes `filter` and may meet `box`.
  template <typename Visit>
  void ForShapesIn(const Aabb& box, const QueryFilter& filter, const Visit& visit) const;
  void ListSpans(const Rect& area, SpanCache* cache, std::vector<SolidSpan>& spans) const;
  // The earliest hit of `cast`, which is a capsule or a ray.
  template <typename Cast>
  std::optional<Hit> FirstHit(const Cast& cast, const QueryFilter& filter) const;

  uint32_t id_;
  std::vector<BodySlot> bodies_;
  std::vector<ShapeSlot> shapes_;
  std::vector<PosedShape> local_shapes_;  // By slot, in their bodies' frames.
  std::vector<uint32_t> free_bodies_;
  std::vector<uint32_t> free_shapes_;
  std::vector<Aabb> changes_;
  std::vector<BodyHandle> changed_bodies_;
  std::vector<MovingBody> moving_;  // Sorted by handle.

  bool has_negative_ids_ = false;  // Whether a shape has ever had an id below kNoId.
  BoxTree tree_;
  std::vector<uint32_t> grounds_;     // Unbounded, and so not in the tree.
  std::vector<BoxTree::Item> batch_;  // Scratch.
};

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_SHAPE_WORLD_H_
