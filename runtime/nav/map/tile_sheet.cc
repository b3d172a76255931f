#include "runtime/nav/map/tile_sheet.h"

#include <algorithm>

namespace foothold::nav {

bool TileSheet::Suits(const WalkLimits& limits) {
  constexpr Surface kSteepest = {.slope_permille = INT16_MAX};
  return 2 * limits.MostRiseMm(kSteepest, kSteepest, 0) < limits.height_mm;
}

size_t TileSheet::IndexOf(Cell cell) const {
  const Cell inside = cell - cells_.min;
  return static_cast<size_t>(inside.y) * (cells_.max.x - cells_.min.x + 1) + inside.x;
}

CellRect TileSheet::CellsWithin(double radius) const {
  return CellRect{cell_, cell_}.Grown(Floor(radius / map_.grid().cell_size + 0.5));
}

void TileSheet::Spread(ProfileId profile, const CellRect& tile, double reach, Location from) {
  const Grid& grid = map_.grid();
  limits_ = &map_.walk_limits(profile);
  reach_ = reach;
  const Vec2 middle = (grid.Centre(tile.min) + grid.Centre(tile.max)) / 2;
  const double radius = Distance(middle, grid.Centre(tile.max)) + reach + kTouchMargin;
  sheet_.Cover(map_, Footprint(grid, middle, middle, radius));
  level_ = sheet_.Spread(profile, map_.Centre(from), Sheet::Stop::kNever).level;

  cells_ = tile.Grown(Floor(reach / grid.cell_size + 0.5) + 1);
  contents_.assign(IndexOf(cells_.max) + 1, {});
  obstacles_.clear();
  const std::span<const Sheet::Piece> pieces = sheet_.pieces();
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    const Rect& area = pieces[i].patch.area();
    const Cell cell = {Floor(area.min.x), Floor(area.min.y)};
    if (!cells_.Contains(cell)) continue;
    Contents& contents = contents_[IndexOf(cell)];
    if (contents.end_piece == 0) {
      contents.first_piece = i;
      contents.first_obstacle = obstacles_.size();
    }
    if (pieces[i].obstacle) obstacles_.push_back({area, pieces[i].floor != nullptr});
    if (Holds(area, {cell.x + 0.5, cell.y + 0.5})) contents.floor = pieces[i].floor;
    contents.end_piece = i + 1;
    contents.end_obstacle = obstacles_.size();
  }
}

bool TileSheet::Visit(Location at) {
  const Surface* floor = contents_[IndexOf(at.cell)].floor;
  if (floor == nullptr) return false;
  cell_ = at.cell;
  centre_ = map_.grid().Centre(at.cell);
  // The floor that a sweep would start on.
  const int32_t feet_mm = map_.surface(at)->floor_mm;
  if (!limits_->Bears(*floor, feet_mm) || !limits_->IsOn(*floor, feet_mm) ||
      floor != sheet_.PieceAt(centre_)->patch.Find(
                   [&](const Surface& other) { return limits_->Bears(other, feet_mm); }))
    return false;

  near_.clear();
  nearest_ = nullptr;
  if (obstacles_.empty()) return true;
  const Vec2 place = {cell_.x + 0.5, cell_.y + 0.5};
  const double reach = reach_ / map_.grid().cell_size;
  const auto gap_squared = [place](const Rect& area) {
    const double x = std::max(std::max(area.min.x - place.x, place.x - area.max.x), 0.0);
    const double y = std::max(std::max(area.min.y - place.y, place.y - area.max.y), 0.0);
    return x * x + y * y;
  };
  double least = kInfinity;
  CellsWithin(reach_).ForEach([&](Cell cell) {
    const Contents& contents = contents_[IndexOf(cell)];
    if (contents.first_obstacle == contents.end_obstacle ||
        gap_squared(AreaOf(cell)) >= reach * reach)
      return;
    for (uint32_t i = contents.first_obstacle; i < contents.end_obstacle; ++i) {
      const double gap = gap_squared(obstacles_[i].area);
      near_.push_back(&obstacles_[i]);
      nearest_ = gap < least ? &obstacles_[i] : nearest_;
      least = std::min(least, gap);
    }
  });
  return true;
}

std::optional<bool> TileSheet::Fits(double radius) const {
  if (nearest_ == nullptr || !Disc(radius).StartsOn(nearest_->area)) return true;
  return nearest_->reached ? std::nullopt : std::optional(false);
}

bool TileSheet::IsLevel(double radius) const {
  if (level_) return true;
  const Surface& own = *contents_[IndexOf(cell_)].floor;
  if (!own.level()) return false;
  const Footprint disc = Disc(radius);
  bool level = true;
  CellsWithin(radius).ForEach([&](Cell cell) {
    const Contents& contents = contents_[IndexOf(cell)];
    for (uint32_t i = contents.first_piece; level && i < contents.end_piece; ++i) {
      const Sheet::Piece& piece = sheet_.pieces()[i];
      level = piece.floor == nullptr ||
              (piece.floor->level() && piece.floor->floor_mm == own.floor_mm) ||
              !disc.StartsOn(piece.patch.area());
    }
  });
  return level;
}

bool TileSheet::ListObstacles(double radius, std::vector<Rect>& obstacles) const {
  const Footprint disc = Disc(radius);
  obstacles.clear();
  for (const Obstacle* obstacle : near_) {
    if (!disc.StartsOn(obstacle->area)) continue;
    if (obstacle->reached) return false;
    obstacles.push_back(obstacle->area);
  }
  return true;
}

std::optional<int> TileSheet::LayerAfter(int direction) const {
  const Grid& grid = map_.grid();
  const Cell next = cell_ + kSteps[direction];
  const Surface* end = contents_[IndexOf(next)].floor;
  if (end == nullptr) return std::nullopt;
  if (nearest_ != nullptr) {
    const Footprint walk(grid, centre_, grid.Centre(next), limits_->radius);
    if (std::ranges::any_of(near_, [&](const Obstacle* it) { return walk.Touches(it->area); }))
      return std::nullopt;
  }
  for (Location to = {next}; const Surface* floor = map_.surface(to); ++to.layer) {
    if (limits_->CanStand(*floor) && limits_->IsOn(*end, floor->floor_mm)) return to.layer;
  }
  return std::nullopt;
}

}  // namespace foothold::nav
