// The list of a runtime's state, for saving, restoring and hashing through an Archive.
#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "runtime/climbing/definitions/field_lists.h"

namespace foothold::climbing {
namespace {

// Puts the fields that `list()` visits under `name`. Their integers may use all 64 bits, since
// Validate() checks the ranges.
template <typename List>
void PersistGroup(Archive& archive, std::string_view name, const List& list) {
  struct {
    const List& list;
    void Persist(Archive& /*archive*/) { list(); }
  } group = {list};
  archive.Unbounded(name, group);
}

// For a std::vector or a BoundedVector. Calls `list_item(item)` for each item.
template <typename Items, typename ListItem>
void PersistItems(Archive& archive, std::string_view name, Items& items,
                  const ListItem& list_item) {
  size_t size = items.size();
  archive.Field(name, size);
  if constexpr (requires { Items::kCapacity; })
    archive.Require(size <= Items::kCapacity, "a saved list is too long");
  if (archive.restoring()) items.clear();
  for (size_t i = 0; i < size && archive.ok(); ++i) {
    if (archive.restoring()) items.push_back({});
    PersistGroup(archive, name, [&] { list_item(items[i]); });
  }
}

// Passes the fields that field_lists.h names to an Archive.
struct DefinitionFields {
  template <typename T>
  DefinitionFields& Required(std::string_view key, T&& value) {
    if constexpr (std::is_same_v<T, float&>) {
      auto bits = std::bit_cast<uint32_t>(value);
      archive.Field(key, bits);
      value = std::bit_cast<float>(bits);
    } else if constexpr (requires { Describe(*this, value[0]); }) {
      PersistItems(archive, key, value, [&](auto& item) { Describe(*this, item); });
    } else if constexpr (requires { Describe(*this, value); }) {
      PersistGroup(archive, key, [&] { Describe(*this, value); });
    } else if constexpr (std::is_invocable_v<T, DefinitionFields&>) {
      PersistGroup(archive, key, [&] { value(*this); });
    } else {
      archive.Field(key, value);
    }
    return *this;
  }
  DefinitionFields& Optional(std::string_view key, auto&& value) { return Required(key, value); }

  void Envelope(const auto& /*definition*/) {}
  void Number(int64_t& number, int64_t last) {
    archive.Field("number", number).Require(number >= 0 && number <= last, "no such enum value");
  }
  void Name(size_t& index, const std::vector<std::string>& names) {
    archive.Field("number", index).Require(index < names.size(), "no such enum value");
  }
  void KeepUnknown(UnknownKeys& unknown) {
    std::vector<std::pair<std::string, std::string>> members(unknown.begin(), unknown.end());
    PersistItems(archive, "unknown_keys", members, [&](auto& member) {
      archive.Field("key", member.first).Field("json", member.second);
    });
    unknown = {members.begin(), members.end()};
  }

