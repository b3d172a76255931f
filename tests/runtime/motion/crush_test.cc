// What bodies that press on a character do to it.
#include <gtest/gtest.h>

#include <algorithm>

#include "foothold/core/math.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/motion/mover.h"

namespace foothold {
namespace {

// A character stands at the origin, and a wall faces it at x = 1.
class Press {
 public:
  static constexpr double kSeconds = 1.0 / 60;

  Press() {
    world.AddBody(GroundShape{});
    world.AddBox({{1, -20, 0}, {1.05, 20, 2}});
    state = PlaceMover(world, settings, {});
  }

  void Tick() {
    crushed = MoveBy(world, settings, {}, kSeconds, state).crushed;
    ever_crushed = ever_crushed || crushed;
    highest = std::max(highest, state.feet.z);
  }

  void Drive(BodyHandle body, const Vec3& motion, int ticks) {
    const Pose start = world.StateOf(body).value_or(BodyState{}).pose;
    world.SetVelocity(body, motion / (ticks * kSeconds), {});
    for (int tick = 1; tick <= ticks; ++tick) {
      world.SetPose(body, {start.position + motion * (1.0 * tick / ticks), start.rotation});
      Tick();
    }
    world.SetVelocity(body, {}, {});
    Tick();
  }

  ShapeWorld world;
  MoverSettings settings;
  MoverState state;
  bool crushed = false;
  bool ever_crushed = false;
  double highest = 0;
};

TEST(Crush, ARamHoldsItAgainstTheWallUntilTheRamLeaves) {
  for (const double height : {0.5, 1.0, 2.0}) {
    for (const int ticks : {4, 30, 300}) {
      SCOPED_TRACE(testing::Message() << height << " " << ticks);
      Press press;
      const BodyHandle ram = press.world.AddBox({{-3, -2, 0}, {-0.5, 2, height}});
      press.Drive(ram, {1.5, 0, 0}, ticks);
      EXPECT_TRUE(press.crushed);
      press.Drive(ram, {-1.5, 0, 0}, ticks);
      EXPECT_FALSE(press.crushed);
      EXPECT_EQ(press.highest, 0);
      EXPECT_NEAR(press.state.feet.x, 0.5, 0.21);
      EXPECT_EQ(press.state.feet.y, 0);
    }
  }
}

TEST(Crush, ALeaningRamDoesNotWedgeItUpTheWall) {
  for (const double degrees : {5, 20, 40}) {
    Press press;
    const Pose toe = {{-0.5, 0, 0}, Quat::FromYawPitchRoll(0, -Radians(degrees), 0)};
    press.Drive(press.world.AddBody(BoxShape{{2, 3, 2}}, toe * Pose{{-2, 0, 1}}), {1.3, 0, 0}, 90);
    EXPECT_TRUE(press.crushed) << degrees;
    EXPECT_EQ(press.highest, 0) << degrees;
  }
}

TEST(Crush, ARamAsLowAsAStepSlidesUnderIt) {
  Press press;
  press.Drive(press.world.AddBox({{-3, -2, 0}, {-0.5, 2, 0.15}}), {1.5, 0, 0}, 90);
  EXPECT_FALSE(press.ever_crushed);
  EXPECT_NEAR(press.state.feet.z, 0.15, 1e-6);
}

TEST(Crush, ADoorSqueezesItOutOnlyOfAWideWedge) {
  for (const double degrees : {0, 5, 25, 45}) {
    Press press;
    const Pose face = {{-0.5, 0, 1}, Quat::FromYaw(Radians(degrees))};
    press.Drive(press.world.AddBody(BoxShape{{0.5, 8, 1}}, face * Pose{{-0.5, 0, 0}}), {1.2, 0, 0},
                90);
    EXPECT_EQ(press.ever_crushed, degrees < 15) << degrees;
    EXPECT_EQ(press.highest, 0) << degrees;
    EXPECT_LT(press.state.feet.x, 0.701) << degrees;
  }
}

TEST(Crush, ItSlipsPastTheEdgeOfAThinDoorButNotOfAWideRam) {
  for (const double width : {0.1, 1.0}) {
    Press press;
    press.Drive(press.world.AddBox({{-3, -width / 2, 0}, {-0.5, width / 2, 2}}), {1.1, 0, 0}, 90);
    EXPECT_EQ(press.ever_crushed, width > 0.5) << width;
    EXPECT_EQ(press.highest, 0) << width;
  }
}

TEST(Crush, ALidNeitherThrowsItOutNorPicksItUp) {
  for (const double thickness : {0.05, 1.0}) {
    Press press;
    const BodyHandle lid = press.world.AddBox({{-2, -2, 2}, {2, 2, 2 + thickness}});
    press.Drive(lid, {0, 0, -1.5}, 60);
    EXPECT_TRUE(press.crushed) << thickness;
    press.Drive(lid, {0, 0, 1.5}, 60);
    EXPECT_FALSE(press.crushed) << thickness;
    EXPECT_EQ(press.state.feet, Vec3{}) << thickness;
    EXPECT_EQ(press.highest, 0) << thickness;
  }
}

TEST(Crush, ABodyThatAppearsLiftsItByAtMostAStep) {
  for (const double height : {0.1, 0.35, 0.4, 1.0, 3.0}) {
    Press press;
    press.world.AddBox({{-5, -5, 0}, {5, 5, height}});
    press.Tick();
    EXPECT_EQ(press.crushed, height > 0.35) << height;
    EXPECT_NEAR(press.state.feet.z, press.crushed ? 0 : height, 1e-6) << height;
  }
}

TEST(Crush, ADoorThatAppearsPushesItAside) {
  Press press;
  press.world.AddBox({{-0.05, -2, 0}, {0.15, 2, 2}});
  press.Tick();
  EXPECT_LT(Distance(press.state.feet, {-0.38, 0, 0}), 1e-6);
}

TEST(Crush, AFastLiftFromUnderTheFloorCarriesIt) {
  Press press;
  press.Drive(press.world.AddBox({{-4, -4, -3}, {0.9, 4, -0.1}}), {0, 0, 1.2}, 2);
  EXPECT_FALSE(press.ever_crushed);
  EXPECT_NEAR(press.state.feet.z, 1.1, 1e-6);
}

TEST(Crush, ACharacterThatIsPlacedInAPlatformStandsOnIt) {
  Press press;
  press.world.AddBox({{-5, -5, 0}, {0.9, 5, 0.8}});
  const MoverState placed = PlaceMover(press.world, press.settings, {-2, 0, 0});
  EXPECT_TRUE(placed.grounded);
  EXPECT_LT(Distance(placed.feet, {-2, 0, 0.8}), 1e-6);
}

}  // namespace
}  // namespace foothold
