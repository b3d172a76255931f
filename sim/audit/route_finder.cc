#include "sim/audit/route_finder.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sim/audit/plain_distance.h"

namespace foothold::sim {
namespace {

using Margin = ClearanceGauge::Margin;

// All lengths are in metres.
constexpr double kRounding = 1e-6;
// A limit that is met more narrowly than this is left undecided.
constexpr double kDoubt = 0.01;

// The middle of every gap among a grid's walls lies on a lattice of half cells.
// Small bodies need a finer one to pass each other within a cell.
double SpacingFor(const nav::Grid& grid, const nav::Profile& profile) {
  double spacing = std::max(grid.cell_size, kLargestFineCell) / 2;
  while (spacing >= kLargestFineCell && spacing > 2 * profile.footprint()) spacing /= 2;
  return spacing;
}

bool Meets(const RouteLeg& leg, const MoverSettings& body, const Capsule& other) {
  constexpr double kSwing = 0.5;
  if (std::min(leg.from.z, leg.to.z) > other.feet.z + other.height + kWayMargin ||
      std::max(leg.from.z, leg.to.z) + body.height + kWayMargin < other.feet.z)
    return false;
  const auto flat = [](const Vec3& point) { return WithZ(point.xy(), 0); };
  const double radii = body.radius + other.radius;
  const double least = leg.on_foot
                           ? std::min(radii + kWayMargin, Distance(leg.from.xy(), other.feet.xy()))
                           : radii + kSwing;
  return reference::ToSegment(flat(other.feet), flat(leg.from), flat(leg.to)) < least - kRounding;
}

}  // namespace

bool IsInTheWay(const Capsule& other, std::span<const RouteLeg> legs, const MoverSettings& body) {
  return std::ranges::any_of(legs, [&](const RouteLeg& leg) { return Meets(leg, body, other); });
}

RouteFinder::RouteFinder(const nav::NavMap& map, const ReferenceGeometry& geometry,
                         nav::ProfileId profile)
    : profile_(map.profile(profile)),
      origin_(map.grid().origin),
      spacing_(SpacingFor(map.grid(), profile_)),
      reach_(profile_.footprint() / 2 + 1.5 * spacing_),
      gauge_(geometry, map.grid(), profile_, spacing_) {
  if (!map.has_links(profile)) return;
  map.grid().all().ForEach([&](nav::Cell cell) {
    for (const nav::SharedLink& link : map.LinksFrom(cell)) {
      if (link->profile != profile) continue;
      const int start = AddNode({.room = {.feet = link->course.front()}, .link = link});
      PointsAround(link->course.front().xy()).ForEach([&](nav::Cell point) {
        link_starts_[point].push_back(start);
      });
    }
  });
}

Vec2 RouteFinder::PlaceOf(nav::Cell point) const {
  return origin_ + Vec2{1.0 * point.x, 1.0 * point.y} * spacing_;
}

nav::CellRect RouteFinder::PointsAround(Vec2 place) const {
  const Vec2 middle = (place - origin_) / spacing_;
  const double reach = reach_ / spacing_;
  return {{-nav::Floor(reach - middle.x), -nav::Floor(reach - middle.y)},
          {nav::Floor(middle.x + reach), nav::Floor(middle.y + reach)}};
}

int RouteFinder::AddNode(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<int>(nodes_.size()) - 1;
}

int RouteFinder::NodeAt(nav::Cell point, double highest) {
  const std::optional<Top> floor = gauge_.FloorAt(PlaceOf(point), highest);
  if (!floor || point.x <= 0 || point.y <= 0) return kNone;
  const auto level = static_cast<uint16_t>(nav::Floor(floor->z / kDoubt));
  const uint64_t key =
      static_cast<uint64_t>(point.x) << 40 | static_cast<uint64_t>(point.y) << 16 | level;
  const auto [entry, is_new] = lattice_.try_emplace(key, kNone);
  if (!is_new) return entry->second;
  if (const std::optional<Room> room = FindRoomNear(PlaceOf(point), floor->z))
    entry->second = AddNode({.room = *room, .point = point});
  return entry->second;
}

// Moves away from whatever is too near, so that a gap is found at any offset from the lattice.
std::optional<Room> RouteFinder::FindRoomNear(Vec2 place, double floor) const {
  constexpr int kMostTries = 5;
  // With this much to spare, the line to a neighbour clears a corner between the two.
  constexpr double kSpare = 0.012;
  std::optional<Room> best;
  Vec2 at = place;
  double spare = kSpare;
  for (int tries = 0; tries < kMostTries && Distance(at, place) < 0.8 * spacing_; ++tries) {
    const double highest = floor + (tries == 0 ? kRounding : gauge_.MostRise(spacing_));
    const std::optional<Room> room = gauge_.Measure(at, highest, Margin::kPromised);
    if (!room || room->feet.z < floor - gauge_.MostRise(spacing_)) break;
    if (room->slack >= (best ? best->slack : -kRounding)) best = room;
    if (room->slack >= spare / 2 || room->away == Vec2{}) break;
    at = at + room->away * (spare - room->slack);
    spare /= 2;
  }
  return best;
}

std::vector<RouteFinder::Edge> RouteFinder::EdgesFrom(int node) {
  using enum Edge::Kind;
  const Vec3 feet = nodes_[node].room.feet;
  const std::optional<nav::Cell> point = nodes_[node].point;
  if (const nav::SharedLink link = nodes_[node].link)
    return {{AddNode({.room = {.feet = link->course.back()}}), kLink, true}};

  std::vector<Edge> edges;
  if (point) {
    edges.reserve(nav::kDirections / 2);
    for (int side = 0; side < nav::kDirections; side += 2) {
      const nav::Cell step = nav::kSteps[side];
      edges.push_back({NodeAt(*point + step, feet.z + gauge_.MostRise(spacing_)), kWalk});
      const int next = edges.back().to;
      if (next == kNone || nodes_[next].room.feet.z < feet.z - body().step_height)
        edges.push_back({FindLanding(*point, step, feet.z), kDrop});
    }
  } else {
    PointsAround(feet.xy()).ForEach(
        [&](nav::Cell near) { edges.push_back({NodeAt(near, feet.z + body().height / 2), kOut}); });
  }
  const Vec2 scaled = (feet.xy() - origin_) / spacing_;
  const auto starts = link_starts_.find({nav::Floor(scaled.x + 0.5), nav::Floor(scaled.y + 0.5)});
  if (starts != link_starts_.end()) {
    for (const int start : starts->second) edges.push_back({start, kIn});
  }
  std::erase_if(edges, [](const Edge& edge) { return edge.to == kNone; });
  return edges;
}

// The first node ahead that lies a drop lower, and is near enough for an edge at 45 degrees.
int RouteFinder::FindLanding(nav::Cell point, nav::Cell step, double ledge) {
  if (profile_.max_drop <= body().step_height) return kNone;
  const double radius = gauge_.widest_radius() + spacing_;
  const int steps = nav::Floor(2 * std::numbers::sqrt2 * radius / spacing_) + 1;
  for (int ahead = 1; ahead <= steps; ++ahead) {
    const std::optional<Top> floor = gauge_.FloorAt(PlaceOf(point + step * ahead), ledge + kDoubt);
    if (!floor || ledge - floor->z > profile_.max_drop + kRounding) break;
    if (ledge - floor->z < body().step_height + kDoubt) continue;
    if (const int node = NodeAt(point + step * ahead, ledge); node != kNone) return node;
  }
  return kNone;
}

bool RouteFinder::IsOpen(int from, Edge& edge) const {
  if (edge.open) return *edge.open;
  const Room& here = nodes_[from].room;
  const Room& there = nodes_[edge.to].room;
  if (edge.kind == Edge::Kind::kWalk) return edge.open.emplace(gauge_.Joins(here, there));
  if (edge.kind == Edge::Kind::kDrop) return edge.open.emplace(gauge_.Drops(here, there));
  return edge.open.emplace(edge.kind == Edge::Kind::kOut ? gauge_.LeadsOut(here.feet, there.feet)
                                                         : gauge_.LeadsOut(there.feet, here.feet));
}

RouteLegs RouteFinder::LegsOf(int from, const Edge& edge) const {
  if (edge.kind != Edge::Kind::kLink)
    return {{nodes_[from].room.feet, nodes_[edge.to].room.feet, edge.kind != Edge::Kind::kDrop}};
  RouteLegs legs;
  const std::vector<Vec3>& course = nodes_[from].link->course;
  for (size_t i = 1; i < course.size(); ++i) legs.push_back({course[i - 1], course[i], false});
  return legs;
}

bool RouteFinder::IsFree(int from, const Edge& edge, const Search& search) const {
  using enum Edge::Kind;
  if (search.on_foot && edge.kind != kWalk && edge.kind != kOut) return false;
  if (search.others.empty() || (search.ghost && edge.kind != kLink)) return true;
  const RouteLegs legs = LegsOf(from, edge);
  return std::ranges::none_of(
      search.others, [&](const Capsule& other) { return IsInTheWay(other, legs, body()); });
}

std::optional<RouteLegs> RouteFinder::Flood(const Vec3& start, const Search& search,
                                            const std::function<bool(const Node&)>& is_end) {
  struct Visit {
    int node = kNone;
    size_t before = 0;  // An index into `visits`.
    Edge edge;
  };
  std::vector<Visit> visits = {{AddNode({.room = {.feet = start}})}};
  std::vector<bool> reached;
  for (size_t i = 0; i < visits.size(); ++i) {
    const int node = visits[i].node;
    if (is_end(nodes_[node])) {
      RouteLegs route;
      for (size_t at = i; at > 0; at = visits[at].before) {
        const RouteLegs legs = LegsOf(visits[visits[at].before].node, visits[at].edge);
        route.insert(route.end(), legs.rbegin(), legs.rend());
      }
      std::ranges::reverse(route);
      return route;
    }
    // Finding edges adds nodes, so the list is held apart meanwhile.
    std::optional<std::vector<Edge>> edges = std::exchange(nodes_[node].edges, std::nullopt);
    if (!edges) edges = EdgesFrom(node);
    reached.resize(nodes_.size());
    for (Edge& edge : *edges) {
      if (reached[edge.to] || !IsFree(node, edge, search) || !IsOpen(node, edge)) continue;
      reached[edge.to] = true;
      visits.push_back({edge.to, i, edge});
    }
    nodes_[node].edges = std::move(edges);
  }
  return std::nullopt;
}

bool RouteFinder::CanCatch(const Node& node, const Destination& quarry) const {
  const Vec3& feet = node.room.feet;
  return node.point &&
         Distance(feet.xy(), quarry.place.xy()) <= quarry.catch_distance - kWayMargin &&
         std::abs(feet.z - quarry.place.z) < body().height / 2 - kWayMargin &&
         gauge_.IsOpen(feet + Vec3{0, 0, body().height / 2},
                       quarry.place + Vec3{0, 0, quarry.quarry_height / 2},
                       body().radius / 4 + kWayMargin / 2);
}

std::optional<RouteLegs> RouteFinder::Find(const Vec3& start, const Destination& destination,
                                           std::span<const Capsule> others, bool ghost) {
  const Search search = {others, ghost};
  if (destination.catch_distance > 0)
    return Flood(start, search, [&](const Node& node) { return CanCatch(node, destination); });

  const Vec3& place = destination.place;
  const std::optional<Room> goal = gauge_.Measure(place.xy(), place.z + kDoubt, Margin::kNone);
  if (!goal || goal->slack < 0 || place.z - goal->feet.z > body().height - kDoubt)
    return std::nullopt;
  if (gauge_.NeedsWideMargin(goal->feet) &&
      gauge_.Measure(place.xy(), place.z + kDoubt, Margin::kPromised).value_or(*goal).slack < 0)
    return std::nullopt;
  RouteLeg last;
  std::optional<RouteLegs> route = Flood(start, search, [&](const Node& node) {
    last = {node.room.feet, goal->feet};
    const auto bars = [&](const Capsule& other) { return Meets(last, body(), other); };
    return Distance(last.from.xy(), last.to.xy()) <= reach_ &&
           (ghost || std::ranges::none_of(others, bars)) && gauge_.LeadsOut(last.to, last.from);
  });
  if (route) route->push_back(last);
  return route;
}

void RouteFinder::ForEachPlace(const Vec3& start, std::span<const Capsule> others,
                               const std::function<bool(const Vec3&)>& visit) {
  Flood(start, {.others = others, .on_foot = true},
        [&](const Node& node) { return node.point && !visit(node.room.feet); });
}

}  // namespace foothold::sim
