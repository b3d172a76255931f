// The believed map, as a game sees it. Ticks are sixtieths of a second.
#include <gmock/gmock.h>

#include <deque>
#include <memory>

#include "runtime/core/random.h"
#include "tests/runtime/nav_world/level.h"
#include "tests/runtime/nav_world/scripted_strategy.h"

namespace foothold::nav {
namespace {

Aabb CrateAt(double x, double y, double height = 2) { return {{x, y, 0}, {x + 1, y + 1, height}}; }

// Whether the believed map has something on the ground at a point.
bool BelievesObstacleAt(const Level& level, double x, double y) {
  const NavMap& map = level.navigation->map();
  return map.column(map.grid().CellAt({x, y})) != Column::Plain();
}

size_t CellsMisbelieved(const Level& level) {
  std::vector<Cell> cells;
  level.navigation->map().ListCellsThatDiffer(level.navigation->true_map(), cells);
  return cells.size();
}

AgentHandle AddWatcher(Level& level, const Vec3& feet, double heading_radians = 0) {
  return *level.navigation->AddAgent({.feet = feet, .heading_radians = heading_radians});
}

// Adds or removes a box, at random.
void Disturb(RandomStream& random, const Rect& area, ShapeWorld& world,
             std::vector<BodyHandle>& boxes) {
  if (!boxes.empty() && random.Chance(0.4)) {
    std::swap(boxes[random.Below(boxes.size())], boxes.back());
    world.RemoveBody(boxes.back());
    return boxes.pop_back();
  }
  const Vec2 size = {random.Uniform(0.1, 1.5), random.Uniform(0.1, 1.5)};
  const Vec2 corner = {random.Uniform(area.min.x, area.max.x - size.x),
                       random.Uniform(area.min.y, area.max.y - size.y)};
  boxes.push_back(world.AddBox({WithZ(corner, 0), WithZ(corner + size, random.Uniform(0.2, 2))}));
}

TEST(Knowledge, WithoutItTheTwoMapsAreOne) {
  Level level;
  NavWorld& navigation = level.Start();
  EXPECT_EQ(&navigation.map(), &navigation.true_map());
}

// The model keeps every version of the true map, and picks one by the clock.
TEST(Knowledge, ALaggingMapIsTheTrueMapOfAnEarlierTick) {
  for (const auto& [delay, period] : {std::pair(0, 1), {7, 1}, {0, 12}, {20, 15}}) {
    Level level;
    level.LetClimb();
    level.definition.grid = {24, 24, 0.25};
    level.definition.knowledge = {.delay_seconds = delay / 60.0,
                                  .update_hz = period > 1 ? 60.0 / period : 0};
    NavWorld& navigation = level.Start();
    const NavMap first = navigation.true_map();
    std::deque<NavMap> history;
    RandomStream random(delay, "lag", period);
    std::vector<BodyHandle> boxes;
    for (int tick = 0; tick < 90; ++tick) {
      if (random.Chance(0.15)) Disturb(random, {{0, 0}, {6, 6}}, level.world, boxes);
      if (random.Chance(0.05)) ASSERT_TRUE(navigation.SetCost({{1, 1}, {3, 3}}, 1 + tick).ok());
      level.Step();
      history.push_back(navigation.true_map());
      const int shown = tick / period * period - delay;
      std::vector<Cell> differing;
      navigation.map().ListCellsThatDiffer(shown < 0 ? first : history[shown], differing);
      ASSERT_THAT(differing, testing::IsEmpty()) << delay << " " << period << " at tick " << tick;
    }
    EXPECT_GT(navigation.map().version(), 2);
  }
}

TEST(Knowledge, ABudgetRebuildsTheOldestChunksFirst) {
  Level level;  // Its chunks are 8 m wide.
  level.definition.knowledge = {.chunks_per_tick = 1};
  level.Start();
  level.world.AddBox(CrateAt(17, 2));
  level.world.AddBox(CrateAt(9, 2));
  level.Step();
  EXPECT_TRUE(BelievesObstacleAt(level, 9.5, 2.5));
  EXPECT_FALSE(BelievesObstacleAt(level, 17.5, 2.5));
  level.world.AddBox(CrateAt(1, 2));
  level.Step();
  EXPECT_TRUE(BelievesObstacleAt(level, 17.5, 2.5));
  EXPECT_FALSE(BelievesObstacleAt(level, 1.5, 2.5));
  level.Step();
  EXPECT_EQ(CellsMisbelieved(level), 0);
}

TEST(Knowledge, ALostNoticeReachesTheMapAndIsLostWhole) {
  Level level;
  size_t cells_told = 0;
  level.definition.knowledge = {.loss = 0.3, .seed = 5};
  level.definition.custom_strategy = ScriptedStrategy::Info(
      [&](const Observation& seen, ScriptedStrategy&) { cells_told = seen.changes.size(); });
  level.Start();
  int lost = 0;
  BodyHandle crate;
  for (int tick = 0; tick < 1000; ++tick) {
    if (!level.world.RemoveBody(crate)) crate = level.world.AddBox(CrateAt(4, 4));
    level.Step();
    ASSERT_EQ(CellsMisbelieved(level), 0);
    ASSERT_THAT(cells_told, testing::AnyOf(0, 16));
    lost += cells_told == 0 ? 1 : 0;
  }
  EXPECT_NEAR(lost, 300, 45);  // Three standard deviations.
}

TEST(Knowledge, WhatTheGuardFindsReachesTheMapWhateverTheDelay) {
  Level level;
  level.definition.knowledge = {.delay_seconds = 1000};
  level.Start();
  const AgentHandle agent = level.Send({2, 5, 0}, {18, 5, 0});
  level.world.AddBox({{9, 3, 0}, {9.5, 7, 2}});
  level.world.AddBox(CrateAt(2, 8));
  EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
  EXPECT_TRUE(BelievesObstacleAt(level, 9.1, 5.1));
  EXPECT_FALSE(BelievesObstacleAt(level, 2.5, 8.5));
}

TEST(Knowledge, AnAgentFeelsAHoleThatItHasNotHeardOf) {
  ShapeWorld world;
  world.AddBox({{0, 0, -1}, {9, 10, 0}});
  world.AddBox({{11, 0, -1}, {20, 10, 0}});
  const BodyHandle bridge = world.AddBox({{9, 4, -1}, {11, 6, 0}});
  NavWorld navigation = *NavWorld::Create(
      {.world = &world, .grid = {80, 40, 0.25}, .knowledge = Knowledge{.delay_seconds = 1000}});
  const AgentHandle agent = *navigation.AddAgent({.feet = {2, 5, 0}});
  ASSERT_TRUE(navigation.GoTo(agent, {18, 5, 0}).ok());
  world.RemoveBody(bridge);
  for (int tick = 0; tick < 900; ++tick) {
    navigation.Step();
    world.ClearChanges();
  }
  EXPECT_EQ(navigation.StatusOf(agent)->activity, Activity::kNoPath);
  EXPECT_EQ(navigation.StatusOf(agent)->feet.z, 0);
}

TEST(Sensing, ReachesAsFarAsItsRangeAndShowsOnlyTheNearSide) {
  Level level;
  level.definition.knowledge = {.sensing = Sensing{.range = 3}};
  level.Start();
  AddWatcher(level, {5, 5.5, 0});
  level.world.AddBox(CrateAt(7, 5));
  level.world.AddBox(CrateAt(0.75, 5));  // It ends 3.25 m away.
  level.Step();
  EXPECT_TRUE(BelievesObstacleAt(level, 7.1, 5.1));
  EXPECT_TRUE(BelievesObstacleAt(level, 7.1, 5.9));
  EXPECT_FALSE(BelievesObstacleAt(level, 7.6, 5.6));
  EXPECT_FALSE(BelievesObstacleAt(level, 1.6, 5.6));
}

TEST(Sensing, WhatIsHigherThanAStepHidesWhatLiesBehindIt) {
  for (const auto& [height, through_walls, seen] :
       {std::tuple(0.34, false, true), {0.37, false, false}, {3, true, true}}) {
    Level level;
    level.world.AddBox({{6, 0, 0}, {6.25, 10, height}});
    level.definition.knowledge = {.sensing =
                                      Sensing{.range = 5, .sees_through_walls = through_walls}};
    level.Start();
    AddWatcher(level, {5, 5.5, 0});
    level.world.AddBox(CrateAt(7, 5));
    level.Step();
    EXPECT_EQ(BelievesObstacleAt(level, 7.1, 5.6), seen) << height;
  }
}

TEST(Sensing, AnotherStoreyIsHidden) {
  Level level;
  level.world.AddBox({{0, 0, 2.5}, {20, 10, 2.75}});
  level.definition.knowledge = {.sensing = Sensing{.range = 5}};
  level.Start();
  AddWatcher(level, {5, 5, 0});
  level.world.AddBox({{4, 4, 2.75}, {7, 7, 4}});
  level.Step();
  EXPECT_EQ(level.navigation->map().version(), 0);
  AddWatcher(level, {3, 5, 2.75});
  level.Step();
  EXPECT_EQ(level.navigation->map().version(), 1);
}

TEST(Sensing, AFieldOfViewLiesAboutTheHeading) {
  Level level;
  level.definition.knowledge = {.sensing =
                                    Sensing{.range = 5, .field_of_view_radians = Radians(90)}};
  level.Start();
  AddWatcher(level, {10, 5, 0}, /*heading_radians=*/kPi / 2);
  level.world.AddBox(CrateAt(9.5, 7));
  level.world.AddBox(CrateAt(12, 5));  // Up to 27 degrees from +X.
  level.world.AddBox(CrateAt(9.5, 2));
  level.Step();
  EXPECT_TRUE(BelievesObstacleAt(level, 10.1, 7.1));
  EXPECT_FALSE(BelievesObstacleAt(level, 12.1, 5.9));
  EXPECT_FALSE(BelievesObstacleAt(level, 10.1, 2.9));
}

TEST(Sensing, AnUnseenChangeIsKeptUntilItIsForgotten) {
  for (const double forget_seconds : {0, 1}) {
    Level level;
    size_t obstacles = 0;
    level.definition.knowledge = {.sensing = Sensing{.range = 3, .forget_seconds = forget_seconds}};
    level.definition.custom_strategy = ScriptedStrategy::Info(
        [&](const Observation& seen, ScriptedStrategy&) { obstacles = seen.obstacles.size(); });
    NavWorld& navigation = level.Start();
    const AgentHandle agent = AddWatcher(level, {5, 5.5, 0});
    level.world.AddBox(CrateAt(7, 5));
    level.Step(200);
    EXPECT_TRUE(BelievesObstacleAt(level, 7.1, 5.6));
    ASSERT_TRUE(navigation.SetPosition(agent, {18, 5, 0}).ok());
    level.Step(59);
    EXPECT_TRUE(BelievesObstacleAt(level, 7.1, 5.6));
    EXPECT_EQ(obstacles, 1);
    level.Step();
    EXPECT_EQ(BelievesObstacleAt(level, 7.1, 5.6), forget_seconds == 0);
    EXPECT_EQ(obstacles, forget_seconds == 0 ? 1 : 0);
  }
}

TEST(Sensing, PhantomsComeAtTheirRateAndGoWhenSeenAgain) {
  Level level;
  uint64_t phantoms = 0;
  level.definition.knowledge = {.sensing = Sensing{.range = 4, .false_obstacles_per_second = 10}};
  level.definition.custom_strategy =
      ScriptedStrategy::Info([&](const Observation& seen, ScriptedStrategy&) {
        if (!seen.obstacles.empty()) phantoms = seen.obstacles.back().id;
        for (const Obstacle& obstacle : seen.obstacles) EXPECT_EQ(obstacle.updated_at, seen.tick);
      });
  level.Start();
  AddWatcher(level, {10, 5, 0});
  size_t cell_ticks = 0;
  for (int tick = 0; tick < 3600; ++tick) {
    level.Step();
    cell_ticks += CellsMisbelieved(level);
  }
  EXPECT_NEAR(phantoms, 600, 75);  // Three standard deviations.
  // Those under the agent's own feet never reach the map.
  EXPECT_THAT(cell_ticks, testing::AllOf(testing::Le(phantoms), testing::Gt(0.95 * phantoms)));
}

// All that agents and strategies can tell of one tick.
uint64_t DigestOfTick(const Level& level, uint64_t observed) {
  Hasher hasher;
  hasher.Add(observed, level.navigation->map().version(), level.events.size());
  for (const AgentHandle agent : level.navigation->agents()) {
    const AgentStatus status = level.status(agent);
    hasher.Add(status.feet, status.activity, status.distance_left, status.no_path_reason);
  }
  return hasher.value();
}

// One of two levels that differ only east of kHiddenFrom.
struct Twin {
  static constexpr double kHiddenFrom = 12;
  static constexpr double kRange = 2;

