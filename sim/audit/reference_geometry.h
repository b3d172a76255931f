// The world's shapes as the audit sees them: a plain list, measured with plain geometry.
#ifndef FOOTHOLD_SIM_AUDIT_REFERENCE_GEOMETRY_H_
#define FOOTHOLD_SIM_AUDIT_REFERENCE_GEOMETRY_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/geometry/shape_world.h"

namespace foothold::sim {

// Where a vertical line enters a shape from above.
struct Top {
  double z = 0;
  double normal_z = 1;  // The cosine of the slope there.
};

class ReferenceGeometry {
 public:
  // A convex shape, or one triangle of a mesh.
  struct Piece {
    ShapeHandle handle;
    BodyHandle body;
    PosedShape shape;
    ShapeTraits traits;
    double reach = 0;    // The radius of its bounding sphere.
    bool moved = false;  // It moved or appeared on the last tick.
    Pose whole_pose;     // Of the shape that it is part of.

    bool is_triangle() const;
    // The signed distance, if that is below `within`. Otherwise at least `within`.
    double GapTo(const Capsule& capsule, double within) const;
    // Nothing if the shape is not over or under `place`.
    std::optional<Top> TopAt(Vec2 place) const;
    // A box around the shape, which is tight for a box or an upright shape.
    Aabb Bounds() const;
  };

  // `world` must outlive this object.
  explicit ReferenceGeometry(const ShapeWorld& world);

  // Call it after each tick.
  void Update();

  const ShapeWorld& world() const { return world_; }
  // In the order of their handles.
  std::span<const Piece> pieces() const { return pieces_; }
  // Whether any shape moved, appeared or vanished on the last tick.
  bool changed() const { return changed_; }
  // The nearest piece that `filter` admits and that is nearer than `within`, or null.
  const Piece* Nearest(const Capsule& capsule, double within, const QueryFilter& filter = {}) const;

 private:
  void AddTriangles(const Piece& whole, const TriangleMesh& mesh);

  const ShapeWorld& world_;
  std::vector<Piece> pieces_;
  std::vector<Piece> earlier_;
  std::vector<ShapeHandle> handles_;
  bool changed_ = false;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_REFERENCE_GEOMETRY_H_
