// The map tells the truth both ways: it has the real ways, and the mover can walk all that it
// offers.
#include <gmock/gmock.h>

#include <cstdlib>
#include <format>
#include <numeric>

#include "foothold/core/math.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"
#include "runtime/nav/search/endpoints.h"
#include "tests/runtime/nav/map/random_world.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

constexpr double kMargin = 0.14;

// The first `count` seeds, and some that each show a rare fault. FOOTHOLD_WORLDS=FIRST:COUNT asks
// for others.
std::vector<int> WorldSeeds(int count, std::vector<int> rare = {}) {
  int first = 0;
  if (const char* wanted = std::getenv("FOOTHOLD_WORLDS")) {  // NOLINT(concurrency-mt-unsafe)
    const std::string text = wanted;
    first = std::stoi(text);
    count = std::stoi(text.substr(text.find(':') + 1));
    rare.clear();
  }
  std::vector<int> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  seeds.insert(seeds.end(), rare.begin(), rare.end());
  return seeds;
}

struct Surveyed : TestMap {
  Surveyed(const CollisionWorld& shapes, const Grid& grid, const Profile& profile)
      : TestMap(grid, profile), world(shapes), regions(map, 0) {
    Surveyor(world, editor).SurveyAll();
    editor.Begin();
  }

  bool Joins(const Vec3& from, const Vec3& to) {
    // As an agent does, this gets to and from a place where only the real body fits.
    const Route start = EndOfPathTo(map, world, 0, from, 0, sweeper);
    const Route end = EndOfPathTo(map, world, 0, to, 0, sweeper);
    return !start.empty() && !end.empty() &&
           AnyRouteJoins(map, world, 0, {start[0].position, end[0].position}, regions, sweeper);
  }

  const CollisionWorld& world;
  Reachability regions;
  Sweeper sweeper;
};

// Covers the square from the origin, and lies at a random offset.
Grid GridOver(double side, double cell_size, RandomStream& random) {
  const int cells = Floor(side / cell_size) + 2;
  return {cells, cells, cell_size, Vec2{random.Uniform(), random.Uniform()} * -cell_size};
}

Profile AnyProfile(RandomStream& random) {
  Profile profile;
  if (random.Chance(0.5)) return profile;
  profile.body.radius = random.Uniform(0.15, 0.5);
  profile.body.height = random.Uniform(1.2, 2);
  profile.body.step_height = random.Uniform(0.2, 0.45);
  return profile;
}

std::string Text(const Vec3& at) {
  return std::format("({:.3f}, {:.3f}, {:.3f})", at.x, at.y, at.z);
}

void ExpectEveryWayOfAFineFlood(bool as_mesh) {
  int pairs = 0;
  for (const int seed : WorldSeeds(25)) {
    RandomStream random(seed, "ways");
    const Profile profile = AnyProfile(random);
    const RandomWorld world(profile, random, as_mesh);
    const double cell_size = random.Chance(0.6) ? 0.25 : random.Uniform(0.05, 0.25);
    Surveyed made(world.all, GridOver(RandomWorld::kSide, cell_size, random), profile);
    for (const std::vector<Vec3>& region : SampleRegions(world, profile, kMargin, 60, random)) {
      for (size_t i = 1; i < region.size(); ++i, ++pairs) {
        if (made.Joins(region[i - 1], region[i])) continue;
        ADD_FAILURE() << "world " << seed << ", cells of " << cell_size << " m: no way from "
                      << Text(region[i - 1]) << " to " << Text(region[i]);
        break;
      }
    }
  }
  EXPECT_GT(pairs, 0);
}

TEST(MapTruth, HasEveryWayOfAFineFloodWithTheMargin) { ExpectEveryWayOfAFineFlood(false); }
TEST(MapTruth, OfAMeshHasEveryWayOfAFineFloodOfItsBoxes) { ExpectEveryWayOfAFineFlood(true); }

