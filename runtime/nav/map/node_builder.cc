#include "runtime/nav/map/node_builder.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace foothold::nav {
namespace {

constexpr double kHalfDiagonal = kDiagonal / 2;
// In metres. With cells up to this size, centres lead through every gap that a map must have.
constexpr double kLargestFineCell = 1.0 / 16;
// In metres. A centre with this much room to spare is kept, however narrow the place.
constexpr double kAmpleSlack = 0.06;

template <typename Visit>
void ForEachLocation(const NavMap& map, const CellRect& cells, Visit visit) {
  map.grid().Clip(cells).ForEach([&](Cell cell) {
    for (int layer = 0; layer < map.layers(); ++layer) visit(Location{cell, layer});
  });
}

bool IsMouth(Node node) { return node.shifted && !node.narrow; }

// From `place` to the nearest point of any obstacle. Requires at least one.
Vec2 ToNearest(std::span<const Rect> obstacles, Vec2 place) {
  const Rect* nearest = obstacles.data();
  double least = kInfinity;
  for (const Rect& obstacle : obstacles) {
    // This is the builder's innermost loop, and std::clamp() would branch.
    const double x = std::max(std::max(obstacle.min.x - place.x, place.x - obstacle.max.x), 0.0);
    const double y = std::max(std::max(obstacle.min.y - place.y, place.y - obstacle.max.y), 0.0);
    nearest = x * x + y * y < least ? &obstacle : nearest;
    least = std::min(least, x * x + y * y);
  }
  return NearestIn(*nearest, place) - place;
}

// The room that is gained for each length moved along `away`. That is 1 beside one obstacle, and
// negative toward another.
double RateAt(std::span<const Rect> obstacles, Vec2 place, Vec2 away) {
  return -Dot(Normalized(ToNearest(obstacles, place)), away);
}
constexpr double kLeastRate = 0.2;

// How far the border of a cell is from its centre along `way`, in cells.
double ToBorder(Vec2 way) { return 0.5 / std::max(std::abs(way.x), std::abs(way.y)); }

double CellsIn(const CellRect& cells) {
  return (cells.max.x - cells.min.x + 1.0) * (cells.max.y - cells.min.y + 1.0);
}

}  // namespace

NodeBuilder::Extents::Extents(const NavMap& map, ProfileId profile)
    : radius(map.profile(profile).footprint()), sight(map.CellsTouched(profile)) {
  const double cell = map.grid().cell_size;
  roomy = std::max(std::sqrt(radius * radius + cell * cell / 4), kHalfDiagonal * cell);
  if (map.has_patches()) sight = Floor(roomy / cell + 0.5);
  if (cell > kLargestFineCell && (map.has_patches() || sight > 0)) {
    narrow = std::min(roomy, radius + kAmpleSlack) + kHalfDiagonal * cell;
    sight = Floor(narrow / cell + kHalfDiagonal + 0.5);
  }
  core = radius - kHalfDiagonal * cell;
  search = narrow + kHalfDiagonal * cell;
  reach = std::max({roomy, search, radius + kDiagonal * cell});
}

int NodeBuilder::Reach(const NavMap& map, ProfileId profile) {
  // A mouth depends on a neighbour's standing point, and a move on those at both its ends.
  const Extents extents(map, profile);
  return extents.sight + (extents.narrow > 0 ? 2 : 1);
}

void NodeBuilder::Update(std::span<const CellRect> changed) {
  for (profile_ = 0; profile_ < map_.profiles().size(); ++profile_) {
    extents_ = Extents(map_, profile_);
    sure_moves_.Clear();
    // The margins of many rectangles overlap, as on a new map, and would be done again and again.
    CellRect bounds;
    double cells = 0;
    for (const CellRect& rect : changed) {
      bounds = bounds.With(rect.min).With(rect.max);
      cells += CellsIn(rect.Grown(extents_.sight));
    }
    const bool as_one = cells > CellsIn(bounds.Grown(extents_.sight));
    UpdateProfile(as_one ? std::span<const CellRect>(&bounds, 1) : changed);
  }
}

