#include "foothold/climbing/snapshot.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/climbing/definitions/rules.h"

namespace foothold::climbing {
namespace {

constexpr double kFarthest = 1e9;
constexpr double kFastestSaved = 1e4;

bool IsNear(const Vec3& point) { return Length(point) <= kFarthest; }
bool IsNearPose(const Pose& pose) { return IsRigid(pose) && IsNear(pose.position); }
bool IsTick(Tick tick) { return tick >= 0 && tick <= kLastTick; }

void CheckBody(Rules& rules, const MoverState& body, const char* path) {
  rules.Require(IsSound(body), path, "the body's position or speed is out of range");
}

void CheckNotifies(Rules& rules, const Clip& clip, const char* path) {
  const auto in_range = [](const Clip::Notify& notify) {
    return notify.time >= 0 && notify.time <= 1;
  };
  rules.Require(std::ranges::all_of(clip.notifies, in_range) &&
                    std::ranges::is_sorted(clip.notifies, {}, &Clip::Notify::time),
                path, "notify times must be in ascending order, from 0 to 1");
}

void CheckMove(Rules& rules, const Move& move) {
  const Grip& grip = move.grip;
  const std::array points = {grip.position,  grip.normal,     grip.tangent,
                             grip.left_hand, grip.right_hand, grip.feet};
  rules.Require(IsNearPose(move.support.pose) && IsNearPose(move.landing.pose),
                "execution.candidate", "a support's pose is not rigid");
  rules.Require(std::ranges::all_of(points, IsNear) && std::abs(move.start_heading) <= kFarthest &&
                    std::abs(move.end_heading) <= kFarthest && move.hang <= Hang::kFree,
                "execution.candidate", "a position, a heading or the hang is out of range");
  const bool near = std::ranges::all_of(move.trajectory.knots, IsNear, &Trajectory::Knot::point);
  rules.Require(near && move.trajectory.IsSound(), "execution.trajectory",
                "needs two knots or more, with progress that rises from 0 to 1");
}

void CheckExecution(Rules& rules, const Snapshot& snapshot) {
  const Execution& execution = *snapshot.activity.execution;
  const Phase phase = snapshot.activity.phase;
  if (!execution.action) return rules.Require(false, "execution.action", "is missing");
  rules.Include("execution.action", Validate(*execution.action));
  rules.Require(execution.id != 0 && execution.id < snapshot.next_execution_id.value_or(kLastTick),
                "execution.executionId", "must be above 0 and below nextExecutionId");
  rules.Require(execution.elapsed_seconds >= 0 && std::isfinite(execution.elapsed_seconds),
                "execution.elapsedSeconds", "must not be negative");
  rules.Require(
      !IsHolding(phase) || (phase == FinalPhase(execution.action->kind) && execution.time() == 1),
      "phase", "is a hold that the action has not reached");
  rules.Require(execution.anchored == snapshot.anchor.has_value(), "execution.anchor",
                "must be set during a move on a graph, and otherwise null");
  const WarpUse& warp = execution.warp;
  rules.Require(IsNearPose(execution.last_pose) && IsNear(execution.residual) &&
                    IsNear({warp.horizontal, warp.vertical, warp.facing_radians}) &&
                    std::min({warp.horizontal, warp.vertical, warp.facing_radians}) >= 0,
                "execution", "a pose, the residual or the warp used is out of range");
  if (execution.clip) CheckNotifies(rules, *execution.clip, "execution.clip");
  CheckBody(rules, snapshot.stepper, "execution");
  CheckMove(rules, execution.move);
}

void CheckLocomotion(Rules& rules, const Locomotion& own) {
  CheckBody(rules, own.body, "foothold.body");
  rules.Require(own.mode <= Mode::kPrecision, "foothold.mode", "is unknown");
  const auto is_past = [&](Tick tick) { return tick >= -kLastTick && tick <= own.latest; };
  rules.Require(IsTick(own.next_step) && IsTick(own.latest) && own.next_step <= own.latest + 1 &&
                    is_past(own.grounded_at.value_or(0)) && is_past(own.completed_at.value_or(0)),
                "foothold", "a saved tick is out of range or out of order");
  for (const BufferedPress& press : own.presses) {
    rules.Require(
        is_past(press.tick) && press.command != Command::kAny && press.command <= Command::kCrouch,
        "foothold.presses", "a press has no command, or lies in the future");
  }
  for (const std::shared_ptr<const Clip>& clip : own.clips) {
    rules.Require(clip != nullptr, "foothold.clips", "a clip is missing");
    if (clip) CheckNotifies(rules, *clip, "foothold.clips");
  }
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
  Rules rules;
  rules.Require(is_count(snapshot.generation), "definitionGeneration", "must be from 1 to 2^61");
  rules.Require(is_count(snapshot.next_execution_id), "nextExecutionId", "must be from 1 to 2^61");
  rules.Require(activity.phase <= Phase::kFailed &&
                    activity.terminal_code <= TerminalCode::kWarpBudgetExceeded,
                "phase", "the phase or the terminal code is unknown");
  rules.Require(activity.execution.has_value() == IsRunning(activity.phase), "execution",
                "must be null in the phases idle, completed, cancelled and failed, and only then");
  rules.Require(activity.execution || !snapshot.anchor, "execution.anchor", "needs an execution");
  const Tick latest = snapshot.locomotion ? snapshot.locomotion->latest : kLastTick;
  Tick earliest = 0;
  rules.Each("pendingEvents", activity.events, [&](Rules& entry, const Event& event) {
    entry.Require(event.tick() >= earliest && event.tick() <= latest, "tick",
                  "events must be in tick order, and not in the future");
    earliest = event.tick();
  });
  if (activity.execution) CheckExecution(rules, snapshot);
  if (snapshot.locomotion) CheckLocomotion(rules, *snapshot.locomotion);
  return rules.status();
}

}  // namespace foothold::climbing
