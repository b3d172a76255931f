#include "sim/physics/physics_world.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/math.h"
#include "runtime/core/random.h"
#include "tests/sim/physics/worlds.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

TEST(PhysicsWorld, SpawnsAndRemovesWithNewHandles) {
  BodyDefinition door = Block("door", {1, 1, 1}, {5, 0, 1});
  door.absent = true;
  const auto world = *PhysicsWorld::Create({{door}});
  EXPECT_TRUE(world->collision().changes().empty());
  EXPECT_EQ(world->NameOf(TopAt(*world, {5, 0}).body), "ground");
  world->Spawn(world->FindBody("door").value());
  const BodyHandle first = world->handle(0);
  EXPECT_EQ(world->NameOf(TopAt(*world, {5, 0}).body), "door");
  EXPECT_EQ(world->collision().changes().size(), 1);
  world->MoveTo(0, {9, 0, 1}, 0);
  EXPECT_EQ(TopAt(*world, {9, 0}).point.z, 2);
  world->Remove(0);
  EXPECT_FALSE(world->present(0));
  world->Spawn(0);
  EXPECT_FALSE(world->collision().IsValid(first));
  EXPECT_EQ(PositionOf(*world, 0), (Vec3{5, 0, 1}));
}

TEST(PhysicsWorld, AddsAndRemovesObstacles) {
  const auto world = *PhysicsWorld::Create({{Block("wall", {1, 1, 1}, {9, 9, 1})}});
  const uint64_t before = HashOf(*world);
  const BodyHandle obstacle = world->AddObstacle({{0, 0, 0}, {1, 1, 2}});
  EXPECT_NE(HashOf(*world), before);
  EXPECT_EQ(TopAt(*world, {0.5, 0.5}).body, obstacle);
  EXPECT_FALSE(world->RemoveObstacle(world->handle(0)));
  EXPECT_TRUE(world->RemoveObstacle(obstacle));
  EXPECT_FALSE(world->RemoveObstacle(obstacle));
  EXPECT_EQ(TopAt(*world, {0.5, 0.5}).point.z, 0);
}

TEST(PhysicsWorld, HashesThePosesOfMovingBodies) {
  const auto hash_at_speed = [](Motion motion, double speed) {
    const auto world =
        *PhysicsWorld::Create({{Block("cart", {1, 1, 1}, {0, 0, 5}, motion, {speed, 0, 0})}});
    Advance(*world, 1);
    return HashOf(*world);
  };
  for (const Motion motion : {Motion::kKinematic, Motion::kDynamic}) {
    EXPECT_EQ(hash_at_speed(motion, 1), hash_at_speed(motion, 1));
    EXPECT_NE(hash_at_speed(motion, 1), hash_at_speed(motion, 1 + 1e-9));
  }
}

TEST(PhysicsWorld, AKinematicBodyFollowsItsVelocityAndThenAMove) {
  BodyDefinition cart = Block("cart", {1, 1, 1}, {0, 0, 1}, Motion::kKinematic, {2, 0, 0});
  cart.yaw_radians_per_second = kPi / 2;
  const auto world = *PhysicsWorld::Create({{cart, Block("gate", {1, 1, 1}, {9, 9, 1})}, "", 0.1});
  Advance(*world, 10);
  EXPECT_LT(Distance(ToWorld(StateOf(*world, 0).pose, {1, 0, 0}), {2, 1, 1}), 1e-12);
  world->MoveTo(0, {2, 4, 1}, 4);
  world->MoveTo(1, {9, 9, 5}, 2);
  Advance(*world, 1);
  EXPECT_EQ(PositionOf(*world, 0), (Vec3{2, 1, 1}));
  EXPECT_EQ(PositionOf(*world, 1), (Vec3{9, 9, 3}));
  EXPECT_NEAR(StateOf(*world, 0).linear_velocity.y, 10, 1e-12);
  Advance(*world, 9);
  EXPECT_EQ(PositionOf(*world, 0), (Vec3{2, 4, 1}));
  EXPECT_EQ(StateOf(*world, 1).linear_velocity, Vec3{});
}

TEST(PhysicsWorld, CratesFallStackAndGoQuiet) {
  for (const double tick_seconds : {1.0 / 60, 0.25}) {
    const auto world = *PhysicsWorld::Create(
        {{Crate({0, 0, 3}), Crate({0.05, 0, 3.6}), Crate({0, 0.05, 4.2})}, "", tick_seconds});
    Advance(*world, static_cast<int>(std::lround(0.5 / tick_seconds)));
    EXPECT_NEAR(PositionOf(*world, 0).z, 3 - 9.81 / 8, 0.01);
    Advance(*world, static_cast<int>(3 / tick_seconds));
    EXPECT_NEAR(PositionOf(*world, 2).z, 1.25, 1e-3);
    world->ClearChanges();
    Advance(*world, static_cast<int>(10 / tick_seconds));
    EXPECT_EQ(world->collision().changes().size(), 0);
  }
}

