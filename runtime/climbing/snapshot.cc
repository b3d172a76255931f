#include "foothold/climbing/snapshot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

constexpr double kFarthest = 1e9;
constexpr double kFastestSaved = 1e4;

Status Require(bool condition, std::string path, const char* complaint) {
  if (condition) return {};
  return DocumentError(Category::kInvalidArgument, std::move(path), complaint);
}

bool IsNear(const Vec3& point) { return Length(point) <= kFarthest; }
bool IsNearPose(const Pose& pose) { return IsRigid(pose) && IsNear(pose.position); }
bool IsTick(Tick tick) { return tick >= 0 && tick <= kLastTick; }

Status CheckBody(const MoverState& body, const char* path) {
  return Require(IsSound(body), path, "the body's position or speed is out of range");
}

Status CheckNotifies(const Clip& clip, const char* path) {
  const auto in_range = [](const Clip::Notify& notify) {
    return notify.time >= 0 && notify.time <= 1;
  };
  return Require(std::ranges::all_of(clip.notifies, in_range) &&
                     std::ranges::is_sorted(clip.notifies, {}, &Clip::Notify::time),
                 path, "notify times must be in ascending order, from 0 to 1");
}

Status CheckMove(const Move& move) {
  const Grip& grip = move.grip;
  FOOTHOLD_RETURN_IF_ERROR(Require(IsNearPose(move.support.pose) && IsNearPose(move.landing.pose),
                                   "execution.candidate", "a support's pose is not rigid"));
  FOOTHOLD_RETURN_IF_ERROR(
      Require(std::ranges::all_of(std::array{grip.position, grip.normal, grip.tangent,
                                             grip.left_hand, grip.right_hand, grip.feet},
                                  IsNear) &&
                  std::abs(move.start_heading) <= kFarthest &&
                  std::abs(move.end_heading) <= kFarthest && move.hang <= Hang::kFree,
              "execution.candidate", "a position, a heading or the hang is out of range"));
  const bool near = std::ranges::all_of(
      move.trajectory.knots, [](const Trajectory::Knot& knot) { return IsNear(knot.point); });
  return Require(near && move.trajectory.IsSound(), "execution.trajectory",
                 "needs two knots or more, with progress that rises from 0 to 1");
}

Status CheckExecution(const Snapshot& snapshot) {
  const Execution& execution = *snapshot.activity.execution;
  const Phase phase = snapshot.activity.phase;
  FOOTHOLD_RETURN_IF_ERROR(Require(execution.action != nullptr, "execution.action", "is missing"));
  if (const Status status = Validate(*execution.action); !status.ok()) {
    return Error{status.error().code, "execution.action." + status.error().where,
                 status.error().message};
  }
  FOOTHOLD_RETURN_IF_ERROR(
      Require(execution.id != 0 && execution.id < snapshot.next_execution_id.value_or(kLastTick),
              "execution.executionId", "must be above 0 and below nextExecutionId"));
  FOOTHOLD_RETURN_IF_ERROR(
      Require(execution.elapsed_seconds >= 0 && std::isfinite(execution.elapsed_seconds),
              "execution.elapsedSeconds", "must not be negative"));
  FOOTHOLD_RETURN_IF_ERROR(Require(
      !IsHolding(phase) || (phase == FinalPhase(execution.action->kind) && execution.time() == 1),
      "phase", "is a hold that the action has not reached"));
  FOOTHOLD_RETURN_IF_ERROR(Require(execution.anchored == snapshot.anchor.has_value(),
                                   "execution.anchor",
                                   "must be set during a move on a graph, and otherwise null"));
  const WarpUse& warp = execution.warp;
  FOOTHOLD_RETURN_IF_ERROR(
      Require(IsNearPose(execution.last_pose) && IsNear(execution.residual) &&
                  IsNear({warp.horizontal, warp.vertical, warp.facing_radians}) &&
                  std::min({warp.horizontal, warp.vertical, warp.facing_radians}) >= 0,
              "execution", "a pose, the residual or the warp used is out of range"));
  if (execution.clip) FOOTHOLD_RETURN_IF_ERROR(CheckNotifies(*execution.clip, "execution.clip"));
  FOOTHOLD_RETURN_IF_ERROR(CheckBody(snapshot.stepper, "execution"));
  return CheckMove(execution.move);
}

