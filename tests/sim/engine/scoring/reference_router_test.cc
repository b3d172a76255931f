#include "sim/engine/scoring/reference_router.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <format>
#include <iostream>
#include <numeric>

#include "foothold/core/math.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/nav/surveyor.h"
#include "tests/runtime/nav/search/proving_ground.h"
#include "tests/runtime/nav/test_maps.h"
#include "tests/sim/engine/scoring/cheapest_costs.h"

namespace foothold::sim {
namespace {

using nav::Location;

// Compares the router with its twin, on 99 trips on each of some small and cluttered random maps.
// FOOTHOLD_REFERENCE_MAPS=N tries more maps.
void ExpectNearTheCheapest(nav::Features features) {
  const char* more = std::getenv("FOOTHOLD_REFERENCE_MAPS");
  const ShapeWorld world;
  std::vector<double> ratios;
  for (int seed = 0, maps = more != nullptr ? std::stoi(more) : 5; maps > 0; ++seed) {
    nav::ProvingGround ground(seed, features);
    const nav::NavMap& map = ground.map();
    std::vector<Location> places = nav::StandableLocations(map);
    if (places.size() < 100 || places.size() > 700) continue;
    --maps;
    ground.random().Shuffle(places);
    const std::vector<double> cheapest = CheapestCosts(map, places);
    ReferenceRouter router(map, world, 0);
    for (size_t i = 1; i < 100; ++i) {
      if (cheapest[i] == kInfinity) continue;
      const auto cost =
          router.Cost(map.StandingPoint(0, places[0]), map.StandingPoint(0, places[i]));
      ASSERT_TRUE(cost) << "seed " << seed << ", trip " << i;
      ratios.push_back(*cost / cheapest[i]);
    }
  }
  const auto trips = static_cast<double>(ratios.size());
  const double mean = std::accumulate(ratios.begin(), ratios.end(), 0.0) / trips;
  const auto near = std::ranges::count_if(ratios, [](double ratio) { return ratio <= 1.01; });
  std::cout << std::format("{} trips: mean ratio {:.4f}, {:.1f}% at most 1.01, worst {:.3f}\n",
                           trips, mean, 100.0 * static_cast<double>(near) / trips,
                           std::ranges::max(ratios));
  EXPECT_NEAR(mean, 1, 0.005);
  EXPECT_GT(static_cast<double>(near), 0.9 * trips);
}

TEST(ReferenceRouter, IsNearTheCheapestAmongWalls) { ExpectNearTheCheapest({}); }

TEST(ReferenceRouter, IsNearTheCheapestWithCosts) { ExpectNearTheCheapest({.costs = true}); }

TEST(ReferenceRouter, IsNearTheCheapestWithFloorsAndLinks) {
  ExpectNearTheCheapest({.costs = true, .floors = true, .links = true});
}

TEST(ReferenceRouter, IsNearTheCheapestOnHillsThatArePartlyTooSteep) {
  int detours = 0;
  for (int seed = 0; seed < 8; ++seed) {
    RandomStream random(seed, "hills");
    HeightField field = {.columns = 8, .rows = 8, .spacing = {1.7, 1.7}};
    for (int i = 0; i < 64; ++i) field.heights.push_back(random.Uniform(1, 3));
    ShapeWorld world;
    world.AddBody(MeshShape{*TriangleMesh::Create(field)}, {{3.5, 3.5, 0}, Quat::FromYaw(seed)});
    nav::TestMap made({28, 28, 0.25}, nav::Profile{});
    nav::Surveyor(world, made.editor).SurveyAll();
    made.editor.Begin();
    std::vector<Location> places = nav::StandableLocations(made.map);
    random.Shuffle(places);
    const std::vector<double> cheapest = CheapestCosts(made.map, places);
    ReferenceRouter router(made.map, world, 0);
    const Vec3 start = made.map.StandingPoint(0, places[0]);
    double found = 0;
    double least = 0;
    for (size_t i = 1; i < 100; ++i) {
      if (cheapest[i] == kInfinity) continue;
      const Vec3 goal = made.map.StandingPoint(0, places[i]);
      found += router.Cost(start, goal).value();
      least += cheapest[i];
      detours += cheapest[i] > 1.01 * Distance(start.xy(), goal.xy()) ? 1 : 0;
    }
    EXPECT_NEAR(found, least, 0.005 * least) << seed;
  }
  EXPECT_GT(detours, 30);
}

TEST(ReferenceRouter, TakesTheWayThatIsShorterAtAnyAngleAndLongerInSteps) {
  // Below the wall, two legs of 10 by 4 are 21.5 m long, and 23.3 m in steps. Above it, legs at 45
  // degrees and along the grid are 22.5 m long either way.
  std::vector<std::string> rows(9, std::string(21, '.'));
  for (int y = 1; y < 7; ++y) rows[y][10] = '#';
  for (int x = 4; x < 17; ++x) rows[6][x] = '#';
  rows[5][3] = rows[5][17] = '#';
  const nav::TestMap made(rows, nav::ProfileOfRadius(0.3));
  const ShapeWorld world;
  const auto cost = ReferenceRouter(made.map, world, 0).Cost({0.5, 4.5}, {20.5, 4.5});
  EXPECT_NEAR(cost.value(), 2 * std::hypot(10, 4), 0.1);
}

TEST(ReferenceRouter, IsRefractedAtABorderOfCostsOnFineCells) {
  // By Snell's law, sin(a) = 2 sin(b). With a = 60 degrees, each half is 2 m deep.
  nav::ProvingGround ground({120, 100, 0.05}, nav::ProfileOfRadius(0.1));
  nav::CellRect{{0, 50}, {119, 99}}.ForEach(
      [&](nav::Cell cell) { ground.editor().SetCost(cell, 2); });
  ground.editor().Commit();
  const double a = kPi / 3;
  const double b = std::asin(std::sin(a) / 2);
  const Vec3 goal = {0.5 + 2 * std::tan(a) + 2 * std::tan(b), 4.5};
  const double cheapest = 2 / std::cos(a) + 2 * 2 / std::cos(b);
  const ShapeWorld world;
  EXPECT_NEAR(ReferenceRouter(ground.map(), world, 0).Cost({0.5, 0.5}, goal).value(), cheapest,
              0.005 * cheapest);
}

TEST(ReferenceRouter, AnAnswerDoesNotDependOnTheEarlierOnes) {
  const ShapeWorld world;
  for (int seed = 0; seed < 10; ++seed) {
    nav::ProvingGround ground(seed, {.costs = true, .floors = true, .links = true});
    const nav::NavMap& map = ground.map();
    ReferenceRouter used(map, world, 0);
    for (int trip = 0; trip < 8; ++trip) {
      const std::optional<nav::Query> query = ground.AskAtRandom();
      if (!query) continue;
      const Vec3 from = map.StandingPoint(0, query->start);
      const Vec3 goal = map.StandingPoint(0, query->goal);
      EXPECT_EQ(used.Cost(from, goal), ReferenceRouter(map, world, 0).Cost(from, goal));
    }
  }
}

}  // namespace
}  // namespace foothold::sim
