#include "runtime/links/refusal.h"

#include <algorithm>
#include <cmath>

#include "foothold/climbing/refusals.h"

namespace foothold::links {
namespace {

using Cause = Refusal::Cause;
using climbing::Within;

Refusal RefusalOfTop(const climbing::Profile& profile, const climbing::Action& action,
                     const climbing::Measurements& top) {
  const double up = profile.min_top_normal_up;
  const double steepest =
      std::min<double>(action.max_slope_radians, Atan2(std::sqrt(1 - up * up), up));
  if (!Within(top.slope_radians, 0, steepest))
    return {Cause::kTopTooSteep, &action, top.slope_radians, steepest};
  if (!Within(top.depth, action.min_depth, kInfinity))
    return {Cause::kTopTooShallow, &action, top.depth, action.min_depth};
  if (action.max_depth < climbing::kUnlimited && !Within(top.depth, 0, action.max_depth))
    return {Cause::kTopTooDeep, &action, top.depth, action.max_depth};
  if (action.max_curvature < climbing::kUnlimited &&
      !Within(top.curvature, 0, action.max_curvature))
    return {Cause::kTopTooCurved, &action, top.curvature, action.max_curvature};
  return {Cause::kTagMissing, &action};
}

Refusal RefusalOfFace(const climbing::Action& action, const climbing::NearestMiss& miss) {
  const double distance = miss.measured.distance;
  if (!Within(distance, action.min_distance, kInfinity))
    return {Cause::kTooNear, &action, distance, action.min_distance};
  if (!Within(distance, 0, action.max_distance))
    return {Cause::kTooFar, &action, distance, action.max_distance};
  return {Cause::kFaceOverhangs, &action, miss.face_normal_up, action.min_surface_normal_up};
}

// For the answers that mean the same from a probe and on a graph.
std::optional<Refusal> RefusalOfAnswer(const climbing::ProbeQueries& queries,
                                       const climbing::Action& action,
                                       const climbing::Answer& answer) {
  if (answer.code == climbing::refusals::kSupportTooFast.code)
    return Refusal{Cause::kMoving, &action};
  if (answer.code == climbing::refusals::kOverBudget.code)
    return Refusal{Cause::kOverBudget, &action, 0, static_cast<double>(queries.world().used())};
  return std::nullopt;
}

}  // namespace

Refusal RefusalOfProbe(climbing::ProbeQueries& queries, const climbing::Action& action,
                       const climbing::Answer& answer, double speed) {
  using enum climbing::Verdict;
  if (const std::optional<Refusal> refusal = RefusalOfAnswer(queries, action, answer))
    return *refusal;
  if (!queries.nearest_miss()) return {Cause::kNoEdge, &action};
  const climbing::NearestMiss& miss = *queries.nearest_miss();
  switch (miss.verdict) {
    case kOutOfHeightRange:
      if (miss.measured.height < action.min_height)
        return {Cause::kTooLow, &action, miss.measured.height, action.min_height};
      return {Cause::kTooHigh, &action, miss.measured.height, action.max_height};
    case kSupportGeometryRejected:
      return RefusalOfTop(queries.profile(), action, miss.measured);
    case kBelowMinSpeed:
      return {Cause::kTooSlow, &action, speed, action.min_speed};
    case kLandingUnsupported:
      if (miss.measured.depth > miss.past_edge) return {Cause::kNoFloor, &action};
      return {Cause::kNoLanding, &action, miss.measured.depth, miss.past_edge};
    case kClearanceBlocked:
      return {.cause = Cause::kNoRoom, .action = &action, .blocker = miss.blocker};
    case kGeometryPolicyRejected:
      return RefusalOfFace(action, miss);
    case kPathBlocked:
      return {.cause = Cause::kBlocked, .action = &action, .blocker = miss.blocker};
    default:
      return {Cause::kNotOffered, &action};
  }
}

Refusal RefusalOfAnchorMove(climbing::ProbeQueries& queries, const climbing::Action& action,
                            const climbing::Answer& answer) {
  namespace refusals = climbing::refusals;
  if (const std::optional<Refusal> refusal = RefusalOfAnswer(queries, action, answer))
    return *refusal;
  if (answer.code == refusals::kHoldBlocked.code)
    return {.cause = Cause::kNoRoom, .action = &action, .blocker = queries.last_blocker()};
  if (answer.code == refusals::kAnchorPathBlocked.code)
    return {.cause = Cause::kBlocked, .action = &action, .blocker = queries.last_blocker()};
  if (answer.code == refusals::kNothingToStandOn.code) return {Cause::kNoFloor, &action};
  if (!queries.nearest_miss()) return {Cause::kNotOffered, &action};
  const double distance = queries.nearest_miss()->measured.height;
  if (distance < action.min_height) return {Cause::kTooNear, &action, distance, action.min_height};
  return {Cause::kTooFar, &action, distance, action.max_height};
}

}  // namespace foothold::links
