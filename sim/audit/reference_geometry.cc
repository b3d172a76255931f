#include "sim/audit/reference_geometry.h"

#include <algorithm>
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
};

}  // namespace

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
  changed_ = handles_.size() != earlier_.size();
  for (const ShapeHandle handle : handles_) {
    const ShapeWorld::ShapeInfo info = world_.Describe(handle).value();
    const auto before = std::ranges::lower_bound(earlier_, handle, {}, &Piece::handle);
    if (before != earlier_.end() && before->handle == handle &&
        before->shape.pose == info.shape.pose) {
      pieces_.emplace_back(*before).moved = false;
      continue;
    }
    changed_ = true;
    pieces_.push_back({handle, info.body, info.shape, world_.TraitsOf(handle),
                       std::visit(ReachOf{}, info.shape.shape), /*moved=*/true});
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
