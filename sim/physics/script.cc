#include "sim/physics/script.h"

#include <cmath>

#include "foothold/core/math.h"

namespace foothold::sim {
namespace {

Vec3 PositionOn(const LinearMove& course, Tick tick) {
  if (tick >= course.end) return course.to;
  return Lerp(
      course.from, course.to,
      static_cast<double>(tick - course.start) / static_cast<double>(course.end - course.start));
}

BodyState StateAfterStep(const Pose& from, const Pose& to, double seconds) {
  BodyState state = {to, (to.position - from.position) / seconds};
  if (from.rotation == to.rotation) return state;
  const Quat turn = to.rotation * Inverse(from.rotation);
  const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1 : 1);
  state.angular_velocity = Normalized(axis) * (2 * Atan2(Length(axis), std::abs(turn.w)) / seconds);
  return state;
}

double TimetableSeconds(const Body& body, Tick tick, double tick_seconds) {
  return static_cast<double>(tick - body.spawned) * tick_seconds -
         body.definition.schedule->start_seconds;
}

BodyState ScheduledState(const Body& body, Tick tick, double tick_seconds) {
  const Schedule& schedule = *body.definition.schedule;
  const Pose& start = body.definition.pose;
  const Vec3 now = schedule.timetable.At(TimetableSeconds(body, tick, tick_seconds));
  const Vec3 before = schedule.timetable.At(TimetableSeconds(body, tick - 1, tick_seconds));
  const Vec3 rate = (now - before) / tick_seconds;
  if (!schedule.hinge_axis) return {{now, start.rotation}, rate};
  const Vec3& axis = *schedule.hinge_axis;
  return {{start.position, Quat::FromAxisAngle(axis, now.x) * start.rotation}, {}, axis * rate.x};
}

}  // namespace

BodyState ScriptedState(const Body& body, const Pose& before, Tick tick, double tick_seconds) {
  if (body.target) return StateAfterStep(before, *body.target, tick_seconds);
  if (body.definition.schedule) return ScheduledState(body, tick, tick_seconds);
  BodyState state = StartingState(body.definition);
  const double seconds = static_cast<double>(tick - body.spawned) * tick_seconds;
  state.pose.position += state.linear_velocity * seconds;
  state.pose.rotation = Quat::FromYaw(state.angular_velocity.z * seconds) * state.pose.rotation;
  if (const auto& course = body.course) {
    state.pose.position = PositionOn(*course, tick);
    state.linear_velocity = {};
    if (tick > course->start && tick <= course->end) {
      state.linear_velocity = (course->to - course->from) /
                              (static_cast<double>(course->end - course->start) * tick_seconds);
    }
  }
  return state;
}

bool WillMoveAgain(const Body& body, Tick tick, double tick_seconds) {
  return body.definition.schedule &&
         !body.definition.schedule->timetable.IsOver(TimetableSeconds(body, tick, tick_seconds));
}

}  // namespace foothold::sim
