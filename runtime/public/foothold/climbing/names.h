// A runtime's modes, phases, terminal codes and events. Their names are stable.
#ifndef FOOTHOLD_CLIMBING_NAMES_H_
#define FOOTHOLD_CLIMBING_NAMES_H_

#include <array>
#include <cstdint>
#include <string_view>

namespace foothold::climbing {

// How a probe ranks its candidates. kFlow favours the wanted velocity and combos. kPrecision
// favours the direction of the camera.
enum class Mode : uint8_t { kFlow, kPrecision };

enum class Phase : uint8_t {
  kIdle,
  kRequested,  // Begun, and not yet stepped.
  kAligning,
  kLaunching,
  kClimbing,
  kLanding,
  kRecovering,
  kHanging,
  kBalanced,
  kSwinging,
  kDropping,
  kCompleted,
  kCancelled,
  kFailed,
};
inline constexpr auto kPhaseNames = std::to_array<std::string_view>(
    {"idle", "requested", "aligning", "launching", "climbing", "landing", "recovering", "hanging",
     "balanced", "swinging", "dropping", "completed", "cancelled", "failed"});

constexpr bool IsRunning(Phase phase) {
  return phase >= Phase::kRequested && phase <= Phase::kDropping;
}
constexpr bool IsUnderWay(Phase phase) {
  return phase >= Phase::kRequested && phase <= Phase::kRecovering;
}
constexpr bool IsHolding(Phase phase) {
  return phase >= Phase::kHanging && phase <= Phase::kSwinging;
}

enum class TerminalCode : uint8_t {
  kNone,
  kCompleted,
  kCancelled,
  kLinkStale,
  kMotionBlocked,
  kAnchorStale,
  kPlatformSpeed,
  kClearanceBlocked,
  kWarpBudgetExceeded,
};
inline constexpr auto kTerminalCodeNames = std::to_array<std::string_view>(
    {"", "climbing.completed", "climbing.cancelled", "climbing.link.stale",
     "climbing.motion.blocked", "climbing.anchor.stale", "climbing.anchor.platform_speed",
     "climbing.candidate.clearance_blocked", "climbing.warp.budget_exceeded"});

enum class CancelReason : uint8_t {
  kPlayerRequest,
  kDropRequested,
  kLinkStale,
  kAnchorStale,
  kMotionBlocked,
  kWarpBudgetExceeded,
  kDefinitionReloaded,
};
inline constexpr auto kCancelReasonNames = std::to_array<std::string_view>(
    {"player_request", "drop_requested", "link_stale", "anchor_stale", "motion_blocked",
     "warp_budget_exceeded", "definition_reloaded"});

enum class EventKind : uint8_t {
  kStarted,
  kAnchorTransitionStarted,
  kAnchorReached,
  kContactLeftHand,
  kContactRightHand,
  kLanded,
  kHanging,
  kDropped,
  kCompleted,
  kCancelled,
  kFailed,
};
inline constexpr auto kEventKindNames = std::to_array<std::string_view>(
    {"started", "anchor_transition_started", "anchor_reached", "contact_left_hand",
     "contact_right_hand", "landed", "hanging", "dropped", "completed", "cancelled", "failed"});

constexpr std::string_view NameOf(Phase phase) {
  return kPhaseNames.at(static_cast<size_t>(phase));
}
constexpr std::string_view NameOf(TerminalCode code) {
  return kTerminalCodeNames.at(static_cast<size_t>(code));
}
constexpr std::string_view NameOf(CancelReason reason) {
  return kCancelReasonNames.at(static_cast<size_t>(reason));
}
constexpr std::string_view NameOf(EventKind kind) {
  return kEventKindNames.at(static_cast<size_t>(kind));
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_NAMES_H_
