#include "tests/runtime/nav/test_maps.h"

#include <array>

namespace foothold::nav {

TestMap::TestMap(const std::vector<std::string>& rows, const Profile& profile, double cell_size)
    : TestMap({static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), cell_size},
              profile) {
  map.grid().all().ForEach([&](Cell cell) {
    const char mark = rows[cell.y][cell.x];
    if (mark == '#') editor.SetColumn(cell, Column::Wall(3));
    if (mark >= '1' && mark <= '9') editor.SetCost(cell, mark - '0');
    if (mark >= 'a' && mark <= 'z') editor.SetColumn(cell, Column::Wall(0.2 * (mark - 'a' + 1)));
  });
  editor.Begin();
}

void EditAtRandom(MapEditor& editor, Terrain terrain, RandomStream& random) {
  const Grid& grid = editor.map().grid();
  const Cell corner = {random.Between(0, grid.columns - 1), random.Between(0, grid.rows - 1)};
  const int kind = random.Between(0, std::to_array({1, 2, 6}).at(static_cast<size_t>(terrain)));
  const int side = kind < 1 ? 1 : 6;
  const Cell extent = {random.Between(0, side), random.Between(0, side)};
  const double cost = std::to_array({0.5, 1.0, 1.7, 4.0}).at(random.Below(4));
  grid.Clip({corner, corner + extent}).ForEach([&](Cell cell) {
    const int along = cell.x - corner.x;
    if (kind == 0) editor.SetColumn(cell, Column::Wall(3));
    if (kind == 1) editor.SetColumn(cell, Column::Plain());
    if (kind == 2) editor.SetCost(cell, cost);
    if (kind == 3) editor.SetColumn(cell, Column::Wall(0.2 * (along + 1)));
    if (kind == 4)
      editor.SetColumn(
          cell,
          Column().Add({.floor_mm = 150 + 300 * along, .rise_x_mm = 300, .slope_permille = 300}));
    if (kind == 5)
      editor.SetColumn(cell, Column().Add({.ceiling_mm = 1900}).Add({.floor_mm = 2000}));
    if (kind == 6) editor.SetColumn(cell, Column::Wall(0.6));
  });
}

std::unique_ptr<TestMap> RandomMap(Terrain terrain, RandomStream& random) {
  const double cell_size = std::to_array({1.0, 0.25, 0.05}).at(random.Below(3));
  const Grid grid = {random.Between(12, 40), random.Between(12, 24), cell_size, {-3.3, 7}};
  // Half of the radii fit the cells exactly, where rounding is most likely to show.
  Profile profile = ProfileOfRadius(
      cell_size * (random.Chance(0.5) ? 0.5 * random.Between(1, 3) : random.Uniform(0.1, 1.8)));
  if (terrain == Terrain::kFloors) {
    profile.max_drop = random.Chance(0.5) ? 2.5 : 0;
    profile.slope_cost = random.Chance(0.5) ? 1.5 : 0;
  }
  auto made = std::make_unique<TestMap>(grid, profile);
  for (int edits = random.Between(0, 30); edits > 0; --edits)
    EditAtRandom(made->editor, terrain, random);
  made->editor.Begin();
  return made;
}

std::vector<Location> StandableLocations(const NavMap& map) {
  std::vector<Location> locations;
  map.grid().all().ForEach([&](Cell cell) {
    for (int layer = 0; layer < map.layers(); ++layer) {
      if (map.node(0, {cell, layer}).standable) locations.push_back({cell, layer});
    }
  });
  return locations;
}

}  // namespace foothold::nav
