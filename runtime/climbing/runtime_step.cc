// One tick of a runtime.
#include <algorithm>
#include <cmath>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"
#include "runtime/climbing/directions.h"
#include "runtime/climbing/execution/action_stepper.h"
#include "runtime/climbing/probing/metered_world.h"

namespace foothold::climbing {
namespace {

// Both hands, a landing and the end.
constexpr size_t kMostEventsOfStep = 4;

bool IsValid(const AnimationInput& animation) {
  const RootMotion root = animation.root_motion.value_or(RootMotion{});
  return animation.policy <= RootMotionPolicy::kPreserveSuppliedDelta &&
         animation.collision <= ObstacleCollision::kIgnoreTraversedShape &&
         Length(root.translation) <= kLongestMove &&
         std::isfinite(root.yaw_radians + Length(animation.pelvis_offset)) &&
         (!root.facing || (*root.facing != Vec2{} && std::isfinite(Length(*root.facing))));
}

Vec3 ExitVelocity(const Action& action, Vec3 velocity) {
  if (action.landing_policy == LandingPolicy::kStop) return {};
  if (action.landing_policy == LandingPolicy::kMatchGround ||
      action.terminal_velocity_policy == TerminalVelocityPolicy::kZeroVertical) {
    velocity.z = 0;
  }
  if (action.terminal_velocity_policy == TerminalVelocityPolicy::kRemoveUpward)
    velocity.z = std::min(velocity.z, 0.0);
  return velocity;
}

// Whether the landing may have gone from under the end of the trajectory. Requires valid supports.
bool HasMoved(const CollisionWorld& world, const Move& move) {
  return world.StateOf(move.landing.body)->pose != move.landing.pose ||
         world.StateOf(move.support.body)->pose != move.support.pose;
}

void FillFrame(const Execution& execution, Frame& frame) {
  frame.pose_owner = PoseOwner::kAction;
  frame.action = execution.action;
  frame.execution_id = execution.id;
  frame.normalized_time = execution.time();
  frame.residual = execution.residual;
}

void Record(const Capture::Motion& motion, Capture& capture) {
  if (capture.motion.size() >= Capture::kMostEntries) capture.motion.erase(capture.motion.begin());
  capture.motion.push_back(motion);
}

}  // namespace

Answer Runtime::CheckStep(const Context& context, double seconds,
                          const AnimationInput& animation) const {
  const Execution* running = execution();
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, running != nullptr ? kMostEventsOfStep : 0));
  if (context.tick < own_.next_step) return refusals::kOldTick;
  if (!(seconds >= 1e-6 && seconds <= 1) || !IsValid(animation)) return refusals::kBadInput;
  if (running == nullptr) return {};
  if (!Within(Length(animation.pelvis_offset), 0, profile_->max_pelvis_deviation))
    return refusals::kPelvisTooFar;
  if (!IsUnderWay(phase())) return {};
  if (animation.policy == RootMotionPolicy::kPreserveSuppliedDelta && !animation.root_motion)
    return refusals::kNoRootMotion;
  const bool ignores = animation.collision == ObstacleCollision::kIgnoreTraversedShape;
  return ignores && !context.world.IsValid(running->move.support.shape) ? refusals::kStaleLink
                                                                        : Answer{};
}

Answer Runtime::Step(const Context& context, double seconds, const AnimationInput& animation,
                     Frame& frame) {
  FOOTHOLD_RETURN_IF_ERROR(CheckStep(context, seconds, animation));
  const MeteredWorld world(&context.world);
  const Context metered = {world, context.tick, context.wanted_velocity};
  const Vec3 before = own_.body.feet;
  const size_t events_before = activity_.events.size();
  frame = {.camera_cue_profile = profile_->camera_cue_profile, .profile = profile_};
  if (!activity_.execution) {
    StepOnFoot(metered, seconds, frame);
  } else if (phase() == Phase::kDropping) {
    StepDrop(metered, seconds, frame);
  } else {
    StepAction(metered, seconds, animation, frame);
  }
  StandIfThereIsRoom(world);

  own_.latest = context.tick;
  own_.next_step = context.tick + 1;
  if (own_.body.grounded) own_.grounded_at = context.tick;
  // Forgets the oldest press for as long as that is too old for the next step.
  while (!own_.presses.empty() && FindPress(Command::kAny, own_.next_step) != 0)
    own_.presses.EraseAt(0);
  counters_.last_step_queries = world.used();
  counters_.mover_queries += world.used();
  FOOTHOLD_CHECK(activity_.events.size() <= events_before + kMostEventsOfStep,
                 "a step queues no more events than it reserved room for");
  CheckInvariants();

  frame.phase = phase();
  frame.feet = own_.body.feet;
  frame.heading_radians = own_.body.heading_radians;
  frame.grounded = own_.body.grounded;
  frame.compact = own_.compact;
  frame.actual_delta = own_.body.feet - before;
  return {};
}