void NodeBuilder::UpdateProfile(std::span<const CellRect> changed) {
  constexpr int kTileSide = 16;
  moved_.clear();
  for (const CellRect& cells : changed) {
    const CellRect touched = cells.Grown(map_.CellsTouched(profile_));
    moved_.push_back(touched);
    const auto [min, max] = map_.grid().Clip(cells.Grown(extents_.sight));
    for (int y = min.y; y <= max.y; y += kTileSide) {
      for (int x = min.x; x <= max.x; x += kTileSide) {
        const Cell last = {std::min(x + kTileSide - 1, max.x), std::min(y + kTileSide - 1, max.y)};
        UpdateTile({{x, y}, last}, touched, moved_.back());
      }
    }
  }
  for (size_t i = 0; i < changed.size() && extents_.narrow > 0; ++i) {
    ForEachLocation(map_, changed[i].Grown(extents_.sight + 1), [&](Location at) {
      const Node node = map_.node(profile_, at);
      if (node.narrow) return;
      if (const std::optional<Footing> mouth = FindMouth(at)) {
        SetFooting(at, *mouth, moved_[i]);
      } else if (IsMouth(node)) {
        SetFooting(at, FindFooting(at), moved_[i]);
      }
    });
  }
  for (const CellRect& cells : moved_)
    ForEachLocation(map_, cells.Grown(1), [&](Location at) { UpdateMoves(at); });
}

void NodeBuilder::UpdateTile(const CellRect& tile, const CellRect& touched, CellRect& moved) {
  const auto set = [&](Location at, const Footing& footing) {
    if (footing.node.narrow || !IsMouth(map_.node(profile_, at))) SetFooting(at, footing, moved);
  };
  const bool has_patches = map_.HasPatches(tile.Grown(extents_.sight));
  const bool suits = TileSheet::Suits(map_.walk_limits(profile_));
  waiting_.clear();
  ForEachLocation(map_, tile, [&](Location at) {
    // Among whole cells, a centre that fits depends only on the cells under its footprint.
    const Node old = map_.node(profile_, at);
    if (old.standable && !old.shifted && !map_.has_patches() && !touched.Contains(at.cell)) return;
    if (!HasFloor(at)) return set(at, {});
    // A sweep over plain ground and whole cells is fast as it is.
    if (!suits || (!has_patches && map_.IsPlain(at.cell.y, at.cell.x, at.cell.x)))
      return set(at, FindFooting(at));
    waiting_.push_back(at);
  });
  while (!waiting_.empty()) {
    const Location seed = waiting_.back();
    // A scrap of floor is not worth a sheet.
    if (HasRoomForCore(seed)) {
      CellRect cells;
      for (const Location at : waiting_) cells = cells.With(at.cell);
      tile_sheet_.Spread(profile_, cells, extents_.reach, seed);
      std::erase_if(waiting_, [&](Location at) {
        if (!tile_sheet_.Visit(at)) return false;
        set(at, FindFootingOnSheet(at));
        return true;
      });
      if (waiting_.empty() || waiting_.back() != seed) continue;
      set(seed, FindFooting(seed));
    } else {
      set(seed, {});
    }
    waiting_.pop_back();
  }
}

void NodeBuilder::SetFooting(Location at, Footing footing, CellRect& moved) {
  const Node old = map_.node(profile_, at);
  if (footing.node.standable) {
    footing.node.moves = old.moves;
    footing.node.simple = old.simple;
    footing.node.even = old.even;
    footing.stance.layers = old.standable && !old.simple ? map_.stance(profile_, at).layers : 0;
  }
  if (footing.node == old && !old.shifted) return;
  moved = moved.With(at.cell);
  map_.SetNode(profile_, at, footing.node, footing.stance);
}

bool NodeBuilder::HasFloor(Location at) const {
  const Surface* floor = map_.surface(at);
  return floor != nullptr && map_.walk_limits(profile_).CanStand(*floor);
}

double NodeBuilder::RoomWanted(Cell cell) const {
  // The corner of a patch can reach in between two centres, where that of a whole cell cannot.
  return map_.HasPatches(InSight(cell)) ? extents_.roomy : extents_.radius;
}

bool NodeBuilder::HasRoomForCore(Location at) {
  return extents_.core <= 0 ||
         sweeper_.Stand(map_, profile_, map_.Centre(at), extents_.core).clear();
}