TEST(MapTruth, HasABentPassageWithExactlyTheMarginAtAnyOffsetAndAngle) {
  for (const int seed : WorldSeeds(150)) {
    RandomStream random(seed, "passages");
    const Profile profile = AnyProfile(random);
    const double width = 2 * profile.footprint() + kMargin;
    const double yaw = random.Chance(0.3) ? random.Between(0, 7) * kPi / 4 : random.Uniform(0, 7);
    const Pose frame = {{4, 4, 0}, Quat::FromYawPitchRoll(yaw, 0, 0)};
    ShapeWorld world;
    world.AddBody(GroundShape{});
    const auto wall = [&](Vec2 min, Vec2 max) {
      world.AddBody(BoxShape{WithZ((max - min) / 2, 1)}, frame * Pose{WithZ((min + max) / 2, 1)});
    };
    // A door, and behind it perhaps a second one that is `jog` to the side.
    const double thickness = random.Chance(0.5) ? 0.01 : random.Uniform(0.05, 0.8);
    const double jog = random.Chance(0.5) ? 0 : random.Uniform(0, 1.2);
    wall({-thickness, -9}, {0, -width / 2});
    wall({-thickness, width / 2}, {0, 9});
    if (jog > 0) {
      wall({width, -9}, {width + thickness, jog - width / 2});
      wall({width, jog + width / 2}, {width + thickness, 9});
    }
    const double cell_size = random.Chance(0.6) ? 0.25 : random.Uniform(0.05, 0.25);
    Surveyed made(world, GridOver(8, cell_size, random), profile);
    EXPECT_TRUE(made.Joins(ToWorld(frame, {-2, -1.5, 0}), ToWorld(frame, {2.7, -1, 0})))
        << "passage " << seed << ", cells of " << cell_size << " m";
  }
}

TEST(MapTruth, HasAStairAndADropWithExactlyTheMarginAtAnyOffsetAndAngle) {
  for (const int seed : WorldSeeds(100, {5336, 5670, 5673, 6127})) {
    RandomStream random(seed, "stairs");
    const Profile profile = {.max_drop = seed % 2 == 0 ? 0 : 1.5};
    const double half = profile.footprint() + kMargin / 2;
    const double yaw =
        random.Between(0, 3) * kPi / 2 + random.Uniform(0, random.Chance(0.5) ? 0.05 : 2);
    const Pose frame = {{4, 4, 0}, Quat::FromYawPitchRoll(yaw, 0, 0)};
    ShapeWorld world;
    world.AddBody(GroundShape{});
    const auto block = [&](Vec2 min, Vec2 max, double top) {
      world.AddBody(BoxShape{WithZ(max - min, top) / 2}, frame * Pose{WithZ(min + max, top) / 2});
    };
    // Five steps lead down from a landing. For a body that can drop, a deck runs out from a wall.
    const bool deck = profile.max_drop > 0;
    const double tread = random.Uniform(0.22, 0.35);
    const double rise = random.Uniform(0.15, 0.22);
    for (int i = 1; i < 6; ++i) block({(i - 6) * tread, -half}, {0, half}, (deck ? 6 : i) * rise);
    block({0, -1}, {2, 1}, deck ? 4 : 6 * rise);
    for (const double side : {-half - 0.2, half}) {
      if (random.Chance(0.5)) block({-5 * tread, side}, {0, side + 0.2}, 4);
    }
    const double cell_size = random.Chance(0.6) ? 0.25 : random.Uniform(0.1, 0.25);
    Surveyed made(world, GridOver(8, cell_size, random), profile);
    const Vec3 top = ToWorld(frame, {deck ? -0.5 : 1, deck ? 0 : 0.5, 6 * rise});
    EXPECT_TRUE(made.Joins(top, ToWorld(frame, {-2.8, 1.5, 0})))
        << "stair " << seed << ", cells of " << cell_size << " m";
  }
}

TEST(MapTruth, FinerCellsKeepADoorThatCoarseOnesHave) {
  for (const int cells_a_metre : {2, 4, 8}) {
    TestMap made({8 * cells_a_metre, 8 * cells_a_metre, 1.0 / cells_a_metre},
                 ProfileOfRadius(0.48));
    made.map.grid().all().ForEach([&](Cell cell) {
      if (cell.x / cells_a_metre == 3 && cell.y / cells_a_metre != 3)
        made.editor.SetColumn(cell, Column::Wall(2));
    });
    made.editor.Begin();
    EXPECT_TRUE(Reachability(made.map, 0)
                    .Connects({Cell{1, 1} * cells_a_metre}, {Cell{6, 6} * cells_a_metre}))
        << cells_a_metre;
  }
}

