#include "sim/inspect/reasons.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <string_view>
#include <utility>

#include "reports/format/text.h"

namespace foothold::sim {
namespace {

using links::Refusal;
using Cause = Refusal::Cause;

// How a cause is told. In `text`, {0} is the action, {1} what was measured, {2} the limit and {3}
// what is in the way.
struct Wording {
  Cause cause = Cause::kNoAction;
  std::string_view code;
  std::string_view text;
  double scale = 0;  // From the refusal's unit to the text's. 0 if it has no numbers.
};

constexpr double kDegrees = 180 / kPi;
constexpr auto kWordings = std::to_array<Wording>({
    {Cause::kNoAction, "no_action", "the profile may begin no action that suits it"},
    {Cause::kNotOffered, "not_offered", "{0} may not begin from here"},
    {Cause::kTooLow, "too_low", "{0} takes {2:.2f} or more", 1},
    {Cause::kTooHigh, "too_high", "{0} takes up to {2:.2f}", 1},
    {Cause::kNoEdge, "no_edge", "{0} finds no edge that the hands can reach"},
    {Cause::kTopTooSteep, "top_too_steep", "the top slopes {1:.0f}°, and {0} takes up to {2:.0f}°",
     kDegrees},
    {Cause::kTopTooDeep, "top_too_deep", "the top is deeper than the {2:.2f} m that {0} takes", 1},
    {Cause::kTopTooShallow, "top_too_shallow", "the top is {1:.2f} m deep, and {0} needs {2:.2f}",
     1},
    {Cause::kTopTooCurved, "top_too_curved",
     "the top bends by {1:.2f} radians a metre, and {0} takes up to {2:.2f}", 1},
    {Cause::kTagMissing, "tag_missing", "a tag that {0} requires is missing"},
    {Cause::kTooSlow, "too_slow", "the profile walks at {1:.2f} m/s, and {0} needs {2:.2f}", 1},
    {Cause::kNoFloor, "no_floor", "there is no floor that is level enough to stand on"},
    {Cause::kNoLanding, "no_landing",
     "{0} finds no floor to land on {2:.2f} m past the edge, where the top is {1:.2f} m deep", 1},
    {Cause::kNoRoom, "no_room", "{3} leaves no room for {0}"},
    {Cause::kTooNear, "too_near", "it is {1:.2f} m away, and {0} needs {2:.2f}", 1},
    {Cause::kTooFar, "too_far", "it is {1:.2f} m away, and {0} reaches {2:.2f}", 1},
    {Cause::kFaceOverhangs, "face_overhangs",
     "the face's normal is {1:.2f} upward, and {0} needs {2:.2f}", 1},
    {Cause::kBlocked, "blocked", "{3} is in the way of {0}"},
    {Cause::kOverBudget, "over_budget", "{0} needs more than the probe's {2:.0f} queries"},
    {Cause::kMoving, "moving", "{3} is moving"},
    {Cause::kTooTiring, "too_tiring", "it takes {1:.4g} stamina, and the climber has {2:.4g}", 1},
    {Cause::kFallTooFar, "fall_too_far", "{0} takes up to {2:.2f}", 1},
    {Cause::kNoStandingPoint, "no_standing_point",
     "there is no place to stand and walk on where it ends"},
    {Cause::kFacesWall, "faces_wall",
     "it faces into its wall: its normals must point to the climber"},
    {Cause::kNotNeeded, "not_needed", "a straight walk leads there"},
});
static_assert(kWordings.size() == static_cast<size_t>(Cause::kNotNeeded) + 1 &&
              std::ranges::is_sorted(kWordings, {}, &Wording::cause));

// Whether the height alone rules the action out.
bool IsOutOfRange(const Refusal& refusal) {
  return refusal.cause <= Cause::kTooHigh || refusal.cause == Cause::kFallTooFar;
}

std::string ActionText(const Refusal& refusal) {
  if (refusal.action == nullptr) {
    return refusal.cause == Cause::kFallTooFar ? "a jump down"
           : refusal.cause == Cause::kTooHigh  ? "the climber"
                                               : "the walk";
  }
  const bool grabs = refusal.action->kind == climbing::Kind::kLedgeGrab;
  if (grabs && refusal.cause == Cause::kTooHigh) return "a jump and " + refusal.action->id;
  if (refusal.cause == Cause::kFallTooFar) return "hanging by " + refusal.action->id;
  return refusal.action->id;
}

}  // namespace

std::string BlockerText(const std::string& name, const Vec3& normal) {
  constexpr double kLevel = 0.7;
  const char* part = normal.z < -kLevel ? "a ceiling" : normal.z > kLevel ? "the floor" : "a wall";
  if (name.empty()) return normal == Vec3{} ? "a body" : part;
  return normal.z < -kLevel ? std::format("the underside of '{}'", name) : "'" + name + "'";
}

reports::ReasonRecord ReasonOf(const Refusal& refusal, const Subject& subject) {
  const Wording& wording = kWordings.at(static_cast<size_t>(refusal.cause));
  const climbing::Blocker blocker = refusal.blocker.value_or(climbing::Blocker{});
  reports::ReasonRecord reason = {.code = std::string(wording.code),
                                  .action = refusal.action != nullptr ? refusal.action->id : "",
                                  .blocker = subject.NameOf(blocker.body)};
  const double scale = wording.scale == 0 ? 1 : wording.scale;
  const double measured = refusal.measured * scale;
  const double limit = refusal.limit * scale;
  if (wording.scale != 0) {
    reason.measured = measured;
    reason.limit = limit;
  }
  const std::string action = ActionText(refusal);
  const std::string in_the_way = BlockerText(reason.blocker, blocker.normal);
  reason.text =
      std::vformat(wording.text, std::make_format_args(action, measured, limit, in_the_way));
  return reason;
}

void SetEdgeReasons(std::vector<Refusal> refusals, double height, const Subject& subject,
                    reports::RefusedRecord& record) {
  constexpr double kSameHeight = 0.005;
  // Among the actions whose range it is out of, the one that reaches farthest came nearest.
  std::ranges::stable_sort(refusals, std::greater(), [](const Refusal& refusal) {
    return std::tuple(!IsOutOfRange(refusal), refusal.cause, refusal.limit);
  });
  std::vector<std::string> clauses;
  for (const Refusal& refusal : refusals) {
    reports::ReasonRecord& reason = record.reasons.emplace_back(ReasonOf(refusal, subject));
    // On a sloping top, the probe may find the edge at another height than the map has.
    const bool is_of_height = refusal.cause == Cause::kTooLow || refusal.cause == Cause::kTooHigh;
    if (is_of_height && std::abs(refusal.measured - height) > kSameHeight)
      reason.text += std::format(", and measures {:.2f} there", refusal.measured);
    // Once an action fits the height, it is no news that the others do not.
    if (IsOutOfRange(refusal) == IsOutOfRange(refusals.front()) &&
        std::ranges::count(clauses, reason.text) == 0)
      clauses.push_back(reason.text);
  }
  record.text = std::format("{:.2f} m {}; {}", std::abs(height), height > 0 ? "high" : "down",
                            reports::Join(clauses, "; "));
}

}  // namespace foothold::sim
