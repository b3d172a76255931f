#include "runtime/links/edge_scanner.h"

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <tuple>

#include "foothold/motion/mover.h"

namespace foothold::links {
namespace {

using nav::Cell;
using nav::Location;

constexpr double kSquareFootprints = 3;
// The cosines of 3 and 50 degrees. An edge that is crossed between those angles is slanted.
constexpr double kAlongGrid = 0.9986;
constexpr double kMostSlant = 0.64;
// The radius of the capsule that finds an edge's normal, in metres.
constexpr double kFeeler = 0.01;

Vec2 WayOf(int direction) {
  const Cell step = nav::kSteps[direction & (nav::kDirections - 1)];
  return Normalized(Vec2{step.x * 1.0, step.y * 1.0});
}

Cell CellAhead(Cell cell, Vec2 way, int cells) {
  return cell + Cell{nav::Floor(way.x * cells + 0.5), nav::Floor(way.y * cells + 0.5)};
}

}  // namespace

EdgeScanner::EdgeScanner(const CollisionWorld& world, const nav::NavMap& map,
                         nav::ProfileId profile, const Heights& heights)
    : world_(world),
      map_(map),
      profile_(profile),
      limits_(map.walk_limits(profile)),
      near_rise_mm_(nav::Millimetres(heights.near_rise)),
      rise_mm_(nav::Millimetres(heights.rise)),
      fall_mm_(nav::Millimetres(heights.fall)) {
  const double footprint = map.profile(profile).footprint();
  const double cell = map.grid().cell_size;
  side_ = std::max(1, nav::Floor(kSquareFootprints * footprint / cell + 0.5));
  // Along an axis, a footprint stops farthest from an edge that runs at 45 degrees.
  rise_cells_ = nav::Floor(std::numbers::sqrt2 * footprint / cell) + 2;
  // A footprint keeps clear of the cell that the edge runs through, both above and below.
  fall_cells_ = footprint <= cell / 2 ? 2 : 2 * rise_cells_;
}

nav::CellRect EdgeScanner::CellsOf(const EdgeTile& tile) const {
  const Cell corner = tile.square * side_;
  return map_.grid().Clip({corner, corner + Cell{side_ - 1, side_ - 1}});
}

std::vector<Edge> EdgeScanner::Scan(const EdgeTile& tile) const {
  std::vector<Edge> edges;
  CellsOf(tile).ForEach([&](Cell cell) {
    for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
      const nav::Node node = map_.node(profile_, at);
      if (node.standable && (!node.CanMove(tile.direction) || WalksIntoAir(at, tile.direction) ||
                             NearsOverheadEdge(at, tile.direction)))
        ScanFrom(at, tile.direction, edges);
    }
  });
  std::ranges::sort(edges, {}, [&](const Edge& edge) {
    const Cell inside = edge.from.cell - tile.square * side_;
    const int off_middle =
        std::abs(2 * (nav::kSteps[tile.direction].x != 0 ? inside.y : inside.x) - (side_ - 1));
    return std::tuple(off_middle, edge.from.cell, edge.from.layer, !edge.slanted, edge.floor_mm,
                      edge.across.x, edge.across.y, edge.slope_permille);
  });
  return edges;
}

void EdgeScanner::ScanFrom(Location from, int direction, std::vector<Edge>& edges) const {
  const Vec2 axis = WayOf(direction);
  // Looks along the tile's axis. In a passage that does not run along the grid that meets a side
  // wall, so unless it meets an edge squarely, it goes on to the two diagonals.
  const auto look = [&](const auto& add_edges_along) {
    for (const int turn : {0, -1, 1}) {
      const std::optional<Vec2> across = add_edges_along(WayOf(direction + turn), turn == 0);
      if (across && Dot(*across, axis) >= kAlongGrid) return;
    }
  };
  const auto is_slanted = [&](const std::optional<Vec2>& across) {
    return across && Dot(*across, axis) >= kMostSlant && Dot(*across, axis) < kAlongGrid;
  };
  const auto add_slanted = [&](Edge edge, Vec2 across) {
    edge.across = across;
    edge.slanted = true;
    const auto is_same = [&](const Edge& other) {
      return other.from == from && Dot(other.across, across) >= kAlongGrid &&
             std::abs(other.floor_mm - edge.floor_mm) <= limits_.step_mm;
    };
    if (std::ranges::none_of(edges, is_same)) edges.push_back(edge);
  };

  for (const auto& range : {std::pair(limits_.step_mm, near_rise_mm_),
                            std::pair(std::max(limits_.step_mm, near_rise_mm_), rise_mm_)}) {
    if (range.first >= range.second) continue;
    look([&](Vec2 way, bool on_axis) {
      const std::optional<Edge> rise = FindRise(from, way, range.first, range.second);
      const std::optional<Vec2> across = rise ? AcrossRise(*rise) : std::nullopt;
      if (rise && on_axis) edges.push_back(*rise);
      if (is_slanted(across)) add_slanted(*rise, *across);
      return across;
    });
  }
  look([&](Vec2 way, bool on_axis) {
    if (const std::optional<Edge> fall = on_axis ? FindFall(from, way) : std::nullopt)
      edges.push_back(*fall);
    const std::optional<Vec2> across = AcrossFall(from, way);
    if (const std::optional<Edge> fall =
            is_slanted(across) ? FindFall(from, *across) : std::nullopt)
      add_slanted(*fall, *across);
    return across;
  });
}