  Twin(uint64_t seed, uint64_t variant) : shared(seed, "west"), own(seed, "east", variant) {
    RandomStream random(seed, "settings");
    // Some goals lie on its rim, where the map's footprint does not fit.
    level.world.AddBox({{16, 3, 0}, {18, 7, 0.3}});
    if (random.Chance(0.25)) level.LetClimb();
    level.definition.grid = {40, 20, 0.5};
    level.definition.settings.tick_seconds = 0.05;
    level.definition.settings.solid_agents = random.Chance(0.5);
    level.definition.knowledge = {
        .delay_seconds = random.Chance(0.5) ? 0.2 : 0,
        .chunks_per_tick = random.Between(0, 1),
        .loss = random.Chance(0.3) ? 0.5 : 0,
        .sensing = Sensing{.range = kRange,
                           .false_obstacles_per_second = random.Chance(0.3) ? 3.0 : 0,
                           .forget_seconds = random.Chance(0.3) ? 1.0 : 0}};
    level.definition.custom_strategy =
        ScriptedStrategy::Info([this](const Observation& seen, ScriptedStrategy& strategy) {
          Hasher hasher;
          for (const CellChange& change : seen.changes) hasher.Add(change.cell.x, change.cell.y);
          for (const Obstacle& obstacle : seen.obstacles) HashState(hasher, obstacle);
          observed = hasher.value();
          for (AgentId id = 0; id < seen.journeys.size(); ++id) {
            if (seen.journeys[id].path && !seen.changes.empty())
              strategy.Decide(id, Decision::kFlag);
          }
        });
    level.Start();
    for (const double y : {3.0, 5.0, 7.0}) level.Send({1, y, 0}, {random.Uniform(15, 19), y, 0});
    trolley = level.world.AddBox({{13, 0, 0}, {14, 1, 1}});
    level.world.SetVelocity(trolley, {0, own.Uniform(0.5, 2), 0}, {});
  }