NodeBuilder::Footing NodeBuilder::FindFootingOnSheet(Location at) {
  const double roomy = RoomWanted(at.cell);
  const std::optional<bool> fits = tile_sheet_.Fits(roomy);
  if (fits == true) {
    for (int direction = 0; direction < SureMoves::kDirectionsHeld; ++direction) {
      if (const std::optional<int> layer = tile_sheet_.LayerAfter(direction))
        sure_moves_.Add(at, direction, *layer);
    }
    return {{.standable = true, .level = tile_sheet_.IsLevel(roomy)}};
  }
  const bool has_no_footing =
      fits == false && roomy <= extents_.radius + kAmpleSlack &&
      (extents_.narrow == 0 || (extents_.core > 0 && tile_sheet_.Fits(extents_.core) == false) ||
       (tile_sheet_.ListObstacles(extents_.search, obstacles_) &&
        !WayOfRetreat(at.cell, /*is_mouth=*/false)));
  return has_no_footing ? Footing{} : FindFooting(at);
}

NodeBuilder::Footing NodeBuilder::FindFooting(Location at) {
  if (!HasFloor(at)) return {};
  const auto stand = [&](double radius) {
    return sweeper_.Stand(map_, profile_, map_.Centre(at), radius);
  };
  const double roomy = RoomWanted(at.cell);
  if (const Sweep sweep = stand(roomy); sweep.clear())
    return {{.standable = true, .level = sweep.level}};
  const bool large_cells = roomy > extents_.radius + kAmpleSlack;
  if (large_cells && stand(extents_.radius + kAmpleSlack).clear()) return {{.standable = true}};
  if (extents_.narrow > 0 && LiesAmongObstacles(at)) {
    if (const Footing footing = Retreat(at, /*is_mouth=*/false); footing.node.narrow)
      return footing;
  }
  return {{.standable = large_cells && stand(extents_.radius).clear()}};
}

bool NodeBuilder::LiesAmongObstacles(Location at) const {
  const int32_t floor_mm = map_.surface(at)->floor_mm;
  const auto is_same_floor = [&](const Surface& floor) {
    return map_.walk_limits(profile_).IsFlatAt(floor, floor_mm);
  };
  // The bounds of all the patches that might be obstacles must reach into the cell. For a footprint
  // that is many cells wide, a gap stays narrow beyond its ends, farther than a mouth reaches.
  const int beyond = Floor(std::sqrt(map_.FootprintInCells(profile_) / 2));
  const CellRect own = CellRect{at.cell, at.cell}.Grown(beyond);
  unsigned sides = 0;
  InSight(at.cell).ForEach([&](Cell cell) {
    // `own` is made of whole cells, so each patch of a cell reaches the same sides of it.
    const unsigned reached = (cell.x <= own.max.x ? 1 : 0) | (cell.x >= own.min.x ? 2 : 0) |
                             (cell.y <= own.max.y ? 4 : 0) | (cell.y >= own.min.y ? 8 : 0);
    if ((reached & ~sides) == 0 || (floor_mm == 0 && map_.IsPlain(cell.y, cell.x, cell.x))) return;
    map_.ForEachPatch(cell, [&](const PatchView& patch) {
      if (patch.Find(is_same_floor) == nullptr) sides |= reached;
    });
  });
  return sides == 15;
}

std::optional<Location> NodeBuilder::NarrowBeside(Location at) const {
  const int32_t height_mm = map_.walk_limits(profile_).height_mm;
  for (const int direction : {0, 2, 4, 6, 1, 3, 5, 7}) {
    for (Location other = {at.cell + kSteps[direction]}; map_.surface(other) != nullptr;
         ++other.layer) {
      if (map_.node(profile_, other).narrow &&
          std::abs(map_.surface(other)->floor_mm - map_.surface(at)->floor_mm) < height_mm)
        return other;
    }
  }
  return std::nullopt;
}

