#include "foothold/climbing/execution.h"

#include <algorithm>
#include <cmath>

namespace foothold::climbing {

double Execution::TimeAfter(double seconds) const {
  // Steps that add up to the duration must not fall short of it by rounding.
  constexpr double kNearEnough = 1e-6;
  const double share = (elapsed_seconds + seconds) / action->duration_seconds();
  return share >= 1 - kNearEnough ? 1 : share;
}

std::optional<std::string_view> Execution::OpenBranch() const {
  const auto window = std::ranges::find_if(action->branch_windows, [&](const BranchWindow& each) {
    return Within(time(), each.start, each.end);
  });
  const bool in_window = window != action->branch_windows.end();
  const bool by_notifies = clip && !std::isinf(clip->TimeOf(notifies::kBranchOpen));
  if (!(by_notifies ? branch_notified : in_window)) return std::nullopt;
  if (in_window) return window->combo_tag;
  return action->combo_tags.empty() ? std::string_view() : action->combo_tags.front();
}

Phase PhaseAt(double time) {
  if (time < 0.1) return Phase::kAligning;
  if (time < 0.2) return Phase::kLaunching;
  if (time < 0.8) return Phase::kClimbing;
  return time < 0.95 ? Phase::kLanding : Phase::kRecovering;
}

Phase FinalPhase(Kind kind) {
  switch (kind) {
    case Kind::kVault:
    case Kind::kMantle:
    case Kind::kClimbUp:
    case Kind::kLadderDismount:
    case Kind::kWallRun:
    case Kind::kSlide:
      return Phase::kCompleted;
    case Kind::kBeamBalance:
      return Phase::kBalanced;
    case Kind::kPoleSwing:
    case Kind::kBarSwing:
      return Phase::kSwinging;
    default:
      return Phase::kHanging;
  }
}

}  // namespace foothold::climbing