  void Step() {
    if (shared.Chance(0.05)) Disturb(shared, {{4, 0}, {8, 10}}, level.world, west);
    if (own.Chance(0.1)) Disturb(own, {{kHiddenFrom, 0}, {20, 10}}, level.world, east);
    BodyState state = *level.world.StateOf(trolley);
    state.pose.position += state.linear_velocity * 0.05;
    level.world.SetPose(trolley, state.pose);
    level.Step();
  }

  bool MaySeeTheEast() const {
    // A cell shows what lies within a crack's width of it, and a new link its whole course.
    const double beyond = level.definition.climbers.empty() ? 0.5 : 2;
    return std::ranges::any_of(level.navigation->agents(), [&](AgentHandle agent) {
      return level.status(agent).feet.x + kRange >= kHiddenFrom - beyond;
    });
  }

  Level level;
  RandomStream shared;
  RandomStream own;
  std::vector<BodyHandle> west;
  std::vector<BodyHandle> east;
  BodyHandle trolley;
  uint64_t observed = 0;
};

TEST(Sensing, NothingThatActsDependsOnAnUnseenPartOfTheWorld) {
  int diverged = 0;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    Twin one(seed, 1);
    Twin other(seed, 2);
    for (int tick = 0; tick < 200; ++tick) {
      const bool unseen = !one.MaySeeTheEast();
      one.Step();
      other.Step();
      if (DigestOfTick(one.level, one.observed) == DigestOfTick(other.level, other.observed))
        continue;
      ASSERT_FALSE(unseen) << "seed " << seed << ", tick " << tick;
      ++diverged;
      break;
    }
  }
  EXPECT_GE(diverged, 20);  // Once it is seen, the difference matters.
}

TEST(Knowledge, ALoadedGameKnowsNoMoreThanTheSavedOne) {
  Level level;
  level.definition.knowledge = {.delay_seconds = 0.5,
                                .sensing = Sensing{.range = 2, .forget_seconds = 3}};
  NavWorld& navigation = level.Start();
  const AgentHandle agent = level.Send({2, 5, 0}, {18, 5, 0});
  for (const double x : {5, 10, 15}) level.world.AddBox(CrateAt(x, 4.5));
  level.Step(50);
  ASSERT_GT(CellsMisbelieved(level), 32);

  NavWorld loaded = *NavWorld::Create(level.definition);
  ASSERT_EQ(*loaded.Load(*navigation.Save()), NavWorld::Resumption::kExact);
  while (level.status(agent).activity != Activity::kArrived) {
    ASSERT_LT(navigation.ticks(), 1000);
    loaded.Step();
    level.Step();
    ASSERT_EQ(*loaded.StatusOf(agent), level.status(agent));
    std::vector<Cell> differing;
    loaded.map().ListCellsThatDiffer(navigation.map(), differing);
    ASSERT_THAT(differing, testing::IsEmpty());
  }
}

TEST(Knowledge, BadValuesAreRefusedByName) {
  Level level;
  level.definition.knowledge = {.loss = 2};
  EXPECT_EQ(Told(NavWorld::Create(level.definition)), "nav.invalid_value at knowledge.loss");
  level.definition.knowledge = {.sensing = Sensing{}};
  EXPECT_EQ(Told(NavWorld::Create(level.definition)),
            "nav.invalid_value at knowledge.sensing.range");
  level.definition.knowledge.reset();
  level.definition.lifts = {{.rests = {{}, {0, 0, 3}}}};
  EXPECT_EQ(Told(NavWorld::Create(level.definition)), "nav.invalid_value at lifts[0].body");
}

}  // namespace
}  // namespace foothold::nav
