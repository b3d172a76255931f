#include "foothold/motion/mover.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/shape_world.h"
#include "runtime/core/random.h"
#include "runtime/motion/walker.h"
#include "tests/runtime/geometry/reference.h"
#include "tests/support/heap/allocations.h"

namespace foothold {
namespace {

constexpr double kDt = 1.0 / 60;

class Mover : public testing::Test {
 protected:
  Mover() { Reset(); }

  void Reset() {
    world = ShapeWorld();
    world.AddBody(GroundShape{});
    Place({});
  }

  void Place(const Vec3& feet) { state = PlaceMover(world, settings, feet); }

  // A slab whose top rises toward +X from the floor at x = 1.
  BodyHandle AddRamp(double degrees, double length = 6) {
    const Pose foot = {{1, 0, 0}, Quat::FromYawPitchRoll(0, -Radians(degrees), 0)};
    return world.AddBody(BoxShape{{length / 2, 5, 0.1}}, foot * Pose{{length / 2, 0, -0.1}});
  }

  // A wall from the origin along `radians`, on the left or right of that line.
  void AddWall(double radians, double side) {
    world.AddBody(BoxShape{{10, 0.1, 2}},
                  Pose{{}, Quat::FromYaw(radians)} * Pose{{9, side * 0.1, 2}});
  }

  MoveResult Step(Vec2 displacement) {
    const MoveResult result = MoveBy(world, settings, displacement, kDt, state);
    EXPECT_LT(Penetration(), 1e-3);
    return result;
  }

  // Takes steps that must all be whole, and on the ground.
  void Stroll(Vec2 displacement, int steps) {
    for (int step = 0; step < steps; ++step) {
      const MoveResult result = Step(displacement);
      ASSERT_FALSE(result.blocked) << "at x = " << state.feet.x;
      ASSERT_LT(Distance(result.moved.xy(), displacement), 1e-9);
      ASSERT_TRUE(state.grounded) << "at x = " << state.feet.x;
    }
  }

  MoveResult Push(Vec2 displacement, int steps) {
    for (int step = 1; step < steps; ++step) Step(displacement);
    return Step(displacement);
  }

  double Penetration() const {
    std::vector<ShapeHandle> shapes;
    world.ShapesIn({state.feet - Vec3{1, 1, 1}, state.feet + Vec3{1, 1, 3}}, {}, shapes);
    double deepest = 0;
    for (const ShapeHandle shape : shapes) {
      const Capsule body = {state.feet, settings.radius, settings.height};
      deepest = std::max(deepest, -reference::CapsuleDistance(world.Describe(shape)->shape, body));
    }
    return deepest;
  }

