#include "sim/engine/scoring/visibility_graph.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace foothold::sim {
namespace {

using nav::Cell;
using nav::Location;

// In cells. Far below the least distance between a line through two centres and a third centre.
constexpr double kRounding = 1e-7;

constexpr double kBorderStrideMetres = 0.4;

// From a location to the lowest corner of the square in each quadrant.
constexpr std::array<Cell, 4> kSquareOffsets = {{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}};

}  // namespace

VisibilityGraph::VisibilityGraph(const nav::NavMap& map, nav::ProfileId profile)
    : map_(map),
      profile_(profile),
      border_stride_(nav::Floor(kBorderStrideMetres / map.grid().cell_size)),
      lattice_(map, profile, sweeper_),
      rows_(static_cast<size_t>(map.layers()) * map.grid().rows) {}

VisibilityGraph::Vertex VisibilityGraph::VertexAt(Location at) {
  const auto [number, is_new] = numbers_.Enter(lattice_.Id(at));
  if (!is_new) return number;
  const unsigned open = OpenSquaresAround(at);
  vertices_.push_back({.location = at,
                       .seen_from_all_sides = ShutDiagonalIfCorner(at, open) == 0,
                       .convex = std::popcount(open) == 3 || open == 0b0101 || open == 0b1010});
  return number;
}

bool VisibilityGraph::IsOpen(Location square) const {
  // A diagonal move from an even node shows that all four corners are level, at one height.
  bool level = false;
  for (int quadrant = 0; quadrant < 4 && !level; ++quadrant) {
    const nav::Node node =
        map_.node(profile_, {square.cell - kSquareOffsets[quadrant], square.layer});
    if (!node.CanMove(2 * quadrant + 1)) return false;
    level = node.even;
  }
  const auto costs_the_same = [&](Cell offset) {
    return map_.cost(square.cell - offset) == map_.cost(square.cell);
  };
  return (level || (map_.profile(profile_).slope_cost == 0 && IsJoined(square))) &&
         (map_.uniform_cost() || std::ranges::all_of(kSquareOffsets, costs_the_same));
}

bool VisibilityGraph::IsJoined(Location square) const {
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Location at = {square.cell - kSquareOffsets[quadrant], square.layer};
    const nav::Node node = map_.node(profile_, at);
    if (node.shifted) return false;
    // A walk can be made both ways, so each corner answers for one side and one diagonal.
    for (const int direction : {2 * quadrant, 2 * quadrant + 1}) {
      if (!node.CanMove(direction) || map_.Neighbour(profile_, at, direction).layer != at.layer)
        return false;
    }
  }
  return true;
}

unsigned VisibilityGraph::OpenSquaresAround(Location at) const {
  unsigned open = 0;
  for (int quadrant = 0; quadrant < 4; ++quadrant)
    open |= IsOpen({at.cell + kSquareOffsets[quadrant], at.layer}) ? 1 << quadrant : 0;
  return open;
}

unsigned VisibilityGraph::CoveredMoves(unsigned open_squares) {
  unsigned moves = 0;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    if ((open_squares >> quadrant & 1) != 0) moves |= std::rotl<uint8_t>(0b111, 2 * quadrant);
  }
  return moves;
}

