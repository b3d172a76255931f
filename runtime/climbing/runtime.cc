// A runtime's definitions, input, invariants and inspection. runtime_*.cc begin, step and save.
#include "foothold/climbing/runtime.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "foothold/climbing/refusals.h"

namespace foothold::climbing {

Runtime::Runtime(SharedProfile profile, const Character& character)
    : profile_(std::move(profile)), character_(character) {
  FOOTHOLD_CHECK(character.step_height >= 0 && character.ground_snap >= 0 &&
                     character.world_gravity > 0 && character.max_slope_radians >= 0 &&
                     character.max_slope_radians < kPi / 2 && character.query_budget > 0,
                 "a character's limits are within their ranges");
}

Answer Runtime::SetProfile(SharedProfile profile) {
  return IsRunning(phase()) ? refusals::kBusy : Reload(std::move(profile));
}

Answer Runtime::Reload(SharedProfile profile) {
  if (released_) return refusals::kReleased;
  profile_ = std::move(profile);
  ++generation_;
  return {};
}

Status Runtime::Upsert(Action action) {
  FOOTHOLD_ASSIGN_OR_RETURN(SharedProfile profile, profile_.With(std::move(action)));
  const Answer answer = Reload(std::move(profile));
  return answer.ok() ? Status() : DocumentError(answer.category, "", std::string(answer.reason));
}

Answer Runtime::ValidateClip(Clip clip) {
  if (released_) return refusals::kReleased;
  const Action* action = profile_->FindAction(clip.action_id);
  if (action == nullptr) return refusals::kUnknownAction;
  if (!std::ranges::all_of(clip.notifies, [](const Clip::Notify& notify) {
        return notify.time >= 0 && notify.time <= 1;
      })) {
    return refusals::kBadInput;
  }
  std::stable_sort(clip.notifies.begin(), clip.notifies.end(),
                   [](const Clip::Notify& a, const Clip::Notify& b) { return a.time < b.time; });
  FOOTHOLD_RETURN_IF_ERROR(CheckClip(clip, *action));
  std::erase_if(own_.clips, [&](const std::shared_ptr<const Clip>& old) {
    return old->action_id == clip.action_id;
  });
  own_.clips.push_back(std::make_shared<const Clip>(std::move(clip)));
  return {};
}

Answer Runtime::Place(const CollisionWorld& world, const Vec3& feet, double heading_radians) {
  if (!std::isfinite(Length(feet) + heading_radians)) return refusals::kBadInput;
  return SetBody(PlaceMover(world, mover_settings(), feet, heading_radians));
}

Answer Runtime::SetBody(const MoverState& body) {
  if (released_) return refusals::kReleased;
  if (IsRunning(phase())) return refusals::kBusy;
  if (!IsSound(body)) return refusals::kBadInput;
  own_.body = body;
  return {};
}

Answer Runtime::SetMode(Mode mode) {
  if (released_) return refusals::kReleased;
  if (mode > Mode::kPrecision) return refusals::kBadInput;
  own_.mode = mode;
  return {};
}

Answer Runtime::Press(Command command, Tick tick) {
  if (released_) return refusals::kReleased;
  if (command == Command::kAny || command > Command::kCrouch || tick > kLastTick)
    return refusals::kBadInput;
  if (tick < own_.latest) return refusals::kOldTick;
  if (own_.presses.room() == 0) {
    if (tick <= own_.presses[0].tick + profile_->input_buffer_ticks) return refusals::kBufferFull;
    own_.presses.EraseAt(0);
  }
  own_.presses.push_back({command, tick});
  own_.latest = tick;
  return {};
}

std::optional<size_t> Runtime::FindPress(Command command, Tick tick) const {
  for (size_t i = 0; i < own_.presses.size(); ++i) {
    const BufferedPress& press = own_.presses[i];
    if ((command == Command::kAny || command == press.command) &&
        tick <= press.tick + profile_->input_buffer_ticks)
      return i;
  }
  return std::nullopt;
}

bool Runtime::InCoyoteTime(Tick tick) const {
  return own_.grounded_at && tick <= *own_.grounded_at + profile_->coyote_ticks;
}

Answer Runtime::CheckCall(const Context& context, size_t events_needed) const {
  if (released_) return refusals::kReleased;
  if (!(Length(context.wanted_velocity) <= kFastestMove) || !std::isfinite(Length(context.look)) ||
      context.tick >= kLastTick)
    return refusals::kBadInput;
  if (context.tick < own_.latest) return refusals::kOldTick;
  return activity_.events.room() < events_needed ? refusals::kQueueFull : Answer{};
}

void Runtime::SetPhase(Phase next) {
  const Phase now = phase();
  bool allowed = IsRunning(now) && next != Phase::kIdle;  // An action can end in any phase.
  if (IsRunning(next)) allowed = next == Phase::kDropping ? IsHolding(now) : IsUnderWay(now);
  FOOTHOLD_CHECK(allowed || next == Phase::kRequested, "each phase follows one that leads to it");
  activity_.phase = next;
}

void Runtime::CheckInvariants() const {
  const Execution* running = execution();
  FOOTHOLD_CHECK(IsRunning(phase()) == (running != nullptr),
                 "only a running phase has an execution");
  FOOTHOLD_CHECK(static_cast<bool>(claim_) == (running != nullptr && running->anchored),
                 "a runtime has a claim exactly while it is on a graph");
  FOOTHOLD_CHECK(own_.next_step <= own_.latest + 1, "no tick is stepped before a call names it");
  if (running == nullptr) return;
  FOOTHOLD_CHECK(running->move.action == running->action.get(), "a move uses the pinned action");
  FOOTHOLD_CHECK(running->id < next_execution_id_, "an execution's id has been issued");
  FOOTHOLD_CHECK(
      !IsHolding(phase()) || (phase() == FinalPhase(running->action->kind) && running->time() == 1),
      "a hold is the end of its action");
}

void Runtime::Emit(EventKind kind, Tick tick) {
  FOOTHOLD_CHECK(activity_.execution, "every event belongs to an execution");
  FOOTHOLD_CHECK(tick >= own_.latest, "events are queued in the order of their ticks");
  activity_.events.push_back({kind, tick, activity_.execution->id, activity_.execution->action});
  own_.latest = tick;
}

Events Runtime::DrainEvents() {
  Events batch;
  for (Event& event : activity_.events) batch.push_back(std::move(event));
  activity_.events.clear();
  return batch;
}

void Runtime::SetCapture(bool enabled) {
  if (enabled != capturing())
    capture_ = enabled && !released_ ? std::make_unique<Capture>() : nullptr;
}

void Runtime::RecordProbe(const ProbeWork& work, const Answer& answer, const Move& move) {
  FOOTHOLD_CHECK(work.queries <= character_.query_budget && !(answer.ok() && work.over_budget),
                 "a probe keeps to its budget, and is refused when it runs out");
  ++counters_.probes;
  counters_.probe_queries += work.queries;
  counters_.last_probe = work;
  if (!capture_) return;
  capture_->chosen = answer.ok() ? move.action->id : "";
  capture_->refusal = answer.code;
}

void Runtime::PersistEvidence(Archive& archive) {
  bool enabled = capturing();
  archive.Field("counters", counters_).Field("capturing", enabled);
  SetCapture(enabled);
  if (capture_) archive.Field("capture", *capture_);
}

Inspection Runtime::Inspect() const {
  Inspection inspection = {.phase = phase(),
                           .terminal_code = terminal_code(),
                           .generation = generation_,
                           .body = own_.body,
                           .compact = own_.compact,
                           .anchor_node_id = claim_ ? anchor().node().id : "",
                           .query_budget = character_.query_budget,
                           .counters = counters_};
  if (const Execution* running = execution()) {
    inspection.execution_id = running->id;
    inspection.action_id = running->action->id;
    inspection.normalized_time = running->time();
    inspection.warp_used = running->warp;
    if (IsHolding(phase())) {
      inspection.hang = running->move.hang;
      inspection.foot_support = running->foot_support;
    }
  }
  if (capture_) inspection.capture = *capture_;
  return inspection;
}

void Runtime::Release() {
  released_ = true;
  claim_ = {};
  activity_ = {};
  own_.presses.clear();
  capture_.reset();
}

}  // namespace foothold::climbing
