#include "sim/audit/route_finder.h"

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/motion/mover.h"
#include "sim/oracle/hazard_finder.h"

namespace foothold::sim {
namespace {

constexpr double kSampleStep = 0.02;

class Flood {
 public:
  Flood(const nav::NavMap& map, const ReferenceGeometry& geometry, const RouteQuery& query,
        std::span<const Capsule> others)
      : map_(map),
        geometry_(geometry),
        query_(query),
        others_(others),
        profile_(map.profile(query.profile)),
        finder_(map) {}

  // The goal, or else the places near it where the footprint fits.
  std::vector<Vec3> Ends() {
    if (Fits(query_.goal)) return {query_.goal};
    std::vector<Vec3> ends;
    for (const double share : {0.3, 0.6, 0.95}) {
      for (const nav::Cell step : nav::kSteps) {
        const Vec3 heading = Normalized(Vec3{1.0 * step.x, 1.0 * step.y, 0});
        const Vec3 place = query_.goal + heading * (share * query_.tolerance);
        if (Fits(place)) ends.push_back(place);
      }
    }
    return ends;
  }

  bool Reaches(const Vec3& end) {
    if (CanSetOut(query_.start, end) && !MeetsOthers(query_.start, end)) return true;
    const std::optional<nav::Location> last = NearestCentre(end);
    if (!last || MeetsOthers(map_.Centre(*last), end)) return false;
    if (const auto first = reached_.empty() ? NearestCentre(query_.start) : std::nullopt)
      Enter(query_.start, *first);
    while (!open_.empty() && !HasReached(*last)) {
      const nav::Location at = open_.back();
      open_.pop_back();
      Spread(at);
    }
    return HasReached(*last);
  }

 private:
  bool Fits(const Vec3& feet) {
    return map_.grid().Contains(map_.grid().CellAt(feet.xy())) &&
           finder_.CanStandAt(query_.profile, feet);
  }
  bool IsClear(const nav::Leg& leg) {
    return Fits(leg.to) && !finder_.FirstBlocked(query_.profile, leg);
  }
  bool CanSetOut(const Vec3& from, const Vec3& to) {
    return IsClear({from, to}) && (Fits(from) || MoverGetsThere(from, to));
  }

  // Among blocked cells the map is no guide, and a straight line would float over gaps and rims.
  bool MoverGetsThere(const Vec3& from, const Vec3& to) const {
    const int steps = nav::Floor(Distance(from, to) / kSampleStep) + 1;
    const Vec2 step = (to - from).xy() / steps;
    MoverState mover = PlaceMover(geometry_.world(), profile_.body, from);
    for (int i = 0; i < steps; ++i) {
      if (MoveBy(geometry_.world(), profile_.body, step, kSampleStep / profile_.speed, mover)
              .blocked)
        return false;
    }
    return mover.grounded && std::abs(mover.feet.z - to.z) <= profile_.body.step_height;
  }

  // Whether test(body) holds anywhere on the way.
  template <typename Test>
  bool Anywhere(const Vec3& from, const Vec3& to, Test test) const {
    const int samples = nav::Floor(Distance(from, to) / kSampleStep) + 1;
    for (int sample = 1; sample <= samples; ++sample) {
      if (test(Capsule{Lerp(from, to, 1.0 * sample / samples), profile_.footprint(),
                       profile_.body.height + profile_.body.skin}))
        return true;
    }
    return false;
  }

  // Agents give each other the room of upright cylinders. It may leave one that it starts beside.
  bool MeetsOthers(const Vec3& from, const Vec3& to) const {
    constexpr double kElbowRoom = 0.05;
    return std::ranges::any_of(others_, [&](const Capsule& other) {
      const double least = std::min(profile_.body.radius + other.radius + kElbowRoom,
                                    Distance(from.xy(), other.feet.xy()));
      return Anywhere(from, to, [&](const Capsule& body) {
        return body.feet.z < other.feet.z + other.height &&
               other.feet.z < body.feet.z + body.height &&
               Distance(body.feet.xy(), other.feet.xy()) < least;
      });
    });
  }

