#include <gmock/gmock.h>

#include "foothold/nav/planner.h"
#include "foothold/nav/registry.h"
#include "runtime/nav/smoothing/smoother.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Paths as the navigator would make them, watched by one strategy.
class Watched {
 public:
  Watched(TestMap& made, std::string_view strategy)
      : made_(made), strategy_(StrategyRegistry().Find(strategy)->Make(made.map, 0.1)) {}

  Route Search(Location from, Location to) const {
    const std::unique_ptr<Planner> planner = *MakePlanner("astar");
    return Solve(*planner->NewSearch(), {made_.Snapshot(), 0, from, to});
  }
  bool Add(Location from, Location to) { return Apply(Search(from, to), made_.map.version()); }
  bool Apply(Route route, uint64_t searched_version) {
    if (route.size() < 2 || !Smoother().Smooth(made_.map, 0, route)) return false;
    Sweeper sweeper;
    journeys_.push_back(
        {Path::Make(made_.map, 0, route, {.map_version = searched_version}, 0, sweeper)});
    strategy_->OnApplied(journeys_.size() - 1, journeys_.back().path.value());
    return true;
  }
  const Flags& Commit() { return strategy_->Detect({1, made_.editor.Commit(), journeys_}); }
  const Flags& Set(Cell cell, const Column& column) {
    made_.editor.SetColumn(cell, column);
    return Commit();
  }
  const Path& path(AgentId id) const { return journeys_.at(id).path.value(); }

 private:
  TestMap& made_;
  std::unique_ptr<Strategy> strategy_;
  std::vector<Journey> journeys_;
};

TestMap ThreeHalls() {
  return TestMap({"....#.......#...",  //
                  "....#.......#...",  //
                  "....############",  //
                  "....#...........",  //
                  "....#...........",  //
                  "....#...........",  //
                  "....#...........",  //
                  "................"});
}

TEST(Adaptive, NoticesADoorOnlyForThoseWhoWouldGainByIt) {
  TestMap made = ThreeHalls();
  Watched watched(made, "adaptive");
  ASSERT_TRUE(watched.Add({{0, 3}}, {{9, 3}}));  // Round the end of the wall.
  ASSERT_TRUE(watched.Add({{0, 7}}, {{15, 7}}));
  const Flags& flags = watched.Set({4, 3}, Column::Plain());
  EXPECT_THAT(flags.improvable, ElementsAre(0));
  EXPECT_THAT(flags.suspect, IsEmpty());
}

TEST(Adaptive, NoticesADoorThatOpenedDuringTheSearch) {
  TestMap made = ThreeHalls();
  Watched watched(made, "adaptive");
  const Route late = watched.Search({{0, 3}}, {{9, 3}});
  EXPECT_THAT(watched.Set({4, 3}, Column::Plain()).improvable, IsEmpty());
  ASSERT_TRUE(watched.Apply(late, /*searched_version=*/0));
  ASSERT_TRUE(watched.Add({{0, 3}}, {{9, 3}}));
  EXPECT_THAT(watched.Commit().improvable, ElementsAre(0));
  EXPECT_THAT(watched.Commit().improvable, IsEmpty());
}

TEST(Adaptive, NoticesADoorWhoseThresholdsChangeWithIt) {
  TestMap made = ThreeHalls();
  Watched watched(made, "adaptive");
  ASSERT_TRUE(watched.Add({{0, 3}}, {{9, 3}}));
  for (const int x : {3, 5}) made.editor.SetCost({x, 3}, 1.1);
  EXPECT_THAT(watched.Set({4, 3}, Column::Plain()).improvable, ElementsAre(0));
}

TEST(Adaptive, NoticesAFord) {
  TestMap made(std::vector<std::string>(12, "..........."));
  for (int y = 0; y < 11; ++y) made.editor.SetCost({5, y}, 100);
  made.editor.Commit();
  Watched watched(made, "adaptive");
  ASSERT_TRUE(watched.Add({{0, 3}}, {{10, 3}}));
  made.editor.SetCost({5, 3}, 1);
  EXPECT_THAT(watched.Commit().improvable, ElementsAre(0));
}

