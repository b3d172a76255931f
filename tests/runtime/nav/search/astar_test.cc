#include "runtime/nav/search/astar.h"

#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <set>

#include "foothold/core/math.h"
#include "runtime/nav/search/reachability.h"
#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/search/proving_ground.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// The sweeper's price. A walk with a shifted end is priced as if it joined the centres, and a drop
// at no less than the estimate.
double PriceOfMove(const NavMap& map, Location from, Location to, Travel travel, Sweeper& sweeper) {
  const double price =
      sweeper.Price(map, 0, {map.StandingPoint(0, from), map.StandingPoint(0, to), travel}).value();
  if (travel == Travel::kDrop)
    return std::max(price, map.least_cost() * Span(from.cell, to.cell) * map.grid().cell_size);
  if (!map.node(0, from).shifted && !map.node(0, to).shifted) return price;
  const Vec3 a = map.Centre(from);
  const Vec3 b = map.Centre(to);
  return TerrainCost(map, a.xy(), b.xy()) + map.profile(0).slope_cost * std::abs(a.z - b.z);
}

// Dijkstra's search over locations and headings, priced in metres by the sweeper.
std::optional<double> SlowCheapest(const NavMap& map, Location start, Location goal) {
  Sweeper sweeper;
  const Lattice lattice(map, 0, sweeper);
  const double turn_cost = map.profile(0).turn_cost;
  std::set<std::tuple<double, uint32_t, int>> open = {{0, lattice.Id(start), -1}};
  std::set<std::pair<uint32_t, int>> closed;
  while (!open.empty()) {
    const auto [cost, id, heading] = open.extract(open.begin()).value();
    const Location here = lattice.At(id);
    if (here == goal) return cost;
    if (!closed.emplace(id, turn_cost > 0 ? heading : 0).second) continue;
    lattice.ForEachMove(here, [&](Location to, int direction, double) {
      const Waypoint end = lattice.Arrival(here, to);
      const double turn = heading < 0 ? 0 : std::acos(std::cos((direction - heading) * kPi / 4));
      const double step = PriceOfMove(map, here, to, end.travel, sweeper);
      open.emplace(cost + step + turn_cost * turn, lattice.Id(to), direction);
    });
  }
  return std::nullopt;
}

std::optional<double> CostOfSearch(const TestMap& made, Location start, Location goal) {
  AStar search;
  Sweeper sweeper;
  const Route route = Solve(search, {made.Snapshot(), 0, start, goal});
  if (route.empty()) return std::nullopt;
  const auto location = [&](size_t i) { return made.map.Locate(0, route[i].position).value(); };
  const auto way_to = [&](size_t i) {
    return made.map.Centre(location(i)).xy() - made.map.Centre(location(i - 1)).xy();
  };
  double cost = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    cost += PriceOfMove(made.map, location(i - 1), location(i), route[i].travel, sweeper);
    if (i > 1) cost += made.map.profile(0).turn_cost * TurnAngle(way_to(i - 1), way_to(i));
  }
  return cost;
}

TEST(AStar, DoesNotCutCorners) {
  EXPECT_EQ(CostOfSearch(TestMap({".#", ".."}), {{0, 0}}, {{1, 1}}), 2);
  EXPECT_EQ(CostOfSearch(TestMap({".#", "#."}), {{0, 0}}, {{1, 1}}), std::nullopt);
}

TEST(AStar, AWideBodyTakesTheWideGap) {
  const std::vector<std::string> rows = {"....#....", ".........", "....#....",
                                         ".........", ".........", "........."};
  EXPECT_EQ(CostOfSearch(TestMap(rows, ProfileOfRadius(0.5)), {{1, 1}}, {{7, 1}}), 6);
  EXPECT_NEAR(*CostOfSearch(TestMap(rows, ProfileOfRadius(0.6)), {{1, 1}}, {{7, 1}}),
              4 + 4 * std::numbers::sqrt2, 1e-9);
}

TEST(AStar, ADropIsOneWay) {
  Profile profile;
  profile.max_drop = 1.5;
  EXPECT_EQ(CostOfSearch(TestMap({"ee.."}, profile), {{0, 0}}, {{3, 0}}), 3);
  EXPECT_EQ(CostOfSearch(TestMap({"ee.."}, profile), {{3, 0}}, {{0, 0}}), std::nullopt);
  EXPECT_EQ(CostOfSearch(TestMap({"jj.."}, profile), {{0, 0}}, {{3, 0}}), std::nullopt);
}

