#include "sim/replay/page/map_sampler.h"

#include <algorithm>
#include <vector>

#include "runtime/core/sorting.h"

namespace foothold::sim {

MapSampler::MapSampler(const World& world, reports::MapTrack& track)
    : world_(world), track_(track) {
  constexpr size_t kMostBlocks = 1024 * 1024;
  const nav::Grid& grid = world.map().grid();
  track.columns = grid.columns;
  track.rows = grid.rows;
  track.cell_size = grid.cell_size;
  for (blocks_ = grid; blocks_.size() > kMostBlocks;) {
    const int side = ++track.block_side;
    blocks_ = {(grid.columns + side - 1) / side, (grid.rows + side - 1) / side};
  }
  for (int32_t block = 0; block < blocks_.columns * blocks_.rows; ++block)
    track.blocks.push_back(LookOf(block));
}

void MapSampler::Sample(Tick now, std::span<const nav::Cell> changed) {
  const int side = track_.block_side;
  std::vector<int32_t> blocks;
  for (const nav::Cell cell : changed)
    blocks.push_back(static_cast<int32_t>(blocks_.Index({cell.x / side, cell.y / side})));
  SortAndDeduplicate(blocks);
  for (const int32_t block : blocks) track_.changes.push_back({now, block, LookOf(block)});
}

int32_t MapSampler::LookOf(int32_t block) {
  const nav::NavMap& map = world_.map();
  const int side = track_.block_side;
  const nav::Cell cell = {std::min(block % blocks_.columns * side + side / 2, track_.columns - 1),
                          std::min(block / blocks_.columns * side + side / 2, track_.rows - 1)};
  reports::MapTrack::Look look = {.wall = world_.IsInWall(WithZ(map.grid().Centre(cell), 0)),
                                  .costly = map.cost(cell) > 1};
  const nav::Column now = map.column(cell);
  const nav::Column first = world_.first_map().column(cell);
  for (const nav::Surface& surface : now.surfaces()) {
    look.floors_cm.push_back(surface.floor_mm / 10);
    const bool is_new =
        std::ranges::count(first.surfaces(), surface.floor_mm, &nav::Surface::floor_mm) == 0;
    // A floor that a vanished body has bared is no obstacle.
    const bool is_higher =
        !first.surfaces().empty() && surface.floor_mm > first.surfaces().front().floor_mm;
    look.obstacle = look.obstacle || (is_new && is_higher);
  }
  const auto [place, added] = looks_.try_emplace(look, static_cast<int32_t>(looks_.size()));
  if (added) track_.looks.push_back(look);
  return place->second;
}

}  // namespace foothold::sim