  // Of those that can be walked to, that of its own cell or else the nearest.
  std::optional<nav::Location> NearestCentre(const Vec3& point) {
    const nav::Cell own = map_.grid().CellAt(point.xy());
    const int reach = nav::Floor(profile_.footprint() / map_.grid().cell_size) + 2;
    std::vector<std::tuple<bool, double, nav::Cell, int>> nearby;
    map_.grid().Clip(nav::CellRect{own, own}.Grown(reach)).ForEach([&](nav::Cell cell) {
      for (int layer = 0; map_.surface({cell, layer}) != nullptr; ++layer)
        nearby.emplace_back(cell != own, Distance(point, map_.Centre({cell, layer})), cell, layer);
    });
    std::ranges::sort(nearby);
    for (const auto& [other_cell, distance, cell, layer] : nearby) {
      if (CanSetOut(point, map_.Centre({cell, layer}))) return nav::Location{cell, layer};
    }
    return std::nullopt;
  }

  bool HasReached(nav::Location at) const { return reached_.contains({at.cell, at.layer}); }
  void Enter(const Vec3& from, nav::Location at) {
    if (!MeetsOthers(from, map_.Centre(at)) && reached_.emplace(at.cell, at.layer).second)
      open_.push_back(at);
  }

  void Spread(nav::Location at) {
    const Vec3 centre = map_.Centre(at);
    for (int side = 0; side < nav::kDirections; side += 2) {
      const nav::Cell step = nav::kSteps[side];
      for (nav::Location next = {at.cell + step}; map_.surface(next) != nullptr; ++next.layer) {
        if (!HasReached(next) && IsClear({centre, map_.Centre(next)})) Enter(centre, next);
      }
      // Those who go round others take no drop and no link.
      if (const auto landing = others_.empty() ? Landing(at, step) : std::nullopt)
        Enter(centre, *landing);
    }
    for (const nav::SharedLink& link : map_.LinksFrom(at.cell)) {
      if (others_.empty() && link->profile == query_.profile && link->from == at)
        Enter(centre, link->to);
    }
  }

  // Where no walk leads on: the nearest lower centre ahead, if a single edge lies between, and no
  // more ground than keeps the footprint clear of an edge at 45 degrees.
  std::optional<nav::Location> Landing(nav::Location at, nav::Cell step) {
    const nav::WalkLimits& limits = map_.walk_limits(query_.profile);
    if (limits.drop_mm <= limits.step_mm) return std::nullopt;
    const double radius = profile_.footprint() / map_.grid().cell_size;
    const int margin = radius < 0.5 ? 0 : nav::Floor(std::numbers::sqrt2 * radius) + 1;
    const Vec3 ledge = map_.Centre(at);
    const int32_t ledge_mm = map_.surface(at)->floor_mm;
    int32_t last_mm = ledge_mm;
    nav::Cell cell = at.cell;
    for (int steps = 0, edges = 0; steps <= 2 * margin; ++steps) {
      cell = cell + step;
      nav::Location under = {cell, -1};
      while (const nav::Surface* floor = map_.surface({cell, under.layer + 1})) {
        if (floor->floor_mm > ledge_mm) break;
        ++under.layer;
      }
      if (under.layer < 0) break;
      const int32_t floor_mm = map_.surface(under)->floor_mm;
      if (std::abs(floor_mm - std::exchange(last_mm, floor_mm)) > limits.step_mm && ++edges > 1)
        break;
      if (floor_mm >= ledge_mm - limits.step_mm ||
          !IsClear({ledge, map_.Centre(under), nav::Travel::kDrop}))
        continue;
      if (edges == 1 && !CanWalk(ledge, at.cell + step)) return under;
      break;
    }
    return std::nullopt;
  }

  bool CanWalk(const Vec3& from, nav::Cell cell) {
    for (nav::Location to = {cell}; map_.surface(to) != nullptr; ++to.layer) {
      if (IsClear({from, map_.Centre(to)})) return true;
    }
    return false;
  }

  const nav::NavMap& map_;
  const ReferenceGeometry& geometry_;
  RouteQuery query_;
  std::span<const Capsule> others_;
  const nav::Profile& profile_;
  HazardFinder finder_;
  std::set<std::pair<nav::Cell, int>> reached_;
  std::vector<nav::Location> open_;
};

}  // namespace

bool HasRoute(const nav::NavMap& map, const ReferenceGeometry& geometry, const RouteQuery& query,
              std::span<const Capsule> others) {
  if (!map.grid().Contains(map.grid().CellAt(query.start.xy()))) return false;
  Flood flood(map, geometry, query, others);
  const std::vector<Vec3> ends = flood.Ends();
  return !ends.empty() &&
         std::ranges::all_of(ends, [&](const Vec3& end) { return flood.Reaches(end); });
}

}  // namespace foothold::sim