TEST(MapTruth, HasEveryWayAmongAGridsOwnWallsAtAnyCellSize) {
  for (const int seed : WorldSeeds(150)) {
    RandomStream random(seed, "walls");
    const double cell_size = random.Uniform(0.3, 2);
    // The gap between two corners is just wide enough.
    const Cell gap = {random.Between(1, 3), random.Between(0, 3)};
    const double width = Length(Vec2{gap.x * 1.0, gap.y * 1.0}) * cell_size;
    TestMap made(
        {20, 20, cell_size},
        ProfileOfRadius((width - kMargin) / 2 * (random.Chance(0.3) ? 1 : random.Uniform(0.5, 1))));
    const int overlap = gap.y == 0 ? random.Between(0, 3) : 0;
    made.map.grid().all().ForEach([&](Cell cell) {
      if ((cell.x < 9 && cell.y < 9 + overlap && cell.y >= 8) ||
          (cell.x >= 9 + gap.x && cell.y >= (gap.y == 0 ? 8 : 9 + gap.y) &&
           cell.y < (gap.y == 0 ? 9 + overlap : 10 + gap.y)))
        made.editor.SetColumn(cell, Column::Wall(5));
    });
    made.editor.Begin();
    EXPECT_TRUE(Reachability(made.map, 0).Connects({{16, 3}}, {{3, 16}})) << "walls " << seed;
  }
}

void ExpectNoStopInAStillWorld(bool as_mesh) {
  constexpr int kAgents = 12;
  int64_t arrivals = 0;
  for (const int seed : WorldSeeds(60, {9445, 9649, 9675, 9877})) {
    RandomStream random(seed, "walks");
    Profile profile = AnyProfile(random);
    profile.max_drop = random.Chance(0.3) ? 1.5 : 0;
    const RandomWorld world(profile, random, as_mesh);
    const double cell_size =
        random.Chance(0.4) ? 0.25 : 0.08 + 1.2 * random.Uniform() * random.Uniform();
    Surveyed made(world.all, GridOver(RandomWorld::kSide, cell_size, random), profile);
    std::vector<Location> places = StandableLocations(made.map);
    // Most trips begin or end off level ground.
    std::vector<Location> uneven = places;
    std::erase_if(uneven, [&](Location at) { return made.map.node(0, at).even; });
    if (uneven.empty()) continue;
    const auto any_place = [&] {
      const std::vector<Location>& pool = random.Chance(0.7) ? uneven : places;
      return made.map.StandingPoint(0, pool[random.Below(pool.size())]);
    };

    const Settings settings = {.tick_seconds = random.Chance(0.5) ? 1.0 / 60 : 0.05,
                               .solid_agents = false};
    Navigator navigator(made.map, world.all, settings,
                        StrategyRegistry().Find("none")->Make(made.map, settings.tick_seconds),
                        *MakePlanner(Planners()[random.Below(Planners().size())].name));
    for (int i = 0; i < kAgents; ++i) {
      const Vec3 start = any_place();
      navigator.SetGoal(navigator.AddAgent(0, start), any_place());
    }
    const Roster& roster = navigator.roster();
    const auto is_done = [&](AgentId id) {
      return roster[id].arrived || roster[id].path.failure();
    };
    std::string fault;
    for (Tick tick = 0; fault.empty() && !std::ranges::all_of(roster.ids(), is_done); ++tick) {
      navigator.Update(tick, {});
      for (const AgentId id : roster.ids()) {
        const Agent& agent = roster[id];
        const char* what = nullptr;
        if (!is_done(id) && static_cast<double>(tick) * settings.tick_seconds > 40)
          what = "never arrives";
        if (agent.stride.bumped || agent.path.held_by_guard()) what = "is stopped";
        if (roster.journey(id).path && CheckRemainder(made.map, *roster.journey(id).path,
                                                      roster.journey(id).progress, made.sweeper)
                                           .hazard)
          what = "has an invalid path";
        if (what != nullptr)
          fault = std::format("agent {} {} at {}", id, what, Text(agent.body.feet));
      }
      if (fault.empty() && navigator.guard_stops() > 0) fault = "the guard refuses a path";
    }
    EXPECT_EQ(fault, "") << "world " << seed << ", cells of " << cell_size << " m";
    arrivals += std::ranges::count_if(roster.ids(), [&](AgentId id) { return roster[id].arrived; });
  }
  EXPECT_GT(arrivals, 0);
}

TEST(MapTruth, InAStillWorldNoAgentIsStoppedAndNoPathIsInvalid) {
  ExpectNoStopInAStillWorld(false);
}
TEST(MapTruth, OnAStillMeshNoAgentIsStoppedAndNoPathIsInvalid) { ExpectNoStopInAStillWorld(true); }

}  // namespace
}  // namespace foothold::nav
