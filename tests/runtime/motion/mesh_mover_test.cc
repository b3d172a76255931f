// The mover on triangles, against the mover on the boxes that they are the faces of.
#include <gtest/gtest.h>

#include <vector>

#include "foothold/core/math.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/motion/mover.h"
#include "tests/runtime/geometry/untidy_mesh.h"

namespace foothold {
namespace {

struct TwinWorlds {
  explicit TwinWorlds(int seed) : faces(seed) {}

  void Add(const Vec3& half, const Pose& pose) {
    boxes.AddBody(BoxShape{half}, pose);
    faces.AddBox(half, pose);
  }

  ShapeWorld boxes;
  reference::UntidyMesh faces;
};

TEST(MoverOnAMesh, NeverCatchesOnAnInnerEdgeOfAFloorOrAWall) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "inner edges");
    const Pose frame = {{random.Uniform(-50, 50), 0, random.Uniform(-9, 9)},
                        Quat::FromYaw(seed % 3 == 0 ? 0 : random.Uniform(0, 7))};
    const Vec3 along = Rotate(frame.rotation, {1, 0, seed % 2 * random.Uniform(-0.6, 0.6)});
    const Vec3 across = Rotate(frame.rotation, {0, 1, 0});
    // A wall of no thickness, and at times little higher than a step.
    reference::UntidyMesh faces(seed);
    faces.AddFace(frame.position, along * 12, across * 6, 30);
    faces.AddFace(frame.position, along * 12, {0, 0, seed % 4 == 0 ? 0.6 : 2.5}, 12);
    if (seed % 5 < 3) faces.RoundToFloats();
    ShapeWorld world;
    world.AddBody(faces.Shape());

    const MoverSettings settings;
    MoverState state = PlaceMover(world, settings, frame.position + along + across * 1.5);
    const Vec2 stride = along.xy() * 0.05 - across.xy() * random.Uniform(0.01, 0.05);
    for (int tick = 0; tick < 200; ++tick) {
      const MoveResult result = MoveBy(world, settings, stride, 1.0 / 60, state);
      ASSERT_TRUE(state.grounded) << tick;
      ASSERT_NEAR(Dot(result.moved.xy(), along.xy()), 0.05, 5e-4) << tick;
      ASSERT_LT(Length(result.pushed), 1e-5) << tick;
    }
    EXPECT_NEAR(Dot(state.feet - frame.position, across), 0.33, 1e-4);
  }
}

TEST(MoverOnAMesh, TakesTheStepsAndSlopesThatItTakesOnBoxes) {
  int blocked = 0;
  int climbed = 0;
  for (int seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "twin walks");
    TwinWorlds twins(seed);
    twins.Add({9, 9, 0.5}, {{0, 0, -0.5}});
    const Quat yaw = Quat::FromYaw(random.Uniform(-0.5, 0.5));
    const Pose frame = {{}, yaw};
    if (seed % 2 == 0) {
      const double rise = random.Chance(0.7) ? random.Uniform(0.02, 0.34) : random.Uniform(0.36, 1);
      const double tread = random.Uniform(0.2, 0.6);
      for (int i = 1; i <= 4; ++i)
        twins.Add({(6 - i * tread) / 2, 6, rise / 2},
                  frame * Pose{{(6 + i * tread) / 2, 0, (i - 0.5) * rise}});
    } else {
      const double degrees = random.Chance(0.7) ? random.Uniform(3, 44) : random.Uniform(47, 80);
      const Pose slope = {{}, Quat::FromYawPitchRoll(0, -Radians(degrees), 0)};
      twins.Add({4, 6, 0.1}, frame * slope * Pose{{3.5, 0, -0.1}});
    }
    twins.faces.RoundToFloats();
    ShapeWorld mesh;
    mesh.AddBody(twins.faces.Shape());

    const MoverSettings settings;
    MoverState on_boxes = PlaceMover(twins.boxes, settings, {-1, 0, 0});
    MoverState on_mesh = PlaceMover(mesh, settings, {-1, 0, 0});
    for (int tick = 0; tick < 200; ++tick) {
      const Vec2 stride = {tick < 100 ? 0.04 : -0.04, 0};
      MoveBy(twins.boxes, settings, stride, 1.0 / 60, on_boxes);
      MoveBy(mesh, settings, stride, 1.0 / 60, on_mesh);
      ASSERT_LT(Distance(on_mesh.feet, on_boxes.feet), 2e-3) << tick;
      if (tick == 99) ++(on_boxes.feet.x > 2.9 ? climbed : blocked);
    }
  }
  EXPECT_GT(blocked, 100);
  EXPECT_GT(climbed, 300);
}

TEST(MoverOnAMesh, FallsOffItsEdgeAtABoundedSpeed) {
  reference::UntidyMesh floor(1);
  floor.AddFace({0, 0, 0}, {2, 0, 0}, {0, 2, 0});
  ShapeWorld world;
  world.AddBody(floor.Shape());
  MoverState state = PlaceMover(world, {}, {1, 1, 0});
  ASSERT_TRUE(state.grounded);
  for (int second = 0; second < 100; ++second) MoveBy(world, {}, {1, 0}, 1, state);
  EXPECT_FALSE(state.grounded);
  EXPECT_EQ(state.velocity.z, -1000);
}

}  // namespace
}  // namespace foothold
