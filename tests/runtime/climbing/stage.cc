#include "tests/runtime/climbing/stage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "foothold/climbing/codec/state_documents.h"

namespace foothold::climbing {
namespace {

double DistanceToBox(const Vec3& local, const Vec3& half) {
  const Vec3 out = Vec3{std::abs(local.x), std::abs(local.y), std::abs(local.z)} - half;
  return Length(Max(out, {})) + std::min(std::max({out.x, out.y, out.z}), 0.0);
}

// The distance to a convex body is convex along the capsule's axis.
double DepthInBox(const MoverSettings& body, const Vec3& feet, const Pose& pose, const Vec3& half) {
  const auto distance = [&](double z) {
    return DistanceToBox(ToLocal(pose, feet + Vec3{0, 0, z}), half);
  };
  double low = body.radius;
  double high = body.height - body.radius;
  while (high - low > 1e-5) {
    const double third = (high - low) / 3;
    distance(low + third) < distance(high - third) ? high -= third : low += third;
  }
  return body.radius - distance(low);
}

}  // namespace

Action Vault() {
  return {.id = "vault",
          .kind = Kind::kVault,
          .min_height = 0.4F,
          .max_height = 1,
          .duration_ns = 600'000'000,
          .landing_forward = 1,
          .apex_height = 0.8F};
}

Action Mantle() {
  return {.id = "mantle",
          .kind = Kind::kMantle,
          .min_height = 1.05F,
          .max_height = 1.8F,
          .duration_ns = 800'000'000,
          .landing_forward = 0.5F};
}

Action Grab() {
  return {.id = "grab",
          .kind = Kind::kLedgeGrab,
          .max_height = 4,
          .duration_ns = 300'000'000,
          .apex_height = 0,
          .hang_body_offset = 0};
}

Profile ProfileOf(std::vector<Action> actions) { return {.actions = std::move(actions)}; }
SharedProfile Shared(Profile profile) { return *SharedProfile::Make(std::move(profile)); }

Stage::Stage(Profile profile, const Character& character)
    : runtime(Shared(std::move(profile)), character) {
  world.SetTraits(world.AddBody(GroundShape{}), {.body_id = 0, .shape_id = 0});
  EXPECT_TRUE(runtime.Place(world, {}).ok());
}

BodyHandle Stage::Add(const Shape& shape, const Pose& pose, int32_t id) {
  return Add(std::vector<PosedShape>{{shape}}, pose, id);
}

BodyHandle Stage::Compound(const std::vector<Aabb>& boxes) {
  std::vector<PosedShape> shapes(boxes.size());
  std::ranges::transform(boxes, shapes.begin(), BoxFilling);
  return Add(std::move(shapes), {}, kNoId);
}

BodyHandle Stage::Add(std::vector<PosedShape> shapes, const Pose& pose, int32_t id) {
  const BodyHandle body = world.AddBody(shapes, pose);
  props_.push_back({body, std::move(shapes)});
  if (id == kNoId) id = static_cast<int32_t>(props_.size());
  world.SetTraits(body, {.body_id = id, .shape_id = id});
  return body;
}

BodyHandle Stage::Box(const Aabb& box, int32_t id) {
  return Add(BoxFilling(box).shape, BoxFilling(box).pose, id);
}

void Stage::Drive(BodyHandle body, const Vec3& velocity, double yaw_rate) {
  world.SetVelocity(body, velocity, {0, 0, yaw_rate});
}

void Stage::MoveBodies() {
  world.ClearChanges();
  for (const Prop& prop : props_) {
    const std::optional<BodyState> state = world.StateOf(prop.body);
    if (!state) continue;
    world.SetPose(prop.body,
                  {state->pose.position + state->linear_velocity * kTick,
                   Quat::FromYaw(state->angular_velocity.z * kTick) * state->pose.rotation});
  }
}

void Stage::Leap(const Vec3& feet, double vertical_speed) {
  EXPECT_TRUE(runtime
                  .SetBody({.feet = feet,
                            .velocity = {0, 0, vertical_speed},
                            .heading_radians = runtime.body().heading_radians})
                  .ok());
}

std::string_view Stage::TryStep(const AnimationInput& animation) {
  const Answer answer = runtime.Step(context(), kTick, animation, frame);
  if (answer.ok()) ++tick;
  return answer.code;
}

void Stage::Step(const AnimationInput& animation) {
  MoveBodies();
  static_cast<void>(runtime.BeginFromInput(context()));
  ASSERT_EQ(TryStep(animation), "");
  for (const Event& event : runtime.DrainEvents()) events.append(NameOf(event.kind())).append(" ");
  if (animation.collision == ObstacleCollision::kCollide)
    EXPECT_LE(Depth(), 1e-3) << "on tick " << tick - 1;
}

void Stage::Run(int ticks) {
  for (int i = 0; i < ticks; ++i) Step();
}

std::vector<Frame> Stage::Finish() {
  std::vector<Frame> frames;
  while (IsRunning(runtime.phase()) && !IsHolding(runtime.phase()) && frames.size() < 600) {
    Step();
    frames.push_back(frame);
  }
  return frames;
}

std::string_view Stage::VerdictOf(std::string_view action) {
  runtime.SetCapture(true);
  Move move;
  static_cast<void>(runtime.Probe(context(), move));
  const Inspection inspection = runtime.Inspect();
  for (const Capture::Ruling& ruling : inspection.capture->verdicts) {
    if (ruling.action_id == action) return NameOf(ruling.verdict);
  }
  return "not listed";
}

Move Stage::Chosen() {
  Move move;
  const Answer answer = runtime.Probe(context(), move);
  if (!answer.ok()) throw std::runtime_error(std::string(answer.code));
  return move;
}

std::string Stage::Saved() const { return Encode(runtime.Save(world)); }

double Stage::Depth() const {
  const MoverSettings body = runtime.mover_settings();
  double deepest = -feet().z;
  for (const auto& [handle, shapes] : props_) {
    const std::optional<BodyState> state = world.StateOf(handle);
    for (const auto& [shape, pose] : shapes) {
      const auto* box = std::get_if<BoxShape>(&shape);
      if (state && box != nullptr)
        deepest =
            std::max(deepest, DepthInBox(body, feet(), state->pose * pose, box->half_extents));
    }
  }
  return deepest;
}

}  // namespace foothold::climbing
