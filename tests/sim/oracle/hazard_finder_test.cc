#include "sim/oracle/hazard_finder.h"

#include <gmock/gmock.h>

#include <map>

#include "foothold/nav/footprint.h"
#include "foothold/nav/surveyor.h"
#include "sim/oracle/contact_audit.h"
#include "tests/runtime/nav/map/random_world.h"
#include "tests/runtime/nav/map/stepped_ramp.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::sim {
namespace {

using nav::Cell;

// From anywhere, blocked cells too, to somewhere near.
nav::Leg RandomLeg(const nav::NavMap& map, RandomStream& random) {
  const nav::Grid& grid = map.grid();
  const auto point = [&](Cell cell) {
    const nav::Column column = map.column(cell);
    const double z =
        random.Chance(0.1)
            ? 0
            : nav::Metres(column.surfaces()[random.Below(column.surfaces().size())].floor_mm);
    const Vec2 offset = {random.Uniform(-0.5, 0.5), random.Uniform(-0.5, 0.5)};
    return WithZ(grid.Centre(cell) + offset * (random.Chance(0.5) ? 0 : grid.cell_size), z);
  };
  const Cell from = {random.Between(0, grid.columns - 1), random.Between(0, grid.rows - 1)};
  const nav::CellRect near = grid.Clip(nav::CellRect{from, from}.Grown(6));
  const Cell to = {random.Between(near.min.x, near.max.x), random.Between(near.min.y, near.max.y)};
  return {point(from), point(to), random.Chance(0.1) ? nav::Travel::kDrop : nav::Travel::kWalk};
}

TEST(HazardFinder, AgreesWithTheRuntimesSweep) {
  nav::Sweeper sweeper;
  std::map<bool, int> outcomes;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    RandomStream random(seed, "hazards");
    const std::unique_ptr<nav::TestMap> made =
        RandomMap(static_cast<nav::Terrain>(seed % 3), random);
    HazardFinder finder(made->map);
    for (int i = 0; i < 200; ++i) {
      const nav::Leg leg = RandomLeg(made->map, random);
      const nav::Sweep sweep = sweeper.Check(made->map, 0, leg);
      ASSERT_NEAR(finder.FirstBlocked(0, leg).value_or(-1), sweep.blocked_at.value_or(-1), 1e-6)
          << "seed " << seed << ", leg " << i;
      ASSERT_EQ(sweeper.Probe(made->map, 0, leg).clear(), sweep.clear());
      const nav::Sweep still = sweeper.Check(made->map, 0, {leg.to, leg.to});
      ASSERT_EQ(sweeper.Stand(made->map, 0, leg.to).clear(),
                still.clear() && !still.starts_overlapping);
      ++outcomes[sweep.clear()];
    }
  }
  EXPECT_GT(std::min(outcomes[true], outcomes[false]), 5000);
}

TEST(HazardFinder, AgreesWithTheRuntimesSweepAmongPatches) {
  nav::Sweeper sweeper;
  std::map<bool, int> outcomes;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    RandomStream random(seed, "patches");
    const nav::Profile profile = {.max_drop = 1.5};
    const nav::RandomWorld world(profile, random);
    const int cells = random.Between(7, 40);
    nav::TestMap made({cells, cells, nav::RandomWorld::kSide / cells}, profile);
    nav::Surveyor(world.all, made.editor).SurveyAll();
    made.editor.Begin();
    const auto on_floor = [&](Vec2 place) {
      return WithZ(place, nav::Metres(made.map.PatchAt(place)[0].floor_mm));
    };
    HazardFinder finder(made.map);
    for (int i = 0; i < 300; ++i) {
      const Vec2 from = {random.Uniform(1.5, 5.5), random.Uniform(1.5, 5.5)};
      const nav::Leg leg = {on_floor(from),
                            on_floor(from + Vec2{random.Uniform(-1, 1), random.Uniform(-1, 1)}),
                            std::array{nav::Travel::kWalk, nav::Travel::kWalk, nav::Travel::kDrop,
                                       nav::Travel::kApproach}[random.Below(4)]};
      const nav::Sweep sweep = sweeper.Check(made.map, 0, leg);
      ASSERT_NEAR(finder.FirstBlocked(0, leg).value_or(-1), sweep.blocked_at.value_or(-1), 1e-6)
          << "seed " << seed << ", leg " << i;
      ASSERT_EQ(sweeper.Probe(made.map, 0, leg).clear(), sweep.clear());
      ++outcomes[sweep.clear()];
    }
  }
  EXPECT_GT(std::min(outcomes[true], outcomes[false]), 1000);
}

TEST(HazardFinder, MeasuresAStepOnASlopeAtItsEdge) {
  for (int seed = 0; seed < 20; ++seed) {
    RandomStream random(seed, "steps on slopes");
    // The mover climbs only the first: see StepOnASlope.
    for (const double rise : {0.32, 0.36}) {
      const nav::SteppedRamp ramp({.below = 0.6, .rise = rise, .as_mesh = seed % 2 == 0}, random);
      EXPECT_EQ(HazardFinder(ramp.map).FirstBlocked(0, ramp.Up()).has_value(), rise > 0.35) << seed;
    }
  }
}

TEST(HazardFinder, AgreesWithTheRuntimeOnTheCentreLine) {
  const nav::Grid grid = {12, 12, 0.05, {-10, 0.3}};
  RandomStream random(1, "crossings");
  // Centres, corners and the middles of sides.
  const auto point = [&] {
    return WithZ(grid.origin + Vec2{random.Between(0, 23) * 0.025, random.Between(0, 23) * 0.025},
                 0);
  };
  std::vector<Crossing> crossings;
  for (int i = 0; i < 3000; ++i) {
    const nav::Leg leg = {point(), point()};
    std::map<Cell, double> expected;
    ForEachCrossing(grid, leg.from.xy(), leg.to.xy(),
                    [&](Cell cell, double begin, double) { expected[cell] = begin; });
    ListCrossings(grid, leg, crossings);
    ASSERT_EQ(crossings.size(), expected.size()) << i;
    for (const auto& [cell, at] : crossings) ASSERT_NEAR(expected.at(cell), at, 1e-9) << i;
  }
}

TEST(OverlapDepth, CountsHeightAsWellAsDistance) {
  EXPECT_NEAR(OverlapDepth({{0, 0, 0}, 0.3, 1.8}, {{0.3, 0.4, 1}, 0.4, 1.8}), 0.2, 1e-12);
  EXPECT_NEAR(OverlapDepth({{0, 0, 0}, 0.3, 1.8}, {{0, 0, 2}, 0.4, 1.8}), -0.2, 1e-12);
}

}  // namespace
}  // namespace foothold::sim
