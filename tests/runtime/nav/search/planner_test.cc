// What every planner promises.
#include "foothold/nav/planner.h"

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/search/proving_ground.h"
#include "tests/support/heap/allocations.h"

namespace foothold::nav {
namespace {

Features FeaturesOf(uint64_t seed) {
  return {.costs = seed % 2 == 1, .floors = seed % 4 >= 2, .links = seed % 3 == 2};
}

// A planner with one search.
struct Rig {
  explicit Rig(const std::string& name) : planner(*MakePlanner(name, {.pool_size = 2})) {}

  void Persist(Archive& archive, const Query& query, int64_t expansions) const {
    planner->Persist(archive, *query.map);
    search->Persist(archive, query, expansions);
  }
  std::string SavedPlanner(const NavMap& map) const {
    Archive archive;
    planner->Persist(archive, map);
    return archive.bytes();
  }

  std::unique_ptr<Planner> planner;
  std::unique_ptr<Search> search = planner->NewSearch();
};

// Changes the map, and asks from somewhere new: mostly for the last goal, if that still stands.
std::optional<Query> NextQuery(ProvingGround& ground, const std::optional<Query>& last) {
  ground.Change();
  std::optional<Query> query = ground.AskAtRandom();
  if (!query || !last) return query;
  if (ground.random().Chance(0.8) && ground.map().node(0, last->goal).standable)
    query->goal = last->goal;
  if (ground.random().Chance(0.5) && ground.map().node(0, last->start).standable)
    query->start = last->start;
  return query;
}

using EveryPlanner = testing::TestWithParam<std::string>;
using GridPlanner = testing::TestWithParam<std::string>;

TEST_P(GridPlanner, FindsTheCheapestRouteAsTheMapChanges) {
  int found = 0;
  int sealed = 0;
  for (uint64_t seed = 0; seed < 160; ++seed) {
    ProvingGround ground(seed, FeaturesOf(seed));
    const Rig rig(GetParam());
    std::optional<Query> query;
    for (int round = 0; round < 12; ++round) {
      query = NextQuery(ground, query);
      if (!query) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      if (ground.random().Chance(0.2)) {  // It is cancelled.
        rig.search->Begin(*query);
        if (rig.search->state() == SearchState::kRunning)
          rig.search->Advance(ground.random().Between(1, 40));
        rig.search->End();
        continue;
      }
      const double cheapest = CheapestCost(*query);
      const double cost = CostByMoves(*query, Solve(*rig.search, *query));
      ASSERT_EQ(cost == kInfinity, cheapest == kInfinity);
      if (cheapest < kInfinity) ASSERT_NEAR(cost, cheapest, 1e-7);
      ++(cheapest < kInfinity ? found : sealed);
    }
  }
  EXPECT_GT(found, 500);
  EXPECT_GT(sealed, 100);
}

TEST_P(GridPlanner, LeavesTurnCostsToAStar) {
  ProvingGround ground({20, 20}, {.turn_cost = 2});
  ground.Fill({{8, 3}, {9, 15}}, Column::Wall(2));
  ground.editor().Commit();
  const Query query = ground.Ask({{1, 7}}, {{18, 11}});
  const Rig rig(GetParam());
  EXPECT_EQ(AnswerOf(*rig.search, query), AnswerOf(*Rig("astar").search, query));
  EXPECT_EQ(rig.planner->counts().fallbacks, 1);
}

TEST_P(EveryPlanner, StaysPutWhenTheStartIsTheGoal) {
  const ProvingGround ground({5, 5}, {});
  const Route route = Solve(*Rig(GetParam()).search, ground.Ask({{2, 3}}, {{2, 3}}));
  ASSERT_EQ(route.size(), 1);
  EXPECT_EQ(route[0].position, (Vec3{2.5, 3.5, 0}));
}

TEST_P(EveryPlanner, DropsOffALedgeButCannotClimbBack) {
  ProvingGround ground({12, 3}, {.max_drop = 1.5});
  ground.Fill({{0, 0}, {4, 2}}, Column::Wall(1));
  ground.editor().Commit();
  const Rig rig(GetParam());
  const Route down = Solve(*rig.search, ground.Ask({{0, 1}}, {{11, 1}}));
  const auto drop = std::ranges::find(down, Travel::kDrop, &Waypoint::travel);
  ASSERT_NE(drop, down.end());
  EXPECT_EQ((drop - 1)->position, (Vec3{4.5, 1.5, 1}));
  EXPECT_EQ(drop->position, (Vec3{5.5, 1.5, 0}));
  EXPECT_TRUE(Solve(*rig.search, ground.Ask({{11, 1}}, {{0, 1}})).empty());
}

TEST_P(EveryPlanner, FindsARouteOverLinksWheneverThereIsOne) {
  const bool optimal = std::ranges::find(Planners(), GetParam(), &PlannerInfo::name)->optimal;
  int64_t links = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    ProvingGround ground(seed, {.floors = seed % 2 == 1, .links = true});
    const Rig rig(GetParam());
    std::optional<Query> query;
    for (int round = 0; round < 8; ++round) {
      query = NextQuery(ground, query);
      if (!query) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      const Route route = Solve(*rig.search, *query);
      const double cheapest = CheapestCost(*query);
      ASSERT_EQ(route.empty(), cheapest == kInfinity);
      Sweeper sweeper;
      ASSERT_TRUE(RouteCost(*query->map, 0, route, sweeper));
      if (optimal && !route.empty()) ASSERT_NEAR(CostByMoves(*query, route), cheapest, 1e-7);
      links += std::ranges::count(route, Travel::kLink, &Waypoint::travel);
    }
  }
  EXPECT_GT(links, 50);
}

TEST_P(EveryPlanner, IsUnmovedBySlicingOrByLaterChangesToTheMap) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    ProvingGround ground(seed, FeaturesOf(seed));
    const Rig whole(GetParam());
    const Rig sliced(GetParam());
    std::optional<Query> query;
    for (int round = 0; round < 6; ++round) {
      query = NextQuery(ground, query);
      if (!query) continue;
      const Answer expected = AnswerOf(*whole.search, *query);
      sliced.search->Begin(*query);
      ground.Change();
      ASSERT_EQ(Conclude(*sliced.search, round + 1), expected) << seed << ", " << round;
    }
  }
}