Status CheckLocomotion(const Locomotion& own) {
  FOOTHOLD_RETURN_IF_ERROR(CheckBody(own.body, "foothold.body"));
  FOOTHOLD_RETURN_IF_ERROR(Require(own.mode <= Mode::kPrecision, "foothold.mode", "is unknown"));
  const auto is_past = [&](Tick tick) { return tick >= -kLastTick && tick <= own.latest; };
  FOOTHOLD_RETURN_IF_ERROR(
      Require(IsTick(own.next_step) && IsTick(own.latest) && own.next_step <= own.latest + 1 &&
                  is_past(own.grounded_at.value_or(0)) && is_past(own.completed_at.value_or(0)),
              "foothold", "a saved tick is out of range or order"));
  for (const BufferedPress& press : own.presses) {
    FOOTHOLD_RETURN_IF_ERROR(Require(
        is_past(press.tick) && press.command != Command::kAny && press.command <= Command::kCrouch,
        "foothold.presses", "a press has no command, or lies in the future"));
  }
  for (const std::shared_ptr<const Clip>& clip : own.clips) {
    FOOTHOLD_RETURN_IF_ERROR(Require(clip != nullptr, "foothold.clips", "a clip is missing"));
    FOOTHOLD_RETURN_IF_ERROR(CheckNotifies(*clip, "foothold.clips"));
  }
  return {};
}

}  // namespace

bool IsSound(const MoverState& body) {
  return IsNear(body.feet) && Length(body.velocity.xy()) <= kFastestSaved &&
         IsNear(body.velocity) && Length(body.drift) <= kFastestSaved &&
         std::abs(body.heading_radians) <= kFarthest && IsNearPose(body.support_pose);
}

Status Validate(const Snapshot& snapshot) {
  const Activity& activity = snapshot.activity;
  const auto is_count = [](std::optional<uint64_t> count) {
    return !count || (*count > 0 && *count <= kLastTick);
  };
  FOOTHOLD_RETURN_IF_ERROR(
      Require(is_count(snapshot.generation), "definitionGeneration", "must be from 1 to 2^61"));
  FOOTHOLD_RETURN_IF_ERROR(
      Require(is_count(snapshot.next_execution_id), "nextExecutionId", "must be from 1 to 2^61"));
  FOOTHOLD_RETURN_IF_ERROR(Require(activity.phase <= Phase::kFailed &&
                                       activity.terminal_code <= TerminalCode::kWarpBudgetExceeded,
                                   "phase", "the phase or the terminal code is unknown"));
  FOOTHOLD_RETURN_IF_ERROR(
      Require(activity.execution.has_value() == IsRunning(activity.phase), "execution",
              "must be null in the phases idle, completed, cancelled and failed, and only then"));
  FOOTHOLD_RETURN_IF_ERROR(
      Require(activity.execution || !snapshot.anchor, "execution.anchor", "needs an execution"));
  const Tick latest = snapshot.locomotion ? snapshot.locomotion->latest : kLastTick;
  for (size_t i = 0; i < activity.events.size(); ++i) {
    const Tick tick = activity.events[i].tick();
    FOOTHOLD_RETURN_IF_ERROR(
        Require(tick >= (i > 0 ? activity.events[i - 1].tick() : 0) && tick <= latest,
                Substitute("pendingEvents.{}.tick", i),
                "events must be in tick order, and not in the future"));
  }
  if (activity.execution) FOOTHOLD_RETURN_IF_ERROR(CheckExecution(snapshot));
  return snapshot.locomotion ? CheckLocomotion(*snapshot.locomotion) : Status();
}

}  // namespace foothold::climbing
