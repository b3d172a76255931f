// The joint search against a search of every joint position.
#include "runtime/nav/traffic/joint_search.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "runtime/nav/traffic/local_search.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

using Status = JointSearch::Status;

constexpr int64_t kUnlimited = 1 << 30;

// About `floor` cells of winding lanes, with a few junctions and fewer loops.
std::vector<std::string> RandomLanes(int floor, RandomStream& random) {
  const Grid grid = {7, 5};
  std::vector<std::string> rows(grid.rows, std::string(grid.columns, '#'));
  const auto is_floor = [&](Cell cell) {
    return grid.Contains(cell) && rows[cell.y][cell.x] == '.';
  };
  std::vector<Cell> cells = {{3, 2}};
  rows[2][3] = '.';
  for (int tries = 0; tries < 500 && std::ssize(cells) < floor; ++tries) {
    const Cell from = random.Chance(0.7) ? cells.back() : cells[random.Below(cells.size())];
    const Cell cell = from + kSteps[2 * random.Below(4)];
    int sides = 0;
    for (int side = 0; side < kDirections; side += 2)
      sides += is_floor(cell + kSteps[side]) ? 1 : 0;
    if (!grid.Contains(cell) || is_floor(cell) || (sides > 1 && random.Chance(0.95))) continue;
    rows[cell.y][cell.x] = '.';
    cells.push_back(cell);
  }
  return rows;
}

// The lanes are 1 m wide, and each is `parts` cells across.
struct Puzzle {
  Puzzle(const std::vector<std::string>& rows, int parts, const std::vector<Profile>& profiles)
      : map({static_cast<int>(rows[0].size()) * parts, static_cast<int>(rows.size()) * parts,
             1.0 / parts},
            profiles),
        editor(map) {
    map.grid().all().ForEach([&](Cell cell) {
      if (rows[cell.y / parts][cell.x / parts] == '#') editor.SetColumn(cell, Column::Wall(3));
    });
    editor.Begin();
    query.window = map.grid().all();
  }

  double RadiusOf(size_t member) const {
    return map.profile(query.members[member].profile).body.radius;
  }
  Location RandomNode(ProfileId profile, RandomStream& random) const {
    for (;;) {
      const Location at = {
          {random.Between(0, map.grid().columns - 1), random.Between(0, map.grid().rows - 1)}};
      if (map.node(profile, at).standable && map.surface(at)->floor_mm == 0) return at;
    }
  }
  // Adds a member at a random node, unless that is taken.
  void TryAdd(ProfileId profile, RandomStream& random) {
    const Location at = RandomNode(profile, random);
    const Vec3 feet = map.StandingPoint(profile, at);
    for (size_t other = 0; other < starts.size(); ++other) {
      if (Distance(feet, query.members[other].feet) <
          RadiusOf(other) + map.profile(profile).body.radius + 0.05)
        return;
    }
    query.members.push_back({static_cast<AgentId>(starts.size()), profile, feet});
    starts.push_back(at.cell);
  }
  void AimAtRandom(RandomStream& random) {
    const ProfileId profile = query.members.front().profile;
    query.target = map.StandingPoint(profile, RandomNode(profile, random));
  }

  // Whether one member can walk straight to `to` and stay `gap` away from all the others.
  bool IsFree(const std::vector<Vec3>& places, size_t member, const Vec3& to, double gap) const {
    const Vec3 from = places[member];
    const double length = std::max(LengthSquared(to - from), 1e-12);
    for (size_t other = 0; other < places.size(); ++other) {
      const double share = std::clamp(Dot(places[other] - from, to - from) / length, 0.0, 1.0);
      if (other != member &&
          Distance(Lerp(from, to, share), places[other]) < RadiusOf(member) + RadiusOf(other) + gap)
        return false;
    }
    return true;
  }

  bool IsSolvable() const {
    Sweeper sweeper;
    std::set<std::vector<Cell>> seen = {starts};
    for (std::vector<std::vector<Cell>> open = {starts}; !open.empty();) {
      const std::vector<Cell> cells = std::move(open.back());
      open.pop_back();
      std::vector<Vec3> places(cells.size());
      for (size_t i = 0; i < cells.size(); ++i)
        places[i] = map.StandingPoint(query.members[i].profile, {cells[i]});
      if (places.front() == query.target) return true;
      for (size_t i = 0; i < cells.size(); ++i) {
        const ProfileId profile = query.members[i].profile;
        Lattice(map, profile, sweeper).ForEachWalk({cells[i]}, [&](Location to, int, double) {
          if (!IsFree(places, i, map.StandingPoint(profile, to), Roadmap::kGap + 1e-6)) return;
          std::vector<Cell> next = cells;
          next[i] = to.cell;
          // Only the two-agent puzzles mix profiles, so the others can stand in for each other.
          std::sort(next.begin() + 1, next.end());
          if (seen.insert(next).second) open.push_back(next);
        });
      }
    }
    return false;
  }

