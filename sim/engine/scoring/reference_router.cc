#include "sim/engine/scoring/reference_router.h"

#include <algorithm>
#include <cmath>

#include "foothold/core/math.h"
#include "foothold/nav/agent.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::sim {
namespace {

// In cells. Among patches, a longer leg is dear to sweep, and is most often blocked.
constexpr double kLongLeg = 24;

// The cell that is nearest to a line, after some of the moves along it.
nav::Cell CellOnLine(nav::Cell from, nav::Cell to, int move, int moves) {
  const auto part = [&](int whole) { return nav::Floor(1.0 * whole * move / moves + 0.5); };
  return from + nav::Cell{part(to.x - from.x), part(to.y - from.y)};
}

int MovesBetween(nav::Cell from, nav::Cell to) {
  return std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
}

// Whether the map has all the moves along a line. A line can be clear without them, if it grazes an
// obstacle, but then a route by way of that corner is hardly longer.
bool HasMovesAlong(const nav::NavMap& map, nav::ProfileId profile, nav::Location from,
                   nav::Location to) {
  nav::Location at = from;
  for (int move = 1, moves = MovesBetween(from.cell, to.cell); move <= moves; ++move) {
    const nav::Cell step = CellOnLine(from.cell, to.cell, move, moves) - at.cell;
    const auto direction =
        static_cast<int>(std::ranges::find(nav::kSteps, step) - std::begin(nav::kSteps));
    if (!map.node(profile, at).CanMove(direction)) return false;
    at = map.Neighbour(profile, at, direction);
  }
  return at == to;
}

}  // namespace

using Edge = VisibilityGraph::Edge;
using enum VisibilityGraph::Kind;

std::optional<double> ReferenceRouter::Cost(const Vec3& from, const Vec3& goal) {
  // A goal where the body does not quite fit is reached from beside it.
  const nav::Route end =
      nav::EndOfPathTo(map_, world_, profile_, goal, nav::kArrivalRadius, sweeper_);
  if (end.empty()) return sweeper_.Price(map_, profile_, {from, goal});
  const std::optional<double> cost = CostTo(from, end.front().position);
  return cost ? std::optional(*cost + *nav::RouteCost(map_, profile_, end, sweeper_)) : cost;
}

std::optional<double> ReferenceRouter::CostTo(const Vec3& from, const Vec3& end) {
  // A straight line can pass where no standing point lies.
  const nav::Leg line = {from, end};
  const std::optional<double> straight = sweeper_.Price(map_, profile_, line);
  if (straight && *straight <= map_.least_cost(profile_) * line.length()) return straight;

  const std::optional<nav::Location> entry = nav::FindEntry(map_, world_, profile_, from, sweeper_);
  const std::optional<nav::Exit> exit = nav::FindExit(map_, profile_, end, 0, sweeper_);
  nav::Route route = {{from}};
  if (!entry || !exit || !Search(*entry, exit->node, route)) return straight;
  route.push_back({end});
  // A leg of no length has no direction, and would hide a turn.
  const auto repeats = std::ranges::unique(route, {}, &nav::Waypoint::position);
  route.erase(repeats.begin(), repeats.end());
  if (route.size() < 2) return straight;
  MoveBends(route);
  FOOTHOLD_CHECK(smoother_.Smooth(map_, profile_, route), "a reference route can be walked");
  const double cost = *nav::RouteCost(map_, profile_, route, sweeper_) + CostOfFalls(route);
  return std::min(cost, straight.value_or(kInfinity));
}

double ReferenceRouter::CostOfFalls(const nav::Route& route) const {
  const nav::Profile& profile = map_.profile(profile_);
  double cost = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    const nav::Leg leg = nav::LegTo(route, i);
    if (leg.travel != nav::Travel::kDrop) continue;
    // The body leaves the ledge about halfway, and walks the other half while it falls.
    const double seconds =
        std::sqrt(2 * std::max(0.0, leg.from.z - leg.to.z) / profile.body.gravity);
    cost += std::max(0.0, profile.speed * seconds - leg.length() / 2);
  }
  return cost;
}

bool ReferenceRouter::Search(nav::Location start, nav::Location goal, nav::Route& route) {
  for (const State state : labelled_) labels_[state] = {};
  labelled_.clear();
  open_.Clear();
  start_ = graph_.VertexAt(start);
  goal_ = graph_.VertexAt(goal);
  const std::span<const Edge> sights = graph_.SightsFrom(goal_);
  seen_from_goal_.assign(sights.begin(), sights.end());
  std::ranges::sort(seen_from_goal_, {}, &Edge::to);

  const State first = start_ * headings_;
  labels_.resize(graph_.size() * headings_);
  labels_[first] = {.cost = 0, .parent = first};
  labelled_.push_back(first);
  for (open_.Push(0, 0, first); !open_.empty();) {
    const auto state = static_cast<State>(open_.top().state);
    open_.Pop();
    if (std::exchange(labels_[state].closed, true)) continue;
    TakeShortcuts(state);
    if (VertexOf(state) == goal_) {
      AppendRoute(state, route);
      return true;
    }
    Expand(state);
  }
  return false;
}

