// Runs on meshes, and in worlds with no ground.
#include <gmock/gmock.h>

#include <algorithm>
#include <format>
#include <set>
#include <string>
#include <vector>

#include "bench/peers/detour.h"
#include "foothold/geometry/shape_world.h"
#include "runtime/core/random.h"
#include "runtime/nav_world/first_map.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

class Level : public testing::Test {
 protected:
  // The fields of a mesh that is a box, with its faces outward.
  std::string BoxMesh(const std::string& name, const Aabb& box) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
      text += std::format("v {} {} {}\n", (i & 1) != 0 ? box.max.x : box.min.x,
                          (i & 2) != 0 ? box.max.y : box.min.y, i >= 4 ? box.max.z : box.min.z);
    }
    text += "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    return std::format(R"(name: "{}" up: Z file: "{}")", name,
                       folder.Write(name + ".obj", text).string());
  }

  // Runs to the end, and gives the space of each of churn's boxes on each tick.
  static std::vector<Aabb> ObstaclesOf(Simulation& run) {
    const auto& world = dynamic_cast<const ShapeWorld&>(run.world().collision());
    std::vector<Aabb> boxes;
    std::vector<ShapeHandle> shapes;
    while (!run.finished()) {
      run.Step();
      world.ShapesIn({{-99, -99, -99}, {99, 99, 99}}, {}, shapes);
      for (const ShapeHandle shape : shapes) {
        if (run.world().physics().NameOf(world.BodyOf(shape)) == "obstacle")
          boxes.push_back(BoundsOf(world.Describe(shape)->shape));
      }
    }
    return boxes;
  }

  ScratchFolder folder;
};

TEST_F(Level, RunsThatShareTheirFirstMapAreTheSameAsRunsThatBuildIt) {
  const scenarios::Scenario scenario = ScenarioOf(std::format(
      R"(max_ticks: 200 profiles {{ name: "c" climbing {{}} }}
         world {{ meshes {{ {} }} meshes {{ {} position {{ x: 5 y: 2 }} yaw_degrees: 20 }} }}
         crowds {{ count: 3 profile: "c" on_arrival: NEW_GOAL }}
         churn {{ obstacles_per_second: 3 }})",
      BoxMesh("floor", {{0, 0, -1}, {10, 8, 0}}), BoxMesh("dais", {{0, 0, 0}, {3, 3, 1.2}})));
  nav::FirstMap first;
  for (const uint64_t seed : {1, 2, 3}) {
    // The last has another body, and so another map.
    RunOptions options = {seed, seed < 3 ? "chunk" : "chunk:profiles[0].radius=0.2"};
    const auto alone = *Simulation::Create(scenario, options);
    options.first_map = &first;
    const auto sharing = *Simulation::Create(scenario, options);
    ASSERT_TRUE(first.map->has_links(0) || first.map->has_links(1));
    EXPECT_EQ(sharing->world().map().SharedChunks(*first.map) > 0, seed < 3);
    EXPECT_TRUE(Finish(*sharing).metrics == Finish(*alone).metrics);
    EXPECT_EQ(sharing->hash(), alone->hash());
    EXPECT_GT(sharing->world().map().version(), 0);
  }
}

TEST_F(Level, HasAGroundOnlyIfItHasAGridOrAsksForOne) {
  const auto ground = [&](const std::string& more) {
    const scenarios::Scenario scenario = ScenarioOf(std::format(
        "world {{ meshes {{ {} }} {} }}", BoxMesh("m", {{0, 0, -3}, {2, 2, -2}}), more));
    return Start(scenario)->world().collision().ground_height();
  };
  EXPECT_EQ(ground(""), -kInfinity);
  EXPECT_EQ(ground("ground: PLANE"), 0);
  EXPECT_EQ(ground(R"(grid { rows: "..." })"), 0);
  EXPECT_EQ(ground(R"(grid { rows: "..." } ground: NONE)"), -kInfinity);
}

