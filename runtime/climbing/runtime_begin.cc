// How a runtime begins probed actions, and ends actions on request. Each call first prepares, which
// may be refused, and only then commits.
#include <array>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"
#include "runtime/climbing/directions.h"
#include "runtime/climbing/probing/probe_queries.h"
#include "runtime/climbing/runtime_gate.h"

namespace foothold::climbing {

MoverState Runtime::PresentBody(const CollisionWorld& world) const {
  MoverState body = own_.body;
  if (!activity_.execution) {
    MoveBy(world, mover_settings(), {}, 0, body);
  } else if (const std::optional<BodyState> support =
                 world.StateOf(activity_.execution->move.support.body)) {
    body.feet = Carried(body.feet, activity_.execution->last_pose, support->pose);
    body.heading_radians =
        CarriedHeading(body.heading_radians, activity_.execution->last_pose, support->pose);
  }
  return body;
}

Approach Runtime::ApproachOf(const Context& context, const MoverState& body,
                             const StartGate& gate) const {
  uint8_t modes = body.grounded ? kGrounded : kAirborne;
  if (InCoyoteTime(context.tick)) modes |= kGrounded;
  return {.feet = body.feet,
          .facing = DirectionOf(body.heading_radians),
          .speed = Length(body.velocity.xy()),
          .vertical_speed = body.velocity.z,
          .modes = activity_.execution ? uint8_t{kClimbing} : modes,
          .move_intent = context.wanted_velocity,
          .look_intent = context.look,
          .mode = own_.mode,
          .previous_action_id =
              activity_.previous_action ? activity_.previous_action->id : std::string_view(),
          .gate = &gate};
}

Answer Runtime::RunProbe(const Context& context, const Approach& approach, Move& move) {
  ProbeQueries queries(context.world, *profile_, character_, capture_.get());
  const Answer answer = climbing::Probe(queries, approach, move);
  RecordProbe(queries.Work(), answer, move);
  return answer;
}

Answer Runtime::Prepare(const Context& context, std::string_view action_id, bool from_input,
                        MoverState& body, Move& move) {
  std::optional<std::string_view> branch;
  if (activity_.execution) {
    if (IsUnderWay(phase()) && phase() != Phase::kRequested)
      branch = activity_.execution->OpenBranch();
    if (!branch) return refusals::kBusy;
  }
  const StartGate gate(*this, context, from_input, branch);
  body = PresentBody(context.world);
  Approach approach = ApproachOf(context, body, gate);
  if (!action_id.empty()) {
    approach.only_action = profile_->FindAction(action_id);
    if (approach.only_action == nullptr) return refusals::kUnknownAction;
  }
  return RunProbe(context, approach, move);
}

Answer Runtime::Probe(const Context& context, Move& move, std::string_view action_id) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 0));
  MoverState body;
  return Prepare(context, action_id, /*from_input=*/false, body, move);
}

Answer Runtime::ProbeAndStart(const Context& context, std::string_view action_id, bool from_input) {
  // A branch first ends the action that is running.
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, activity_.execution ? 2 : 1));
  MoverState body;
  Move move;
  FOOTHOLD_RETURN_IF_ERROR(Prepare(context, action_id, from_input, body, move));
  StartExecution(context, body, move);
  return {};
}

Answer Runtime::Begin(const Context& context, std::string_view action_id) {
  return ProbeAndStart(context, action_id, /*from_input=*/false);
}

Answer Runtime::BeginFromInput(const Context& context) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 0));
  std::optional<size_t> press =
      FindPress(IsHolding(phase()) ? Command::kDrop : Command::kAny, context.tick);
  if (!press) return refusals::kNoPress;
  if (IsHolding(phase())) {
    FOOTHOLD_RETURN_IF_ERROR(Drop(context));
  } else {
    FOOTHOLD_RETURN_IF_ERROR(ProbeAndStart(context, {}, /*from_input=*/true));
    press = FindPress(execution()->action->required_command, context.tick);
    FOOTHOLD_CHECK(press, "an action that input begins has a buffered press");
  }
  own_.presses.EraseAt(*press);
  return {};
}

Answer Runtime::ClimbUp(const Context& context) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  if (phase() != Phase::kHanging) return refusals::kNotHolding;
  if (activity_.execution->anchored && !claim_.good()) return refusals::kStaleAnchor;
  if (!context.world.IsValid(activity_.execution->move.support.body)) return refusals::kStaleLink;

  const StartGate gate(*this, context);
  const MoverState body = PresentBody(context.world);
  Approach approach = ApproachOf(context, body, gate);
  approach.hang = HeldEdge::Of(activity_.execution->move, activity_.execution->anchored);
  Answer refusal = refusals::kNoCandidate;
  for (const Action& action : profile_->actions) {
    if (!ClimbsUp(action.kind)) continue;
    approach.only_action = &action;
    Move move;
    const Answer answer = RunProbe(context, approach, move);
    if (answer.ok()) {
      claim_ = {};
      StartMove(context, body, move, EventKind::kStarted);
      return answer;
    }
    if (refusal.category == Category::kNotFound) refusal = answer;
  }
  return refusal;
}