std::optional<int> VisibilityGraph::DirectionAcrossBorder(Location at,
                                                          unsigned open_squares) const {
  // Beside an even node that has every move, only a change of cost shuts a square.
  const nav::Node node = map_.node(profile_, at);
  if (border_stride_ < 2 || map_.uniform_cost() || !node.even || !node.open()) return std::nullopt;
  for (int side = 0; side < 4; ++side) {
    // The two quadrants that lie away from that side.
    if (open_squares == ((0b0110'0110 << side >> 4) & 0b1111)) return 2 * side;
  }
  return std::nullopt;
}

std::optional<int> VisibilityGraph::ShutDiagonalIfCorner(Location at, unsigned open_squares) const {
  bool leaves = (map_.node(profile_, at).moves & ~CoveredMoves(open_squares)) != 0;
  if (const std::optional<int> across =
          leaves ? DirectionAcrossBorder(at, open_squares) : std::nullopt)
    leaves = (nav::kSteps[*across].x != 0 ? at.cell.y : at.cell.x) % border_stride_ == 0;
  lattice_.ForEachDropAndLink(at, [&](Location, int, double) { leaves = true; });
  if (leaves || open_squares == 0b0101 || open_squares == 0b1010) return 0;
  if (std::popcount(open_squares) != 3) return std::nullopt;
  return (open_squares & 0b0101) != 0b0101 ? 1 : -1;
}

std::span<const VisibilityGraph::Run> VisibilityGraph::RunsOf(int layer, int y) {
  if (y < 0 || y >= map_.grid().rows) return {};
  std::optional<std::vector<Run>>& runs = rows_[layer * map_.grid().rows + y].runs;
  if (runs) return *runs;
  runs.emplace();
  for (int x = 0; x + 1 < map_.grid().columns; ++x) {
    if (!IsOpen({{x, y}, layer})) continue;
    if (runs->empty() || runs->back().last != x) runs->push_back({x, x});
    runs->back().last = x + 1;
  }
  return *runs;
}

std::span<const VisibilityGraph::Corner> VisibilityGraph::CornersOf(int layer, int y) {
  std::optional<std::vector<Corner>>& corners = rows_[layer * map_.grid().rows + y].corners;
  if (corners) return *corners;
  // The same as OpenSquaresAround() for each cell of the row, but quicker.
  std::vector<uint8_t> open(map_.grid().columns);
  const auto mark = [&](std::span<const Run> runs, int east, int west) {
    for (const Run& run : runs) {
      for (int x = run.first; x < run.last; ++x) {
        open[x] |= east;
        open[x + 1] |= west;
      }
    }
  };
  mark(RunsOf(layer, y), 0b0001, 0b0010);
  mark(RunsOf(layer, y - 1), 0b1000, 0b0100);
  corners.emplace();
  for (int x = 0; x < map_.grid().columns; ++x) {
    if (open[x] == 0) continue;  // Nothing sees it.
    if (const std::optional<int> shut = ShutDiagonalIfCorner({{x, y}, layer}, open[x]))
      corners->push_back({x, VertexAt({{x, y}, layer}), *shut});
  }
  return *corners;
}

std::span<const VisibilityGraph::Edge> VisibilityGraph::SightsFrom(Vertex vertex) {
  if (vertices_[vertex].sights) return *vertices_[vertex].sights;
  const Location from = LocationOf(vertex);
  std::vector<Edge> edges;
  LookAlongRow(from, edges);
  LookAcrossRows(from, 1, edges);
  LookAcrossRows(from, -1, edges);
  return vertices_[vertex].sights.emplace(std::move(edges));
}

std::span<const VisibilityGraph::Edge> VisibilityGraph::MovesFrom(Vertex vertex) {
  if (vertices_[vertex].moves) return *vertices_[vertex].moves;
  const Location from = LocationOf(vertex);
  const unsigned open = OpenSquaresAround(from);
  const std::optional<int> across = DirectionAcrossBorder(from, open);
  const unsigned wanted = across ? 1U << *across : ~CoveredMoves(open);
  std::vector<Edge> edges;
  lattice_.ForEachWalk(from, [&](Location to, int direction, double cost) {
    if ((wanted >> direction & 1) != 0) edges.push_back({VertexAt(to), Kind::kWalk, cost});
  });
  lattice_.ForEachDropAndLink(from, [&](Location to, int /*direction*/, double cost) {
    edges.push_back({VertexAt(to), Kind::kDropOrLink, cost});
  });
  return vertices_[vertex].moves.emplace(std::move(edges));
}

void VisibilityGraph::LookAlongRow(Location from, std::vector<Edge>& edges) {
  Run reach = {from.cell.x, from.cell.x};
  for (const int y : {from.cell.y - 1, from.cell.y}) {
    for (const Run& run : RunsOf(from.layer, y)) {
      if (run.first <= from.cell.x && from.cell.x <= run.last)
        reach = {std::min(reach.first, run.first), std::max(reach.last, run.last)};
    }
  }
  AddCorners(from, from.cell.y, reach.first, reach.last, edges);
}

void VisibilityGraph::LookAcrossRows(Location from, int direction, std::vector<Edge>& edges) {
  const double origin = from.cell.x;
  const double widest = map_.grid().columns;
  cones_.assign(1, {-widest, widest});
  for (int rows = 1; !cones_.empty(); ++rows) {
    const int y = from.cell.y + direction * rows;
    const std::span<const Run> runs = RunsOf(from.layer, std::min(y, y - direction));
    next_cones_.clear();
    // A line gets through a row of squares if it enters and leaves that row within one run.
    for (const Cone& cone : cones_) {
      const double first_entry = origin + cone.low * (rows - 1) - kRounding;
      const double last_entry = origin + cone.high * (rows - 1) + kRounding;
      for (auto run = std::ranges::partition_point(
               runs, [&](const Run& r) { return r.last < first_entry; });
           run != runs.end() && run->first <= last_entry; ++run) {
        const double left = run->first - origin;
        const double right = run->last - origin;
        const int entry = std::max(1, rows - 1);
        const Cone part = {std::max(cone.low, left / (left < 0 ? rows : entry)),
                           std::min(cone.high, right / (right > 0 ? rows : entry))};
        if (part.low > part.high) continue;
        next_cones_.push_back(part);
        AddCorners(from, y, origin + part.low * rows, origin + part.high * rows, edges);
      }
    }
    cones_.swap(next_cones_);
  }
}

void VisibilityGraph::AddCorners(Location from, int y, double least_x, double most_x,
                                 std::vector<Edge>& edges) {
  const std::span<const Corner> corners = CornersOf(from.layer, y);
  const auto is_before = [&](const Corner& corner) { return corner.x < least_x - kRounding; };
  for (auto corner = std::ranges::partition_point(corners, is_before);
       corner != corners.end() && corner->x <= most_x + kRounding; ++corner) {
    const Cell offset = Cell{corner->x, y} - from.cell;
    if (offset == Cell{} || offset.x * offset.y * corner->shut_diagonal > 0) continue;
    const double length = std::sqrt(offset.x * offset.x + offset.y * offset.y);
    edges.push_back({corner->vertex, Kind::kSight, length * map_.cost(from.cell)});
  }
}

}  // namespace foothold::sim