  Archive& archive;
};

void Describe(DefinitionFields& fields, Clip& clip) {
  Archive& archive = fields.archive.Field("action_id", clip.action_id).Field("name", clip.name);
  PersistItems(archive, "notifies", clip.notifies, [&](Clip::Notify& notify) {
    archive.Field("name", notify.name).Field("time", notify.time);
  });
}

// For an action or a clip, which may be null. It is saved whole, but hashed by its `id` alone.
template <typename T>
void PersistShared(Archive& archive, std::string_view name, std::shared_ptr<const T>& shared,
                   std::string T::* id) {
  bool present = shared != nullptr;
  archive.Field(name, present);
  if (archive.hashing()) {
    if (present) archive.Field(name, const_cast<T&>(*shared).*id);  // NOLINT(*-const-cast)
    return;
  }
  T copy = shared ? *shared : T{};
  if (present) DefinitionFields{archive}.Required(name, copy);
  if (archive.restoring()) shared = present ? std::make_shared<const T>(std::move(copy)) : nullptr;
}

void PersistSupport(Archive& archive, std::string_view name, Support& support) {
  PersistGroup(archive, name, [&] {
    archive.Field("body", support.body).Field("shape", support.shape).Field("pose", support.pose);
    archive.Field("body_id", support.body_id).Field("shape_id", support.shape_id);
  });
}

void PersistMove(Archive& archive, Move& move) {
  PersistSupport(archive, "support", move.support);
  PersistSupport(archive, "landing", move.landing);
  Grip& grip = move.grip;
  archive.Field("grip", grip.position).Field("normal", grip.normal).Field("tangent", grip.tangent);
  archive.Field("left_hand", grip.left_hand).Field("right_hand", grip.right_hand);
  archive.Field("feet", grip.feet).Field("hang", move.hang);
  archive.Field("start_heading", move.start_heading).Field("end_heading", move.end_heading);
  archive.Field("measured", move.measured).Field("cost", move.cost);
  archive.Field("timing", move.trajectory.timing);
  PersistItems(archive, "knots", move.trajectory.knots, [&](Trajectory::Knot& knot) {
    archive.Field("point", knot.point).Field("progress", knot.progress);
  });
}

void PersistExecution(Archive& archive, Execution& running) {
  archive.Field("id", running.id).Field("anchored", running.anchored);
  PersistShared(archive, "action", running.action, &Action::id);
  PersistShared(archive, "clip", running.clip, &Clip::action_id);
  PersistGroup(archive, "move", [&] { PersistMove(archive, running.move); });
  archive.Field("elapsed_seconds", running.elapsed_seconds).Field("last_pose", running.last_pose);
  archive.Field("residual", running.residual).Field("facing_warp", running.warp.facing_radians);
  archive.Field("horizontal_warp", running.warp.horizontal);
  archive.Field("vertical_warp", running.warp.vertical);
  archive.Field("left_contact", running.left_contact).Field("right_contact", running.right_contact);
  archive.Field("hands_released", running.hands_released);
  archive.Field("wants_compact", running.wants_compact);
  archive.Field("branch_notified", running.branch_notified);
}

// Calls `list(*value)` if there is a value.
template <typename T, typename List>
void PersistOptional(Archive& archive, std::string_view name, std::optional<T>& value,
                     const List& list) {
  bool present = value.has_value();
  archive.Field(name, present);
  if (archive.restoring()) value = present ? std::optional(T{}) : std::nullopt;
  if (value) PersistGroup(archive, name, [&] { list(archive, *value); });
}

void PersistClaim(Archive& archive, ClaimRecord& claim) {
  archive.Field("graph_name", claim.graph_name).Field("graph_id", claim.graph_id);
  archive.Field("generation", claim.generation).Field("body", claim.body);
  archive.Field("node_id", claim.node_id).Field("slot", claim.slot).Field("ticket", claim.ticket);
  archive.Field("agent", claim.occupant.agent).Field("execution", claim.occupant.execution);
}

// Hashing passes the runtime's own members. Saving and restoring pass those of a Snapshot.
void PersistState(Archive& archive, uint64_t& generation, uint64_t& next_execution_id,
                  Activity& activity, Locomotion& own, bool& released) {
  archive.Unbounded("generation", generation).Unbounded("next_execution_id", next_execution_id);
  archive.Field("released", released);

  archive.Field("phase", activity.phase).Field("terminal_code", activity.terminal_code);
  PersistShared(archive, "previous_action", activity.previous_action, &Action::id);
  PersistOptional(archive, "execution", activity.execution, PersistExecution);
  PersistItems(archive, "events", activity.events, [&](Event& event) { event.Persist(archive); });

  archive.Field("body", own.body).Field("compact", own.compact).Field("mode", own.mode);
  PersistItems(archive, "presses", own.presses, [&](BufferedPress& press) {
    archive.Field("command", press.command).Field("tick", press.tick);
  });
  PersistItems(archive, "clips", own.clips, [&](std::shared_ptr<const Clip>& clip) {
    PersistShared(archive, "clip", clip, &Clip::action_id);
  });
  archive.Unbounded("next_step", own.next_step).Unbounded("latest", own.latest);
  archive.Unbounded("grounded_at", own.grounded_at).Unbounded("completed_at", own.completed_at);
}

bool RequireOk(Archive& archive, const auto& outcome) {
  return archive.Require(outcome.ok(), outcome.ok() ? "" : outcome.error().ToString());
}

}  // namespace

void Event::Persist(Archive& archive) {
  archive.Field("kind", kind_).Field("tick", tick_).Field("execution_id", execution_id_);
  PersistShared(archive, "action", action_, &Action::id);
  archive.Require(kind_ <= EventKind::kFailed && action_, "an event has no valid kind or action");
}

// The generation stands for the profile, and the node's index for the names in the claim.
void Runtime::HashInto(Archive& archive) {
  PersistState(archive, generation_, next_execution_id_, activity_, own_, released_);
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
  PersistState(archive, *snapshot.generation, *snapshot.next_execution_id, snapshot.activity,
               *snapshot.locomotion, released);
  PersistOptional(archive, "claim", snapshot.anchor, PersistClaim);
  DefinitionFields{archive.Field("floor_id", snapshot.floor_id)}.Required("profile", profile);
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