Answer Runtime::Drop(const Context& context) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  if (!IsHolding(phase())) return refusals::kNotHolding;
  own_.body.velocity = kUp * -profile_->drop_initial_speed;
  LetGo(context.world);
  SetPhase(Phase::kDropping);
  Emit(EventKind::kDropped, context.tick);
  return {};
}

Answer Runtime::Cancel(const Context& context, CancelReason reason) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 0));
  const Execution* running = execution();
  if (IsUnderWay(phase()) && !Within(running->time(), running->action->cancel_window_start,
                                     running->action->cancel_window_end)) {
    return refusals::kOutsideCancelWindow;
  }
  return Interrupt(context, reason);
}

Answer Runtime::Interrupt(const Context& context, CancelReason reason) {
  using enum TerminalCode;
  constexpr std::array kCodes = {kCancelled,     kCancelled,          kLinkStale, kAnchorStale,
                                 kMotionBlocked, kWarpBudgetExceeded, kCancelled};
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  if (static_cast<size_t>(reason) >= kCodes.size()) return refusals::kBadInput;
  if (!activity_.execution) return refusals::kNotRunning;
  if (phase() != Phase::kDropping) LetGo(context.world);
  End(Phase::kCancelled, kCodes[static_cast<size_t>(reason)], context.tick);
  return {};
}

void Runtime::StartExecution(const Context& context, const MoverState& body, const Move& move) {
  if (activity_.execution) End(Phase::kCompleted, TerminalCode::kCompleted, context.tick);
  activity_.execution.emplace().id = next_execution_id_++;
  StartMove(context, body, move, EventKind::kStarted);
}

void Runtime::StartMove(const Context& context, const MoverState& body, const Move& move,
                        EventKind event) {
  FOOTHOLD_CHECK(!IsRunning(phase()) || IsHolding(phase()), "a move begins on foot or from a hold");
  FOOTHOLD_CHECK(move.trajectory.IsSound() && move.trajectory.start() == body.feet,
                 "a move's trajectory is valid, and starts at the feet");
  const Action& action = *move.action;
  const StartGate gate(*this, context);
  if (gate.stamina() != nullptr) gate.stamina()->Charge(action.stamina_cost);
  ++counters_.actions.begun;
  if (IsHolding(phase())) ++counters_.actions.completed;
  Execution& running = *activity_.execution;
  running = {.id = running.id,
             .action = profile_.Pin(action),
             .clip = gate.ClipOf(action),
             .move = move,
             .anchored = static_cast<bool>(claim_),
             .last_pose = move.support.pose,
             .wants_compact = own_.compact || action.kind == Kind::kSlide};
  SetPhase(Phase::kRequested);
  activity_.terminal_code = TerminalCode::kNone;
  activity_.previous_action = running.action;
  own_.body = {
      .feet = body.feet, .velocity = body.velocity, .heading_radians = body.heading_radians};
  own_.grounded_at.reset();
  own_.completed_at.reset();
  Emit(event, context.tick);
  CheckInvariants();
}

// The character keeps the velocity of what it held, but no upward speed of its own: the rise of a
// mantle would throw it high into the air.
void Runtime::LetGo(const CollisionWorld& world) {
  Execution& running = *activity_.execution;
  MoverState& body = own_.body;
  Vec3 inherited =
      world.StateOf(running.move.support.body).value_or(BodyState{}).VelocityAt(body.feet);
  // A support that is too fast to hold has not taken the character along.
  if (!Within(Length(inherited), 0, std::min<double>(profile_->max_platform_speed, kFastestMove)))
    inherited = {};
  body.velocity.z = std::min(body.velocity.z, 0.0) + inherited.z;
  body.drift = inherited.xy();
  running.anchored = false;
  running.wants_compact = false;
  claim_ = {};
}

void Runtime::End(Phase phase, TerminalCode code, Tick tick) {
  FOOTHOLD_CHECK(code != TerminalCode::kNone &&
                     (code == TerminalCode::kCompleted) == (phase == Phase::kCompleted),
                 "an action ends with a code that matches its phase");
  Emit(phase == Phase::kCompleted
           ? EventKind::kCompleted
           : (phase == Phase::kFailed ? EventKind::kFailed : EventKind::kCancelled),
       tick);
  ActionCounts& counts = counters_.actions;
  ActionCounts::ByCode& unfinished = phase == Phase::kFailed ? counts.failed : counts.cancelled;
  ++(phase == Phase::kCompleted ? counts.completed : unfinished[static_cast<size_t>(code)]);
  SetPhase(phase);
  activity_.terminal_code = code;
  activity_.execution.reset();
  claim_ = {};
  if (phase == Phase::kCompleted) own_.completed_at = tick;
}

}  // namespace foothold::climbing
