#include "tests/runtime/climbing/properties/random_course.h"

#include <gtest/gtest.h>

#include <cmath>

namespace foothold::climbing {
namespace {

float Between(RandomStream& random, double low, double high) {
  return static_cast<float>(random.Uniform(low, high));
}

Profile RandomProfile(RandomStream& random) {
  Profile profile = BuiltInProfile(Between(random, 0.15, 0.4), Between(random, 1.4, 2),
                                   random.Chance(0.2) ? 0 : Between(random, 0, 0.06));
  profile.path_validation_segments = random.Between(2, 20);
  if (random.Chance(0.3)) profile.max_warp_residual = 0;
  for (Action& action : profile.actions) {
    action.min_speed = 0;
    if (random.Chance(0.5)) continue;
    action.apex_height = Between(random, 0, 1);
    action.landing_forward = Between(random, 0, 1.5);
    action.hang_body_offset = random.Chance(0.5) ? 0 : Between(random, 0, 0.3);
    action.duration_ns = random.Between(10, 900) * int64_t{1'000'000};
    action.trajectory = static_cast<PathShape>(random.Chance(0.7) ? 0 : random.Between(1, 3));
    action.landing_policy = static_cast<LandingPolicy>(random.Between(0, 2));
    action.cancel_window_end = Between(random, 0, 1);
  }
  return profile;
}

PosedShape RandomObstacle(RandomStream& random) {
  const Vec3 half = {random.Chance(0.3) ? random.Uniform(0.002, 0.1) : random.Uniform(0.1, 1.5),
                     random.Uniform(0.1, 2.5),
                     random.Chance(0.2) ? random.Uniform(0.01, 0.1) : random.Uniform(0.15, 1.3)};
  const Vec3 centre = {random.Uniform(0.4, random.Chance(0.6) ? 1.2 : 4) + half.x,
                       random.Uniform(-1, 1),
                       half.z + (random.Chance(0.3) ? random.Uniform(0, 3) : 0)};
  const auto angle = [&](double chance, double most) {
    return random.Chance(chance) ? random.Uniform(-most, most) : 0;
  };
  const double yaw = angle(0.5, 1.2);
  const double pitch = angle(0.25, 0.5);
  return {BoxShape{half}, {centre, Quat::FromYawPitchRoll(yaw, pitch, angle(0.15, 0.4))}};
}

}  // namespace

Course::Course(uint64_t seed) {
  RandomStream random(seed, "course");
  profile = RandomProfile(random);
  const bool airborne = random.Chance(0.25);
  start = {.feet = {0, 0, airborne ? random.Uniform(0.1, 1.5) : 0},
           .velocity = {random.Uniform(0, 3), 0, airborne ? -1.0 : 0},
           .heading_radians = random.Chance(0.5) ? 0 : random.Uniform(-0.8, 0.8),
           .grounded = !airborne};
  const Capsule room = {start.feet, profile.capsule_radius + profile.skin,
                        profile.capsule_height + profile.skin};
  for (const int count = random.Between(1, 5); std::ssize(obstacles) < count;) {
    const PosedShape obstacle = RandomObstacle(random);
    if (SignedDistance(obstacle, room) <= 0) continue;
    obstacles.push_back(obstacle);
    // Twins make ties.
    if (random.Chance(0.2)) obstacles.push_back(obstacle);
  }
}

void Course::Build(Stage& stage, const std::vector<size_t>& order) const {
  for (size_t i = 0; i < obstacles.size(); ++i) {
    const size_t index = order.empty() ? i : order[i];
    stage.Add(obstacles[index].shape, obstacles[index].pose, static_cast<int32_t>(index + 1));
  }
  EXPECT_TRUE(stage.runtime.SetBody(start).ok());
}

Answer RandomCall(RandomStream& random, Stage& stage) {
  Runtime& runtime = stage.runtime;
  Context context = stage.context();
  if (random.Chance(0.05)) context.tick -= 2;
  switch (random.Between(0, 11)) {
    case 0:
    case 1:
    case 2:
      return runtime.Press(static_cast<Command>(random.Between(0, 5)), context.tick);
    case 3:
    case 4:
      return runtime.Begin(context);
    case 5:
      return runtime.ClimbUp(context);
    case 6:
      return runtime.Drop(context);
    case 7:
      return runtime.Cancel(context, static_cast<CancelReason>(random.Between(0, 7)));
    case 8:
      return runtime.SetProfile(runtime.profile());
    case 9:
      return runtime.ValidateClip({"vault",
                                   "",
                                   {{"collision.compact", random.Uniform(0, 1.1)},
                                    {"land", random.Uniform()},
                                    {"branch.open", 0.5}}});
    default: {
      const Vec2 toward = Normalized(Vec2{2, 0} - stage.feet().xy());
      stage.wanted = toward * random.Uniform(0, 5) + Vec2{0, random.Uniform(-1, 1)};
      return runtime.SetMode(static_cast<Mode>(random.Between(0, 2)));
    }
  }
}

}  // namespace foothold::climbing
