#include "runtime/climbing/execution/warp.h"

#include <algorithm>
#include <cmath>

#include "foothold/climbing/move.h"
#include "runtime/climbing/directions.h"

namespace foothold::climbing {
namespace {

// The factor, at most 1, that brings `amount` within `limit`.
double ShareWithin(double amount, double limit) {
  return amount > std::max(limit, 0.0) ? std::max(limit, 0.0) / amount : 1;
}

// A restored snapshot may have used more than the budget already.
void Spend(double& used, double amount, double budget) {
  FOOTHOLD_CHECK(used + amount <= std::max(used, budget) * (1 + kRangeTolerance),
                 "a warp keeps to its budget");
  used += amount;
}

}  // namespace

Warp::Warp(const Action& action, double total_budget, double from_time, double to_time,
           WarpUse& used)
    : action_(action),
      total_budget_(total_budget),
      used_(used),
      finished_(
          Within(to_time, action.warp_windows.empty() ? 1 : action.warp_windows.back().end, 1)) {
  if (action.warp_windows.empty()) open_ = {};
  for (const WarpWindow& window : action.warp_windows) {
    if (to_time < window.start - kRangeTolerance || from_time >= window.end - kRangeTolerance)
      continue;
    open_.horizontal = open_.horizontal || window.horizontal;
    open_.vertical = open_.vertical || window.vertical;
    open_.facing = open_.facing || window.facing;
  }
}

Vec3 Warp::Translate(const Vec3& root, const Vec3& planned_step, const Vec3& to_plan) {
  const double scale = LengthSquared(root) == 0 ? 1 : Length(planned_step) / Length(root);
  const Vec3 stretched = root * std::clamp<double>(scale, action_.root_motion_scale_min,
                                                   action_.root_motion_scale_max);
  const Vec3 error = to_plan - stretched;

  const double horizontal_left =
      open_.horizontal ? action_.horizontal_warp_budget - used_.horizontal : 0;
  const double vertical_left = open_.vertical ? action_.vertical_warp_budget - used_.vertical : 0;
  Vec3 correction = WithZ(error.xy() * ShareWithin(Length(error.xy()), horizontal_left),
                          error.z * ShareWithin(std::abs(error.z), vertical_left));
  correction = correction * ShareWithin(Length(correction), action_.max_translation_warp_per_tick);
  correction = correction * ShareWithin(Length(correction.xy()) + std::abs(correction.z),
                                        total_budget_ - used_.horizontal - used_.vertical);
  Spend(used_.horizontal, Length(correction.xy()), action_.horizontal_warp_budget);
  Spend(used_.vertical, std::abs(correction.z), action_.vertical_warp_budget);
  return stretched + correction;
}

double Warp::Turn(double heading, double planned_heading) {
  const double left = open_.facing ? action_.facing_warp_budget_radians - used_.facing_radians : 0;
  const double error = Wrapped(planned_heading - heading);
  const double correction =
      error *
      ShareWithin(std::abs(error), std::min<double>(left, action_.max_yaw_warp_radians_per_tick));
  Spend(used_.facing_radians, std::abs(correction), action_.facing_warp_budget_radians);
  return Wrapped(heading + correction);
}

}  // namespace foothold::climbing
