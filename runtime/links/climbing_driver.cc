#include "runtime/links/climbing_driver.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace foothold::links {
namespace {

using StepKind = LinkStep::Kind;

// A climber gives up after waiting this long at a full node, or on a stalled walk.
constexpr double kPatienceSeconds = 5;

bool Visits(const LinkSteps& plan, uint64_t graph, const std::string& node) {
  return plan.graph == graph &&
         std::ranges::find(plan.steps, node, &LinkStep::node) != plan.steps.end();
}

}  // namespace

bool ClimbingDriver::Begin(nav::AgentId agent, Tick now, const nav::Link& link) {
  std::optional<LinkSteps> plan = LinkSteps::Decode(link.recipe);
  FOOTHOLD_CHECK(plan.has_value(), "a link's recipe was made by a LinkFinder");
  const climbing::StaminaProvider* stamina = host_.ContextOf(agent, now).stamina;
  const bool tires = stamina != nullptr && host_.RuntimeOf(agent).profile()->stamina_policy !=
                                               climbing::StaminaPolicy::kOff;
  if ((tires && !stamina->CanAfford(plan->stamina)) || !HasRoomOn(*plan)) return false;
  crossings_[agent] = {link.profile, *std::move(plan), link.course.front(), link.course.back()};
  return true;
}

bool ClimbingDriver::HasRoomOn(const LinkSteps& plan) const {
  return std::ranges::all_of(plan.steps, [&](const LinkStep& step) {
    if (step.node.empty()) return true;
    const climbing::NodeRef node = plan.NodeOf(step, host_.graphs());
    const auto climbers = std::ranges::count_if(
        std::views::values(crossings_),
        [&](const Crossing& crossing) { return Visits(crossing.plan, plan.graph, step.node); });
    return node && climbers < node.node().slots && node.graph()->FreeSlots(node) > 0;
  });
}

nav::LinkDriver::Progress ClimbingDriver::Step(nav::AgentId agent, Tick now, MoverState& body) {
  FOOTHOLD_CHECK(crossings_.contains(agent), "an agent on a link has begun it");
  Crossing& crossing = crossings_.at(agent);
  const climbing::Context context = host_.ContextOf(agent, now);
  // The walk here may end slightly short, but an action at the limit of its reach begins only from
  // the exact place where it was validated.
  if (const std::optional<Vec3> start = std::exchange(crossing.start, std::nullopt))
    body = PlaceMover(context.world, map_.profile(crossing.profile).body, *start,
                      body.heading_radians);
  Progress progress =
      crossing.step().walks() ? Walk(crossing, context, body) : Act(agent, crossing, context, body);
  crossing.left_at = body.feet;
  if (progress == Progress::kCrossed && crossing.next + 1 < crossing.plan.steps.size()) {
    ++crossing.next;
    crossing.begun = false;
    crossing.waited_seconds = 0;
    return Progress::kUnderWay;
  }
  if (progress != Progress::kUnderWay)
    EndCrossing(agent, now, climbing::CancelReason::kMotionBlocked);
  return progress;
}

nav::LinkDriver::Progress ClimbingDriver::Walk(Crossing& crossing, const climbing::Context& context,
                                               MoverState& body) const {
  const nav::Profile& profile = map_.profile(crossing.profile);
  const bool last = crossing.next + 1 == crossing.plan.steps.size();
  // The floor has begun to move, so the step's target is no longer the right place.
  if (IsMoving(context.world, body.support)) {
    MoveBy(context.world, profile.body, {}, tick_seconds_, body);
    return last && crossing.next > 0 ? Progress::kCrossed : Progress::kFailed;
  }
  // Traffic undoes a step that ends inside another agent.
  const bool was_put_back = crossing.left_at && crossing.left_at != body.feet;
  const WalkStatus status = WalkOn(context.world, profile, crossing.step(), tick_seconds_, body);
  if (status == WalkStatus::kArrived) {
    const bool astray = last && std::abs(body.feet.z - crossing.end.z) >= profile.body.height / 2;
    return astray ? Progress::kFailed : Progress::kCrossed;
  }
  if (was_put_back || Length(body.velocity.xy()) < profile.speed / 2 || !body.grounded)
    crossing.waited_seconds += tick_seconds_;
  return status == WalkStatus::kStopped || crossing.waited_seconds > kPatienceSeconds
             ? Progress::kFailed
             : Progress::kUnderWay;
}