std::optional<NodeBuilder::Footing> NodeBuilder::FindMouth(Location at) {
  const std::optional<Location> gap = HasFloor(at) ? NarrowBeside(at) : std::nullopt;
  if (!gap) return std::nullopt;
  const auto leads_in = [&](const Vec3& point) {
    return sweeper_.Probe(map_, profile_, {point, map_.StandingPoint(profile_, *gap)}).clear();
  };
  std::optional<Footing> mouth;
  if (sweeper_.Stand(map_, profile_, map_.Centre(at), extents_.roomy).clear()) {
    if (leads_in(map_.Centre(at))) return std::nullopt;
  } else if (const Footing footing = Retreat(at, /*is_mouth=*/true); footing.node.standable) {
    if (leads_in(map_.PointOf(at.cell, footing.stance))) return footing;
    mouth = footing;
  }
  // At the foot of a stair nothing is near, but only a walk in line with the stair stays on it.
  Stance in_line = map_.stance(profile_, *gap);
  in_line.floor_mm = map_.surface(at)->floor_mm;
  in_line.layers = 0;
  const Surface* floor = map_.FloorUnder(profile_, map_.PointOf(at.cell, in_line));
  if (floor == nullptr) return mouth;
  in_line.floor_mm = floor->floor_mm;
  const Vec3 point = map_.PointOf(at.cell, in_line);
  if (!sweeper_.Stand(map_, profile_, point).clear() || !leads_in(point)) return mouth;
  return Footing{{.standable = true, .shifted = true}, in_line};
}

std::optional<Vec2> NodeBuilder::WayOfRetreat(Cell cell, bool is_mouth) const {
  if (obstacles_.empty()) return std::nullopt;
  const Vec2 centre = {cell.x + 0.5, cell.y + 0.5};
  const Vec2 to_nearest = ToNearest(obstacles_, centre);
  const Vec2 away = -Normalized(to_nearest);
  if (away == Vec2{} ||
      (Length(to_nearest) + kHalfDiagonal) * map_.grid().cell_size < extents_.radius)
    return std::nullopt;
  // A middle line on the border of two cells is found from both.
  const Vec2 beyond = centre + away * (ToBorder(away) + 1 / Stance::kUnitsInACell);
  if (!is_mouth && RateAt(obstacles_, beyond, away) >= kLeastRate) return std::nullopt;
  return away;
}

NodeBuilder::Footing NodeBuilder::Retreat(Location at, bool is_mouth) {
  // Lengths are in cells.
  constexpr double kUnit = 1 / Stance::kUnitsInACell;
  const double cell_size = map_.grid().cell_size;
  if (!HasRoomForCore(at)) return {};
  sweeper_.ListObstacles(map_, profile_, map_.Centre(at), extents_.search, obstacles_);
  const std::optional<Vec2> way = WayOfRetreat(at.cell, is_mouth);
  if (!way) return {};
  const Vec2 away = *way;
  const Vec2 centre = {at.cell.x + 0.5, at.cell.y + 0.5};
  const auto rate_at = [&](double distance) {
    return RateAt(obstacles_, centre + away * distance, away);
  };
  double gaining = 0;
  double losing = ToBorder(away) + kUnit;
  while (losing - gaining > kUnit / 2) {
    const double middle = (gaining + losing) / 2;
    (rate_at(middle) < kLeastRate ? losing : gaining) = middle;
  }
  const Vec2 best = centre + away * gaining;
  const double room = Length(ToNearest(obstacles_, best)) * cell_size;
  if (room < extents_.radius - kUnit * cell_size) return {};
  // At a dead end the far side of the gap is not the nearest obstacle, but it is straight ahead.
  const auto is_ahead = [&](const Rect& obstacle) {
    constexpr double kLeastCosine = 0.9;
    const Vec2 offset = NearestIn(obstacle, best) - best;
    return Dot(offset, away) > kLeastCosine * Length(offset) &&
           Length(offset) * cell_size < extents_.narrow;
  };
  if (!is_mouth && (room >= extents_.narrow ||
                    (rate_at(losing) >= -kLeastRate && std::ranges::none_of(obstacles_, is_ahead))))
    return {};

  const auto units = [&](double shift) {
    return static_cast<int8_t>(std::clamp(Floor(shift / kUnit + 0.5), -INT8_MAX, INT8_MAX));
  };
  Stance stance = {units(away.x * gaining), units(away.y * gaining)};
  const Vec2 place = map_.PointOf(at.cell, stance).xy();
  const std::optional<int32_t> floor_mm = sweeper_.FloorMm(place);
  if (!floor_mm) return {};
  stance.floor_mm = *floor_mm;
  if (!sweeper_.Stand(map_, profile_, map_.PointOf(at.cell, stance)).clear()) return {};
  return {{.standable = true, .shifted = true, .narrow = !is_mouth}, stance};
}