TEST(Adaptive, ARippleRulesOutADoorThatIsNearOnlyAsTheCrowFlies) {
  for (const auto& [strategy, flagged] :
       {std::pair("adaptive:small=0", 0), std::pair("adaptive:small=0:effort=0", 1)}) {
    TestMap made({".###.#.###.",  //
                  ".###.#.###.",  //
                  ".#########.",  //
                  ".#########.",  //
                  "..........."});
    Watched watched(made, strategy);
    ASSERT_TRUE(watched.Add({{0, 0}}, {{10, 0}}));
    // It lies on the straight line, and joins two sealed rooms.
    EXPECT_EQ(watched.Set({5, 0}, Column::Plain()).improvable.size(), flagged) << strategy;
  }
}

TEST(Adaptive, ASmallObstacleThatGoesConcernsThePathsThatBentRoundIt) {
  TestMap made(std::vector<std::string>(20, std::string(20, '.')));
  made.editor.SetColumn({10, 10}, Column::Wall(3));
  made.editor.Commit();
  Watched watched(made, "adaptive");
  ASSERT_TRUE(watched.Add({{2, 10}}, {{18, 10}}));
  ASSERT_TRUE(watched.Add({{2, 11}}, {{18, 11}}));  // Beside it, but straight.
  ASSERT_TRUE(watched.Add({{2, 15}}, {{18, 17}}));
  EXPECT_THAT(watched.Set({10, 10}, Column::Plain()).improvable, ElementsAre(0));
}

TEST(Adaptive, TheTopOfANewBoxIsNoOpening) {
  TestMap made = ThreeHalls();
  Watched watched(made, "adaptive:effort=0");
  ASSERT_TRUE(watched.Add({{0, 3}}, {{9, 3}}));
  EXPECT_THAT(watched.Set({3, 1}, Column::Wall(3)).improvable, IsEmpty());
}

TEST(Adaptive, SuspectsExactlyThePathsThatAreInvalid) {
  int invalid = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    RandomStream random(seed, "adaptive");
    const auto terrain = static_cast<Terrain>(seed % 3);
    const std::unique_ptr<TestMap> made = RandomMap(terrain, random);
    const std::vector<Location> places = StandableLocations(made->map);
    Watched watched(*made, "adaptive");
    if (!watched.Add(places.at(random.Below(places.size())),
                     places.at(random.Below(places.size()))))
      continue;
    EditAtRandom(made->editor, terrain, random);
    const bool suspected = !watched.Commit().suspect.empty();
    Sweeper sweeper;
    EXPECT_EQ(suspected, CheckRemainder(made->map, watched.path(0), 0, sweeper).hazard.has_value())
        << "seed " << seed;
    invalid += suspected ? 1 : 0;
  }
  EXPECT_GT(invalid, 20);
}

TEST(Adaptive, WithNothingTakenForSmallNoticesEveryShortCutThatASearchFinds) {
  int short_cuts = 0;
  int spared = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    RandomStream random(seed, "short cuts");
    std::vector<std::string> rows(14, std::string(14, '.'));
    for (std::string& row : rows) {
      for (char& cell : row) cell = random.Chance(0.3) ? '#' : '.';
    }
    rows.front().front() = rows.back().back() = '.';
    TestMap made(rows);
    Watched watched(made, "adaptive:small=0:effort=1000");
    const auto cost_now = [&] {
      Sweeper sweeper;
      return RouteCost(made.map, 0, watched.Search({{0, 0}}, {{13, 13}}), sweeper).value();
    };
    if (!watched.Add({{0, 0}}, {{13, 13}})) continue;
    const double before = cost_now();
    Cell wall;
    while (rows[wall.y][wall.x] != '#') wall = {random.Between(0, 13), random.Between(0, 13)};
    const bool noticed = !watched.Set(wall, Column::Plain()).improvable.empty();
    const bool gains = cost_now() < before - 1e-6;
    EXPECT_TRUE(noticed || !gains) << "seed " << seed;
    short_cuts += gains ? 1 : 0;
    spared += noticed ? 0 : 1;
  }
  EXPECT_GT(short_cuts, 10);
  EXPECT_GT(spared, 10);
}

}  // namespace
}  // namespace foothold::nav
