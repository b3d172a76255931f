#include "runtime/links/link_steps.h"

#include <cmath>

#include "runtime/climbing/directions.h"

namespace foothold::links {
namespace {

WalkStatus JumpOn(const CollisionWorld& world, MoverSettings settings, const LinkStep& step,
                  double seconds, MoverState& body) {
  settings.jump_speed = std::sqrt(2 * settings.gravity * step.rise);
  body.heading_radians = step.heading;
  body.velocity = {0, 0, body.velocity.z};
  if (Walk(world, settings, {}, /*jump=*/true, seconds, body).crushed || body.grounded)
    return WalkStatus::kStopped;
  return body.velocity.z > 0 ? WalkStatus::kWalking : WalkStatus::kArrived;
}

}  // namespace

void LinkStep::Persist(Archive& archive) {
  archive.Field("kind", kind).Field("place", place).Field("heading", heading);
  archive.Field("action", action).Field("node", node);
  if (kind == Kind::kJump) archive.Field("rise", rise);
  archive.Require(kind <= Kind::kJump, "a link's step is of an unknown kind");
  archive.Require(rise >= 0 && rise <= climbing::kLongestMove, "a link's jump is out of range");
}

void LinkSteps::Persist(Archive& archive) {
  archive.Field("graph", graph).Field("steps", steps).Field("stamina", stamina);
  archive.Require(!steps.empty(), "a link has no steps");
}

std::optional<LinkSteps> LinkSteps::Decode(std::string_view bytes) {
  LinkSteps plan;
  if (!Archive(bytes).Field("plan", plan).Finish().ok()) return std::nullopt;
  return plan;
}

std::string LinkSteps::Encode() const {
  LinkSteps copy = *this;
  return Archive().Field("plan", copy).bytes();
}

climbing::NodeRef LinkSteps::NodeOf(const LinkStep& step, Graphs graphs) const {
  return graph < graphs.size() && graphs[graph] ? graphs[graph]->Node(step.node)
                                                : climbing::NodeRef();
}

bool IsMoving(const CollisionWorld& world, BodyHandle body) {
  return world.StateOf(body).value_or(BodyState{}).IsMoving();
}

WalkStatus WalkOn(const CollisionWorld& world, const nav::Profile& profile, const LinkStep& step,
                  double seconds, MoverState& body) {
  if (step.kind == LinkStep::Kind::kJump) return JumpOn(world, profile.body, step, seconds, body);
  const Vec2 left = step.place - body.feet.xy();
  const bool last = Length(left) <= profile.speed * seconds;
  const Vec2 wanted = last ? left : Normalized(left) * (profile.speed * seconds);
  const MoveResult result = MoveBy(world, profile.body, wanted, seconds, body);
  if (result.crushed ||
      (result.blocker && Dot(result.moved.xy(), wanted) < LengthSquared(wanted) / 2))
    return WalkStatus::kStopped;
  const bool there =
      last && !result.blocked && (body.grounded || step.kind == LinkStep::Kind::kStepOff);
  return there ? WalkStatus::kArrived : WalkStatus::kWalking;
}

MoverState BodyAtActionStart(MoverState body, const nav::Profile& profile, const LinkStep& step) {
  body.heading_radians = step.heading;
  body.velocity = WithZ(climbing::DirectionOf(step.heading) * profile.speed, body.velocity.z);
  return body;
}

}  // namespace foothold::links
