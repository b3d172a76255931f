// What the runtime asks of a physical world. A game can implement it over its own engine.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_COLLISION_WORLD_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_COLLISION_WORLD_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/handle.h"
#include "runtime/core/vec.h"

namespace foothold {

using BodyHandle = Handle<struct BodyTag>;
using ShapeHandle = Handle<struct ShapeTag>;

// A character's body: upright, and standing on `feet`. Requires height >= 2 * radius.
struct Capsule {
  Vec3 feet;
  double radius = 0;
  double height = 0;
};

// What one query leaves out.
struct QueryFilter {
  BodyHandle ignored_body;
  ShapeHandle ignored_shape;
};

struct Hit {
  double fraction = 0;  // Of the motion, in [0, 1].
  Vec3 point;
  Vec3 normal;  // Unit, and out of the shape.
  BodyHandle body;
  ShapeHandle shape;
};

// The part of one shape that lies over a rectangle of the ground plan.
struct SolidSpan {
  double bottom = 0;  // Its lowest point. Minus infinity for the ground.
  double top = 0;     // Its highest point.
  // The upper face at the middle of that part: its rise per metre along X and Y, and a height that
  // the face does not fall below over the rectangle. A level top has 0 and `top`.
  Vec2 top_gradient;
  double top_low = 0;
};

// Queries change nothing and, once warm, allocate nothing. Ties go to the lower handle.
class CollisionWorld {
 public:
  virtual ~CollisionWorld() = default;

  // The first shape that `capsule` meets when moved by `motion`. One that it already touches or
  // overlaps is a hit at fraction 0 if the motion leads deeper, and otherwise no hit.
  virtual std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                                   const QueryFilter& filter) const = 0;

  // Replaces `spans` with one span for each shape that reaches inside `area`, in no stated order.
  virtual void SpansOver(const Rect& area, std::vector<SolidSpan>& spans) const = 0;

  // Boxes that cover every place where a shape has appeared, vanished or moved since the owner last
  // cleared the feed. Nothing changes the world unannounced.
  virtual std::span<const Aabb> changes() const = 0;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_COLLISION_WORLD_H_