  // Plays the moves one after another.
  void ExpectSolves(const std::vector<JointMove>& moves) const {
    Sweeper sweeper;
    std::vector<Vec3> places;
    places.reserve(query.members.size());
    for (const JointQuery::Member& member : query.members) places.push_back(member.feet);
    for (const auto& [agent, route] : moves) {
      EXPECT_LT(Distance(route.front().position, places[agent]), 0.01);
      for (const Waypoint& to : route) {
        EXPECT_TRUE(
            sweeper.Probe(map, query.members[agent].profile, {places[agent], to.position}).clear());
        EXPECT_TRUE(IsFree(places, agent, to.position, Reservations::kGap));
        places[agent] = to.position;
      }
    }
    EXPECT_LT(Distance(places.front(), query.target), 0.01);
  }

  // Returns whether the search found a plan, which it then checks.
  bool Search() const {
    JointSearch search(map, query);
    const Status status = search.RunUntil(kUnlimited);
    EXPECT_THAT(status, testing::AnyOf(Status::kFound, Status::kNoPlan));
    if (status == Status::kFound) ExpectSolves(search.Plan());
    return status == Status::kFound;
  }

  NavMap map;
  MapEditor editor;
  JointQuery query;
  std::vector<Cell> starts;  // By member.
};

TEST(JointSearch, SolvesExactlyTheSolvablePuzzlesWithOneAgentToACell) {
  constexpr int kSeeds = 1500;
  int solved = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "pebbles");
    Puzzle puzzle(RandomLanes(random.Between(6, 13), random), 1, {{}});
    for (int tries = random.Between(2, 12); tries > 0; --tries) puzzle.TryAdd(0, random);
    puzzle.AimAtRandom(random);
    const bool found = puzzle.Search();
    EXPECT_EQ(found, puzzle.IsSolvable());
    solved += found ? 1 : 0;
  }
  EXPECT_GT(solved, kSeeds / 4);
  EXPECT_LT(solved, kSeeds * 9 / 10);
}

TEST(JointSearch, SolvesEverySolvablePuzzleForTwoAgentsOfAnyRadii) {
  constexpr int kSeeds = 300;
  int solved = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "pairs");
    const int parts = random.Between(3, 5);
    const auto profile = [&] { return ProfileOfRadius(random.Uniform(0.15, 0.37)); };
    Puzzle puzzle(RandomLanes(random.Between(3, 7), random), parts, {profile(), profile()});
    puzzle.TryAdd(0, random);
    while (puzzle.starts.size() < 2) puzzle.TryAdd(1, random);
    puzzle.AimAtRandom(random);
    // The search may do better, because it also walks straight to and from the nodes near its ends.
    const bool found = puzzle.Search();
    EXPECT_TRUE(found || !puzzle.IsSolvable());
    solved += found ? 1 : 0;
  }
  EXPECT_GT(solved, kSeeds / 4);
  EXPECT_LT(solved, kSeeds);
}

TEST(JointSearch, PlansForMixedCrowdsOnShouldersTouchNothing) {
  int solved = 0;
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "crowds");
    Puzzle puzzle(RandomLanes(12, random), random.Chance(0.5) ? 1 : 3,
                  {ProfileOfRadius(0.15), ProfileOfRadius(0.35)});
    for (int i = 0; i < 6; ++i) puzzle.TryAdd(random.Below(2), random);
    puzzle.AimAtRandom(random);
    puzzle.query.shoulders = true;
    solved += puzzle.Search() ? 1 : 0;
  }
  EXPECT_GT(solved, 20);
}

TEST(JointSearch, ClearsTheRoomThatTheLeaderNeedsNext) {
  // The other agent must come out past the leader, so the leader first backs into the siding.
  Puzzle puzzle({".....", "#.###"}, 1, {{}});
  puzzle.query.members = {{0, 0, {2.5, 0.5, 0}}, {1, 0, {4.5, 0.5, 0}}};
  puzzle.query.target = {2.5, 0.5, 0};
  for (const double x : {3.5, 4.5}) puzzle.query.keep_clear.push_back(Disc::Of({}, {x, 0.5, 0}));
  JointSearch search(puzzle.map, puzzle.query);
  ASSERT_EQ(search.RunUntil(kUnlimited), Status::kFound);
  const std::vector<JointMove> moves = search.Plan();
  puzzle.ExpectSolves(moves);
  const auto last = std::ranges::find(moves.rbegin(), moves.rend(), 1, &JointMove::agent);
  ASSERT_NE(last, moves.rend());
  EXPECT_LT(last->route.back().position.x, 2);

  puzzle.query.members.pop_back();
  puzzle.query.obstacles = {puzzle.query.keep_clear.back()};
  EXPECT_EQ(JointSearch(puzzle.map, puzzle.query).RunUntil(kUnlimited), Status::kBarred);
}

}  // namespace
}  // namespace foothold::nav
