#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/state_documents.h"
#include "runtime/climbing/codec/fields.h"

namespace foothold::climbing {
namespace {

// The versions with which parts became mandatory.
constexpr int kWithTerminalCode = 1;
constexpr int kWithEvents = 2;
constexpr int kWithAnchor = 3;
constexpr int kWithMeasurements = 4;

template <typename Tag>
auto HandleAt(Handle<Tag>& handle) {
  return [&handle](Fields& fields) {
    fields.Required("owner", handle.owner)
        .Required("slot", handle.slot)
        .Required("generation", handle.generation);
  };
}

auto PoseAt(Pose& pose) {
  return [&pose](Fields& fields) {
    Vec3 axis = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
    fields.Required("position", pose.position)
        .Required("rotationW", pose.rotation.w)
        .Required("rotationXyz", axis);
    pose.rotation = {pose.rotation.w, axis.x, axis.y, axis.z};
  };
}

auto LevelAt(Vec2& v) {
  return [&v](Fields& field) {
    Vec3 level = WithZ(v, 0);
    field.Value(level);
    v = level.xy();
  };
}

// A bounded list, whose items `describe(field, item)` takes.
template <typename T, size_t kMost, typename Describer>
auto BoundedAt(BoundedVector<T, kMost>& list, Describer describe) {
  return [&list, describe](Fields& field) {
    std::vector<T> items(list.begin(), list.end());
    field.List(items, describe);
    if (items.size() > kMost)
      return field.Fail("", "has more than " + std::to_string(kMost) + " items",
                        Category::kInvalidArgument);
    list.clear();
    for (T& item : items) list.push_back(std::move(item));
  };
}

void DescribeClip(Fields& fields, std::shared_ptr<const Clip>& shared) {
  Clip clip = shared ? *shared : Clip{};
  fields.Required("actionId", clip.action_id).Required("name", clip.name);
  fields.Required("notifies", [&](Fields& list) {
    list.List(clip.notifies, [](Fields& item, Clip::Notify& notify) {
      item.Required("name", notify.name).Required("time", notify.time);
    });
  });
  shared = std::make_shared<const Clip>(std::move(clip));
}

void DescribeEvent(Fields& fields, Event& event) {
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

void DescribeCandidate(Fields& fields, Move& move, const Action& action, int version) {
  std::string action_id = action.id;
  Kind kind = action.kind;
  Recipe recipe = RecipeOf(kind);
  fields.Required("actionId", action_id).Required("kind", Numbered(kind, Kind::kBarSwing));
  if (action_id != action.id || kind != action.kind)
    fields.Fail("", "is for another action than the pinned one", Category::kInvalidArgument);
  fields.Required("obstacle", move.support).Required("landing", move.landing);
  fields.Required("grip", move.grip.position)
      .Required("normal", move.grip.normal)
      .Required("tangent", move.grip.tangent);
  fields.Required("leftHand", move.grip.left_hand)
      .Required("rightHand", move.grip.right_hand)
      .Required("feetSocket", move.grip.feet);
  fields.Required("support", Numbered(move.hang, Hang::kFree));
  fields.Required("startHeading", move.start_heading).Required("endHeading", move.end_heading);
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
  Action action = execution.action ? *execution.action : Action{};
  fields.Required("executionId", execution.id).Required("action", action);
  execution.action = std::make_shared<const Action>(std::move(action));
  execution.move.action = execution.action.get();
  fields.Required("candidate", [&](Fields& candidate) {
    DescribeCandidate(candidate, execution.move, *execution.action, version);
  });
  fields.Required("trajectory", execution.move.trajectory);
  if (fields.reading() || execution.clip)
    fields.Optional("clip", [&](Fields& clip) { DescribeClip(clip, execution.clip); });

  MoverState& body = snapshot.stepper;
  fields.Required("feet", body.feet)
      .Required("velocity", body.velocity)
      .Required("heading", body.heading_radians);
  fields.Required("elapsedSeconds", execution.elapsed_seconds)
      .Required("obstaclePose", PoseAt(execution.last_pose));
  fields.Optional("residual", execution.residual)
      .Optional("horizontalWarpUsed", execution.warp.horizontal);
  fields.Optional("verticalWarpUsed", execution.warp.vertical)
      .Optional("facingWarpUsed", execution.warp.facing_radians);
  fields.RequiredIf(version >= kWithTerminalCode, "leftContactEmitted", execution.left_contact);
  fields.RequiredIf(version >= kWithTerminalCode, "rightContactEmitted", execution.right_contact);
  fields.Optional("handsReleased", execution.hands_released)
      .Optional("compactCollision", execution.wants_compact);
  fields.Optional("branchWindowOpen", execution.branch_notified);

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
    body.Required("grounded", own.body.grounded).Required("drift", LevelAt(own.body.drift));
    body.Required("floor", HandleAt(own.body.support))
        .Required("floorId", floor_id)
        .Required("floorPose", PoseAt(own.body.support_pose));
  });
  fields.Required("compact", own.compact).Required("mode", Numbered(own.mode, Mode::kPrecision));
  fields.Required("presses", BoundedAt(own.presses, [](Fields& item, BufferedPress& press) {
                    item.Required("command", Numbered(press.command, Command::kCrouch))
                        .Required("tick", press.tick);
                  }));
  fields.Required("clips", [&](Fields& list) { list.List(own.clips, DescribeClip); });
  fields.Required("nextStep", own.next_step).Required("latestTick", own.latest);
  fields.Required("groundedAt", own.grounded_at).Required("completedAt", own.completed_at);
}

void DescribePhase(Fields& field, Phase& phase) {
  std::string name;
  if (field.reading()) field.Value(name);
  if (name == "traversing") {
    phase = Phase::kClimbing;
  } else {
    Named(phase, Phase::kFailed)(field);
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
  fields.RequiredIf(version >= kWithEvents, "pendingEvents",
                    BoundedAt(activity.events, DescribeEvent));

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

// Argument-dependent lookup finds these.

void Describe(Fields& fields, Support& support) {
  fields.Required("body", HandleAt(support.body)).Required("shape", HandleAt(support.shape));
  fields.Required("bodyId", support.body_id)
      .Required("shapeId", support.shape_id)
      .Required("pose", PoseAt(support.pose));
}

void Describe(Fields& fields, Trajectory& trajectory) {
  fields.Required("timing", Numbered(trajectory.timing, Trajectory::Timing::kEachLegEased));
  fields.Required("knots", BoundedAt(trajectory.knots, [](Fields& item, Trajectory::Knot& knot) {
                    item.Required("feet", knot.point).Required("progress", knot.progress);
                  }));
}

void Describe(Fields& fields, ClaimRecord& record) {
  fields.Required("graphName", record.graph_name)
      .Required("graphId", record.graph_id)
      .Required("graphGeneration", record.generation);
  fields.Required("body", HandleAt(record.body))
      .Required("nodeId", record.node_id)
      .Required("slot", record.slot);
  fields.Required("agentId", record.occupant.agent)
      .Required("executionId", record.occupant.execution)
      .Required("ticket", record.ticket);
}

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
