// The collision queries that the runtime needs. A game can implement them over its own engine.
#ifndef FOOTHOLD_GEOMETRY_COLLISION_WORLD_H_
#define FOOTHOLD_GEOMETRY_COLLISION_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "foothold/core/handle.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"

namespace foothold {

using BodyHandle = Handle<struct BodyTag>;
using ShapeHandle = Handle<struct ShapeTag>;

// A character's body: upright, and standing on `feet`. Requires height >= 2 * radius.
struct Capsule {
  Vec3 feet;
  double radius = 0;
  double height = 0;
};

inline constexpr int32_t kNoId = -1;

// A shape's user data. Unlike handles, the ids stay the same when a world is rebuilt.
struct ShapeTraits {
  int32_t body_id = kNoId;
  int32_t shape_id = kNoId;
  uint32_t category_bits = UINT32_MAX;  // The layers that the shape is on.
  uint32_t mask_bits = UINT32_MAX;      // The layers whose queries can hit the shape.
  int32_t tag = 0;
  int32_t material = 0;

  void Persist(Archive& archive) {
    archive.Field("body_id", body_id).Field("shape_id", shape_id);
    archive.Field("category_bits", category_bits).Field("mask_bits", mask_bits);
    archive.Field("tag", tag).Field("material", material);
  }
};

// Which shapes a query ignores.
struct QueryFilter {
  BodyHandle ignored_body;
  ShapeHandle ignored_shape;
  BodyHandle also_ignored_body;  // For a query about a second body, such as a platform.
  ShapeHandle only_shape;        // If set, every other shape is ignored.
  int32_t ignored_body_id = kNoId;
  int32_t ignored_shape_id = kNoId;
  uint32_t category_bits = UINT32_MAX;
  uint32_t mask_bits = UINT32_MAX;
  BodyHandle only_body;  // If set, every other body is ignored.

  bool Admits(BodyHandle body, ShapeHandle shape, const ShapeTraits& traits) const {
    return body != ignored_body && shape != ignored_shape && body != also_ignored_body &&
           (!only_shape || shape == only_shape) && (!only_body || body == only_body) &&
           (ignored_body_id == kNoId || traits.body_id != ignored_body_id) &&
           (ignored_shape_id == kNoId || traits.shape_id != ignored_shape_id) &&
           (category_bits & traits.mask_bits) != 0 && (mask_bits & traits.category_bits) != 0;
  }
};

struct NearShape {
  double distance = 0;  // To the shape's bounding box.
  ShapeHandle shape;
};

inline constexpr int32_t kNoTriangle = -1;

struct Hit {
  double fraction = 0;  // Of the motion, in [0, 1].
  Vec3 point;
  Vec3 normal;  // Unit, and out of the shape.
  BodyHandle body;
  ShapeHandle shape;
  // Which triangle of a mesh. With kNoTriangle, the mover takes the shape to be convex.
  int32_t triangle = kNoTriangle;
};

// How a capsule overlaps one shape. Moving it by `normal * depth` is the shortest way out of a
// convex shape. For a mesh, it is the way out of the triangle that is overlapped most deeply.
struct Contact {
  double depth = 0;  // Positive.
  Vec3 point;        // On the shape. Only an estimate once the capsule's axis is inside it.
  Vec3 normal;       // Unit, and out of the shape.
  BodyHandle body;
  ShapeHandle shape;
  int32_t triangle = kNoTriangle;
};

struct BodyState {
  Pose pose;
  Vec3 linear_velocity;   // Of the pose's position.
  Vec3 angular_velocity;  // In radians a second, about the world's axes.

  bool IsMoving() const {
    constexpr double kRestingSpeed = 0.01;  // In metres and radians a second.
    return Length(linear_velocity) + Length(angular_velocity) >= kRestingSpeed;
  }
  Vec3 VelocityAt(const Vec3& point) const {
    return linear_velocity + Cross(angular_velocity, point - pose.position);
  }
};

// A body whose state IsMoving().
struct MovingBody {
  BodyHandle body;
  BodyState state;
  Aabb extent;
};

// The part of one convex shape, or one sheet of a mesh, that lies over a rectangle in the XY plane.
struct SolidSpan {
  double bottom = 0;  // Its lowest point. Minus infinity for the ground.
  double top = 0;     // Its highest point.
  // The slope along X and Y of the upper face at the middle of that part, and a lower bound on that
  // face's height over the rectangle. For a level top, these are 0 and `top`.
  Vec2 top_gradient;
  double top_low = 0;

  // The rest lets a map find where in a cell the shape stands. A world that leaves these alone gets
  // a map in which each shape fills every cell that it reaches into.

  // The shape leaves some of the rectangle uncovered, or its top there is not one plane.
  bool partial = false;
  // Its body IsMoving(). A map does not follow the outline of such a shape until it is at rest.
  bool moving = false;
  Rect extent = {{-kInfinity, -kInfinity}, {kInfinity, kInfinity}};  // Bounds on that part.
  double bottom_high = -kInfinity;  // The underside's highest point, unless `partial`.
  double peak = kInfinity;          // The highest point of the whole shape.
  ShapeHandle shape;                // If null, no filter leaves the span out.
  // A mesh has no floor under a slope to measure it from. So on a short slope of a mesh, such as a
  // bevelled kerb, `base` and `peak` are the heights of the floors at the slope's two ends.
  double base = -kInfinity;

