#include "sim/engine/world/patch_replay.h"

#include <utility>
#include <variant>

namespace foothold::sim {

using nav::Cell;
using nav::CellRect;
using scenarios::GridMap;

PatchReplay::PatchReplay(const scenarios::Scenario& scenario, World& world, const Spawner& spawner)
    : benchmark_(*scenario.churn_replay),
      ticks_per_patch_(scenario.spec.tick_rate_hz() /
                       scenario.spec.churn().replay().patches_per_second()),
      world_(world),
      spawner_(spawner),
      scratch_(benchmark_.map) {}

void PatchReplay::Run(Tick now) {
  constexpr double kRounding = 1e-6;
  // Patch n comes on the tick that holds the time n / rate.
  while (applied_ < std::ssize(benchmark_.commands) &&
         static_cast<double>(applied_) * ticks_per_patch_ + kRounding <
             static_cast<double>(now + 1))
    Apply(std::get<scenarios::PatchPlacement>(benchmark_.commands[applied_++]));
  for (Wall& wall : walls_) {
    if (wall.box) continue;
    if (spawner_.HasRoomFor(BoxFilling(BoxOf(wall)))) {
      Build(wall);
    } else if (!std::exchange(wall.deferred, true)) {
      ++deferred_;
    }
  }
}

void PatchReplay::Clear() {
  for (const Wall& wall : walls_) world_.physics().RemoveObstacle(wall.box);
  walls_.clear();
}

void PatchReplay::Apply(const scenarios::PatchPlacement& placement) {
  const GridMap& patch = benchmark_.patches[placement.patch];
  const Cell corner = {placement.corner.column, placement.corner.row};
  const CellRect area = {corner, corner + Cell{patch.columns - 1, patch.rows - 1}};
  Cut(patch, area);

  area.ForEach([&](Cell cell) {
    const bool is_new = !patch.IsFloor(cell.x - corner.x, cell.y - corner.y) &&
                        !world_.IsInWall(WithZ(world_.map().grid().Centre(cell), 0));
    if (is_new) scratch_.At(cell.x, cell.y) = GridMap::kWall;
  });
  for (const Wall& wall : walls_) {
    if (wall.cells.Meets(area))
      wall.cells.ForEach([&](Cell cell) { scratch_.At(cell.x, cell.y) = 1; });
  }
  for (const CellRect& cells : TakeWallCells(scratch_, area)) walls_.push_back({cells});
}

void PatchReplay::Cut(const GridMap& patch, const CellRect& area) {
  // IsFloor() is false outside the patch.
  const auto opens = [&](Cell cell) {
    return patch.IsFloor(cell.x - area.min.x, cell.y - area.min.y);
  };
  for (const Wall& wall : std::exchange(walls_, {})) {
    bool is_cut = false;
    if (wall.cells.Meets(area)) wall.cells.ForEach([&](Cell cell) { is_cut |= opens(cell); });
    if (!is_cut) {
      walls_.push_back(wall);
      continue;
    }
    world_.physics().RemoveObstacle(wall.box);
    wall.cells.ForEach([&](Cell cell) {
      if (!opens(cell)) scratch_.At(cell.x, cell.y) = GridMap::kWall;
    });
    for (const CellRect& cells : TakeWallCells(scratch_, wall.cells)) {
      Wall& rest = walls_.emplace_back(Wall{.cells = cells, .deferred = wall.deferred});
      // What stood goes on standing, however near an agent is.
      if (wall.box) Build(rest);
    }
  }
}

Aabb PatchReplay::BoxOf(const Wall& wall) const {
  const Rect area = world_.map().grid().Area(wall.cells);
  return {WithZ(area.min, 0), WithZ(area.max, world_.wall_height())};
}

void PatchReplay::Build(Wall& wall) {
  wall.box = world_.physics().AddObstacle(BoxOf(wall), kWallKind);
}

void PatchReplay::Wall::Persist(Archive& archive) {
  archive.Field("min", cells.min).Field("max", cells.max);
  archive.Field("box", box).Field("deferred", deferred);
}

void PatchReplay::Persist(Archive& archive) {
  // There may be thousands of walls, and the physics hashes each as it is built.
  archive.Field("applied", applied_).Field("deferred", deferred_).Unhashed("walls", walls_);
  if (!archive.restoring()) return;
  archive.Require(applied_ >= 0 && applied_ <= std::ssize(benchmark_.commands),
                  "a patch does not exist");
  for (const Wall& wall : walls_) {
    archive.Require(!wall.cells.empty() && GridOf(scratch_).Clip(wall.cells) == wall.cells,
                    "a patch's wall is outside the grid");
  }
}

}  // namespace foothold::sim