TEST_P(EveryPlanner, GoesOnExactlyAfterBeingSavedInMidSearch) {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    ProvingGround ground(seed, FeaturesOf(seed));
    const Rig steady(GetParam());
    auto restored = std::make_unique<Rig>(GetParam());
    std::optional<Query> query;
    for (int round = 0; round < 6; ++round) {
      query = NextQuery(ground, query);
      if (!query) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      const Answer expected = AnswerOf(*steady.search, *query);
      const int spent = ground.random().Between(0, static_cast<int>(expected.expansions));
      restored->search->Begin(*query);
      if (spent > 0) ASSERT_EQ(restored->search->Advance(spent), spent);

      Archive saved;
      restored->Persist(saved, *query, spent);
      restored = std::make_unique<Rig>(GetParam());
      Archive loaded(saved.bytes());
      restored->Persist(loaded, *query, spent);
      ASSERT_TRUE(loaded.Finish().ok());

      Answer answer = Conclude(*restored->search);
      answer.expansions += spent;
      ASSERT_EQ(answer, expected);
      ASSERT_TRUE(restored->SavedPlanner(ground.map()) == steady.SavedPlanner(ground.map()));
    }
  }
}

TEST_P(EveryPlanner, RefusesASaveThatIsCutShort) {
  const ProvingGround ground({9, 9}, {});
  const Query query = ground.Ask({{0, 0}}, {{8, 5}});
  const Rig rig(GetParam());
  Solve(*rig.search, ground.Ask({{0, 0}}, {{3, 3}}));
  rig.search->Begin(query);
  Archive saved;
  rig.Persist(saved, query, rig.search->Advance(1));
  for (size_t size = 0; size < saved.bytes().size(); size += 13) {
    Archive loaded(std::string_view(saved.bytes()).substr(0, size));
    Rig(GetParam()).Persist(loaded, query, 1);
    EXPECT_FALSE(loaded.Finish().ok()) << size;
  }
}

TEST_P(EveryPlanner, AllocatesNothingOnceWarm) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    ProvingGround ground(seed, FeaturesOf(seed));
    std::vector<Query> queries;
    for (AgentId agent = 0; agent < 3; ++agent) {
      const std::optional<Query> query = ground.AskAtRandom();
      if (!query) continue;
      // The second finds a kept search, and the next agent's evicts one.
      queries.insert(queries.end(), 2, ground.Ask(query->start, query->goal, agent));
      queries.back().avoided_links = queries[queries.size() - 2].avoided_links = {query->start};
    }
    const Rig rig(GetParam());
    Route route;
    const auto search_all = [&] {
      for (const Query& query : queries) {
        for (rig.search->Begin(query); rig.search->state() == SearchState::kRunning;)
          rig.search->Advance(50);
        route.clear();
        if (rig.search->state() == SearchState::kFound) rig.search->AppendRoute(route);
        rig.search->End();
      }
    };
    ASSERT_GT(AllocationsOf(search_all), 0);
    for (int pass = 0; pass < 3; ++pass) search_all();
    EXPECT_EQ(AllocationsOf(search_all), 0) << seed;
  }
}

// The heap that a new planner holds after one search, and that search's expansions.
std::pair<int64_t, int64_t> PriceOfFirstSearch(const std::string& name, const Query& query) {
  const int64_t before = HeapBytesInUse();
  const Rig rig(name);
  const int64_t expansions = AnswerOf(*rig.search, query).expansions;
  return {HeapBytesInUse() - before, expansions};
}

TEST_P(EveryPlanner, TakesNoMoreForAShortSearchOnAHugeMap) {
  const auto price_on = [&](int side) {
    const ProvingGround ground({side, side}, {});
    return PriceOfFirstSearch(GetParam(), ground.Ask({{120, 121}}, {{140, 133}}));
  };
  const auto [bytes, expansions] = price_on(8192);
  EXPECT_LT(bytes, 128 * 1024);  // Two bytes for each chunk would be too many.
  EXPECT_EQ(expansions, price_on(256).second);
}

TEST_P(EveryPlanner, TakesUnder32BytesForEachCellThatItFloods) {
  ProvingGround ground({512, 256}, {});
  ground.Fill({{256, 0}, {256, 255}}, Column::Wall(2));
  ground.editor().Commit();
  EXPECT_LT(PriceOfFirstSearch(GetParam(), ground.Ask({{9, 9}}, {{500, 200}})).first,
            32 * 256 * 256);
}

std::string NameOf(const testing::TestParamInfo<std::string>& info) { return info.param; }

INSTANTIATE_TEST_SUITE_P(, EveryPlanner, testing::Values("astar", "jps", "dstar_lite", "navmesh"),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(, GridPlanner, testing::Values("jps", "dstar_lite"), NameOf);

}  // namespace
}  // namespace foothold::nav