void ReferenceRouter::TakeShortcuts(State state) {
  constexpr double kRounding = 1 + 1e-9;  // A straight run must not lose to the sum of its steps.
  for (Label& label = labels_[state]; VertexOf(label.parent) != start_;) {
    const Label& parent = labels_[label.parent];
    // Two lines of sight in a row are taut already.
    if (label.kind == kDropOrLink || parent.kind == kDropOrLink ||
        (label.kind == kSight && parent.kind == kSight))
      return;
    // On terrain every vertex would sweep a leg as long as the trip. Shorter legs rank the routes
    // nearly as well, and the route is straightened afterwards.
    constexpr double kLongestUnevenLeg = 16;  // In cells.
    const Vertex from = VertexOf(parent.parent);
    const nav::Grid& grid = map_.grid();
    const double length = Length(Offset(from, VertexOf(state)));
    if (length > kLongestUnevenLeg &&
        !map_.node(profile_, graph_.LocationOf(VertexOf(state))).level &&
        !map_.node(profile_, graph_.LocationOf(from)).level)
      return;
    if (length > kLongLeg && map_.HasPatches(nav::CellRect()
                                                 .With(graph_.LocationOf(from).cell)
                                                 .With(graph_.LocationOf(VertexOf(state)).cell)))
      return;
    // The floor alone often rules a shortcut out, and is much quicker to price than a sweep.
    const double floor_cost =
        nav::TerrainCost(map_, grid.Centre(graph_.LocationOf(from).cell),
                         grid.Centre(graph_.LocationOf(VertexOf(state)).cell));
    if (labels_[parent.parent].cost + floor_cost / grid.cell_size > label.cost * kRounding) return;
    const double cost = CostBy(parent.parent, Walk(from, VertexOf(state)));
    if (cost > label.cost * kRounding) return;
    label = {.cost = cost, .parent = parent.parent, .kind = kWalk, .closed = true};
  }
}

void ReferenceRouter::Expand(State state) {
  const Vertex vertex = VertexOf(state);
  const bool looks = vertex == start_ || labels_[state].kind != kSight || graph_.IsConvex(vertex);
  const std::span<const Edge> sights = looks ? graph_.SightsFrom(vertex) : std::span<const Edge>();
  const std::span<const Edge> moves = graph_.MovesFrom(vertex);
  labels_.resize(graph_.size() * headings_);
  for (const Edge& edge : sights) Offer(state, edge);
  for (const Edge& edge : moves) Offer(state, edge);

  // The goal need not be a corner, so the vertices that see it have no edge to it. It sees them
  // instead, unless they are no corners either, as the start and the ends of drops and links.
  const auto seen = std::ranges::lower_bound(seen_from_goal_, vertex, {}, &Edge::to);
  if (seen != seen_from_goal_.end() && seen->to == vertex) {
    Offer(state, {goal_, kSight, seen->cost});
  } else if (!graph_.IsSeenFromAllSides(vertex) &&
             (vertex == start_ || labels_[state].kind == kDropOrLink)) {
    Offer(state, Walk(vertex, goal_));
  }
}

Edge ReferenceRouter::Walk(Vertex from, Vertex to) {
  const nav::Leg leg = {map_.StandingPoint(profile_, graph_.LocationOf(from)),
                        map_.StandingPoint(profile_, graph_.LocationOf(to))};
  if (map_.has_patches() && Length(Offset(from, to)) > kLongLeg &&
      !HasMovesAlong(map_, profile_, graph_.LocationOf(from), graph_.LocationOf(to)))
    return {to, kWalk, kInfinity};
  return {to, kWalk,
          sweeper_.Price(map_, profile_, leg).value_or(kInfinity) / map_.grid().cell_size};
}

inline double ReferenceRouter::CostBy(State from, const Edge& edge) const {
  const double cost = labels_[from].cost + edge.cost;
  if (headings_ == 1) return cost;
  const Vec2 before = Offset(VertexOf(labels_[from].parent), VertexOf(from));
  const Vec2 after = Offset(VertexOf(from), edge.to);
  if (before == Vec2{}) return cost;
  return cost + turn_cost_ * nav::TurnAngle(before, after);
}

