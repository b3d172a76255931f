#include "runtime/motion/moving_contact.h"

#include <gmock/gmock.h>

#include "foothold/geometry/shape_world.h"
#include "runtime/core/random.h"

namespace foothold {
namespace {

// Moves a body by its velocities.
void Glide(ShapeWorld& world, BodyHandle body, double seconds) {
  BodyState state = *world.StateOf(body);
  state.pose.position += state.linear_velocity * seconds;
  state.pose.rotation = Quat::FromYaw(state.angular_velocity.z * seconds) * state.pose.rotation;
  world.SetPose(body, state.pose);
}

TEST(FastBodies, AThinGateNeverGetsPastACharacter) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    RandomStream random(seed, "gate");
    const double seconds = random.Uniform(0.01, 0.2);
    const double thickness = random.Uniform(0.01, 0.5);
    const Quat yaw = Quat::FromYaw(random.Uniform(0, 2 * kPi));
    const Vec3 ahead = Rotate(yaw, {1, 0, 0});
    ShapeWorld world;
    world.AddBody(GroundShape{});
    const BodyHandle gate = world.AddBody(BoxShape{{thickness / 2, 5, 1.5}},
                                          {ahead * -random.Uniform(1, 3) + Vec3{0, 0, 1.5}, yaw});
    world.SetVelocity(gate, ahead * (random.Uniform(0.2, 5) / seconds), {});
    const MoverSettings settings;
    MoverState state = PlaceMover(world, settings, {});
    for (int tick = 0; tick < 20; ++tick) {
      Glide(world, gate, seconds);
      EXPECT_FALSE(Walk(world, settings, {}, false, seconds, state).crushed);
    }
    // It ends against the gate's front.
    EXPECT_NEAR(Dot(state.feet - world.StateOf(gate)->pose.position, ahead), thickness / 2 + 0.33,
                1e-4)
        << seed;
  }
}

TEST(FastBodies, AGateGoesThroughACharacterThatAWallHolds) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  world.AddBox({{0.5, -5, 0}, {1, 5, 3}});
  const BodyHandle gate = world.AddBox({{-1.1, -5, 0}, {-1, 5, 3}});
  world.SetVelocity(gate, {30, 0, 0}, {});
  MoverState state = PlaceMover(world, {}, {});
  Glide(world, gate, 0.1);
  const MoveResult result = Walk(world, {}, {}, false, 0.1, state);
  EXPECT_TRUE(result.struck);
  EXPECT_TRUE(result.crushed);
  EXPECT_NEAR(state.feet.x, 0.5 - 0.33, 1e-4);
}

TEST(FastBodies, OneThatPassesByOrHasGoneAheadDoesNothing) {
  for (const Aabb& box : {Aabb{{-1, 0.4, 0}, {-0.9, 2, 2}}, Aabb{{0.34, -1, 0}, {0.5, 1, 2}},
                          Aabb{{-1, -1, 1.9}, {-0.9, 1, 3}}}) {
    ShapeWorld world;
    world.AddBody(GroundShape{});
    const BodyHandle body = world.AddBox(box);
    world.SetVelocity(body, {30, 0, 0}, {});
    MoverState state = PlaceMover(world, {}, {});
    Glide(world, body, 0.1);
    EXPECT_FALSE(Walk(world, {}, {}, false, 0.1, state).struck);
    EXPECT_EQ(state.feet, Vec3{});
  }
}

// The slow twin moves the body in a thousand steps, and looks for an overlap after each.
TEST(FirstContact, AgreesWithSmallSteps) {
  int contacts = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    RandomStream random(seed, "contact");
    ShapeWorld world;
    const BodyHandle bar = world.AddBody(BoxShape{{random.Uniform(0.5, 2), 0.05, 1}}, {{0, 0, 1}});
    const Vec3 velocity = {random.Uniform(-2, 2), random.Uniform(-2, 2), 0};
    world.SetVelocity(bar, velocity, {0, 0, random.Uniform(-3, 3)});
    const Vec3 feet = {random.Uniform(-3, 3), random.Uniform(0.5, 2), 0};
    const Vec3 motion = {random.Uniform(-2, 2), random.Uniform(-2, 2), 0};
    const std::optional<MovingContact> contact =
        FirstContact(world, {}, world.moving_bodies()[0], {{feet, 0.3, 1.8}, motion, 0, 1});
    // The pieces of a turn are chords, so the two may differ by a centimetre.
    std::optional<double> grazed;
    std::optional<double> hit;
    for (int step = 1; step <= 1000 && !hit; ++step) {
      Glide(world, bar, 0.001);
      const Vec3 place = feet + motion * (step / 1000.0);
      if (!grazed && world.DeepestOverlap({place, 0.31, 1.8}, {})) grazed = step / 1000.0;
      if (world.DeepestOverlap({place, 0.29, 1.8}, {})) hit = step / 1000.0;
    }
    const double fraction = contact ? contact->fraction : 2;
    EXPECT_GE(fraction, grazed.value_or(2) - 0.002) << seed;
    EXPECT_LE(fraction, hit.value_or(2)) << seed;
    contacts += contact ? 1 : 0;
  }
  EXPECT_GT(contacts, 20);
}

}  // namespace
}  // namespace foothold
