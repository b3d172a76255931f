#include "sim/audit/way_round.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "foothold/core/math.h"
#include "foothold/nav/grid.h"
#include "sim/audit/plain_distance.h"

namespace foothold::sim {
namespace {

class WaySearch {
 public:
  WaySearch(const ReferenceGeometry& geometry, const MoverSettings& body, const TickMove& move)
      : body_(body), move_(move), radius_(body.radius / 2) {
    for (const ReferenceGeometry::Piece& piece : geometry.pieces()) {
      const Aabb box = piece.Bounds();
      const Vec2 nearest = nav::NearestIn({box.min.xy(), box.max.xy()}, move.from.xy());
      if (!piece.moved && body.filter.Admits(piece.body, piece.handle, piece.traits) &&
          Distance(nearest, move.from.xy()) <= move.most_length + radius_)
        pieces_.push_back(&piece);
    }
  }

  // A* over straight lines between corners. Until the end, the feet stay at `level` or above.
  bool Run(double level) const {
    const double start_z = std::max(move_.from.z, level);
    if (!IsClearUpright(move_.from.xy(), move_.from.z, start_z)) return false;
    std::vector<Corner> open = ListCorners();
    for (Corner at = {move_.from.xy(), start_z, 0}; at.length < kInfinity;) {
      const std::optional<double> end_z = Walk(at, move_.to.xy(), level);
      if (end_z && LeastLength(at) <= move_.most_length && *end_z > move_.to.z - body_.height / 2 &&
          IsClearUpright(move_.to.xy(), *end_z, move_.to.z))
        return true;
      for (Corner& next : open) {
        const Corner offer = {next.place, 0, at.length + Distance(at.place, next.place)};
        if (offer.length >= next.length || LeastLength(offer) > move_.most_length) continue;
        if (const std::optional<double> z = Walk(at, next.place, level))
          next = {next.place, *z, offer.length};
      }
      if (open.empty()) break;
      const auto best = std::ranges::min_element(
          open, {}, [&](const Corner& corner) { return LeastLength(corner); });
      at = *best;
      open.erase(best);
    }
    return false;
  }

 private:
  struct Corner {
    Vec2 place;
    double z = 0;
    double length = kInfinity;  // Of the shortest known way here.
  };

  double LeastLength(const Corner& corner) const {
    return corner.length + Distance(corner.place, move_.to.xy());
  }

  // The points of a lattice that a short enough way could pass.
  std::vector<Corner> ListCorners() const {
    constexpr int kMostAcross = 32;
    const double spacing = std::max(radius_, move_.most_length / kMostAcross);
    const int half = nav::Floor(move_.most_length / 2 / spacing);
    const Vec2 middle = Lerp(move_.from, move_.to, 0.5).xy();
    std::vector<Corner> corners;
    nav::CellRect{{-half, -half}, {half, half}}.ForEach([&](nav::Cell at) {
      const Vec2 place = middle + Vec2{1.0 * at.x, 1.0 * at.y} * spacing;
      if (LeastLength({place, 0, Distance(move_.from.xy(), place)}) <= move_.most_length)
        corners.push_back({place});
    });
    return corners;
  }

  bool IsClear(Vec2 place, double z) const {
    const Vec3 middle = WithZ(place, z + body_.height / 2);
    return std::ranges::all_of(pieces_, [&](const ReferenceGeometry::Piece* piece) {
      return reference::PointDistance(piece->shape, middle) >= radius_;
    });
  }

  bool IsClearUpright(Vec2 place, double from_z, double to_z) const {
    const int strides = nav::Floor(std::abs(to_z - from_z) / radius_) + 1;
    for (int i = 1; i <= strides; ++i) {
      if (!IsClear(place, from_z + (to_z - from_z) * i / strides)) return false;
    }
    return true;
  }

  // The height of the feet after a straight walk, unless a shape is in the way.
  std::optional<double> Walk(const Corner& from, Vec2 to, double level) const {
    const int strides = nav::Floor(Distance(from.place, to) / radius_) + 1;
    // The body's round bottom meets a step before its middle is over it, and leaves one after.
    const double rise = body_.step_height + body_.radius / Cos(body_.max_slope_radians);
    double z = from.z;
    for (int i = 1; i <= strides; ++i) {
      const Vec2 place = from.place + (to - from.place) * (1.0 * i / strides);
      double floor = level;
      for (const ReferenceGeometry::Piece* piece : pieces_) {
        const std::optional<Top> top = piece->TopAt(place);
        if (top && top->z <= z + rise) floor = std::max(floor, top->z);
      }
      if (floor > z || (floor > -kInfinity && IsClearUpright(place, z, floor))) z = floor;
      if (!IsClear(place, z)) return std::nullopt;
    }
    return z;
  }

  const MoverSettings& body_;
  const TickMove& move_;
  double radius_;  // Of the ball, and also the longest stride.
  std::vector<const ReferenceGeometry::Piece*> pieces_;
};

}  // namespace

bool HasWayRound(const ReferenceGeometry& geometry, const MoverSettings& body,
                 const TickMove& move) {
  const WaySearch search(geometry, body, move);
  // On the floor, or through the air and then down, or over the top.
  if (search.Run(-kInfinity) || search.Run(move.from.z)) return true;
  const int levels = nav::Floor(move.most_climb / body.radius);
  for (int level = 0; level <= levels; ++level) {
    if (search.Run(std::max(move.from.z, move.to.z) + level * body.radius)) return true;
  }
  return false;
}

}  // namespace foothold::sim