TEST(PhysicsWorld, APlatformCarriesItsCrate) {
  for (const Vec3& velocity : {Vec3{1, 0, 0}, Vec3{0, 0, 2}, Vec3{0.5, 0, -2}}) {
    BodyDefinition platform = Block("", {1, 1, 0.02}, {0, 0, 9}, Motion::kKinematic, velocity);
    platform.yaw_radians_per_second = 0.5;
    const auto world =
        *PhysicsWorld::Create({{platform, Crate({0.5, 0, 9.27}, velocity + Vec3{0, 0.25, 0})}});
    for (int tick = 0; tick < 180; ++tick) {
      Advance(*world, 1);
      const Vec3 on_board = ToLocal(StateOf(*world, 0).pose, PositionOf(*world, 1));
      ASSERT_NEAR(on_board.z, 0.27, 1e-3);
      ASSERT_LT(Distance(on_board.xy(), {0.5, 0}), 0.01);
    }
  }
}

TEST(PhysicsWorld, ACrateRestsOnEveryKindOfShapeAndFallsWhenItGoes) {
  for (const Shape& shape : std::vector<Shape>{BoxShape{{1, 1, 1}}, SphereShape{1},
                                               CylinderShape{1, 1}, CapsuleShape{0.5, 0.5}}) {
    const auto world = *PhysicsWorld::Create({{{"", {{shape}}, {{0, 0, 1}}}, Crate({0, 0, 2.3})}});
    Advance(*world, 30);
    EXPECT_NEAR(PositionOf(*world, 1).z, 2.25, 1e-3);
    world->Remove(0);
    Advance(*world, 90);
    EXPECT_NEAR(PositionOf(*world, 1).z, 0.25, 1e-3);
  }
}

TEST(PhysicsWorld, ARemovedCrateHoldsNothingUpAndRespawnsAsDefined) {
  // Flat, since a cube would tip over instead of sliding.
  const BodyDefinition sledge =
      Block("", {0.5, 0.5, 0.05}, {5, 0, 0.05}, Motion::kDynamic, {3, 0, 0});
  const auto world = *PhysicsWorld::Create({{Crate({0, 0, 0.25}), Crate({0, 0, 0.75}), sledge}});
  Advance(*world, 40);
  const Vec3 slid_to = PositionOf(*world, 2);
  EXPECT_NEAR(slid_to.x, 5 + 9 / (2 * 9.81), 0.05);
  world->Remove(0);
  world->Spawn(2);
  Advance(*world, 40);
  EXPECT_NEAR(PositionOf(*world, 1).z, 0.25, 1e-3);
  EXPECT_LT(Distance(PositionOf(*world, 2), slid_to), 0.05);
}

TEST(PhysicsWorld, ACrateThatHasLongBeenAtRestStillResponds) {
  const auto world =
      *PhysicsWorld::Create({{Crate({0, 0, 2.25}), Block("shelf", {1, 1, 0.5}, {0, 0, 1.5}),
                              Block("ram", {0.5, 1, 0.5}, {-9, 0, 0.5}, Motion::kKinematic)}});
  const BodyHandle obstacle = world->AddObstacle({{-1, -1, 0}, {1, 1, 1}});
  Advance(*world, 300);
  world->MoveTo(1, {0, 9, 1.5}, 0);
  Advance(*world, 300);
  EXPECT_NEAR(PositionOf(*world, 0).z, 1.25, 1e-3);
  world->RemoveObstacle(obstacle);
  Advance(*world, 300);
  EXPECT_NEAR(PositionOf(*world, 0).z, 0.25, 1e-3);
  world->MoveTo(2, {1, 0, 0.5}, 600);
  Advance(*world, 660);
  EXPECT_NEAR(PositionOf(*world, 0).x, 1.8, 0.06);
}

TEST(PhysicsWorld, ACrateNeverPassesAThinWallHoweverFarOrFast) {
  for (const double speed : {12, 40, 150}) {
    const double wall_x = speed / 3;
    BodyDefinition scenery;
    for (int x = 0; x < 200; ++x) {
      for (int y = 2; y < 127; ++y)
        scenery.shapes.push_back(
            BoxFilling({{x * 2.0, y * 2.0, 0}, {x * 2.0 + 1, y * 2.0 + 1, 2}}));
    }
    scenery.shapes.push_back(BoxFilling({{wall_x, -500, 0}, {wall_x + 0.01, 3, 500}}));
    const auto world = *PhysicsWorld::Create({{scenery, Crate({0, 0, 1}, {speed, 0, 0})}});
    double farthest = 0;
    for (int tick = 0; tick < 60; ++tick) {
      Advance(*world, 1);
      farthest = std::max(farthest, PositionOf(*world, 1).x);
    }
    EXPECT_NEAR(farthest, wall_x - 0.3, 0.2) << speed;
  }
}