TEST_F(Level, MeshesAreSpawnedMovedAndRemoved) {
  const std::string text = std::format(R"(max_ticks: 900
      world {{ meshes {{ {} }} meshes {{ {} }} meshes {{ {} absent: true }} }}
      agents {{ name: "a" start {{ x: 1 y: 1 z: -2 }} goal {{ x: 9 y: 1 z: -2 }} }}
      events {{ tick: 30 spawn: "bridge" }})",
                                       BoxMesh("west", {{0, 0, -3}, {4, 2, -2}}),
                                       BoxMesh("east", {{6, 0, -3}, {10, 2, -2}}),
                                       BoxMesh("bridge", {{4, 0, -3}, {6, 2, -2}}));
  EXPECT_TRUE(RunText(text).agents.at("a").arrived);
  const auto a = [&](const std::string& events) { return RunText(text + events).agents.at("a"); };
  EXPECT_EQ(a(R"(events { tick: 40 move { body: "bridge" to { y: 3 } } })").no_path, "no_way");
  EXPECT_EQ(a(R"(events { tick: 40 remove: "west" })").no_path, "fell");
  ExpectSavingChangesNothing(
      ScenarioOf(text +
                 R"(events { tick: 40 move { body: "west" to { z: 0.2 } duration_ticks: 20 } })"),
      50);
}

TEST_F(Level, AnAgentThatFallsForHoursLeavesARunThatCanBeSaved) {
  ExpectSavingChangesNothing(ScenarioOf(R"(max_ticks: 50000 tick_rate_hz: 1
      world { ground: NONE bodies { name: "b" box { x: 4 y: 4 z: 1 } position { z: -0.5 } } }
      agents { name: "a" start {} goal { x: 3 } }
      events { tick: 1 remove: "b" })"),
                             24'000);
}

TEST_F(Level, ACrowdLivesOnTopOfAThickSlabAndNotOnTheLargerFloorInsideIt) {
  const scenarios::Scenario scenario = ScenarioOf(std::format(
      "world {{ meshes {{ {} }} meshes {{ {} }} }} crowds {{ agents_per_100_m2: 10 }}",
      BoxMesh("slab", {{0, 0, -5}, {12, 10, 0}}), BoxMesh("house", {{0, 0, 0}, {2, 10, 3}})));
  const reports::RunResult run = Finish(*Start(scenario));
  EXPECT_EQ(Get(run, "agents"), 10);
  EXPECT_EQ(Get(run, "arrived"), 10);
  for (const auto& [name, agent] : run.agents) EXPECT_NEAR(agent.position.z, 0, 1e-6);
}

constexpr const char* kTwoStoreys = R"(max_ticks: 120
    world { grid { open { columns: 20 rows: 8 } cell_size: 0.5 }
            bodies { name: "floor" box { x: 10 y: 4 z: 0.2 } position { x: 5 y: 2 z: 2.4 } } }
    agents { name: "up" start { x: 1 y: 1 z: 2.5 } goal { x: 9 y: 3 z: 2.5 } }
    churn { obstacles_per_second_per_100_m2: 50 size_m: 1 keep_connected: true })";

TEST_F(Level, ChurnUsesOnlyTheStoreysThatAgentsAreOnAndStaysWithinEach) {
  const auto heights = [](const std::string& text) {
    const scenarios::Scenario scenario = ScenarioOf(text);
    std::set<std::pair<int64_t, int64_t>> centimetres;
    for (const Aabb& box : ObstaclesOf(*Start(scenario)))
      centimetres.emplace(std::lround(box.min.z * 100), std::lround(box.max.z * 100));
    return centimetres;
  };
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(heights(kTwoStoreys), ElementsAre(Pair(250, 550)));
  EXPECT_THAT(heights(kTwoStoreys +
                      std::string(R"(agents { name: "down" start { x: 1 y: 1 } script {} })")),
              ElementsAre(Pair(0, 230), Pair(250, 550)));
}

TEST_F(Level, ChurnThatKeepsAnUpperStoreyConnectedStrandsNobody) {
  const reports::RunResult run =
      RunText(kTwoStoreys, {"max_ticks=1500", "churn.mean_lifetime_seconds=1000"});
  EXPECT_GT(Get(run, "obstacles_left_out"), 0);
  EXPECT_TRUE(run.agents.at("up").arrived);
}