void ReferenceRouter::Offer(State from, const Edge& edge) {
  State state = edge.to * headings_;
  if (headings_ > 1) {
    const Vec2 way = Offset(VertexOf(from), edge.to);
    state += nav::Floor((Atan2(way.y, way.x) / (2 * kPi) + 1) * headings_ + 0.5) % headings_;
  }
  Label& label = labels_[state];
  if (label.closed) return;
  const double cost = CostBy(from, edge);
  if (cost >= label.cost) return;
  if (label.cost == kInfinity) labelled_.push_back(state);
  label = {cost, from, edge.kind};
  // Ties go by place, because the numbers of vertices depend on the earlier searches.
  const uint64_t place = graph_.lattice().Id(graph_.LocationOf(edge.to));
  open_.Push(cost, map_.least_cost(profile_) * Length(Offset(edge.to, goal_)), place << 32 | state);
}

void ReferenceRouter::MoveBends(nav::Route& route) {
  // Sweeps are dear, so a smaller gain is not worth testing.
  constexpr double kLeastShare = 0.001;
  const double least_gain = kLeastShare * map_.least_cost(profile_) *
                                Distance(route.front().position, route.back().position) +
                            nav::kTouchMargin;
  for (bool moved = true; std::exchange(moved, false);) {
    for (size_t bend = 1; bend + 1 < route.size(); ++bend) {
      if (route[bend].travel == nav::Travel::kWalk && route[bend + 1].travel == nav::Travel::kWalk)
        moved = MoveBend(route, bend, least_gain) || moved;
    }
  }
}

bool ReferenceRouter::MoveBend(nav::Route& route, size_t bend, double least_gain) {
  const auto terrain_cost_by = [&](const Vec3& place) {
    return nav::TerrainCost(map_, route[bend - 1].position.xy(), place.xy()) +
           nav::TerrainCost(map_, place.xy(), route[bend + 1].position.xy());
  };
  const auto cost_by = [&](const Vec3& place) {
    // The turns at the neighbouring bends depend on this one too.
    const size_t reach = headings_ > 1 ? 2 : 1;
    nav::Route part;
    for (size_t i = bend - std::min(bend, reach); i < std::min(route.size(), bend + reach + 1); ++i)
      part.push_back(i == bend ? nav::Waypoint{place} : route[i]);
    return nav::RouteCost(map_, profile_, part, sweeper_);
  };
  const Vec3 before = route[bend].position;
  const std::optional<nav::Location> at = map_.Locate(profile_, before);
  if (!at) return false;
  double to_beat = terrain_cost_by(before) - least_gain;
  graph_.lattice().ForEachWalk(*at, [&](nav::Location to, int /*direction*/, double /*cost*/) {
    const Vec3 place = map_.StandingPoint(profile_, to);
    if (terrain_cost_by(place) >= to_beat) return;
    const std::optional<double> cost = cost_by(place);
    if (!cost || *cost >= cost_by(route[bend].position)) return;
    route[bend].position = place;
    to_beat = terrain_cost_by(place);
  });
  return route[bend].position != before;
}

Vec2 ReferenceRouter::Offset(Vertex from, Vertex to) const {
  const nav::Cell offset = graph_.LocationOf(to).cell - graph_.LocationOf(from).cell;
  return {static_cast<double>(offset.x), static_cast<double>(offset.y)};
}

void ReferenceRouter::AppendDetour(nav::Location from, nav::Location to, nav::Route& route) {
  if (sweeper_.Probe(map_, profile_, {map_.Centre(to), map_.Centre(from)}).clear()) return;
  for (int move = 1, moves = MovesBetween(from.cell, to.cell); move < moves; ++move)
    route.push_back({map_.Centre({CellOnLine(from.cell, to.cell, move, moves), from.layer})});
}

void ReferenceRouter::AppendRoute(State last, nav::Route& route) {
  const auto first = static_cast<ptrdiff_t>(route.size());
  for (State state = last; VertexOf(state) != start_; state = labels_[state].parent) {
    const nav::Location here = graph_.LocationOf(VertexOf(state));
    const nav::Location before = graph_.LocationOf(VertexOf(labels_[state].parent));
    route.push_back(labels_[state].kind == kDropOrLink
                        ? graph_.lattice().Arrival(before, here)
                        : nav::Waypoint{map_.StandingPoint(profile_, here)});
    if (labels_[state].kind == kSight) AppendDetour(here, before, route);
  }
  route.push_back({map_.StandingPoint(profile_, graph_.LocationOf(start_))});
  std::reverse(route.begin() + first, route.end());
}

}  // namespace foothold::sim
