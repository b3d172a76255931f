#include "scenarios/generators/generate.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>

#include "runtime/core/random.h"
#include "scenarios/generators/layouts.h"

namespace foothold::scenarios {
namespace {

// In metres, so that a layout is the same at every cell size.
constexpr double kWallThickness = 1;
constexpr double kPalletSize = 1;

WarehouseLayout WarehouseOf(const v1::Generator::Warehouse& warehouse, double cell_size) {
  const int aisle = ToCells(warehouse.aisle_width(), cell_size);
  return {.wall = ToCells(kWallThickness, cell_size),
          .shelf_length = ToCells(warehouse.shelf_length(), cell_size),
          .shelf_depth = ToCells(warehouse.shelf_depth(), cell_size),
          .aisle = aisle,
          .pallet = std::min(ToCells(kPalletSize, cell_size), aisle),
          .clutter = warehouse.clutter()};
}

RoomsLayout RoomsOf(const v1::Generator& generator, double cell_size) {
  const int wall = ToCells(kWallThickness, cell_size);
  if (generator.has_maze()) {
    const int corridor = ToCells(generator.maze().corridor_width(), cell_size);
    return {wall, corridor, corridor, generator.maze().loops(), /*stretch=*/false};
  }
  const v1::Generator::Rooms& rooms = generator.rooms();
  return {wall, ToCells(rooms.room_size(), cell_size), ToCells(rooms.door_width(), cell_size),
          rooms.extra_doors(), /*stretch=*/true};
}

}  // namespace

int ToCells(double metres, double cell_size) {
  return std::max(1, static_cast<int>(std::round(metres / cell_size)));
}

std::optional<std::string> FaultInLayout(const v1::Generator& generator, double cell_size) {
  const auto needs = [&](std::string_view what, int columns,
                         int rows) -> std::optional<std::string> {
    if (ToCells(generator.width(), cell_size) >= columns &&
        ToCells(generator.length(), cell_size) >= rows) {
      return std::nullopt;
    }
    return std::format("{} needs a width of {:.9g} m and a length of {:.9g} m, not {} and {}", what,
                       columns * cell_size, rows * cell_size, generator.width(),
                       generator.length());
  };
  if (generator.has_warehouse()) {
    const WarehouseLayout layout = WarehouseOf(generator.warehouse(), cell_size);
    const int around = 2 * (layout.wall + layout.aisle);
    return needs("one shelf with its aisles and walls", layout.shelf_length + around,
                 layout.shelf_depth + around);
  }
  if (generator.has_random()) {
    const int obstacle = ToCells(generator.random().obstacle_size(), cell_size);
    return needs("one obstacle", obstacle, obstacle);
  }
  const RoomsLayout layout = RoomsOf(generator, cell_size);
  if (layout.door > layout.room) return "door_width must not be more than room_size";
  const int side = layout.room + 2 * layout.wall;
  return needs(generator.has_maze() ? "one corridor with its walls" : "one room with its walls",
               side, side);
}

GridMap Generate(const v1::Generator& generator, double cell_size, uint64_t seed) {
  GridMap grid{ToCells(generator.width(), cell_size), ToCells(generator.length(), cell_size),
               cell_size};
  grid.cells.assign(static_cast<size_t>(grid.columns) * grid.rows, GridMap::kWall);
  RandomStream random(seed, "map");
  if (generator.has_warehouse()) {
    DrawWarehouse(WarehouseOf(generator.warehouse(), cell_size), random, grid);
  } else if (generator.has_random()) {
    DrawScatter(ToCells(generator.random().obstacle_size(), cell_size),
                generator.random().density(), random, grid);
  } else {
    DrawRooms(RoomsOf(generator, cell_size), random, grid);
  }
  return grid;
}

}  // namespace foothold::scenarios