TEST_F(Level, OnRoughTerrainNoAgentIsStoppedWhateverItsSlopeLimit) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "terrain");
    std::string picture = "P2 9 9 100";
    for (int i = 0; i < 81; ++i) picture += std::format(" {}", random.Between(0, 100));
    const bool cart = seed % 2 == 1;
    const reports::RunResult run = RunText(std::format(
        R"(max_ticks: 1200 tick_rate_hz: 30
        world {{ meshes {{ name: "m" file: "{}" scale: 1.3 white_height: {} yaw_degrees: {} }} }}
        profiles {{ name: "p" max_slope_degrees: {} }}
        crowds {{ count: 12 profile: "p" }} navigation {{ ghost_agents: true }})",
        folder.Write("t.pgm", picture).string(), cart ? 0.35 : 1.3, 17 * seed, cart ? 12 : 45));
    EXPECT_EQ(Get(run, "arrived"), 12);
    EXPECT_EQ(Get(run, "guard_stops") + Get(run, "collisions") + Get(run, "invalidations"), 0);
  }
}

TEST_F(Level, AMapLeavesOutABackdropOnlyIfThatIsTooLargeAndSaysSo) {
  const auto world = [&](double reach) {
    const auto backdrop =
        folder.Write("b.obj", std::format("v -{0} 0 0\nv {0} 0 0\nv 0 4 0\nf 1 2 3\n", reach));
    return ScenarioOf(
        std::format(R"(world {{ meshes {{ name: "b" up: Z file: "{}" }} meshes {{ {} }} }})",
                    backdrop.string(), BoxMesh("house", {{0, 0, 0}, {4, 4, 3}})));
  };
  const scenarios::Scenario small = world(150);
  EXPECT_THAT(Start(small)->world().warnings(), testing::IsEmpty());
  const scenarios::Scenario large = world(5000);
  const auto run = Start(large);
  EXPECT_LT(run->world().map().grid().columns, 100);
  ASSERT_EQ(run->world().warnings().size(), 1);
  EXPECT_THAT(run->world().warnings()[0].message, HasSubstr("the map covers only x -4.75 to 8.75"));
}

#ifdef FOOTHOLD_HAS_DETOUR
class PublicLevel : public testing::TestWithParam<std::string> {};

// Being joined is transitive, so it is enough to join each polygon to the first of its part.
TEST_P(PublicLevel, JoinsAllThatDetourJoinsForASomewhatWiderBody) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  const scenarios::Scenario scenario =
      ScenarioOf(std::format(R"(world {{ meshes {{ name: "level" up: Y file: "{}" }} }})",
                             (PublicMaps() / "levels" / (GetParam() + ".obj")).string()));
  const std::unique_ptr<Simulation> run = Start(scenario);
  MoverSettings wider = run->world().map().profile(0).body;
  wider.radius = 0.5;
  bench::DetourMesh peer(*scenario.meshes[0], wider);

  // Detour's heights are those of its voxels.
  const auto on_floor = [&](const bench::DetourMesh::Place& place) {
    return run->world()
        .collision()
        .Raycast(place.point + Vec3{0, 0, 0.9}, {0, 0, -1.8}, {})
        .value()
        .point;
  };
  std::vector<bench::DetourMesh::Place> firsts;
  int pairs = 0;
  for (int polygon = 0; polygon < peer.polygons(); ++polygon) {
    const bench::DetourMesh::Place place = peer.MiddleOf(polygon);
    const auto first = std::ranges::find_if(
        firsts, [&](const auto& other) { return peer.FindPath(place, other); });
    if (first == firsts.end()) {
      firsts.push_back(place);
      continue;
    }
    ++pairs;
    const Vec3 from = on_floor(*first);
    const Vec3 to = on_floor(place);
    const nav::NavWorld& ours = run->world().navigation();
    EXPECT_TRUE(*ours.Connects(0, from, to) && *ours.Connects(0, to, from))
        << std::format("({:.2f}, {:.2f}, {:.2f}) and ({:.2f}, {:.2f}, {:.2f})", from.x, from.y,
                       from.z, to.x, to.y, to.z);
  }
  EXPECT_GT(pairs, 200);
  RecordProperty("polygons", peer.polygons());
}

INSTANTIATE_TEST_SUITE_P(Recast, PublicLevel, testing::Values("nav_test", "undulating"),
                         [](const auto& level) { return level.param; });
#else
TEST(PublicLevel, JoinsAllThatDetourJoinsForASomewhatWiderBody) {
  GTEST_SKIP() << "Debian's librecast-dev is not installed";
}
#endif

}  // namespace
}  // namespace foothold::sim
