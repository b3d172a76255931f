#include "sim/audit/reference_geometry.h"

#include <algorithm>
#include <memory>
#include <variant>

#include "sim/audit/plain_distance.h"

namespace foothold::sim {
namespace {

struct ReachOf {
  double operator()(const GroundShape& /*ground*/) const { return kInfinity; }
  double operator()(const BoxShape& box) const { return Length(box.half_extents); }
  double operator()(const SphereShape& sphere) const { return sphere.radius; }
  double operator()(const CapsuleShape& round) const { return round.radius + round.half_length; }
  double operator()(const CylinderShape& round) const { return round.radius + round.half_height; }
  double operator()(const HullShape& shape) const {
    double reach = 0;
    for (const Vec3& vertex : shape.hull->vertices) reach = std::max(reach, Length(vertex));
    return reach;
  }
  double operator()(const MeshShape& /*mesh*/) const { return 0; }  // It is taken apart.
};

// The half extents of a box around the shape, in its own frame.
struct ExtentsOf {
  Vec3 operator()(const GroundShape& /*ground*/) const { return {}; }
  Vec3 operator()(const BoxShape& box) const { return box.half_extents; }
  Vec3 operator()(const SphereShape& ball) const { return Vec3{1, 1, 1} * ball.radius; }
  Vec3 operator()(const CapsuleShape& round) const {
    return {round.radius, round.radius, round.radius + round.half_length};
  }
  Vec3 operator()(const CylinderShape& round) const {
    return {round.radius, round.radius, round.half_height};
  }
  Vec3 operator()(const HullShape& shape) const {
    Vec3 extents;
    for (const Vec3& vertex : shape.hull->vertices) extents = Max(extents, Max(vertex, -vertex));
    return extents;
  }
  Vec3 operator()(const MeshShape& /*mesh*/) const { return {}; }
};

}  // namespace

bool ReferenceGeometry::Piece::is_triangle() const {
  const auto* hull = std::get_if<HullShape>(&shape.shape);
  return hull != nullptr && reference::IsTriangle(*hull);
}

Aabb ReferenceGeometry::Piece::Bounds() const {
  const auto& [position, rotation] = shape.pose;
  if (std::holds_alternative<GroundShape>(shape.shape))
    return {{-kInfinity, -kInfinity, -kInfinity}, {kInfinity, kInfinity, position.z}};
  const Vec3 own = std::visit(ExtentsOf{}, shape.shape);
  Vec3 extents;
  for (const Vec3& axis : {Vec3{own.x, 0, 0}, Vec3{0, own.y, 0}, Vec3{0, 0, own.z}})
    extents += Max(Rotate(rotation, axis), -Rotate(rotation, axis));
  return {position - extents, position + extents};
}

// The distance from a convex shape is convex along a line, so Newton's method, begun above the
// shape, never passes its top.
std::optional<Top> ReferenceGeometry::Piece::TopAt(Vec2 place) const {
  constexpr int kMostSteps = 30;
  constexpr double kNudge = 1e-6;
  const double middle = shape.pose.position.z;
  if (std::holds_alternative<GroundShape>(shape.shape)) return Top{middle, 1};
  double z = middle + reach;
  for (int step = 0; step < kMostSteps && z > middle - reach; ++step) {
    const double distance = reference::PointDistance(shape, WithZ(place, z));
    const double slope =
        (reference::PointDistance(shape, WithZ(place, z + kNudge)) - distance) / kNudge;
    if (distance < kNudge / 10) return Top{z, slope};
    if (slope <= 0) break;
    z -= distance / slope;
  }
  return std::nullopt;
}

double ReferenceGeometry::Piece::GapTo(const Capsule& capsule, double within) const {
  const auto& [position, rotation] = shape.pose;
  if (std::holds_alternative<GroundShape>(shape.shape)) return capsule.feet.z - position.z;
  const double low = capsule.feet.z + capsule.radius;
  const double high = std::max(low, capsule.feet.z + capsule.height - capsule.radius);
  const Vec3 abreast = WithZ(capsule.feet.xy(), std::clamp(position.z, low, high));
  if (Distance(abreast, position) - reach - capsule.radius >= within) return kInfinity;
  // An upright shape is widest at its middle.
  if (rotation.x == 0 && rotation.y == 0 && !std::holds_alternative<HullShape>(shape.shape))
    return reference::PointDistance(shape, abreast) - capsule.radius;
  const auto at = [&](double z) {
    return reference::PointDistance(shape, WithZ(capsule.feet.xy(), z));
  };
  return reference::Least(low, high, at, /*rounds=*/26) - capsule.radius;
}

ReferenceGeometry::ReferenceGeometry(const ShapeWorld& world) : world_(world) {
  Update();
  Update();  // Nothing has moved yet.
}

void ReferenceGeometry::Update() {
  constexpr Vec3 kFar = {1e12, 1e12, 1e12};
  world_.ShapesIn({-kFar, kFar}, {}, handles_);
  earlier_.swap(pieces_);
  pieces_.clear();
  changed_ = false;
  for (const ShapeHandle handle : handles_) {
    const ShapeWorld::ShapeInfo info = world_.Describe(handle).value();
    const auto before = std::ranges::equal_range(earlier_, handle, {}, &Piece::handle);
    if (!before.empty() && before.front().whole_pose == info.shape.pose) {
      for (const Piece& piece : before) pieces_.emplace_back(piece).moved = false;
      continue;
    }
    changed_ = true;
    const Piece whole = {handle,
                         info.body,
                         info.shape,
                         world_.TraitsOf(handle),
                         std::visit(ReachOf{}, info.shape.shape),
                         /*moved=*/true,
                         info.shape.pose};
    if (const auto* mesh = std::get_if<MeshShape>(&info.shape.shape)) {
      AddTriangles(whole, *mesh->mesh);
    } else {
      pieces_.push_back(whole);
    }
  }
  changed_ = changed_ || pieces_.size() != earlier_.size();
}

void ReferenceGeometry::AddTriangles(const Piece& whole, const TriangleMesh& mesh) {
  for (size_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
    auto [a, b, c] = mesh.CornersOf(triangle);
    for (Vec3* corner : {&a, &b, &c}) *corner = ToWorld(whole.whole_pose, *corner);
    const Vec3 middle = (Min(a, Min(b, c)) + Max(a, Max(b, c))) / 2;
    const HullShape hull = {
        std::make_shared<const ConvexHull>(ConvexHull{{a - middle, b - middle, c - middle}})};
    Piece& piece = pieces_.emplace_back(whole);
    piece.shape = {hull, {middle}};
    piece.reach = ReachOf{}(hull);
  }
}

const ReferenceGeometry::Piece* ReferenceGeometry::Nearest(const Capsule& capsule, double within,
                                                           const QueryFilter& filter) const {
  const Piece* nearest = nullptr;
  for (const Piece& piece : pieces_) {
    if (!filter.Admits(piece.body, piece.handle, piece.traits)) continue;
    if (const double gap = piece.GapTo(capsule, within); gap < within) {
      within = gap;
      nearest = &piece;
    }
  }
  return nearest;
}

}  // namespace foothold::sim
