// The grid, from each source that there is.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "foothold/nav/grid.h"
#include "scenarios/generators/generate.h"
#include "scenarios/loading/stages.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

using scenarios::GridMap;

// A few straight walls, which may well cut the floor in pieces.
void ScatterWalls(ScenarioBuilder& builder) {
  GridMap& floor = builder.floor;
  for (int walls = builder.Between(1, 6); walls > 0; --walls) {
    const nav::Cell step = nav::kSteps[builder.Between(0, 2)];
    nav::Cell cell = {builder.Between(0, floor.columns - 1), builder.Between(0, floor.rows - 1)};
    for (int length = builder.Between(1, floor.rows); length > 0; --length, cell = cell + step) {
      if (floor.Contains(cell.x, cell.y)) floor.At(cell.x, cell.y) = GridMap::kWall;
    }
  }
}

std::string RowText(const GridMap& floor, int row, std::string_view free, std::string_view wall) {
  std::string text;
  for (int column = 0; column < floor.columns; ++column)
    text += floor.IsFloor(column, row) ? free : wall;
  return text;
}

void DrawRows(ScenarioBuilder& builder, v1::Grid& grid) {
  const bool muddy = builder.Has("costs");
  if (muddy) (*grid.mutable_costs())["~"] = builder.OneOf({0.5, 3.0, 10.0});
  for (int row = 0; row < builder.floor.rows; ++row) {
    std::string text = RowText(builder.floor, row, ".", "#");
    for (char& cell : text) {
      if (muddy && cell == '.' && builder.Chance(0.2)) cell = '~';
    }
    grid.add_rows(text);
  }
}

void DrawMovingAiMap(ScenarioBuilder& builder, v1::Grid& grid) {
  const GridMap& floor = builder.floor;
  std::string text =
      std::format("type octile\nheight {}\nwidth {}\nmap\n", floor.rows, floor.columns);
  for (int row = 0; row < floor.rows; ++row) text += RowText(floor, row, ".", "@") + "\n";
  grid.set_file(builder.AddFile("floor.map", text));
}

void DrawRosMap(ScenarioBuilder& builder, v1::Grid& grid) {
  GridMap& floor = builder.floor;
  floor.origin = {builder.Number(-20, 20), builder.Number(-20, 20)};
  std::string image = std::format("P2\n{} {}\n255\n", floor.columns, floor.rows);
  for (int row = floor.rows - 1; row >= 0; --row) image += RowText(floor, row, "254 ", "0 ") + "\n";
  grid.clear_cell_size();
  grid.set_file(builder.AddFile(
      "floor.yaml", std::format("image: {}\nresolution: {}\norigin: [{}, {}, 0]\nnegate: 0\n"
                                "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
                                builder.AddFile("floor.pgm", image), floor.cell_size,
                                floor.origin.x, floor.origin.y)));
}

void AskForLayout(ScenarioBuilder& builder, v1::Grid& grid) {
  v1::Generator& generator = *grid.mutable_generate();
  generator.set_width(builder.floor.columns * builder.floor.cell_size);
  generator.set_length(builder.floor.rows * builder.floor.cell_size);
  const double gap = builder.OneOf({1.0, 1.5, 2.0});
  switch (builder.Between(0, 3)) {
    case 0:
      generator.mutable_warehouse()->set_shelf_length(builder.Between(2, 4));
      generator.mutable_warehouse()->set_shelf_depth(1);
      generator.set_width(std::max(generator.width(), 10.0));
      generator.set_length(std::max(generator.length(), 10.0));
      generator.mutable_warehouse()->set_aisle_width(gap);
      break;
    case 1:
      generator.mutable_rooms()->set_room_size(builder.Between(3, 5));
      generator.mutable_rooms()->set_door_width(gap);
      break;
    case 2:
      generator.mutable_maze()->set_corridor_width(gap);
      generator.mutable_maze()->set_loops(builder.Number(0, 0.5));
      break;
    default:
      generator.mutable_random()->set_density(builder.Number(0.02, 0.2));
  }
  v1::Scenario complete = builder.spec();
  scenarios::FillScenarioDefaults(complete);
  builder.floor =
      scenarios::Generate(complete.world().grid().generate(), grid.cell_size(), complete.seed());
}

}  // namespace

void GenerateGround(ScenarioBuilder& builder) {
  const double cell_size = builder.OneOf({0.25, 0.5, 0.5, 0.5, 1.0, 1.0});
  const auto side = [&] {
    return nav::Floor(builder.Between(8, cell_size < 0.5 ? 10 : 18) / cell_size);
  };
  builder.floor = {side(), side(), cell_size};
  builder.floor.cells.assign(static_cast<size_t>(builder.floor.columns) * builder.floor.rows, 1);
  if (cell_size < 0.5 && builder.Chance(0.25)) return;

  v1::Grid& grid = *builder.spec().mutable_world()->mutable_grid();
  grid.set_cell_size(cell_size);
  if (builder.Chance(0.2)) grid.set_wall_height(builder.Number(0.6, 2.4));
  const int source = builder.Between(0, 9);
  if (source < 3) {
    grid.mutable_open()->set_columns(builder.floor.columns);
    grid.mutable_open()->set_rows(builder.floor.rows);
  } else if (source < 6) {
    AskForLayout(builder, grid);
  } else {
    ScatterWalls(builder);
    (source < 8 ? DrawRows : source < 9 ? DrawMovingAiMap : DrawRosMap)(builder, grid);
  }
}

}  // namespace foothold::sim
