// The worlds here are built so that the answer is known from their sizes.
#include "sim/audit/route_finder.h"

#include <gmock/gmock.h>

#include <map>
#include <string_view>
#include <vector>

#include "foothold/core/math.h"
#include "runtime/core/random.h"
#include "sim/audit/jam.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

// A square of 12 m. Its map stays bare, since the finder must not read the map's floors. The body
// needs a width of 0.66 m and a height of 1.83 m.
class Site {
 public:
  explicit Site(double cell_size = 0.25) : cell_size_(cell_size) { world.AddBody(GroundShape{}); }

  // Boxes and places are given in a frame at the middle of the site.
  void AddBox(const Vec3& min, const Vec3& max) {
    world.AddBody(BoxShape{(max - min) / 2}, frame * Pose{(min + max) / 2});
  }
  // Two blocks from x = 0 to `depth`, with a gap between them around y = 0.
  void AddPassage(double width, double depth) {
    AddBox({0, width / 2, 0}, {depth, 12, 3});
    AddBox({0, -12, 0}, {depth, -width / 2, 3});
  }
  void Turn(RandomStream& random) {
    frame = {{random.Uniform(5.8, 6.2), random.Uniform(5.8, 6.2), 0},
             Quat::FromYaw(random.Uniform(0, 2 * kPi))};
  }

  RouteFinder Finder() const {
    const int side = nav::Floor(12 / cell_size_);
    return {nav::NavMap({side, side, cell_size_}, {profile}), ReferenceGeometry(world), 0};
  }
  bool HasRoute(const Vec3& start = {-3, 1, 0}, const Vec3& goal = {4, -1, 0},
                const std::vector<Capsule>& others = {}) const {
    return Finder().Find(ToWorld(frame, start), {ToWorld(frame, goal)}, others).has_value();
  }

  ShapeWorld world;
  nav::Profile profile;
  Pose frame = {{6, 6, 0}};

 private:
  double cell_size_;
};

TEST(RouteFinder, FindsAPassageWithTheMarginAtAnyAngleAndNoNarrowerOne) {
  RandomStream random(1, "passages");
  for (int trial = 0; trial < 60; ++trial) {
    const double width = trial % 2 == 0 ? 0.825 : 0.795;
    Site site;
    site.Turn(random);
    site.AddPassage(width, random.Chance(0.5) ? 0.05 : 2.5);
    EXPECT_EQ(site.HasRoute(), width > 0.8) << trial;
  }
}

TEST(RouteFinder, InLargeCellsDemandsNarrowWaysOnlyAmongTheGridsWalls) {
  for (const double cell_size : {0.5, 1.0}) {
    for (const double radius : {0.399, 0.401}) {
      Site site(cell_size);
      site.profile.body.radius = radius;
      site.AddBox({0, 1, 0}, {2, 6, 3});
      site.AddBox({0, -6, 0}, {2, 0, 3});
      EXPECT_EQ(site.HasRoute(), radius < 0.4) << cell_size;
    }
    for (const double spare : {-0.05, 0.1}) {
      Site site(cell_size);
      site.AddPassage(0.66 + 2 * cell_size + spare, 1.1);
      EXPECT_EQ(site.HasRoute(), spare > 0) << cell_size;
    }
  }
}

TEST(RouteFinder, NeedsHeadroomWithTheMargin) {
  for (const double underside : {1.96, 1.98}) {
    Site site;
    site.AddBox({0, -6, underside}, {2, 6, 2.2});
    EXPECT_EQ(site.HasRoute(), underside > 1.97);
  }
}

TEST(RouteFinder, ClimbsStairsButNotHighStepsOrThinLedges) {
  struct Stair {
    double rise;
    double tread;
    bool passes;
  };
  RandomStream random(2, "stairs");
  for (const auto& [rise, tread, passes] :
       {Stair{0.34, 0.3, true}, {0.17, 0.12, true}, {0.36, 0.6, false}, {0.3, 0.1, false}}) {
    for (int trial = 0; trial < 3; ++trial) {
      Site site;
      site.Turn(random);
      for (int step = 0; step < 5; ++step)
        site.AddBox({step * tread, -1, 0}, {5, 1, (step + 1) * rise});
      EXPECT_EQ(site.HasRoute({-3, 1, 0}, {4, 0, 5 * rise}), passes) << rise << " " << tread;
    }
  }
}