nav::LinkDriver::Progress ClimbingDriver::Act(nav::AgentId agent, Crossing& crossing,
                                              const climbing::Context& context, MoverState& body) {
  const climbing::Runtime& runtime = host_.RuntimeOf(agent);
  // Traffic has undone the last step, which ended inside another agent.
  if (IsRunning(runtime.phase()) && body.feet != runtime.body().feet) return Progress::kFailed;
  bool may_yet = false;
  if (!crossing.begun) {
    const climbing::Answer answer = BeginAction(agent, crossing, context, body);
    crossing.begun = answer.ok();
    may_yet = crossing.step().kind == StepKind::kCatch
                  ? !body.grounded
                  : answer.category == climbing::Category::kConflict;
    if (!crossing.begun) crossing.waited_seconds += tick_seconds_;
  }
  // Step a hanging climber even after a refusal, so that the runtime notices a lost hold.
  if (IsRunning(runtime.phase())) {
    host_.Animate(agent, context);
    body = runtime.body();
  } else {
    MoveBy(context.world, map_.profile(crossing.profile).body, {}, tick_seconds_, body);
  }
  if (!crossing.begun) {
    return may_yet && crossing.waited_seconds <= kPatienceSeconds ? Progress::kUnderWay
                                                                  : Progress::kFailed;
  }
  if (IsHolding(runtime.phase()) || runtime.phase() == climbing::Phase::kCompleted)
    return Progress::kCrossed;
  return IsRunning(runtime.phase()) ? Progress::kUnderWay : Progress::kFailed;
}

climbing::Answer ClimbingDriver::BeginAction(nav::AgentId agent, const Crossing& crossing,
                                             const climbing::Context& context,
                                             const MoverState& body) {
  climbing::Runtime& runtime = host_.RuntimeOf(agent);
  const LinkStep& step = crossing.step();
  const bool holds_on = step.kind == StepKind::kClimbUp || step.kind == StepKind::kLetGo ||
                        step.kind == StepKind::kCross;
  if (!holds_on)
    FOOTHOLD_RETURN_IF_ERROR(
        runtime.SetBody(BodyAtActionStart(body, map_.profile(crossing.profile), step)));
  const auto begin = [&] {
    if (step.kind == StepKind::kClimbUp) return runtime.ClimbUp(context);
    if (step.kind == StepKind::kLetGo) return runtime.Drop(context);
    const climbing::NodeRef node = crossing.plan.NodeOf(step, host_.graphs());
    if (step.kind == StepKind::kCross) return runtime.Transition(context, node, step.action);
    if (step.kind == StepKind::kGrab)
      return runtime.BeginAtAnchor(context, node, uint64_t{agent} + 1, step.action);
    return runtime.Begin(context, step.action);
  };
  host_.OnAttempt(agent);
  const climbing::Answer answer = begin();
  host_.OnAnswer(agent, answer);
  return answer;
}

void ClimbingDriver::Abort(nav::AgentId agent, Tick now) {
  EndCrossing(agent, now, climbing::CancelReason::kPlayerRequest);
}

void ClimbingDriver::EndCrossing(nav::AgentId agent, Tick now, climbing::CancelReason reason) {
  // An idle runtime refuses, and has nothing to end.
  static_cast<void>(host_.RuntimeOf(agent).Interrupt(host_.ContextOf(agent, now), reason));
  crossings_.erase(agent);
  host_.OnCrossingEnded(agent);
}

void ClimbingDriver::Crossing::Persist(Archive& archive) {
  archive.Field("profile", profile).Unhashed("plan", plan).Field("start", start).Field("end", end);
  archive.Field("next", next).Field("begun", begun).Field("waited_seconds", waited_seconds);
  archive.Unhashed("left_at", left_at);
  archive.Require(next < plan.steps.size(), "a crossing is past the last step of its link");
  archive.Require(!start || std::isfinite(Length(*start)), "a link's start is not finite");
}

void ClimbingDriver::Persist(Archive& archive) {
  archive.Field("crossings", crossings_);
  for (const auto& [agent, crossing] : crossings_)
    archive.Require(crossing.profile < map_.profiles().size(), "a link's profile does not exist");
}

}  // namespace foothold::links
