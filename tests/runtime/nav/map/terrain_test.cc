// The short cuts that a map takes on terrain, against the triangles and against plain sweeps.
#include <gmock/gmock.h>

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/surveyor.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

// Hills over the square from the origin to (12, 12), with slopes of up to about `steepness`.
struct Hills : TestMap {
  Hills(int seed, double steepness) : TestMap({48, 48, 0.25}, Profile{}) {
    RandomStream random(seed, "hills");
    HeightField field = {.columns = 12, .rows = 12, .spacing = {1.7, 1.7}};
    for (int i = 0; i < 144; ++i) field.heights.push_back(random.Uniform(1, 1 + 1.2 * steepness));
    world.AddBody(MeshShape{*TriangleMesh::Create(field)},
                  {{6, 6, 0}, Quat::FromYaw(random.Uniform(0, 3))});
    Surveyor(world, editor).SurveyAll();
    editor.Begin();
  }

  ShapeWorld world;
};

TEST(Terrain, FloorsLieJustAboveTheTrianglesAndKeepTheirSteepness) {
  int steep = 0;
  for (int seed = 0; seed < 4; ++seed) {
    const Hills hills(seed, 0.5 + 0.3 * seed);
    RandomStream random(seed, "places");
    for (int i = 0; i < 5000; ++i) {
      const Vec2 place = {random.Uniform(0, 12), random.Uniform(0, 12)};
      const Hit hit = *hills.world.Raycast(WithZ(place, 9), {0, 0, -9}, {});
      const PatchView patch = hills.map.PatchAt(place);
      ASSERT_EQ(patch.size(), 1);
      const double above =
          patch[0].HeightMm(patch.area(), hills.map.grid().ToCells(place)) / 1000 - hit.point.z;
      const bool walkable = hills.map.walk_limits(0).CanStand(patch[0]);
      EXPECT_GT(above, -0.004);
      EXPECT_TRUE(above < 0.034 || !walkable) << above;
      // Only the smallest patch may lie on both sides of the limit.
      if (patch.area().max - patch.area().min == Vec2{1, 1} / kSubcells) continue;
      const double slope = Length(hit.normal.xy()) / hit.normal.z;
      EXPECT_TRUE(walkable || slope > 0.99) << slope;
      EXPECT_TRUE(patch[0].slope_permille > 1000 || slope < 1.01) << slope;
      steep += walkable ? 0 : 1;
    }
  }
  EXPECT_GT(steep, 100);
}

TEST(Terrain, GentleCreasesDivideNoCell) {
  const Hills hills(1, 0.2);
  EXPECT_FALSE(hills.map.has_patches());
}

TEST(Terrain, MovesAreThoseThatASweepOfEachAllows) {
  int open = 0;
  int blocked = 0;
  for (int seed = 0; seed < 3; ++seed) {
    const Hills hills(seed, 0.6 + 0.3 * seed);
    Sweeper sweeper;
    const NavMap& map = hills.map;
    for (const Location from : StandableLocations(map)) {
      const Vec3 point = map.StandingPoint(0, from);
      EXPECT_TRUE(sweeper.Stand(map, 0, point).clear());
      for (int direction = 0; direction < kDirections; direction += 2) {
        const Location to = {from.cell + kSteps[direction]};
        const bool clear = map.node(0, to).standable &&
                           sweeper.Probe(map, 0, {point, map.StandingPoint(0, to)}).clear();
        EXPECT_EQ(map.node(0, from).CanMove(direction), clear);
        ++(clear ? open : blocked);
      }
    }
  }
  EXPECT_GT(open, 10000);
  EXPECT_GT(blocked, 500);
}

}  // namespace
}  // namespace foothold::nav
