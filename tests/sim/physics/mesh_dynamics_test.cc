// Dynamic bodies on meshes, and in worlds with no ground.
#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/math.h"
#include "tests/runtime/geometry/untidy_mesh.h"
#include "tests/sim/physics/worlds.h"

namespace foothold::sim {
namespace {

// A square sheet 12 m wide about the body's origin.
BodyDefinition Sheet(int seed, int most_cuts, const Pose& pose) {
  reference::UntidyMesh faces(seed);
  faces.AddFace({-6, -6, 0}, {12, 0, 0}, {0, 12, 0}, most_cuts);
  return {"sheet", {{faces.Shape()}}, pose};
}

std::unique_ptr<PhysicsWorld> WithoutGround(std::vector<BodyDefinition> bodies) {
  return *PhysicsWorld::Create({.bodies = std::move(bodies), .ground = Ground::kNone});
}

TEST(MeshDynamics, BodiesOfEachShapeComeToRestOnCoarseAndFineTriangles) {
  const std::vector<Shape> shapes = {BoxShape{{0.4, 0.3, 0.25}}, SphereShape{0.25},
                                     CylinderShape{0.4, 0.25}};
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Vec3 place = {seed % 2 * 5000.0, 0, -7};
    const Vec3 start = place + Vec3{0.37 * seed - 2, 0.5, 1.5};
    const auto world =
        WithoutGround({{"", {{shapes[seed % 3]}}, {start}, Motion::kDynamic},
                       Sheet(seed, seed < 6 ? 2 : 40, {place, Quat::FromYaw(seed)})});
    Advance(*world, 120);
    EXPECT_NEAR(PositionOf(*world, 0).z, -6.75, 2e-3);
    EXPECT_LT(Distance(PositionOf(*world, 0).xy(), start.xy()), 0.05);
    EXPECT_FALSE(StateOf(*world, 0).IsMoving());
  }
}

TEST(MeshDynamics, ABallRollsDownASlopeOfTrianglesAsTheoryHasIt) {
  const double slope = Radians(10);
  const Quat tilt = Quat::FromYawPitchRoll(0, slope, 0);
  const Vec3 start = Rotate(tilt, {-5, 0.3, 0.25});
  const auto world = WithoutGround(
      {{"", {{SphereShape{0.25}}}, {start}, Motion::kDynamic}, Sheet(3, 30, {{}, tilt})});
  Advance(*world, 180);
  const double expected = 5.0 / 7 * 9.81 * Sin(slope) * 3 * 3 / 2;
  EXPECT_NEAR(Distance(PositionOf(*world, 0), start), expected, 0.03 * expected);
}

TEST(MeshDynamics, ACrateSlidesOverInnerEdgesAsFarAsOverABox) {
  const auto stop = [](BodyDefinition floor) {
    const auto world =
        WithoutGround({Block("", {0.5, 0.5, 0.1}, {-4, 0.1, 0.1}, Motion::kDynamic, {8, 0, 0}),
                       std::move(floor)});
    Advance(*world, 120);
    return PositionOf(*world, 0);
  };
  const Vec3 expected = stop(Block("", {6, 6, 1}, {0, 0, -1}));
  for (int seed = 0; seed < 5; ++seed)
    EXPECT_LT(Distance(stop(Sheet(seed, 30, {})), expected), 0.3) << seed;
}

TEST(MeshDynamics, AMeshCarriesACrateUntilItIsRemovedAndTheCrateThenLeavesTheWorld) {
  const auto world = WithoutGround({Crate({0, 0, 0.25}), Sheet(1, 8, {})});
  world->MoveTo(1, {2, 0, -150}, 3600);
  Advance(*world, 3660);
  EXPECT_LT(Distance(PositionOf(*world, 0), {2, 0, -149.75}), 0.05);
  world->Remove(1);
  Advance(*world, 300);
  EXPECT_FALSE(world->present(0));
  world->Spawn(1);
  world->Spawn(0);
  Advance(*world, 60);
  EXPECT_NEAR(PositionOf(*world, 0).z, 0.25, 2e-3);
}

TEST(MeshDynamics, AFastCrateDoesNotPassThroughAWallFromEitherSide) {
  for (const double side : {-1, 1}) {
    const auto world =
        *PhysicsWorld::Create({{Crate({3 * side, 0.2, 2}, {-40 * side, 0, 0}),
                                Sheet(2, 6, {{}, Quat::FromYawPitchRoll(0, kPi / 2, 0)})}});
    Advance(*world, 30);
    EXPECT_GT(PositionOf(*world, 0).x * side, 0.2);
  }
}

TEST(MeshDynamics, ARestoredWorldGoesOnAlike) {
  const auto make = [] {
    return WithoutGround(
        {Crate({0, 0, 1}, {3, 1, 0}), Sheet(1, 20, {{}, Quat::FromYawPitchRoll(0, 0.2, 0)})});
  };
  const auto original = make();
  Advance(*original, 35);
  Archive saved;
  original->Persist(saved);
  const auto restored = make();
  Archive reading(saved.bytes());
  restored->Persist(reading);
  ASSERT_TRUE(reading.Finish().ok());
  Advance(*original, 90);
  Advance(*restored, 90);
  EXPECT_EQ(HashOf(*restored), HashOf(*original));
}

}  // namespace
}  // namespace foothold::sim