TEST(PhysicsWorld, AnObstacleThatAppearsOnACrateEasesItOut) {
  const auto world = *PhysicsWorld::Create({{Crate({0.8, 0.5, 0.25})}});
  world->AddObstacle({{0, 0, 0}, {1, 1, 2}});
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 0).x, 1.5, 0.26);
}

WorldDefinition Yard() {
  WorldDefinition yard = {
      {Block("pusher", {0.2, 3, 0.5}, {-2, 0, 0.5}, Motion::kKinematic, {1, 0, 0}),
       Block("gate", {1, 0.1, 1}, {2, 4, 1})}};
  for (int i = 0; i < 6; ++i)
    yard.bodies.push_back(Crate({0.1 * i, 0.3 * (i % 3), 0.3 + 0.55 * i}));
  return yard;
}

// One tick of a run that uses every kind of edit.
void Play(PhysicsWorld& world, int tick) {
  RandomStream random(1, "play", tick);
  const Vec2 place = {random.Uniform(-1, 3), random.Uniform(-2, 2)};
  if (tick % 5 == 0 && !world.RemoveObstacle(TopAt(world, place).body)) {
    world.AddObstacle({WithZ(place, 0), WithZ(place + Vec2{0.7, 0.7}, 0.2)});
  }
  if (tick % 70 == 20) world.MoveTo(1, {1, tick % 140 == 20 ? 0.9 : 4, 1}, 45);
  if (tick % 60 == 30) world.Remove(3);
  if (tick % 60 == 55) world.Spawn(3);
  Advance(world, 1);
  if (tick % 3 == 0) world.ClearChanges();
}

std::string Saved(PhysicsWorld& world) {
  Archive archive;
  world.Persist(archive);
  return archive.bytes();
}

TEST(PhysicsWorld, RestoresBitForBit) {
  for (const int save_at : {0, 22, 41, 100, 131}) {
    const auto original = *PhysicsWorld::Create(Yard());
    for (int tick = 0; tick < save_at; ++tick) Play(*original, tick);
    const std::string bytes = Saved(*original);
    const auto restored = *PhysicsWorld::Create(Yard());
    Archive reading(bytes);
    restored->Persist(reading);
    ASSERT_TRUE(reading.Finish().ok());
    for (int tick = save_at; tick < save_at + 50; ++tick) {
      Play(*original, tick);
      Play(*restored, tick);
      ASSERT_EQ(HashOf(*restored), HashOf(*original)) << save_at << " " << tick;
    }
    EXPECT_TRUE(Saved(*restored) == Saved(*original));
  }
}

TEST(PhysicsWorld, RefusesADamagedSave) {
  const std::string bytes = Saved(**PhysicsWorld::Create(Yard()));
  for (size_t length = 0; length < bytes.size(); length += 97) {
    Archive reading(std::string_view(bytes).substr(0, length));
    (*PhysicsWorld::Create(Yard()))->Persist(reading);
    EXPECT_FALSE(reading.Finish().ok());
  }
}

TEST(PhysicsWorld, WorldsOnSeveralThreadsAgree) {
  std::array<uint64_t, 3> hashes = {};
  const auto run = [&](size_t index) {
    const auto world = *PhysicsWorld::Create(Yard());
    for (int tick = 0; tick < 80; ++tick) Play(*world, tick);
    hashes[index] = HashOf(*world);
  };
  run(0);
  {
    const std::jthread one(run, 1);
    const std::jthread other(run, 2);
  }
  EXPECT_THAT(hashes, testing::Each(hashes[0]));
}

TEST(PhysicsWorld, NamesTheBodyThatItRefuses) {
  const auto complaint = [](const std::vector<BodyDefinition>& bodies) {
    return PhysicsWorld::Create({bodies}).error().ToString();
  };
  EXPECT_THAT(complaint({Block("a", {1, 0, 1}, {})}), HasSubstr("body \"a\": each shape needs"));
  EXPECT_THAT(complaint({Block("a", {1, 1, 1}, {kInfinity, 0, 0})}), HasSubstr("pose"));
  EXPECT_THAT(complaint({Block("a", {1, 1, 1}, {}, Motion::kStatic, {1, 0, 0})}),
              HasSubstr("kinematic"));
  EXPECT_THAT(complaint({Block("a", {1, 1, 1}, {}), Block("a", {1, 1, 1}, {})}),
              HasSubstr("two bodies"));
  EXPECT_EQ((*PhysicsWorld::Create({{Crate({0, 0, 1}, {1e9, 0, 0})}}))->Step().error().code,
            "physics.too_fast");
}

}  // namespace
}  // namespace foothold::sim
