#include <gmock/gmock.h>

#include <set>

#include "foothold/nav/footprint.h"
#include "foothold/nav/sweeper.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// By a ternary search, which needs only that the distance is convex.
double SlowDistance(Vec2 a, Vec2 b, const Rect& rect) {
  const auto at = [&](double share) {
    const Vec2 p = Lerp(a, b, share);
    return Distance(
        p, Vec2{std::clamp(p.x, rect.min.x, rect.max.x), std::clamp(p.y, rect.min.y, rect.max.y)});
  };
  double low = 0;
  double high = 1;
  for (int i = 0; i < 70; ++i) {
    const double third = (high - low) / 3;
    if (at(low + third) < at(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return at(low);
}

TEST(Footprint, RowsHoldExactlyTheTouchedCells) {
  const Grid grid = {16, 16, 0.25, {-1, 2}};
  RandomStream random(1, "footprint");
  const auto point = [&] {
    const Vec2 centre = grid.Centre({random.Between(4, 11), random.Between(4, 11)});
    return random.Chance(0.5) ? centre
                              : centre + Vec2{random.Uniform(-0.2, 0.2), random.Uniform(-0.2, 0.2)};
  };
  for (int i = 0; i < 300; ++i) {
    const Vec2 from = point();
    const Vec2 to = random.Chance(0.1) ? from : point();
    const double radius =
        random.Chance(0.5) ? 0.125 * random.Between(1, 5) : random.Uniform(0.01, 0.8);
    const Footprint footprint(grid, from, to, radius);
    std::set<Cell> listed;
    footprint.ForEachRow(grid, [&](int row, RowSpan span) {
      for (int x = span.first; x <= span.last; ++x) listed.insert({x, row});
    });
    grid.all().ForEach([&](Cell cell) {
      const bool touched = SlowDistance(from, to, grid.Area({cell, cell})) < radius - kTouchMargin;
      ASSERT_EQ(listed.contains(cell), touched) << "case " << i;
      ASSERT_EQ(footprint.Touches(cell), touched) << "case " << i;
    });
  }
}

TEST(Footprint, ADiagonalCrossesNoCellAtACorner) {
  std::vector<Cell> cells;
  ForEachCrossing({4, 4}, {0.5, 2.5}, {2.5, 0.5},
                  [&](Cell cell, double, double) { cells.push_back(cell); });
  EXPECT_THAT(cells, testing::ElementsAre(Cell{0, 2}, Cell{1, 1}, Cell{2, 0}));
}

TEST(Sweeper, FindsWhereTheBodyFirstTouches) {
  const TestMap made({"......", "......", "....#.", "......"}, ProfileOfRadius(0.5));
  Sweeper sweeper;
  EXPECT_NEAR(*sweeper.Check(made.map, 0, {{0.5, 2.5}, {5.5, 2.5}}).blocked_at, 3, 1e-5);
  // 0.3 m aside of the corner, a radius of 0.5 touches it 0.4 m early.
  EXPECT_NEAR(*sweeper.Check(made.map, 0, {{0.5, 1.7}, {5.5, 1.7}}).blocked_at, 3.1, 1e-5);
  EXPECT_TRUE(sweeper.Check(made.map, 0, {{0.5, 1.5}, {5.5, 1.5}}).clear());
  EXPECT_FALSE(sweeper.Check(made.map, 0, {{0.5, 0.5}, {5.6, 0.5}}).clear())
      << "no path leaves the grid";
}

TEST(Sweeper, ALegMayBeginOnABlockedCellIfItOnlyMovesOut) {
  const TestMap made({".....", "..#..", "....."});
  Sweeper sweeper;
  EXPECT_TRUE(sweeper.Check(made.map, 0, {{1.9, 1.5}, {0.5, 1.5}}).clear());
  EXPECT_TRUE(sweeper.Check(made.map, 0, {{2.1, 1.5}, {0.5, 1.5}}).clear());
  EXPECT_EQ(sweeper.Check(made.map, 0, {{1.9, 1.5}, {2.5, 0.5}}).blocked_at, 0);
}

TEST(Sweeper, ClimbsStepsButNotTheirSide) {
  const TestMap made({".abcd", "....."});
  Sweeper sweeper;
  EXPECT_TRUE(sweeper.Check(made.map, 0, {{0.5, 0.5, 0}, {4.5, 0.5, 0.8}}).clear());
  EXPECT_FALSE(sweeper.Check(made.map, 0, {{0.5, 0.5, 0}, {4.5, 0.5, 0}}).clear())
      << "it ends on another floor";
  EXPECT_FALSE(sweeper.Check(made.map, 0, {{3.5, 1.5, 0}, {3.5, 0.5, 0.6}}).clear());
  EXPECT_FALSE(sweeper.Check(made.map, 0, {{0.5, 0.8, 0}, {4.5, 0.8, 0.8}}).clear())
      << "it overhangs the edge";
}

TEST(Sweeper, PricesLengthTerrainAndSlope) {
  const TestMap made({".33ab"}, {.slope_cost = 10});
  EXPECT_NEAR(*Sweeper().Price(made.map, 0, {{0.5, 0.5, 0}, {4.5, 0.5, 0.4}}), 2 + 2 * 3 + 10 * 0.4,
              1e-12);
}

void ExpectSame(const NavMap& actual, const NavMap& expected) {
  actual.grid().all().ForEach([&](Cell cell) {
    ASSERT_EQ(actual.column(cell), expected.column(cell));
    ASSERT_EQ(actual.cost(cell), expected.cost(cell));
    for (int layer = 0; layer < actual.layers(); ++layer)
      ASSERT_EQ(actual.node(0, {cell, layer}), expected.node(0, {cell, layer}));
  });
}

// A map with the same cells, made in one go.
std::unique_ptr<TestMap> Rebuilt(const NavMap& map) {
  auto made = std::make_unique<TestMap>(map.grid(), map.profile(0));
  map.grid().all().ForEach([&](Cell cell) {
    made->editor.SetColumn(cell, map.column(cell));
    made->editor.SetCost(cell, map.cost(cell));
  });
  made->editor.Begin();
  return made;
}

TEST(MapEditor, EditsGiveTheSameMapAsRebuildingAndAnnounceEveryDifference) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "edits");
    const std::unique_ptr<TestMap> made = RandomMap(Terrain::kFloors, random);
    for (int commit = 0; commit < 6; ++commit) {
      const NavMap before = made->map;
      const std::unique_ptr<TestMap> copy = Rebuilt(before);
      for (int edit = 0; edit < 3; ++edit) EditAtRandom(made->editor, Terrain::kFloors, random);
      std::set<Cell> announced;
      for (const CellChange& change : made->editor.Commit()) announced.insert(change.cell);
      before.grid().all().ForEach([&](Cell cell) {
        const bool differs = before.column(cell) != made->map.column(cell) ||
                             before.cost(cell) != made->map.cost(cell);
        ASSERT_EQ(announced.contains(cell), differs);
      });
      EXPECT_EQ(made->map.version(), before.version() + (announced.empty() ? 0 : 1));
      ExpectSame(made->map, Rebuilt(made->map)->map);
      ExpectSame(before, copy->map);  // The snapshot has not changed.
    }
  }
}