  ShapeWorld world;
  MoverSettings settings;
  MoverState state;
};

TEST_F(Mover, WalksExactlyOverAbuttingTiles) {
  for (int tile = -1; tile < 12; ++tile)
    world.AddBox({{tile * 0.3, -1, 0}, {(tile + 1) * 0.3, 1, 0.7}});
  Place({0, 0, 0.7});
  for (int step = 0; step < 100; ++step) {
    Stroll({0.03, 0.001}, 1);
    ASSERT_NEAR(state.feet.z, 0.7, 1e-12);
  }
}

TEST_F(Mover, KeepsItsSkinFromAWallAndSlidesAlongItsSeams) {
  const BodyHandle first = world.AddBox({{-1, 1, 0}, {2, 2, 2}});
  for (int x = 2; x < 8; ++x) world.AddBox({{1.0 * x, 1, 0}, {x + 1.0, 2, 2}});
  EXPECT_EQ(Push({0.03, 0.03}, 30).blocker, first);
  Push({0.03, 0.03}, 170);
  EXPECT_LT(Distance(state.feet, {6, 0.67, 0}), 1e-6);
}

TEST_F(Mover, PassesWallsAndCornersAtExactlyItsFootprint) {
  world.AddBox({{1, 0.33, 0}, {2, 1, 2}});
  world.AddBox({{1.5, -1, 0}, {3, -0.33, 2}});
  Stroll({0.04, 0}, 100);
}

TEST_F(Mover, SettlesInCornersOfAnyAngle) {
  for (const double degrees : {15, 45, 90, 135, 170}) {
    SCOPED_TRACE(degrees);
    Reset();
    const double half = Radians(degrees / 2);
    AddWall(half, 1);
    AddWall(-half, -1);
    Place({5, 0.2, 0});
    Push({-0.1, 0.002}, 400);
    const Vec3 settled = state.feet;
    EXPECT_TRUE(Push({-0.1, 0.002}, 5).blocked && state.grounded);
    EXPECT_LT(Distance(state.feet, settled), 1e-8);
    EXPECT_LT(Distance(settled, {0.33 / Sin(half), 0, 0}), 1e-5);
  }
}

TEST_F(Mover, StopsAtAGapALittleTooNarrow) {
  world.AddBox({{1, 0.32, 0}, {2, 2, 2}});
  world.AddBox({{1, -2, 0}, {2, -0.32, 2}});
  EXPECT_TRUE(Push({0.05, 0.001}, 100).blocked && state.grounded);
  EXPECT_NEAR(state.feet.x, 1 - std::sqrt(0.33 * 0.33 - 0.32 * 0.32), 1e-5);
}

TEST_F(Mover, NeverTunnels) {
  world.AddBox({{30, -5, 0}, {30.001, 5, 2}});
  EXPECT_TRUE(Step({100, 0}).blocked);
  EXPECT_NEAR(state.feet.x, 29.67, 1e-6);
  state = {.feet = {30, 0, 9}, .velocity = {0, 0, -900}};
  Step({});
  EXPECT_EQ(state.feet.z, 2);
}

TEST_F(Mover, ClimbsAStepOfItsHeightAndNeverAHigherOne) {
  for (const double limit : {0.0, 0.05, 0.2, 0.35, 0.6}) {
    for (const Vec2 stride : {Vec2{0.004, 0}, Vec2{0.033, 0.05}, Vec2{0.25, 0}, Vec2{2, 0.5}}) {
      for (const double excess : {0.0, 0.002}) {
        SCOPED_TRACE(testing::Message() << limit << " + " << excess << " at " << stride.x);
        settings.step_height = limit;
        Reset();
        world.AddBox({{1, -50, -1}, {9, 50, limit + excess}});
        EXPECT_EQ(ClearDistance(world, settings, {}, stride * (2 / stride.x)).blocked, excess > 0);
        const int steps = static_cast<int>(2 / stride.x);
        if (excess > 0) {
          EXPECT_TRUE(Push(stride, steps).blocked);
        } else {
          Stroll(stride, steps);
        }
        EXPECT_NEAR(state.feet.z, excess > 0 ? 0 : limit, 1e-9);
      }
    }
  }
}

TEST_F(Mover, WalksUpAndDownStairs) {
  for (const double thickness : {0.04, 2.0}) {
    Reset();
    for (int i = 1; i <= 8; ++i) {
      world.AddBox(
          {{0.75 + i * 0.25, -1, i * 0.19 - thickness}, {i == 8 ? 9 : 1 + i * 0.25, 1, i * 0.19}});
    }
    EXPECT_LT(Distance(ClearDistance(world, settings, {}, {4, 0}).feet, {4, 0, 1.52}), 1e-9);
    Stroll({0.04, 0}, 100);
    EXPECT_NEAR(state.feet.z, 1.52, 1e-9);
    Stroll({-0.04, 0}, 100);
    EXPECT_EQ(state.feet.z, 0);
  }
}

// The shelf lets the near rim bear the capsule, and is more than a step below the far one.
TEST_F(Mover, AWallOfThinLedgesIsAWall) {
  for (const double course : {0.01, 0.1, 0.3}) {
    for (const double set_back : {0.003, 0.05, 0.15}) {
      Reset();
      for (int i = 0; i * course < 2; ++i)
        world.AddBox({{1 + i * course * set_back, -2, i * course}, {5, 2, (i + 1) * course}});
      for (int step = 0; step < 120; ++step) Step({0.04, 0});
      EXPECT_LT(state.feet.z, 0.5) << course << " m high, set back by " << set_back << " of that";
    }
  }
}

TEST_F(Mover, StepsOntoABlockAtTheEndOfACrack) {
  // Straight out from where the mover meets the block, there is only the crack.
  world.AddBox({{-2, -2, 0}, {1, -0.01, 1}});
  world.AddBox({{-2, 0.01, 0}, {1, 2, 1}});
  world.AddBox({{1, -2, 0}, {4, 2, 1.2}});
  Place({0, 0, 1});
  for (int step = 0; step < 60; ++step) Step({0.04, 0});
  EXPECT_NEAR(state.feet.z, 1.2, 1e-6);
}

TEST_F(Mover, StepsFromTheRimThatItHangsOnAcrossACrack) {
  for (const double far_top : {1.07, 1.3}) {
    SCOPED_TRACE(far_top);
    Reset();
    world.AddBox({{-1, -1, 0}, {1, 1, 1}});
    world.AddBox({{1, -1, 0}, {1.1, 1, 0.7}});
    world.AddBox({{1.6, -1, 0}, {4, 1, far_top}});
    Place({1.26, 0, 0.8});
    ASSERT_TRUE(state.grounded);
    ASSERT_NEAR(state.feet.z, 1 + std::sqrt(0.33 * 0.33 - 0.26 * 0.26) - 0.33, 1e-6);
    const bool too_high = far_top - state.feet.z > settings.step_height;
    EXPECT_EQ(Step({0.3, 0}).blocked, too_high);
    Push({0.04, 0}, 20);
    EXPECT_EQ(std::abs(state.feet.z - far_top) > 1e-9, too_high);
  }
}

TEST_F(Mover, ClimbsALowLogAndAThresholdUnderALintel) {
  world.AddBody(CylinderShape{0.15, 2}, {{1, 0, 0.15}, Quat::FromYawPitchRoll(0, 0, kPi / 2)});
  world.AddBox({{3, -1, 0}, {3.2, 1, 0.05}});
  world.AddBox({{3, -1, 1.89}, {3.2, 1, 3}});
  EXPECT_FALSE(ClearDistance(world, settings, {}, {4, 0}).blocked);
  Stroll({0.04, 0}, 100);
}

TEST_F(Mover, ClimbsALowLogFromItsEnd) {
  settings.radius = 0.2;
  world.AddBody(CylinderShape{0.24, 1}, {{2, 0, 0.1}, Quat::FromYawPitchRoll(0, kPi / 2, 0)});
  for (const double y : {0.0, 0.1, 0.19, 0.21, 0.23, 0.3}) {
    SCOPED_TRACE(y);
    Place({0, y, 0});
    EXPECT_FALSE(ClearDistance(world, settings, state.feet, {4, 0}).blocked);
    Stroll({0.04, 0}, 100);
  }
}

TEST_F(Mover, WalksUpAndDownSlopesToItsLimit) {
  for (const double step_height : {0.0, 0.35}) {
    for (const double degrees : {5, 30, 45}) {
      settings.step_height = step_height;
      Reset();
      AddRamp(degrees);
      const auto resting = [&](double radius) {
        return 3 * Tan(Radians(degrees)) + radius / Cos(Radians(degrees)) - radius;
      };
      EXPECT_NEAR(ClearDistance(world, settings, {}, {4, 0}).feet.z, resting(0.3), 1e-6);
      Stroll({0.05, 0.01}, 80);
      Stroll({}, 30);
      EXPECT_NEAR(state.feet.z, resting(0.33), 1e-6);
      Stroll({-0.5, 0}, 8);
      EXPECT_EQ(state.feet.z, 0);
    }
  }
}

TEST_F(Mover, CrossesAnyLipBetweenARampAndItsLanding) {
  for (const double degrees : {14, 40}) {
    for (const double lip_mm :
         {-100.0, -5.0, -1.0, -0.3, -0.1, 0.0, 0.05, 0.1, 0.2, 0.3, 1.0, 5.0, 100.0}) {
      for (const double gap : {-4e-4, 0.0, 4e-4}) {
        SCOPED_TRACE(testing::Message() << degrees << " degrees, " << lip_mm << " mm, " << gap);
        Reset();
        AddRamp(degrees, 2);
        const double height = 2 * Sin(Radians(degrees)) - lip_mm / 1000;
        world.AddBox({{1 + 2 * Cos(Radians(degrees)) + gap, -5, 0}, {9, 5, height}});
        EXPECT_FALSE(ClearDistance(world, settings, {}, {4, 0}).blocked);
        Stroll({0.04, 0}, 100);
        EXPECT_NEAR(state.feet.z, height, 1e-9);
        EXPECT_FALSE(ClearDistance(world, settings, state.feet, {-4, 0}).blocked);
        Stroll({-0.04, 0}, 100);
        EXPECT_EQ(state.feet.z, 0);
      }
    }
  }
}

TEST_F(Mover, CrossesATiltedBeamOnlyIfItIsNoHigherThanAStep) {
  for (const double radius : {0.15, 0.2, 0.4}) {
    for (int degrees = -80; degrees <= 80; degrees += 10) {
      for (const double top : {0.12, 0.25, 0.34, 0.8}) {
        SCOPED_TRACE(testing::Message() << radius << " m, " << degrees << " degrees, " << top);
        settings.radius = radius;
        Reset();
        const double tilt = Radians(degrees);
        const double z = top - 0.12 * std::abs(Sin(tilt)) - 0.1 * Cos(tilt);
        world.AddBody(BoxShape{{0.12, 5, 0.1}}, {{1, 0, z}, Quat::FromYawPitchRoll(0, tilt, 0)});
        const bool too_high = top > settings.step_height;
        EXPECT_EQ(ClearDistance(world, settings, {}, {2, 0.2}).blocked, too_high);
        Push({0.04, 0.004}, 50);
        EXPECT_EQ(state.feet.x < 2 - 1e-6, too_high);
      }
    }
  }
}

TEST_F(Mover, ASteepSlopeIsAWallAndNoPlaceToStand) {
  const BodyHandle slope = AddRamp(47);
  EXPECT_EQ(ClearDistance(world, settings, {}, {4, 0}).blocker, slope);
  EXPECT_EQ(Push({0.05, 0.01}, 60).blocker, slope);
  EXPECT_TRUE(state.grounded);
  EXPECT_NEAR(state.feet.z, 0, 1e-6);
  EXPECT_NEAR(state.feet.y, 0.6, 1e-6);
  Place({3, 0, 3});
  Push({}, 90);
  EXPECT_NEAR(state.feet.z, 0, 1e-6);
}

TEST_F(Mover, WalksOffALedgeAndFalls) {
  world.AddBox({{-1, -1, 0}, {1, 1, 3}});
  Place({0, 0, 3});
  EXPECT_LT(Distance(ClearDistance(world, settings, state.feet, {3, 0}).feet, {3, 0, 0}), 1e-9);
  EXPECT_FALSE(Push({0.05, 0}, 30).blocked || state.grounded);
  Push({0.05, 0}, 30);
  EXPECT_TRUE(state.grounded);
  EXPECT_EQ(state.feet.z, 0);
}

TEST_F(Mover, AcceleratesBrakesAndJumpsAsItsSettingsSay) {
  for (int tick = 0; tick < 6; ++tick) Walk(world, settings, {0, 5}, false, kDt, state);
  EXPECT_NEAR(state.velocity.y, 2.8, 1e-9);
  EXPECT_NEAR(state.heading_radians, kPi / 2, 1e-12);
  for (int tick = 0; tick < 3; ++tick) Walk(world, settings, {}, false, kDt, state);
  EXPECT_NEAR(state.velocity.y, 1.2, 1e-9);
  Place({});
  Walk(world, settings, {}, true, kDt, state);
  for (int tick = 1; tick < 15; ++tick) Walk(world, settings, {5, 0}, true, kDt, state);
  EXPECT_NEAR(state.feet.z, 7 * 0.25 - 12 * 0.25 * 0.25, 1e-9);
  EXPECT_NEAR(state.velocity.x, 28 * 0.45 * 14 * kDt, 1e-9);
}

TEST_F(Mover, ACeilingEndsAJump) {
  world.AddBox({{-1, -1, 2}, {1, 1, 2.01}});
  double highest = 0;
  for (int tick = 0; tick < 12; ++tick) {
    Walk(world, settings, {}, tick == 0, kDt, state);
    highest = std::max(highest, state.feet.z);
  }
  // The skin overhead is 2.5 mm thinner than at the sides.
  EXPECT_NEAR(highest, 2 - 1.8 - 0.0275, 1e-6);
  EXPECT_TRUE(state.grounded);
}

TEST_F(Mover, NeitherSticksToACubesEdgeNorIsKickedByIt) {
  world.AddBox({{0, -1, 0}, {2, 1, 1}});
  for (int centimetres = -32; centimetres <= 10; centimetres += 2) {
    const double x = centimetres * 0.01;
    Place({x, 0, 2});
    for (int tick = 0; tick < 60; ++tick) Walk(world, settings, {}, false, kDt, state);
    EXPECT_TRUE(state.grounded);
    EXPECT_TRUE(state.feet.z == 0 || state.feet.z > 0.9) << x;
    EXPECT_NEAR(state.feet.x, state.feet.z == 0 ? -0.33 : x, 0.05) << x;
  }
}

TEST_F(Mover, RidesALiftWithoutDipOrBounce) {
  const BodyHandle lift = world.AddBody(BoxShape{{1, 1, 0.02}}, {{0, 0, 0.5}});
  Place({0.2, 0, 0.52});
  for (int tick = 0; tick < 120; ++tick) {
    const double z = 0.5 + 0.3 * (60 - std::abs(tick - 60));
    world.SetPose(lift, {{0, 0, z}});
    Stroll({}, 2);
    ASSERT_LT(Distance(state.feet, {0.2, 0, z + 0.02}), 1e-9);
  }
}

TEST_F(Mover, RidesATurningPlatformWithoutDrift) {
  const BodyHandle platform = world.AddBody(CylinderShape{3, 0.5});
  Place({2, 0, 0.5});
  Pose pose;
  for (int tick = 1; tick <= 3000; ++tick) {
    pose = {{0.02 * tick, 0, 0}, Quat::FromYaw(0.03 * tick)};
    world.SetPose(platform, pose);
    Stroll({}, 2);
  }
  EXPECT_LT(Distance(state.feet, ToWorld(pose, {2, 0, 0.5})), 1e-9);
  EXPECT_NEAR(state.heading_radians, std::remainder(90, 2 * kPi), 1e-9);
}

TEST_F(Mover, LandsWhereItJumpedOnAMovingPlatformAndIsSweptOffByAWall) {
  const BodyHandle platform = world.AddBody(BoxShape{{1, 1, 0.5}});
  world.SetVelocity(platform, {3, 0, 0}, {});
  world.AddBox({{5, -5, 0.6}, {5.01, 5, 3}});
  Place({0, 0, 0.5});
  for (int tick = 1; tick <= 200; ++tick) {
    world.SetPose(platform, {{3 * kDt * tick, 0, 0}});
    Walk(world, settings, {}, tick == 5, kDt, state);
    if (tick == 60) EXPECT_LT(Distance(state.feet, {3, 0, 0.5}), 0.051);
  }
  EXPECT_LT(Distance(state.feet, {4.67, 0, 0}), 1e-6);
}

TEST_F(Mover, ReportsBeingCrushedInAClosedRoom) {
  for (const double side : {-1, 1}) {
    world.AddBody(BoxShape{{0.1, 2, 2}}, {{side, 0, 2}});
    world.AddBody(BoxShape{{2, 0.1, 2}}, {{0, side, 2}});
  }
  world.AddBox({{-2, -2, 1.5}, {2, 2, 5}});
  EXPECT_TRUE(MoveBy(world, settings, {}, kDt, state).crushed);
  EXPECT_EQ(state.feet, Vec3{});
}

TEST_F(Mover, ClearDistanceUsesTheBareBody) {
  world.AddBox({{1, 0.3, 0}, {2, 1, 2}});
  world.AddBox({{2, -1, 1.8}, {3, 1, 2}});
  const BodyHandle beam = world.AddBox({{5, -1, 1.4}, {6, 1, 2}});
  EXPECT_EQ(ClearDistance(world, settings, {}, {4, 0}).distance, 4);
  const Clearance clearance = ClearDistance(world, settings, {}, {9, 0});
  EXPECT_NEAR(clearance.distance, 4.7, 1e-9);
  EXPECT_EQ(clearance.blocker, beam);
}

TEST_F(Mover, ClearDistanceSeesWhatStandsAtTheFootOfARamp) {
  AddRamp(30);
  world.AddBox({{-2, -1, 0}, {-1, 1, 0.5}});
  Place({4, 0, std::sqrt(3)});
  EXPECT_NEAR(ClearDistance(world, settings, state.feet, {-9, 0}).distance, 4.7, 1e-9);
}

TEST_F(Mover, IsInsideAShapeOnlyWhenCrushedAndRestoresExactly) {
  for (int seed = 0; seed < 60; ++seed) {
    RandomStream random(seed, "clutter");
    Reset();
    for (int i = 0; i < 25; ++i) {
      const Vec3 place = WithZ(reference::RandomPoint(random, 4).xy(), random.Uniform(-0.5, 1.5));
      world.AddBody(reference::RandomShape(random), {place, reference::RandomRotation(random)});
    }
    const BodyHandle pusher = world.AddBody(BoxShape{{0.4, 2, 0.6}}, {{-5, 0, 0.6}});
    Place({0, 0, 4});
    Vec2 wanted;
    for (int tick = 0; tick < 250; ++tick) {
      world.SetPose(pusher, {{-5 + 0.04 * tick, 0, 0.6}});
      if (tick % 25 == 0) wanted = reference::RandomPoint(random, 6).xy() - state.feet.xy();
      const bool jump = random.Chance(0.02);
      Archive saved;
      state.Persist(saved);
      MoverState twin;
      Archive reading(saved.bytes());
      twin.Persist(reading);

      const bool crushed = Walk(world, settings, wanted, jump, kDt, state).crushed;
      ASSERT_TRUE(crushed || Penetration() < 1e-3) << seed << " " << tick;
      // Only the pusher can crush it.
      const Capsule body = {state.feet, settings.radius, settings.height};
      const PosedShape ram = {BoxShape{{0.4, 2, 0.6}}, world.StateOf(pusher)->pose};
      ASSERT_TRUE(!crushed || SignedDistance(ram, body) < 0) << seed << " " << tick;
      Walk(world, settings, wanted, jump, kDt, twin);
      Hasher ours;
      Hasher theirs;
      state.Hash(ours);
      twin.Hash(theirs);
      ASSERT_EQ(ours.value(), theirs.value());
    }
  }
}

TEST_F(Mover, NeitherItNorTheGuardAllocates) {
  world.AddBox({{1, -5, 0}, {9, 5, 0.2}});
  world.AddBox({{4, -5, 0}, {5, 5, 3}});
  int blocked = 0;
  int warned = 0;
  EXPECT_EQ(AllocationsOf([&] {
              for (int tick = 0; tick < 200; ++tick) {
                warned += ClearDistance(world, settings, state.feet, {1, 0}).blocked;
                blocked += Walk(world, settings, {2, 0.5}, tick == 60, kDt, state).blocked;
              }
            }),
            0);
  EXPECT_EQ(state.feet.z, 0.2);
  EXPECT_GT(blocked, 0);
  EXPECT_GT(warned, blocked);
}

TEST(SlopeCosine, IsTheCosineWhateverWasAskedBefore) {
  for (const double radians : {0.0, 0.7, 0.7, 0.3, 0.0, 0.7})
    EXPECT_EQ(SlopeCosine(radians), Cos(radians));
}

}  // namespace
}  // namespace foothold