TEST(AStar, FindsTheCheapestRouteOnRandomMaps) {
  int found = 0;
  for (uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "astar");
    const std::unique_ptr<TestMap> made = RandomMap(static_cast<Terrain>(seed % 3), random);
    const std::vector<Location> places = StandableLocations(made->map);
    const Location start = places.at(random.Below(places.size()));
    const Location goal = places.at(random.Below(places.size()));
    const std::optional<double> expected = SlowCheapest(made->map, start, goal);
    EXPECT_NEAR(CostOfSearch(*made, start, goal).value_or(-1), expected.value_or(-1), 1e-6);
    found += expected ? 1 : 0;
  }
  EXPECT_GT(found, 40);
}

TEST(AStar, FindsTheCheapestRouteWhenTurningCosts) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "turns");
    TestMap made({16, 16}, {.turn_cost = random.Uniform(0.1, 5)});
    for (int edit = 0; edit < 25; ++edit) EditAtRandom(made.editor, Terrain::kCosts, random);
    made.editor.Begin();
    const std::vector<Location> places = StandableLocations(made.map);
    EXPECT_NEAR(CostOfSearch(made, places.front(), places.back()).value_or(-1),
                SlowCheapest(made.map, places.front(), places.back()).value_or(-1), 1e-6);
  }
}

// How many locations a textbook A* expands, with the same order among equals.
int64_t SlowExpansions(const Query& query) {
  Sweeper sweeper;
  const Lattice lattice(*query.map, 0, sweeper);
  std::map<uint32_t, double> costs = {{lattice.Id(query.start), 0}};
  std::set<std::tuple<double, double, uint32_t>> open = {{0, 0, lattice.Id(query.start)}};
  std::set<uint32_t> closed;
  while (!open.empty() && !closed.contains(lattice.Id(query.goal))) {
    const uint32_t id = std::get<2>(open.extract(open.begin()).value());
    if (!closed.insert(id).second) continue;
    lattice.ForEachMove(lattice.At(id), [&](Location to, int, double step) {
      double& known = costs.try_emplace(lattice.Id(to), kInfinity).first->second;
      if (costs[id] + step >= known) return;
      known = costs[id] + step;
      const double to_go = lattice.Estimate(to.cell, query.goal.cell);
      open.emplace(known + to_go, to_go, lattice.Id(to));
    });
  }
  return std::ssize(closed);
}

TEST(AStar, ExpandsWhatATextbookOneDoesAndMatchesDijkstraAcrossChunks) {
  AStar search;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    ProvingGround ground(seed,
                         {.costs = seed % 2 == 1, .floors = seed % 4 >= 2, .links = seed % 3 == 2});
    for (int round = 0; round < 3; ++round) {
      const std::optional<Query> query = ground.AskAtRandom();
      if (!query) continue;
      const Answer answer = AnswerOf(search, *query);
      ASSERT_EQ(answer.expansions, SlowExpansions(*query)) << seed;
      ASSERT_NEAR(std::min(CostByMoves(*query, answer.route), 1e6),
                  std::min(CheapestCost(*query), 1e6), 1e-7)
          << seed;
    }
  }
}

TEST(AStar, SlicingChangesNothing) {
  const TestMap made({"..........", ".########.", "...3....#.", "######..#.", "........#."});
  const Query query = {made.Snapshot(), 0, {{0, 4}}, {{9, 4}}};
  std::set<std::pair<int64_t, size_t>> outcomes;
  AStar search;
  for (const int64_t slice : {1, 2, 7, 1000}) {
    int64_t expansions = 0;
    for (search.Begin(query); search.state() == SearchState::kRunning;)
      expansions += search.Advance(slice);
    Route route;
    search.AppendRoute(route);
    outcomes.emplace(expansions, route.size());
  }
  EXPECT_THAT(outcomes, testing::ElementsAre(testing::Pair(testing::Gt(20), 30)));
}

TEST(Reachability, AgreesWithSearchingAsTheMapChanges) {
  std::map<bool, int> answers;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    RandomStream random(seed, "reachability");
    const std::unique_ptr<TestMap> made = RandomMap(Terrain::kFloors, random);
    Reachability reachability(made->map, 0);
    for (int step = 0; step < 20; ++step) {
      EditAtRandom(made->editor, Terrain::kFloors, random);
      reachability.OnCommit(made->editor.Commit());
      const std::vector<Location> places = StandableLocations(made->map);
      const Location start = places.at(random.Below(places.size()));
      const Location goal = places.at(random.Below(places.size()));
      const bool connects = reachability.Connects(start, goal);
      ASSERT_EQ(connects, CostOfSearch(*made, start, goal).has_value())
          << "seed " << seed << ", step " << step;
      ++answers[connects];
    }
  }
  EXPECT_GT(std::min(answers[true], answers[false]), 100);
}

}  // namespace
}  // namespace foothold::nav