void Runtime::StepOnFoot(const Context& context, double seconds, Frame& frame) {
  MoverState& body = own_.body;
  const std::optional<size_t> press = FindPress(Command::kJump, context.tick);
  const bool jumps = press && (body.grounded || InCoyoteTime(context.tick));
  if (jumps) {
    own_.presses.EraseAt(*press);
    own_.grounded_at.reset();
    if (!body.grounded) body.velocity.z = profile_->jump_speed;
  }
  frame.desired_delta = WithZ(context.wanted_velocity * seconds, 0);
  frame.motion =
      Walk(context.world, mover_settings(), context.wanted_velocity, jumps, seconds, body);
}

void Runtime::StepDrop(const Context& context, double seconds, Frame& frame) {
  MoverSettings settings = mover_settings();
  settings.gravity = character_.world_gravity;
  FillFrame(*activity_.execution, frame);
  frame.desired_delta = kUp * ((own_.body.velocity.z - settings.gravity * seconds / 2) * seconds);
  frame.motion = MoveBy(context.world, settings, {}, seconds, own_.body);
  if (!own_.body.grounded) return;
  Emit(EventKind::kLanded, context.tick);
  End(Phase::kCompleted, TerminalCode::kCompleted, context.tick);
}

void Runtime::StepAction(const Context& context, double seconds, const AnimationInput& animation,
                         Frame& frame) {
  Execution& running = *activity_.execution;
  ActionStepper stepper(context.world, *profile_, running, own_.body);
  const TerminalCode lost =
      running.anchored && !claim_.good() ? TerminalCode::kAnchorStale : stepper.FindSupports();
  if (lost != TerminalCode::kNone) {
    FillFrame(running, frame);
    LetGo(context.world);
    End(Phase::kCancelled, lost, context.tick);
    frame.motion = MoveBy(context.world, mover_settings(), own_.body.velocity.xy() * seconds,
                          seconds, own_.body);
    return;
  }

  frame.pelvis_offset = animation.pelvis_offset;
  const TerminalCode failure = IsHolding(phase())
                                   ? stepper.Hold(mover_settings(), frame)
                                   : StepMove(context, seconds, animation, stepper, frame);
  if (Length(own_.body.velocity) > kFastestMove)
    own_.body.velocity = Normalized(own_.body.velocity) * kFastestMove;
  if (capture_)
    Record({context.tick, stepper.Planned(), own_.body.feet, running.residual}, *capture_);
  FillFrame(running, frame);
  stepper.FindFootSupport(mover_settings());
  stepper.PoseLimbs(mover_settings(), IsHolding(phase()), frame);
  if (failure != TerminalCode::kNone) {
    LetGo(context.world);
    End(Phase::kFailed, failure, context.tick);
    frame.motion.pushed += MoveBy(context.world, mover_settings(), {}, 0, own_.body).pushed;
  } else if (IsHolding(phase())) {
    frame.hang = running.move.hang;
    frame.foot_support = running.foot_support;
  } else if (running.time() == 1) {
    Complete(context, frame);
  } else if (const std::optional<std::string_view> tag = running.OpenBranch()) {
    frame.branch_open = true;
    frame.combo_tag = *tag;
  }
}

