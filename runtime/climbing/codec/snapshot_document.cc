#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/state_documents.h"
#include "runtime/climbing/codec/fields.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {

// These are static, since argument-dependent lookup does not see into an unnamed namespace.
template <typename Tag>
static void Describe(Fields& fields, Handle<Tag>& handle) {
  fields.Required("owner", handle.owner).Required("slot", handle.slot);
  fields.Required("generation", handle.generation);
}

static void Describe(Fields& fields, Pose& pose) {
  Vec3 axis = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
  fields.Required("position", pose.position).Required("rotationW", pose.rotation.w);
  fields.Required("rotationXyz", axis);
  pose.rotation = {pose.rotation.w, axis.x, axis.y, axis.z};
}

static void Describe(Fields& field, Vec2& v) {
  Vec3 level = WithZ(v, 0);
  field.Value(level);
  v = level.xy();
}

template <typename T, size_t kMost>
static void Describe(Fields& field, BoundedVector<T, kMost>& list) {
  std::vector<T> items(list.begin(), list.end());
  field.Value(items);
  if (items.size() > kMost)
    return field.Fail("", Substitute("has more than {} items", kMost), Category::kInvalidArgument);
  list.clear();
  for (T& item : items) list.push_back(std::move(item));
}

template <typename T>
static void Describe(Fields& field, std::shared_ptr<const T>& shared) {
  T copy = shared ? *shared : T{};
  field.Value(copy);
  shared = std::make_shared<const T>(std::move(copy));
}

static void Describe(Fields& fields, Event& event) {
  EventKind kind = event.kind();
  auto tick = static_cast<uint64_t>(event.tick());
  uint64_t execution_id = event.execution_id();
  Action source;
  if (!fields.reading()) source = {.id = event.action_id(), .event_metadata = event.metadata()};
  fields.Required("kind", Named(kind, EventKind::kFailed)).Required("actionId", source.id);
  fields.Required("tick", tick)
      .Required("executionId", execution_id)
      .Optional("metadata", source.event_metadata);
  event = {kind, static_cast<Tick>(tick), execution_id,
           std::make_shared<const Action>(std::move(source))};
}

