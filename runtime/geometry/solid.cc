#include "runtime/geometry/solid.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "foothold/core/check.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"

namespace foothold {
namespace {

// A quaternion cannot hold a quarter turn exactly. This puts such an axis back on the grid.
Vec3 Snapped(const Vec3& axis) {
  const auto snap = [](double part) { return std::abs(part) < 1e-14 ? 0 : part; };
  return Normalized(Vec3{snap(axis.x), snap(axis.y), snap(axis.z)});
}

bool IsVertical(const Vec3& axis) { return axis.xy() == Vec2{}; }

void Adopt(const GroundShape& /*ground*/, Solid& solid) { solid.kind = Solid::Kind::kGround; }

void Adopt(const BoxShape& box, Solid& solid) {
  solid.kind = Solid::Kind::kBox;
  solid.half = box.half_extents;
  // A box that lies on its side is an upright one with its axes renamed.
  while (IsVertical(solid.x_axis) || IsVertical(solid.y_axis)) {
    solid.half = {solid.half.y, solid.half.z, solid.half.x};
    std::swap(solid.x_axis, solid.y_axis);
    std::swap(solid.y_axis, solid.z_axis);
  }
}

void Adopt(const CapsuleShape& capsule, Solid& solid) {
  solid.kind = Solid::Kind::kCapsule;
  solid.half = {capsule.radius, capsule.radius, capsule.half_length};
}

void Adopt(const SphereShape& sphere, Solid& solid) {
  Adopt(CapsuleShape{sphere.radius, 0}, solid);
}

void Adopt(const CylinderShape& cylinder, Solid& solid) {
  solid.kind = Solid::Kind::kCylinder;
  solid.half = {cylinder.radius, cylinder.radius, cylinder.half_height};
}

void Adopt(const HullShape& shape, Solid& solid) {
  FOOTHOLD_CHECK(shape.hull != nullptr, "a hull shape has a hull");
  solid.kind = Solid::Kind::kHull;
  solid.hull = shape.hull.get();
}

void Adopt(const MeshShape& shape, Solid& solid) {
  FOOTHOLD_CHECK(shape.mesh != nullptr, "a mesh shape has a mesh");
  solid.kind = Solid::Kind::kMesh;
  solid.mesh = shape.mesh.get();
}

Aabb MeshBounds(const Solid& solid) {
  const auto& [low, high] = solid.mesh->bounds();
  Aabb bounds = {solid.centre, solid.centre};
  const auto add = [&](const Vec3& axis, double from, double to) {
    bounds.min += Min(axis * from, axis * to);
    bounds.max += Max(axis * from, axis * to);
  };
  add(solid.x_axis, low.x, high.x);
  add(solid.y_axis, low.y, high.y);
  add(solid.z_axis, low.z, high.z);
  return bounds;
}

}  // namespace

Solid::Solid(const PosedShape& posed)
    : centre(posed.pose.position),
      x_axis(Snapped(Rotate(posed.pose.rotation, {1, 0, 0}))),
      y_axis(Snapped(Rotate(posed.pose.rotation, {0, 1, 0}))),
      z_axis(Snapped(Rotate(posed.pose.rotation, {0, 0, 1}))) {
  FOOTHOLD_CHECK(IsRigid(posed.pose), "a shape's pose is rigid");
  std::visit([this](const auto& shape) { Adopt(shape, *this); }, posed.shape);
  upright = IsVertical(z_axis);
}

Vec3 Solid::Support(const Vec3& direction) const {
  const double end = std::copysign(half.z, direction.z);
  switch (kind) {
    case Kind::kBox:
      return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y), end};
    case Kind::kCapsule:
      return Vec3{0, 0, end} + Normalized(direction) * half.x;
    case Kind::kCylinder:
      return WithZ(Normalized(direction.xy()) * half.x, end);
    case Kind::kHull:
      return std::ranges::max(hull->vertices, {}, [&](const Vec3& v) { return Dot(v, direction); });
    case Kind::kGround:
    case Kind::kMesh:
      break;
  }
  FailInvariant("only a bounded, convex solid has a farthest point", __FILE_NAME__, __LINE__);
}

Aabb Solid::Bounds() const {
  if (kind == Kind::kGround) {
    return {{-kInfinity, -kInfinity, -kInfinity}, {kInfinity, kInfinity, centre.z}};
  }
  if (kind == Kind::kMesh) return MeshBounds(*this);
  const auto reach = [this](double sign) {
    const auto along = [this](const Vec3& direction) {
      const Vec3 local = DirectionToLocal(direction);
      return Dot(Support(local), local);
    };
    return Vec3{along({sign, 0, 0}), along({0, sign, 0}), along({0, 0, sign})};
  };
  const Vec3 ahead = reach(1);
  return {centre - (kind == Kind::kHull ? reach(-1) : ahead), centre + ahead};
}

}  // namespace foothold