bool EdgeScanner::WalksIntoAir(Location from, int direction) const {
  const Location next = map_.Neighbour(profile_, from, direction);
  return !map_.node(profile_, next).CanMove(direction) && FindFall(next, WayOf(direction)) &&
         !PlaceMover(world_, map_.profile(profile_).body, map_.StandingPoint(profile_, next))
              .grounded;
}

bool EdgeScanner::NearsOverheadEdge(Location from, int direction) const {
  if (map_.layers() == 1) return false;
  const nav::Surface& floor = *map_.surface(from);
  const auto has_top = [&](int ahead) {
    for (Location at = {from.cell + nav::kSteps[direction] * ahead, 1};
         const nav::Surface* top = map_.surface(at); ++at.layer) {
      const int32_t rise_mm = top->floor_mm - floor.floor_mm;
      if (rise_mm > limits_.height_mm && rise_mm <= rise_mm_ && top->floor_mm < floor.ceiling_mm)
        return true;
    }
    return false;
  };
  return has_top(rise_cells_) && !has_top(rise_cells_ - 1);
}

std::optional<Edge> EdgeScanner::FindRise(Location from, Vec2 way, int32_t lowest_mm,
                                          int32_t highest_mm) const {
  const nav::Surface& floor = *map_.surface(from);
  for (int ahead = 0; ahead <= rise_cells_; ++ahead) {
    // A fence may pass between the centres of cells.
    const nav::Surface* highest = nullptr;
    map_.ForEachPatch(CellAhead(from.cell, way, ahead), [&](const nav::PatchView& patch) {
      const nav::Surface* top = patch.Find([&](const nav::Surface& surface) {
        const int32_t rise_mm = surface.floor_mm - floor.floor_mm;
        return rise_mm > lowest_mm && rise_mm - surface.tilt_mm() <= highest_mm &&
               surface.floor_mm < floor.ceiling_mm;
      });
      if (top != nullptr && (highest == nullptr || top->floor_mm > highest->floor_mm))
        highest = top;
    });
    if (highest != nullptr) {
      return Edge{.from = from,
                  .across = way,
                  .floor_mm = highest->floor_mm,
                  .slope_permille = highest->slope_permille};
    }
  }
  return std::nullopt;
}

std::optional<Edge> EdgeScanner::FindFall(Location from, Vec2 way) const {
  const int32_t feet_mm = map_.surface(from)->floor_mm;
  for (int ahead = 1; ahead <= fall_cells_; ++ahead) {
    // The floor under the open air at the height of the feet.
    Location at = {CellAhead(from.cell, way, ahead), 0};
    while (map_.surface(at) != nullptr &&
           map_.surface(at)->ceiling_mm < feet_mm + limits_.height_mm)
      ++at.layer;
    const nav::Surface* floor = map_.surface(at);
    if (floor == nullptr || floor->floor_mm > feet_mm + limits_.step_mm) break;
    const int32_t fall_mm = feet_mm - floor->floor_mm;
    if (fall_mm <= limits_.step_mm || !map_.node(profile_, at).standable) continue;
    // The lattice already has the drops within `max_drop`, but looks one cell less far ahead.
    if ((fall_mm <= limits_.drop_mm && ahead < fall_cells_) || fall_mm > fall_mm_) break;
    return Edge{.from = from, .across = way, .floor_mm = floor->floor_mm, .landing = at};
  }
  return std::nullopt;
}

std::optional<Vec2> EdgeScanner::AcrossRise(const Edge& rise) const {
  const Vec3 feet =
      map_.StandingPoint(profile_, rise.from) + Vec3{0, 0, nav::Metres(limits_.step_mm)};
  const double height = std::max(nav::Metres(rise.floor_mm) - feet.z, 0.0) + 2 * kFeeler;
  const std::optional<Hit> face =
      world_.Sweep({feet - Vec3{0, 0, kFeeler}, kFeeler, height},
                   WithZ(rise.across * ((rise_cells_ + 0.5) * map_.grid().cell_size), 0),
                   map_.profile(profile_).body.filter);
  if (!face || face->fraction == 0) return std::nullopt;
  return -Normalized(face->normal.xy());
}

std::optional<Vec2> EdgeScanner::AcrossFall(Location from, Vec2 way) const {
  const Vec3 feet = map_.StandingPoint(profile_, from);
  const Vec2 out = way * (rise_cells_ * map_.grid().cell_size);
  const int32_t feet_mm = nav::Millimetres(feet.z);
  const auto lies_below = [&](const nav::Surface& floor) {
    return floor.floor_mm < feet_mm - limits_.step_mm && floor.floor_mm >= feet_mm - fall_mm_ &&
           floor.ceiling_mm > feet_mm;
  };
  if (map_.PatchAt(feet.xy() + out).Find(lies_below) == nullptr) return std::nullopt;
  const double step = nav::Metres(limits_.step_mm);
  const std::optional<Hit> face =
      world_.Sweep({feet + WithZ(out, -step), kFeeler, step + 2 * kFeeler}, WithZ(-out, 0),
                   map_.profile(profile_).body.filter);
  if (!face || face->fraction == 0) return std::nullopt;
  return Normalized(face->normal.xy());
}

}  // namespace foothold::links
