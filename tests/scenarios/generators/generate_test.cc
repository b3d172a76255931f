#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "runtime/core/random.h"
#include "tests/scenarios/helpers.h"

namespace foothold::scenarios {
namespace {

using ::testing::ElementsAre;

GridMap Generated(const std::string& generator, uint64_t seed = 1, double cell_size = 1) {
  return *BuildGrid(*FromText(std::format("world {{ grid {{ cell_size: {} generate {{ {} }} }} }}",
                                          cell_size, generator)),
                    seed);
}

int Walls(const GridMap& grid) {
  return static_cast<int>(std::ranges::count(grid.cells, GridMap::kWall));
}

// Floor where a square of `width` cells fits, by its lowest corner.
GridMap Eroded(GridMap grid, int width) {
  for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}}) {
    GridMap run = grid;
    for (int y = grid.rows - 1; y >= 0; --y) {
      for (int x = grid.columns - 1; x >= 0; --x) {
        if (grid.IsFloor(x, y))
          run.At(x, y) = 1 + (run.Contains(x + dx, y + dy) ? run.At(x + dx, y + dy) : 0);
        grid.At(x, y) = run.At(x, y) >= width ? 1 : GridMap::kWall;
      }
    }
  }
  return grid;
}

// By flood fill, through the sides of cells.
int CountRegions(GridMap grid) {
  int regions = 0;
  for (int cell = 0; cell < std::ssize(grid.cells); ++cell) {
    if (grid.cells[cell] == GridMap::kWall) continue;
    ++regions;
    for (std::vector<GridCell> open = {{cell % grid.columns, cell / grid.columns}};
         !open.empty();) {
      const auto [x, y] = open.back();
      open.pop_back();
      if (!grid.IsFloor(x, y)) continue;
      grid.At(x, y) = GridMap::kWall;
      open.insert(open.end(), {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}});
    }
  }
  return regions;
}

std::vector<std::string> LayoutsOfWidth(double width, RandomStream& random) {
  return {
      std::format("warehouse {{ aisle_width: {} shelf_length: {} shelf_depth: {} clutter: {} }}",
                  width, random.Uniform(1, 8), random.Uniform(0.5, 3), random.Uniform(0, 0.3)),
      std::format("rooms {{ door_width: {} room_size: {} extra_doors: {} }}", width,
                  width + random.Uniform(0, 5), random.Uniform()),
      std::format("maze {{ corridor_width: {} loops: {} }}", width, random.Uniform(0, 0.5)),
      std::format("random {{ obstacle_size: {} density: {} }}", width, random.Uniform(0, 0.9))};
}

TEST(Generate, ConnectsTheFloorAtEveryWidthUpToTheStatedOne) {
  RandomStream random(1, "test");
  for (const auto& [cell_size, rounds] : {std::pair{1.0, 100}, {0.3, 30}, {0.05, 2}}) {
    for (int round = 0; round < rounds; ++round) {
      const double width = random.Uniform(1, 4);
      const int cells = static_cast<int>(std::round(width / cell_size));
      for (const std::string& layout : LayoutsOfWidth(width, random)) {
        const std::string generator = std::format("width: {} length: {} {}", random.Uniform(20, 45),
                                                  random.Uniform(15, 40), layout);
        const GridMap grid = Generated(generator, round, cell_size);
        for (const int body : {1, random.Between(1, cells), cells}) {
          ASSERT_EQ(CountRegions(Eroded(grid, body)), 1)
              << generator << ", seed " << round << ", cells of " << cell_size << ", body " << body;
        }
      }
    }
  }
}

TEST(Generate, DrawsTheWarehouseThatWasAskedFor) {
  EXPECT_THAT(Picture(Generated("width: 11 length: 7 warehouse { shelf_length: 3 shelf_depth: 1 "
                                "aisle_width: 1 clutter: 0 }")),
              ElementsAre("###########",  //
                          "#.........#",  //
                          "#.###.###.#",  //
                          "#.........#",  //
                          "#.###.###.#",  //
                          "#.........#",  //
                          "###########"));
  const int bare = Walls(Generated("warehouse { clutter: 0 }"));
  EXPECT_EQ(Walls(Generated("warehouse { clutter: 0.1 }")) - bare,
            std::lround((64 * 64 - bare) * 0.1));
}

TEST(Generate, OpensTheStatedShareOfWalls) {
  // 7 x 7 rooms have 84 walls between them, of which a tree takes 48.
  const int closed = 64 * 64 - 49 * 64;
  EXPECT_EQ(Walls(Generated("rooms { extra_doors: 0 door_width: 2 }")), closed - 48 * 2);
  EXPECT_EQ(Walls(Generated("rooms { extra_doors: 1 }")), closed - 84);
  // 31 x 31 crossings have 1860 walls between them, of which a tree leaves 900.
  const int perfect = 64 * 64 - 961 - 960;
  EXPECT_EQ(Walls(Generated("maze {}")), perfect);
  EXPECT_NEAR(Walls(Generated("maze { loops: 0.5 }")), perfect - 450, 50);
}

TEST(Generate, MeetsTheDensityExactly) {
  for (const int percent : {0, 20, 50, 90}) {
    EXPECT_EQ(Walls(Generated(
                  std::format("width: 50 length: 40 random {{ density: {} }}", percent / 100.0))),
              percent * 20);
  }
}

TEST(Generate, KeepsItsSizesInMetres) {
  for (const char* layout : {"warehouse {}", "rooms { extra_doors: 1 }", "maze {}",
                             "random { obstacle_size: 1 density: 0.25 }"}) {
    const GridMap fine = Generated(layout, 1, 0.25);
    EXPECT_EQ(fine.columns, 256);
    EXPECT_EQ(Walls(fine), 16 * Walls(Generated(layout))) << layout;
  }
}

TEST(Generate, UsesTheRunsSeedUnlessItHasItsOwn) {
  for (const std::string layout : {"warehouse {}", "rooms {}", "maze {}", "random {}"}) {
    EXPECT_NE(Generated(layout, 1).cells, Generated(layout, 2).cells);
    EXPECT_EQ(Generated("seed: 2 " + layout, 1).cells, Generated(layout, 2).cells);
  }
}

}  // namespace
}  // namespace foothold::scenarios