namespace {

// The versions with which parts became mandatory.
constexpr int kWithTerminalCode = 1;
constexpr int kWithEvents = 2;
constexpr int kWithAnchor = 3;
constexpr int kWithMeasurements = 4;

void DescribeCandidate(Fields& fields, Move& move, const Action& action, int version) {
  std::string action_id = action.id;
  Kind kind = action.kind;
  Recipe recipe = RecipeOf(kind);
  fields.Required("actionId", action_id).Required("kind", Numbered(kind, Kind::kBarSwing));
  if (action_id != action.id || kind != action.kind)
    fields.Fail("", "names a different action from execution.action", Category::kInvalidArgument);
  DescribePlace(fields, move);
  fields.Required("obstacleHeight", move.measured.height).Optional("score", move.cost.total);

  const bool measured = version >= kWithMeasurements;
  fields.RequiredIf(measured, "obstacleDepth", move.measured.depth)
      .RequiredIf(measured, "gapDistance", move.measured.distance);
  fields.RequiredIf(measured, "clearanceHeight", move.measured.clearance_height);
  fields.RequiredIf(measured, "slopeRadians", move.measured.slope_radians)
      .RequiredIf(measured, "curvature", move.measured.curvature);
  fields.RequiredIf(measured, "supportShapeTag", move.measured.tag)
      .RequiredIf(measured, "supportMaterialId", move.measured.material);
  fields.RequiredIf(measured, "probeRecipe", Numbered(recipe, Recipe::kAnchorGraph));
}

void DescribeExecution(Fields& fields, Execution& execution, Snapshot& snapshot, int version) {
  // Reading goes on after a missing key, so the candidate needs an action to be compared with.
  if (fields.reading()) execution.action = std::make_shared<const Action>();
  fields.Required("executionId", execution.id).Required("action", execution.action);
  execution.move.action = execution.action.get();
  fields.Required("candidate", [&](Fields& candidate) {
    DescribeCandidate(candidate, execution.move, *execution.action, version);
  });
  fields.Required("trajectory", execution.move.trajectory);
  if (fields.reading() || execution.clip) fields.Optional("clip", execution.clip);

  MoverState& body = snapshot.stepper;
  fields.Required("feet", body.feet)
      .Required("velocity", body.velocity)
      .Required("heading", body.heading_radians);
  DescribeProgress(fields, execution, version >= kWithTerminalCode);

  fields.RequiredIf(version >= kWithAnchor, "anchor", snapshot.anchor);
  if (snapshot.anchor && version < kWithAnchor)
    fields.Fail("anchor", "must be null before version 3");
  execution.anchored = snapshot.anchor.has_value();
}

void DescribeLocomotion(Fields& fields, Locomotion& own, int32_t& floor_id) {
  fields.Required("body", [&](Fields& body) {
    body.Required("feet", own.body.feet)
        .Required("velocity", own.body.velocity)
        .Required("heading", own.body.heading_radians);
    body.Required("grounded", own.body.grounded).Required("drift", own.body.drift);
    body.Required("floor", own.body.support)
        .Required("floorId", floor_id)
        .Required("floorPose", own.body.support_pose);
  });
  DescribeInput(fields, own);
}

void DescribePhase(Fields& field, Phase& phase) {
  std::string name;
  if (field.reading()) field.Value(name);
  if (name == "traversing") {
    phase = Phase::kClimbing;
  } else {
    field.Value(Named(phase, Phase::kFailed));
  }
}

// An old snapshot gives no code, but its phase says how the action ended, if not why.
TerminalCode CodeImpliedBy(Phase phase) {
  if (phase == Phase::kCompleted) return TerminalCode::kCompleted;
  return phase == Phase::kCancelled ? TerminalCode::kCancelled : TerminalCode::kNone;
}

// The profile is apart, since a SharedProfile is made only once all its types are right.
void DescribeSnapshot(Fields& fields, Snapshot& snapshot, std::optional<Profile>& profile) {
  const int version = fields.Envelope(DocumentKind::kSnapshot);
  Activity& activity = snapshot.activity;
  fields.Required("phase", [&](Fields& field) { DescribePhase(field, activity.phase); });
  if (fields.reading()) activity.terminal_code = CodeImpliedBy(activity.phase);
  fields.RequiredIf(version >= kWithTerminalCode, "terminalCode",
                    Named(activity.terminal_code, TerminalCode::kWarpBudgetExceeded));
  Action previous = {.id = activity.previous_action ? activity.previous_action->id : ""};
  fields.RequiredIf(version >= kWithMeasurements, "previousActionId", previous.id);
  activity.previous_action =
      previous.id.empty() ? nullptr : std::make_shared<const Action>(std::move(previous));

  fields.Omittable("definitionGeneration", snapshot.generation)
      .Omittable("nextExecutionId", snapshot.next_execution_id);
  fields.Omittable("profile", profile);
  fields.RequiredIf(version >= kWithEvents, "pendingEvents", activity.events);

  fields.Required("execution", [&](Fields& field) {
    if (field.reading() && !field.IsNull()) activity.execution.emplace();
    if (activity.execution) DescribeExecution(field, *activity.execution, snapshot, version);
  });
  if (!fields.reading() && !snapshot.locomotion) return;
  fields.Optional("foothold", [&](Fields& field) {
    DescribeLocomotion(field,
                       field.reading() ? snapshot.locomotion.emplace() : *snapshot.locomotion,
                       snapshot.floor_id);
  });
}

Status FinishSnapshot(std::optional<Profile> profile, Snapshot& snapshot) {
  if (profile) {
    Result<SharedProfile> shared = SharedProfile::Make(*std::move(profile));
    if (!shared.ok())
      return Error{shared.error().code, "profile." + shared.error().where, shared.error().message};
    snapshot.profile = *std::move(shared);
  }
  return Validate(snapshot);
}

}  // namespace

Result<Snapshot> DecodeSnapshot(std::string_view json, std::vector<Error>* warnings) {
  // The profile and the action lie up to two levels down, and may nest as deeply as they do alone.
  constexpr size_t kDeepest = kDeepestNesting + 4;
  Snapshot snapshot;
  std::optional<Profile> profile;
  const Status status =
      Fields::Read(json, [&](Fields& fields) { DescribeSnapshot(fields, snapshot, profile); },
                   {.validate = [&] { return FinishSnapshot(std::move(profile), snapshot); },
                    .warnings = warnings,
                    .deepest = kDeepest});
  if (status.ok()) return snapshot;
  Error error = status.error();
  if (error.where == "schemaVersion" && error.code == NameOf(Category::kUnknownVersion))
    error.message += " (climbing.restore.version_unsupported)";
  return error;
}

std::string Encode(const Snapshot& snapshot) {
  Snapshot copy = snapshot;
  std::optional<Profile> profile;
  if (snapshot.profile) profile = **snapshot.profile;
  return Fields::Write([&](Fields& fields) { DescribeSnapshot(fields, copy, profile); });
}

}  // namespace foothold::climbing