void NodeBuilder::UpdateMoves(Location at) {
  Node node = map_.node(profile_, at);
  if (!node.standable) return;
  Stance stance = node.shifted ? map_.stance(profile_, at) : Stance{};
  stance.layers = 0;
  node.moves = 0;
  node.simple = true;
  node.even = node.level;
  for (int direction = 0; direction < kDirections; ++direction) {
    for (Location to = {at.cell + kSteps[direction]}; map_.surface(to) != nullptr; ++to.layer) {
      const Move move = TryMove(at, direction, to);
      if (move == Move::kNone) continue;
      node.moves |= 1 << direction;
      stance.layers |= static_cast<uint32_t>(to.layer) << 4 * direction;
      node.simple = node.simple && to.layer == at.layer &&
                    map_.surface(to)->floor_mm == map_.surface(at)->floor_mm;
      node.even = node.even && node.simple && move == Move::kFlat;
      break;
    }
  }
  if (node.simple) stance.layers = 0;
  map_.SetNode(profile_, at, node, stance);
}

Node NodeBuilder::NodeBeside(Cell cell, Location from, Location to) const {
  const int32_t both_mm = map_.surface(from)->floor_mm + map_.surface(to)->floor_mm;
  for (Location at = {cell}; const Surface* floor = map_.surface(at); ++at.layer) {
    Node node = map_.node(profile_, at);
    if (!node.standable ||
        std::abs(2 * floor->floor_mm - both_mm) >= map_.walk_limits(profile_).height_mm)
      continue;
    node.level = node.level && 2 * floor->floor_mm == both_mm;
    return node;
  }
  return {};
}

NodeBuilder::Move NodeBuilder::TryMove(Location from, int direction, Location to) {
  const Node here = map_.node(profile_, from);
  const Node there = map_.node(profile_, to);
  if (!there.standable) return Move::kNone;
  const Surface& start = *map_.surface(from);
  const Surface& end = *map_.surface(to);
  bool flat = here.level && there.level && start.floor_mm == end.floor_mm;
  const bool diagonal = direction % 2 == 1;
  if (diagonal) {
    const Node a = NodeBeside({from.cell.x, to.cell.y}, from, to);
    const Node b = NodeBeside({to.cell.x, from.cell.y}, from, to);
    flat = flat && a.level && b.level;
    // No cutting of corners, unless the diagonal may be the only way.
    if (a.standable != b.standable && !(here.shifted || there.shifted || a.shifted || b.shifted))
      return Move::kNone;
  }
  if (flat) return Move::kFlat;
  // A walk can be made both ways, so one sweep serves both ends.
  if (const int back = direction - kDirections / 2; back >= 0) {
    return there.CanMove(back) && map_.Neighbour(profile_, to, back) == from ? Move::kUneven
                                                                             : Move::kNone;
  }
  if (const std::optional<int> layer = sure_moves_.LayerAfter(from, direction);
      layer && !here.shifted && !there.shifted)
    return to.layer == *layer ? Move::kUneven : Move::kNone;
  // Between whole cells a straight move has only one step, which rules out the tops of walls.
  if (!diagonal && !map_.HasPatches(CellRect().With(from.cell).With(to.cell)) &&
      std::abs(start.floor_mm - end.floor_mm) - start.tilt_mm() - end.tilt_mm() - 2 >
          map_.walk_limits(profile_).MostRiseMm(start, end, 0))
    return Move::kNone;
  const Leg leg = {map_.StandingPoint(profile_, from), map_.StandingPoint(profile_, to)};
  return sweeper_.Probe(map_, profile_, leg).clear() ? Move::kUneven : Move::kNone;
}

}  // namespace foothold::nav