TEST(RouteFinder, ClimbsRampsWithinTheSlopeLimit) {
  for (const double degrees : {20, 44, 46}) {
    Site site;
    const double length = 1 / Sin(Radians(degrees));
    const Pose top = site.frame * Pose{{1, 0, 1}, Quat::FromYawPitchRoll(0, -Radians(degrees), 0)};
    site.world.AddBody(BoxShape{{length / 2, 1, 0.05}}, top * Pose{{-length / 2, 0, -0.05}});
    site.AddBox({1, -1, 0}, {5, 1, 1});
    EXPECT_EQ(site.HasRoute({-3, 1, 0}, {4, 0, 1}), degrees < 45) << degrees;
  }
}

TEST(RouteFinder, NeedsFloorUnderTheWholeFootprint) {
  RandomStream random(3, "planks");
  for (const double width : {0.78, 0.92, 0.78, 0.92}) {
    Site site;
    site.Turn(random);
    site.AddBox({-4, -1, 0}, {-2, 1, 2});
    site.AddBox({2, -1, 0}, {4, 1, 2});
    site.AddBox({-2, -width / 2, 1.95}, {2, width / 2, 2});
    EXPECT_EQ(site.HasRoute({-3, 0, 2}, {3, 0, 2}), width > 0.8);
  }
}

TEST(RouteFinder, TakesTheDropsThatTheProfileAllows) {
  RandomStream random(4, "ledges");
  for (const double max_drop : {1.0, 0.9, 1.0, 1.0}) {
    Site site;
    site.Turn(random);
    site.profile.max_drop = max_drop;
    site.AddBox({-12, -12, 0}, {0, 12, 1});
    EXPECT_EQ(site.HasRoute({-3, 0, 1}, {3, 0, 0}), max_drop == 1);
    EXPECT_FALSE(site.HasRoute({3, 0, 0}, {-3, 0, 1}));
  }
}

TEST(RouteFinder, ReachesAGoalWhereverTheBodyFits) {
  Site site;
  site.AddBox({0, -6, 0}, {0.1, 6, 3});
  EXPECT_TRUE(site.HasRoute({-3, 0, 0}, {-0.34, 1, 0}));
  EXPECT_TRUE(site.HasRoute({-0.33, 0, 0}, {-3, 1, 1.7}));
  EXPECT_FALSE(site.HasRoute({-3, 0, 0}, {-0.32, 1, 0}));
  EXPECT_FALSE(site.HasRoute({-3, 0, 0}, {-3, 1, 1.9}));
  EXPECT_FALSE(site.HasRoute({-0.33, 0, 0}, {0.44, 0, 0}));
}

TEST(RouteFinder, CatchesAQuarryOnlyInTheOpen) {
  for (const double height : {0.5, 3.0}) {
    Site site;
    site.AddBox({0, -6, 0}, {0.05, 6, height});
    EXPECT_EQ(site.Finder().Find({3, 6, 0}, {{6.38, 6, 0}, 1.1, 1.8}).has_value(), height < 1);
  }
}

TEST(RouteFinder, KeepsClearOfOthers) {
  Site site;
  site.AddPassage(1, 1);
  EXPECT_FALSE(site.HasRoute({-3, 1, 0}, {4, -1, 0}, {{{6.5, 6, 0}, 0.3, 1.8}}));
  EXPECT_TRUE(site.HasRoute({-3, 1, 0}, {4, -1, 0}, {{{5.5, 7, 0}, 0.3, 1.8}}));
  EXPECT_TRUE(site.HasRoute({-3, 1, 0}, {4, -1, 0}, {{{6.5, 6, 3}, 0.3, 1.8}}));
}

TEST(RouteFinder, TakesLinksWithOthersAbout) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    world {
      grid { open { columns: 32 rows: 24 } cell_size: 0.25 }
      bodies { name: "fence" box { x: 0.2 y: 6 z: 0.9 } position { x: 4 y: 3 z: 0.45 } }
    }
    profiles { name: "hero" climbing {} }
    agents { name: "a" profile: "hero" start { x: 1 y: 1 } goal { x: 7 y: 1 } }
    agents { name: "b" start { x: 1 y: 5 } })");
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  simulation->Step();
  const ReferenceGeometry geometry(
      dynamic_cast<const ShapeWorld&>(simulation->world().collision()));
  const auto has_route = [&](nav::AgentId agent, const std::vector<Capsule>& others) {
    const nav::ProfileId profile = simulation->navigator().roster()[agent].profile;
    RouteFinder finder(simulation->world().map(), geometry, profile);
    return finder.Find({1, 1, 0}, {{7, 1, 0}}, others).has_value();
  };
  EXPECT_FALSE(has_route(1, {}));
  EXPECT_TRUE(has_route(0, {{{4.6, 1, 0}, 0.3, 1.8}}));
  EXPECT_FALSE(
      has_route(0, {{{4.6, 1, 0}, 0.3, 1.8}, {{4.6, 3, 0}, 0.3, 1.8}, {{4.6, 5, 0}, 0.3, 1.8}}));
}

