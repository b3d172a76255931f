// How a runtime is saved and restored.
#include <algorithm>
#include <string>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"

namespace foothold::climbing {
namespace {

Error ErrorOf(const Answer& answer, std::string path) {
  return DocumentError(answer.category, std::move(path), std::string(answer.reason));
}

// Points a support at the body that now stands for it. False if there is none.
bool RelinkSupport(const RestoreTarget& target, Support& support) {
  const CollisionWorld& world = target.world;
  const bool has_shape = static_cast<bool>(support.shape);
  if (target.relink == Relink::kRebuiltWorld) {
    support.body = world.FindBody(support.body_id);
    support.shape = world.FindShape(support.body, support.shape_id);
  }
  return world.IsValid(support.body) && world.IdOf(support.body) == support.body_id &&
         (!has_shape || world.BodyOf(support.shape) == support.body);
}

// A drop depends on nothing any more.
bool RelinkMove(const RestoreTarget& target, Phase phase, Move& move) {
  const bool linked = RelinkSupport(target, move.support) &&
                      (!move.landing.body || RelinkSupport(target, move.landing));
  return linked || phase == Phase::kDropping;
}

void ShiftTicks(Tick resume_at, Locomotion& own, Events& events) {
  const Tick shift = resume_at - own.next_step;
  const auto shifted = [&](Tick tick) { return std::clamp(tick + shift, -kLastTick, resume_at); };
  own.next_step = resume_at;
  own.latest = std::max<Tick>(shifted(own.latest), 0);
  for (BufferedPress& press : own.presses) press.tick = shifted(press.tick);
  if (own.grounded_at) own.grounded_at = shifted(*own.grounded_at);
  if (own.completed_at) own.completed_at = shifted(*own.completed_at);
  for (Event& event : events) event = event.At(std::max<Tick>(shifted(event.tick()), 0));
}

// For a snapshot that has none: the runtime's own, with what the snapshot does say.
Locomotion LocomotionFor(const Snapshot& snapshot, Locomotion own) {
  const Events& events = snapshot.activity.events;
  own = {.body = own.body, .compact = own.compact, .mode = own.mode, .clips = std::move(own.clips)};
  if (snapshot.activity.execution) own.body = snapshot.stepper;
  if (!events.empty()) own.next_step = own.latest = events.back().tick();
  return own;
}

Answer RedeemClaim(const ClaimRecord& record, const RestoreTarget& target, BodyHandle body,
                   Claim& claim) {
  for (const std::shared_ptr<AnchorGraph>& graph : target.graphs) {
    if (graph && graph->name() == record.graph_name && graph->body() == body)
      return graph->Redeem(record, target.relink, claim);
  }
  return refusals::kStaleAnchor;
}

}  // namespace

Snapshot Runtime::Save(const CollisionWorld& world) const {
  Snapshot snapshot = {.profile = profile_,
                       .generation = generation_,
                       .next_execution_id = next_execution_id_,
                       .activity = activity_,
                       .stepper = own_.body,
                       .locomotion = own_,
                       .floor_id = world.IdOf(own_.body.support)};
  if (claim_) snapshot.anchor = claim_.Record();
  return snapshot;
}

Status Runtime::Restore(Snapshot snapshot, const RestoreTarget& target) {
  if (released_) return ErrorOf(refusals::kReleased, "");
  if (target.relink > Relink::kCheckpoint || target.resume_at.value_or(0) < 0 ||
      target.resume_at >= kLastTick)
    return ErrorOf(refusals::kBadInput, "");
  FOOTHOLD_RETURN_IF_ERROR(Validate(snapshot));

  std::optional<Execution>& running = snapshot.activity.execution;
  if (running) {
    running->move.action = running->action.get();
    if (!RelinkMove(target, snapshot.activity.phase, running->move))
      return ErrorOf(refusals::kStaleLink, "execution.candidate");
  }
  Locomotion own =
      snapshot.locomotion ? *std::move(snapshot.locomotion) : LocomotionFor(snapshot, own_);
  if (snapshot.locomotion && target.relink == Relink::kRebuiltWorld)
    own.body.support = target.world.FindBody(snapshot.floor_id);
  if (target.resume_at) ShiftTicks(*target.resume_at, own, snapshot.activity.events);

  // This changes the graph, so it is the last thing that can be refused.
  if (snapshot.anchor) {
    const Answer answer = RedeemClaim(*snapshot.anchor, target, running->move.support.body, claim_);
    if (!answer.ok()) return ErrorOf(answer, "execution.anchor");
  } else {
    claim_ = {};
  }
  profile_ = snapshot.profile.value_or(profile_);
  generation_ = snapshot.generation.value_or(generation_);
  next_execution_id_ = snapshot.next_execution_id.value_or(
      std::max(next_execution_id_, running ? running->id + 1 : 1));
  activity_ = std::move(snapshot.activity);
  own_ = std::move(own);
  CheckInvariants();
  return {};
}

}  // namespace foothold::climbing