TEST(MapEditor, EveryMoveIsClearForTheWholeBody) {
  Sweeper sweeper;
  int moves = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    RandomStream random(seed, "moves");
    const std::unique_ptr<TestMap> made = RandomMap(Terrain::kFloors, random);
    const NavMap& map = made->map;
    for (const Location at : StandableLocations(map)) {
      for (int direction = 0; direction < kDirections; ++direction) {
        if ((map.node(0, at).moves >> direction & 1) == 0) continue;
        const Sweep sweep = sweeper.Check(
            map, 0,
            {map.StandingPoint(0, at), map.StandingPoint(0, map.Neighbour(0, at, direction))});
        ASSERT_TRUE(sweep.clear() && !sweep.starts_overlapping) << "seed " << seed;
        ++moves;
      }
    }
  }
  EXPECT_GT(moves, 10000);
}

TEST(MapEditor, AnEditThatIsUndoneIsNoChange) {
  TestMap made({"...", "..."});
  made.editor.SetColumn({1, 1}, Column::Wall(1));
  made.editor.SetColumn({1, 1}, Column::Plain());
  EXPECT_THAT(made.editor.Commit(), testing::IsEmpty());
  EXPECT_EQ(made.map.version(), 0);
}

TEST(NavMap, ASnapshotSharesTheChunksThatDidNotChange) {
  TestMap made({128, 128}, {});
  made.editor.Begin();
  const NavMap snapshot = made.map;
  made.editor.SetColumn({50, 50}, Column::Wall(1));
  made.editor.Commit();
  EXPECT_EQ(made.map.SharedChunks(snapshot), 15);
}

}  // namespace
}  // namespace foothold::nav