TEST(ReferenceGeometry, FindsTheTopsThatRaysHit) {
  RandomStream random(5, "tops");
  int hits = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const std::vector<Shape> shapes = {BoxShape{{0.9, 0.4, 0.2}}, SphereShape{0.7},
                                       CapsuleShape{0.4, 0.6}, CylinderShape{0.6, 0.3}};
    ShapeWorld world;
    world.AddBody(shapes[trial % shapes.size()],
                  {{}, Quat::FromYawPitchRoll(random.Uniform(0, 6), random.Uniform(0, 6), 1)});
    const Vec2 place = {random.Uniform(-0.8, 0.8), random.Uniform(-0.8, 0.8)};
    const std::optional<Hit> hit = world.Raycast(WithZ(place, 5), {0, 0, -10}, {});
    const std::optional<Top> top = ReferenceGeometry(world).pieces()[0].TopAt(place);
    ASSERT_EQ(top.has_value(), hit.has_value()) << trial;
    if (!top || !hit) continue;
    ++hits;
    EXPECT_NEAR(top->z, hit->point.z, 1e-4) << trial;
    EXPECT_NEAR(top->normal_z, hit->normal.z, 1e-3) << trial;
  }
  EXPECT_GT(hits, 100);
}

// Cells of 1 m. 'a' and 'b' travel to 'A' and 'B', 'i' is idle, and 's' is scripted.
bool CanPass(const std::vector<std::string_view>& rows, double radius = 0.3) {
  Site site(1);
  site.profile.body.radius = radius;
  std::map<char, std::vector<Vec3>> places;
  nav::CellRect{{0, 0}, {11, 11}}.ForEach([&](nav::Cell at) {
    const char mark =
        at.y < std::ssize(rows) && at.x < std::ssize(rows[at.y]) ? rows[at.y][at.x] : '#';
    places[mark].push_back({at.x + 0.5, at.y + 0.5, 0});
    if (mark == '#') site.AddBox({at.x - 6.0, at.y - 6.0, 0}, {at.x - 5.0, at.y - 5.0, 3});
  });
  RouteFinder finder = site.Finder();
  std::vector<JamMember> members;
  for (const auto& [mark, goal] : {std::pair{'a', 'A'}, {'b', 'B'}, {'i', ' '}, {'s', ' '}}) {
    for (const Vec3& feet : places[mark]) {
      members.push_back({{feet, radius, 1.8}, mark == 's' ? nullptr : &finder});
      if (goal != ' ') members.back().destination = {places[goal].front()};
    }
  }
  return CanGetPast(members, 0);
}

TEST(Jam, IsRealInAClosedCorridor) {
  EXPECT_FALSE(CanPass({"B..ab...A"}));
  EXPECT_FALSE(CanPass({"...ai...A"}));
  EXPECT_FALSE(CanPass({"B.abA...."})) << "one could only drive the other back";
  EXPECT_FALSE(CanPass({"..ai..s.A", "######.##"}));
  EXPECT_FALSE(CanPass({"aii.....A", "######.##"}));
}

TEST(Jam, IsNoneWhereThereIsRoomToPass) {
  EXPECT_TRUE(CanPass({"..aiA...."}));
  EXPECT_TRUE(CanPass({"B..ab...A", "######.##"}));
  EXPECT_TRUE(CanPass({"B....ab.A", "##.######"})) << "the first backs into the bay";
  EXPECT_TRUE(CanPass({"aii.....A", "######.##", "######.##"}));
  EXPECT_TRUE(CanPass({"B..ab...A", "........."}));
  EXPECT_TRUE(CanPass({"B..ab...A"}, /*radius=*/0.12));
}

}  // namespace
}  // namespace foothold::sim
