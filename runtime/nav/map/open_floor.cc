#include "runtime/nav/map/open_floor.h"

namespace foothold::nav {

void OpenFloor::Reset(ProfileId profile) {
  profile_ = profile;
  for (const size_t index : tried_) blocks_[index] = {};
  tried_.clear();
}

OpenFloor::Kind OpenFloor::KindAt(Location at) {
  // A sweep over plain ground is fast as it is.
  if (map_.IsPlain(at.cell.y, at.cell.x, at.cell.x)) return Kind::kUnknown;
  const Grid grid = {map_.grid().columns / kBlockSide + 1, map_.grid().rows / kBlockSide + 1};
  const Cell place = {at.cell.x / kBlockSide, at.cell.y / kBlockSide};
  blocks_.resize(grid.size());
  Block& block = blocks_[grid.Index(place)];
  const uint16_t bit = 1 << at.layer;
  if ((block.tried & bit) == 0) {
    if (block.tried == 0) tried_.push_back(grid.Index(place));
    const Cell corner = place * kBlockSide;
    const Kind kind = Examine({corner, corner + Cell{kBlockSide - 1, kBlockSide - 1}}, at.layer);
    block.tried |= bit;
    block.open |= kind != Kind::kUnknown ? bit : 0;
    block.level |= kind == Kind::kLevel ? bit : 0;
  }
  if ((block.open & bit) == 0) return Kind::kUnknown;
  return (block.level & bit) != 0 ? Kind::kLevel : Kind::kUneven;
}

OpenFloor::Kind OpenFloor::Examine(const CellRect& cells, int layer) {
  const Grid& grid = map_.grid();
  const WalkLimits& limits = map_.walk_limits(profile_);
  const CellRect ends = cells.Grown(1);  // Of the moves.
  // This test only saves a sweep that would most likely fail.
  const double most_rise_mm = limits.step_mm + grid.cell_size * limits.slope_permille;
  for (Cell cell = ends.min; cell.y <= ends.max.y; ++cell.y) {
    const Surface* before = map_.surface({{ends.min.x, std::max(cell.y - 1, ends.min.y)}, layer});
    for (cell.x = ends.min.x; cell.x <= ends.max.x; ++cell.x) {
      const Surface* floor = map_.surface({cell, layer});
      if (floor == nullptr || !limits.CanStand(*floor) ||
          std::abs(floor->floor_mm - before->floor_mm) > most_rise_mm)
        return Kind::kUnknown;
      before = floor;
    }
  }

  const auto floor_mm_at = [&](Vec2 point) -> std::optional<int32_t> {
    const PatchView patch = map_.PatchAt(point);
    return layer < patch.size() ? std::optional(patch[layer].floor_mm) : std::nullopt;
  };
  const Vec2 middle = (grid.Centre(cells.min) + grid.Centre(cells.max)) / 2;
  const std::optional<int32_t> middle_mm = floor_mm_at(middle);
  if (!middle_mm) return Kind::kUnknown;
  const double radius = Distance(middle, grid.Centre(ends.max)) + limits.radius;
  const Sweep sweep = sweeper_.Stand(map_, profile_, WithZ(middle, Metres(*middle_mm)), radius);
  bool open = sweep.clear();
  ends.ForEach([&](Cell cell) {
    open = open && sweeper_.FloorMm(grid.Centre(cell)) == floor_mm_at(grid.Centre(cell));
  });
  if (!open) return Kind::kUnknown;
  return sweep.level ? Kind::kLevel : Kind::kUneven;
}

}  // namespace foothold::nav
