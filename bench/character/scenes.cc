#include "bench/character/scenes.h"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/support/measure.h"
#include "foothold/climbing/built_in.h"
#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "runtime/core/random.h"

namespace foothold::bench {
namespace {

constexpr size_t kBoxesAtASite = 16;

// All eight are probed for, and their heights overlap.
climbing::SharedProfile EightActions() {
  climbing::Profile profile = climbing::BuiltInProfile();
  const climbing::Profile built_in = profile;
  profile.actions.clear();
  for (const char* id : {"vault", "mantle", "ledge_grab", "slide", "wall_run"})
    profile.actions.push_back(*built_in.FindAction(id));
  const auto add = [&](const char* id, const char* like, float min_height, float max_height) {
    climbing::Action& action = profile.actions.emplace_back(*built_in.FindAction(like));
    action.id = id;
    action.min_height = min_height;
    action.max_height = max_height;
  };
  add("hurdle", "vault", 0.3F, 0.7F);
  add("high_vault", "vault", 0.9F, 1.4F);
  add("high_mantle", "mantle", 1.3F, 2.1F);
  return *climbing::SharedProfile::Make(profile);
}

// Two boxes wide, two deep and four high.
std::vector<PosedShape> Stack(const Aabb& whole) {
  const Vec3 size = whole.max - whole.min;
  const Vec3 part = {size.x / 2, size.y / 2, size.z / 4};
  std::vector<PosedShape> boxes;
  for (const double x : {0.0, part.x}) {
    for (const double y : {0.0, part.y}) {
      for (int layer = 0; layer < 4; ++layer) {
        const Vec3 corner = whole.min + Vec3{x, y, layer * part.z};
        boxes.push_back(BoxFilling({corner, corner + part}));
      }
    }
  }
  return boxes;
}

// Round a character at the origin, and clear of it.
std::vector<PosedShape> Scatter(const Aabb& obstacle, RandomStream& random) {
  std::vector<PosedShape> boxes = {BoxFilling(obstacle)};
  while (boxes.size() < kBoxesAtASite) {
    const Vec3 half = {random.Uniform(0.1, 0.4), random.Uniform(0.1, 0.4),
                       random.Uniform(0.1, 0.6)};
    const Vec3 centre = {random.Uniform(-3, 3), random.Uniform(-3, 3), half.z};
    const double yaw = random.Uniform(0, kPi);
    const double pitch = boxes.size() % 3 == 2 ? random.Uniform(-0.6, 0.6) : 0;
    const PosedShape box = {BoxShape{half}, {centre, Quat::FromYawPitchRoll(yaw, pitch, 0)}};
    if (Length(centre.xy()) < 3 && SignedDistance(box, {{}, 0.4, 1.9}) > 0) boxes.push_back(box);
  }
  return boxes;
}

}  // namespace

BoxField::BoxField(int64_t box_count) {
  RandomStream random(1, "box field");
  box_count = Sized(box_count, 100);
  const double side = 3 * std::sqrt(static_cast<double>(box_count));
  for (int64_t i = 0; i < box_count; ++i) {
    const Vec3 half = {random.Uniform(0.2, 1), random.Uniform(0.2, 1), random.Uniform(0.1, 1)};
    const Vec3 centre = {random.Uniform(0, side), random.Uniform(0, side), half.z};
    const double yaw = i % 3 == 0 ? 0 : random.Uniform(0, kPi);
    const double pitch = i % 3 == 2 ? random.Uniform(-0.6, 0.6) : 0;
    boxes.push_back({BoxShape{half}, {centre, Quat::FromYawPitchRoll(yaw, pitch, 0)}});
  }
  ground = world.AddBody(GroundShape{});
  world.AddBody(boxes);

  // Too many for the processor to learn their branches by heart.
  while (std::ssize(queries) < Sized(20'000, 500)) {
    // In floats, a capsule that touched the ground would keep hitting it.
    const Capsule capsule = {{random.Uniform(0, side), random.Uniform(0, side), 0.01}, 0.3, 1.8};
    if (world.DeepestOverlap(capsule, {})) continue;
    const double heading = random.Uniform(-kPi, kPi);
    queries.push_back({capsule, {Cos(heading), Sin(heading), 0}, random.Uniform(0.1, 2)});
  }
}

ClimbingSites::ClimbingSites(Layout layout) {
  RandomStream random(1, "climbing sites");
  const int64_t rows = Sized(16, 4);
  for (int64_t site = 0; site < rows * rows; ++site) {
    const auto metres = [&](int64_t index) { return static_cast<double>(8 * index - 4 * rows); };
    const Pose start = {{metres(site % rows), metres(site / rows), 0},
                        Quat::FromYaw(random.Uniform(-kPi, kPi))};
    const double face = random.Uniform(0.5, 0.7);
    const double height = layout == Layout::kWalled ? 3 : random.Uniform(0.5, 1.7);
    const Aabb obstacle = {{face, -1, 0}, {face + random.Uniform(0.6, 0.9), 1.2, height}};
    const Pose askew = start * Pose{{}, Quat::FromYaw(random.Uniform(-0.3, 0.3))};
    for (const PosedShape& box :
         layout == Layout::kStacked ? Stack(obstacle) : Scatter(obstacle, random)) {
      boxes.push_back(askew * box);
    }
    starts.push_back(start);
  }
  world.AddBody(GroundShape{});
  world.AddBody(boxes);
}

std::vector<climbing::Runtime> ClimbingSites::Climbers(const CollisionWorld& in) const {
  const climbing::SharedProfile profile = EightActions();
  std::vector<climbing::Runtime> climbers;
  for (const Pose& start : starts) {
    climbing::Runtime& climber = climbers.emplace_back(profile);
    const Vec3 facing = Rotate(start.rotation, {1, 0, 0});
    FOOTHOLD_CHECK(climber.Place(in, start.position, Atan2(facing.y, facing.x)).ok(), "it stands");
    MoverState running = climber.body();
    running.velocity = facing * 3;
    FOOTHOLD_CHECK(climber.SetBody(running).ok(), "it runs");
  }
  return climbers;
}

}  // namespace foothold::bench
