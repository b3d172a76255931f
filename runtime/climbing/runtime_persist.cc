// How a runtime is saved, restored and hashed: as a Snapshot, and through an Archive.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"
#include "runtime/climbing/field_lists.h"

namespace foothold::climbing {
namespace {

Error ErrorOf(const Answer& answer, std::string path) {
  return DocumentError(answer.category, std::move(path), std::string(answer.reason));
}

// Updates the support's handles for the target world. False if its body or shape is not there.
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

// A dropping character no longer needs its supports.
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

// For a snapshot without a Locomotion: the runtime's own, updated with what the snapshot has.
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

// Passes the fields that field_lists.h names to an Archive. Integers may use all 64 bits, since
// Validate() checks their ranges. Hashing writes to no field.
struct ArchiveFields {
  ArchiveFields& Required(std::string_view key, auto&& value) {
    if constexpr (requires { value.last; }) {  // An EnumField.
      archive.Field(key, value.value);
    } else if constexpr (requires { Describe(*this, value); }) {
      Nest(key, [&] { Describe(*this, value); });
    } else if constexpr (requires { Describe(*this, value[0]); }) {
      Nest(key, [&] { List(value); });
    } else if constexpr (requires { Describe(*this, value.value()); }) {
      bool present = value.has_value();
      archive.Field(key, present);
      if (archive.restoring()) value.reset();
      if (present) Required(key, value ? *value : value.emplace());
    } else {
      archive.Unbounded(key, value);
    }
    return *this;
  }
  ArchiveFields& Optional(std::string_view key, auto&& value) { return Required(key, value); }
  void RequiredIf(bool /*required*/, std::string_view key, auto& value) { Required(key, value); }
  void Envelope(const auto& /*definition*/) {}
  void KeepUnknown(UnknownKeys& unknown) {
    std::vector<std::array<std::string, 2>> members;
    for (const auto& [key, json] : unknown) members.push_back({key, json});
    archive.Field("unknownKeys", members);
    unknown.clear();
    for (const auto& [key, json] : members) unknown[key] = json;
  }

  // Puts the fields that `list()` visits under `key`.
  template <typename ListFields>
  void Nest(std::string_view key, const ListFields& list) {
    struct {
      const ListFields& list;
      void Persist(Archive& /*archive*/) { list(); }
    } group = {list};
    archive.Unbounded(key, group);
  }

  // For a std::vector or a BoundedVector.
  void List(auto& items) {
    size_t size = items.size();
    archive.Field("size", size);
    if constexpr (requires { items.room(); })
      archive.Require(size <= items.kCapacity, "a saved list is too long");
    if (archive.restoring()) items.clear();
    for (size_t i = 0; i < size && archive.ok(); ++i) {
      if (archive.restoring()) items.push_back({});
      Describe(*this, items[i]);
    }
  }

  Archive& archive;
};

// Only definitions have floats. As bits, any float32 is within the Archive's range.
void Describe(ArchiveFields& fields, float& number) {
  auto bits = std::bit_cast<uint32_t>(number);
  fields.archive.Field("bits", bits);
  number = std::bit_cast<float>(bits);
}

const std::string& IdOf(const Action& action) { return action.id; }
const std::string& IdOf(const Clip& clip) { return clip.action_id; }

// An action or a clip, which may be null. It is saved whole, but hashed by its id alone.
template <typename T>
void Describe(ArchiveFields& fields, std::shared_ptr<const T>& shared) {
  Archive& archive = fields.archive;
  bool present = shared != nullptr;
  archive.Field("present", present);
  if (archive.hashing()) {
    if (present) archive.Field("id", const_cast<std::string&>(IdOf(*shared)));  // NOLINT(*-cast)
    return;
  }
  T copy = shared ? *shared : T{};
  if (present) Describe(fields, copy);
  if (archive.restoring()) shared = present ? std::make_shared<const T>(std::move(copy)) : nullptr;
}

void Describe(ArchiveFields& fields, Event& event) { event.Persist(fields.archive); }

void Describe(ArchiveFields& fields, Execution& running) {
  fields.Required("executionId", running.id).Required("anchored", running.anchored);
  fields.Required("action", running.action).Required("clip", running.clip);
  fields.Required("measured", running.move.measured).Required("cost", running.move.cost);
  DescribePlace(fields.Required("trajectory", running.move.trajectory), running.move);
  DescribeProgress(fields, running, /*requires_contacts=*/true);
}

// Hashing passes the runtime's own members. Saving and restoring pass those of a Snapshot.
void PersistState(ArchiveFields fields, uint64_t& generation, uint64_t& next_execution_id,
                  Activity& activity, Locomotion& own, bool& released) {
  fields.Required("generation", generation).Required("nextExecutionId", next_execution_id);
  fields.Required("phase", activity.phase).Required("terminalCode", activity.terminal_code);
  fields.Required("previousAction", activity.previous_action).Required("released", released);
  fields.Required("execution", activity.execution).Required("events", activity.events);
  DescribeInput(fields.Required("body", own.body), own);
}

bool RequireOk(Archive& archive, const auto& outcome) {
  return archive.Require(outcome.ok(), outcome.ok() ? "" : outcome.error().ToString());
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

void Event::Persist(Archive& archive) {
  archive.Field("kind", kind_).Field("tick", tick_).Field("executionId", execution_id_);
  ArchiveFields{archive}.Required("action", action_);
  archive.Require(kind_ <= EventKind::kFailed && action_, "an event has no valid kind or action");
}

// The generation stands for the profile, and the node's index for the names in the claim.
void Runtime::HashInto(Archive& archive) {
  PersistState({archive}, generation_, next_execution_id_, activity_, own_, released_);
  std::array<uint64_t, 5> claim = {anchor().generation(), anchor().index(),
                                   static_cast<uint64_t>(claim_.slot()), claim_.occupant().agent,
                                   claim_.good()};
  archive.Field("claim", claim);
}

void Runtime::Hash(Hasher& hasher) const {
  Archive archive(hasher);
  const_cast<Runtime&>(*this).HashInto(archive);  // NOLINT(*-const-cast): hashing writes nothing
}

void Runtime::Persist(Archive& archive, const RestoreTarget& target) {
  if (archive.hashing()) return HashInto(archive);
  Snapshot snapshot = Save(target.world);
  Profile profile = *profile_;
  bool released = released_;
  PersistState({archive}, *snapshot.generation, *snapshot.next_execution_id, snapshot.activity,
               *snapshot.locomotion, released);
  ArchiveFields{archive}.Required("claim", snapshot.anchor).Required("profile", profile);
  archive.Field("floorId", snapshot.floor_id);
  PersistEvidence(archive);
  if (!archive.restoring() || !archive.ok()) return;

  // An equal profile stays shared with the other runtimes that use it.
  if (profile != *profile_) {
    const Result<SharedProfile> shared = SharedProfile::Make(std::move(profile));
    if (!RequireOk(archive, shared)) return;
    snapshot.profile = *shared;
  }
  snapshot.stepper = snapshot.locomotion->body;
  if (RequireOk(archive, Restore(std::move(snapshot), target)) && released) Release();
}

}  // namespace foothold::climbing