TerminalCode Runtime::StepMove(const Context& context, double seconds,
                               const AnimationInput& animation, ActionStepper& stepper,
                               Frame& frame) {
  Execution& running = *activity_.execution;
  const double from_time = running.time();
  running.elapsed_seconds += seconds;
  FireNotifies(phase() == Phase::kRequested ? -1 : from_time, context.tick);
  const WarpUse warp_before = running.warp;
  const TerminalCode failure =
      stepper.Advance(mover_settings(), from_time, seconds, animation, frame);
  ActionCounts& counts = counters_.actions;
  counts.warp_used += (running.warp.horizontal - warp_before.horizontal) +
                      (running.warp.vertical - warp_before.vertical);
  counts.max_residual = std::max(counts.max_residual, Length(running.residual));
  SetPhase(PhaseAt(running.time()));
  const Phase last = FinalPhase(running.action->kind);
  if (failure != TerminalCode::kNone || running.time() < 1 || last == Phase::kCompleted)
    return failure;

  SetPhase(last);
  own_.body.velocity = {};
  running.wants_compact = false;
  if (animation.policy == RootMotionPolicy::kPreserveSuppliedDelta) stepper.HoldHere();
  if (running.move.hang != Hang::kNone) {
    EmitContact(Limb::kLeftHand, context.tick);
    EmitContact(Limb::kRightHand, context.tick);
  }
  Emit(running.action->kind == Kind::kLedgeGrab ? EventKind::kHanging : EventKind::kAnchorReached,
       context.tick);
  return TerminalCode::kNone;
}

// The capsule shrinks before the tick's motion, and grows only after it.
void Runtime::FireNotifies(double after, Tick tick) {
  Execution& running = *activity_.execution;
  const double now = running.time();
  own_.compact = own_.compact || running.wants_compact;
  if (!running.clip) {
    for (const ContactConstraint& constraint : running.action->contact_constraints) {
      if (constraint.max_weight > 0 && Within(now, constraint.start, 1))
        EmitContact(constraint.target, tick);
    }
    return;
  }
  for (const auto& [name, time] : running.clip->notifies) {
    if (time <= after + kRangeTolerance || time > now + kRangeTolerance) continue;
    if (name == notifies::kLeftHand) EmitContact(Limb::kLeftHand, tick);
    if (name == notifies::kRightHand) EmitContact(Limb::kRightHand, tick);
    if (name == notifies::kBranchOpen || name == notifies::kBranchClose)
      running.branch_notified = name == notifies::kBranchOpen;
    if (name == notifies::kCompact) own_.compact = running.wants_compact = true;
    if (name == notifies::kLand) {
      running.hands_released = true;
      running.wants_compact = running.action->kind == Kind::kSlide;
    }
  }
}

void Runtime::EmitContact(Limb hand, Tick tick) {
  Execution& running = *activity_.execution;
  if (hand == Limb::kLeftHand && !std::exchange(running.left_contact, true))
    Emit(EventKind::kContactLeftHand, tick);
  if (hand == Limb::kRightHand && !std::exchange(running.right_contact, true))
    Emit(EventKind::kContactRightHand, tick);
}

void Runtime::Complete(const Context& context, Frame& frame) {
  const Execution& running = *activity_.execution;
  MoverState& body = own_.body;
  const Vec3 velocity = ExitVelocity(*running.action, body.velocity);
  const bool lands = static_cast<bool>(running.move.landing.body);
  frame.exit_velocity = velocity;
  body.velocity = {};
  MoveBy(context.world, mover_settings(), {}, 0, body);
  // Root motion may end a little above the floor.
  if (lands && !body.grounded)
    body = PlaceMover(context.world, mover_settings(), body.feet, body.heading_radians);
  if (lands && !body.grounded && HasMoved(context.world, running.move)) {
    frame.exit_velocity.reset();
    LetGo(context.world);
    return End(Phase::kCancelled, TerminalCode::kAnchorStale, context.tick);
  }
  if (lands && body.grounded) Emit(EventKind::kLanded, context.tick);
  if (!body.grounded || velocity.z > 0) {
    body = {.feet = body.feet, .heading_radians = body.heading_radians};
    LetGo(context.world);
    body.velocity.z += velocity.z;
  }
  body.velocity = WithZ(velocity.xy(), body.velocity.z);
  End(Phase::kCompleted, TerminalCode::kCompleted, context.tick);
}

void Runtime::StandIfThereIsRoom(const CollisionWorld& world) {
  if (!own_.compact || (activity_.execution && activity_.execution->wants_compact)) return;
  const MoverSettings standing = MoverSettingsOf(*profile_, character_);
  // A wall within the capsule's skin must not stop the character from standing up.
  const Capsule crouched = Slimmed(mover_settings(), own_.body.feet, 3 * SlackOf(standing));
  own_.compact = world
                     .Sweep(crouched, kUp * (standing.height - profile_->compact_capsule_height),
                            standing.filter)
                     .has_value();
}

}  // namespace foothold::climbing