  // These spare a map from following every crease of a terrain.

  // Two parallel planes. Their heights are those over the middle of the rectangle.
  struct Slab {
    Vec2 gradient;
    double low = 0;
    double high = 0;
  };
  // What a `partial` span lies between, if it is one unbroken sheet over the whole rectangle.
  std::optional<Slab> slab;
  // Bounds on the slope of a `partial` span's faces, as a rise per metre. Infinite for a wall.
  double least_slope = 0;
  double greatest_slope = kInfinity;
};

class SpanCache;

// Queries change nothing, and allocate only to grow an output vector. Ties go to the lower body id,
// then shape id, then handle.
class CollisionWorld {
 public:
  virtual ~CollisionWorld() = default;

  // The first shape that `capsule` hits when moved by `motion`. A shape that it already touches or
  // overlaps is a hit at fraction 0 only if the motion goes deeper into that shape. Grazing a
  // shape, or ending just in contact with it, is not a hit.
  virtual std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                                   const QueryFilter& filter) const = 0;

  // The first shape on the line from `origin` to `origin + motion`. A ray that starts inside a
  // shape hits it at fraction 0, with a normal that opposes the motion. A ray that starts on a mesh
  // hits it only by going down through it, or through a vertical face from the front.
  virtual std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion,
                                     const QueryFilter& filter) const = 0;

  // Fills `contacts` with the deepest overlaps of `capsule`, deepest first, and returns how many it
  // wrote. A depth of up to a nanometre does not count as an overlap.
  virtual size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                          std::span<Contact> contacts) const = 0;

  std::optional<Contact> DeepestOverlap(const Capsule& capsule, const QueryFilter& filter) const {
    Contact deepest;
    if (Overlaps(capsule, filter, {&deepest, 1}) == 0) return std::nullopt;
    return deepest;
  }

  // Replaces `shapes` with the shapes whose bounding boxes intersect `box`, sorted by handle.
  virtual void ShapesIn(const Aabb& box, const QueryFilter& filter,
                        std::vector<ShapeHandle>& shapes) const = 0;

  // Fills `nearest` with the shapes whose bounding boxes intersect `box`, nearest to `point` first.
  // Returns how many such shapes there are, which may be more than fit.
  virtual size_t ShapesNear(const Vec3& point, const Aabb& box, const QueryFilter& filter,
                            std::span<NearShape> nearest) const = 0;

  // Replaces `spans` with one span for each convex shape that reaches inside `area`, in no stated
  // order. A mesh gives a whole span for each plane that covers the area, and partial spans that
  // enclose the rest. Its vertical faces count as 0.3 mm thick, so that none fits between two
  // cells.
  virtual void SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const = 0;
  // The same spans, sooner if `area` lies inside the last areas that `cache` was used for. A world
  // need not override this.
  virtual void CachedSpansOver(const Rect& area, SpanCache& /*cache*/,
                               std::vector<SolidSpan>& spans) const {
    SpansOver(area, spans);
  }

  // Nothing for a handle that is null, stale or another world's.
  virtual std::optional<BodyState> StateOf(BodyHandle body) const = 0;
  // The null handle for a shape that is null, stale or another world's.
  virtual BodyHandle BodyOf(ShapeHandle shape) const = 0;

  // False for a triangle mesh, which a climber must probe in another way.
  virtual bool IsConvex(ShapeHandle /*shape*/) const { return true; }

  // A world without ids, layers or tags need not override these. An invalid handle has the default
  // traits, and an unknown id gives the null handle.
  virtual ShapeTraits TraitsOf(ShapeHandle /*shape*/) const { return {}; }
  virtual int32_t IdOf(BodyHandle /*body*/) const { return kNoId; }
  virtual BodyHandle FindBody(int32_t /*id*/) const { return {}; }
  virtual ShapeHandle FindShape(BodyHandle /*body*/, int32_t /*id*/) const { return {}; }

  bool IsValid(BodyHandle body) const { return StateOf(body).has_value(); }
  bool IsValid(ShapeHandle shape) const { return static_cast<bool>(BodyOf(shape)); }

  // A height below which everything is solid, or minus infinity. Lets callers skip looking for
  // holes.
  virtual double ground_height() const { return -kInfinity; }

  // The change feed: boxes that cover every place where a shape has appeared, vanished or moved, or
  // has begun or ceased to be `moving`, since the owner last cleared the feed. Every such change
  // must be reported here.
  virtual std::span<const Aabb> changes() const = 0;

  // The rest tells of whole bodies. In a world that leaves these alone, strategies see no
  // obstacles, nothing allows for a body's velocity, and no body is a lift.

  // The bodies that were added, removed, moved or given another velocity since the owner last
  // cleared the feed. A body may be listed more than once.
  virtual std::span<const BodyHandle> changed_bodies() const { return {}; }
  // Valid until the world next changes. A world that lists any must honour `only_body`.
  virtual std::span<const MovingBody> moving_bodies() const { return {}; }
  // The box around a body's shapes. Nothing for an invalid handle, or a body without shapes.
  virtual std::optional<Aabb> ExtentOf(BodyHandle /*body*/) const { return std::nullopt; }
  // What strategies are told that a body is, such as "person".
  virtual std::string_view KindOf(BodyHandle /*body*/) const { return {}; }
};

}  // namespace foothold

#endif  // FOOTHOLD_GEOMETRY_COLLISION_WORLD_H_
