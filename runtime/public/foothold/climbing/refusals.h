// Every way in which a runtime says no.
#ifndef FOOTHOLD_CLIMBING_REFUSALS_H_
#define FOOTHOLD_CLIMBING_REFUSALS_H_

#include "foothold/climbing/answer.h"

namespace foothold::climbing::refusals {

using enum Category;

inline constexpr Answer kReleased = {kStaleHandle, "climbing.runtime.stale",
                                     "the runtime was released"};
inline constexpr Answer kOldTick = {kConflict, "climbing.tick.duplicate",
                                    "the tick is repeated, or earlier than the last"};
inline constexpr Answer kBadInput = {
    kInvalidArgument, "climbing.input.invalid",
    "a number is not finite or out of range, or an enum has no such value"};
inline constexpr Answer kBusy = {kConflict, "climbing.execution.busy", "an action is running"};
inline constexpr Answer kQueueFull = {kConflict, "climbing.events.full",
                                      "the event queue has no room; drain it"};
inline constexpr Answer kBufferFull = {kConflict, "climbing.input.full",
                                       "the input buffer has no room"};
inline constexpr Answer kNoPress = {kNotFound, "climbing.input.no_match",
                                    "no buffered press can be used"};
inline constexpr Answer kUnknownAction = {kNotFound, "climbing.action.not_found",
                                          "the profile has no such action"};

inline constexpr Answer kNoCandidate = {kNotFound, "climbing.candidate.no_match",
                                        "no action fits what is there"};
inline constexpr Answer kPathBlocked = {kPreconditionViolation, "climbing.candidate.path_blocked",
                                        "something is in the capsule's way"};
inline constexpr Answer kOverBudget = {kPreconditionViolation, "climbing.query_budget.exceeded",
                                       "the probe ran out of queries"};
inline constexpr Answer kNotifyMissing = {kPreconditionViolation,
                                          "climbing.animation.notify_missing",
                                          "no clip with the action's notifies was validated"};
inline constexpr Answer kWrongClip = {kPreconditionViolation, "climbing.animation.clip_mismatch",
                                      "the clip's name is not the action's clipId"};
inline constexpr Answer kNoStaminaProvider = {kUnsupported, "climbing.provider.stamina_missing",
                                              "the profile requires a stamina provider"};
inline constexpr Answer kWrongStaminaProvider = {
    kUnsupported, "climbing.provider.stamina_mismatch",
    "the stamina provider's id is not the profile's staminaAdapter"};
inline constexpr Answer kTooTired = {kPreconditionViolation, "climbing.stamina.insufficient",
                                     "there is too little stamina"};
inline constexpr Answer kNoConditionProvider = {kUnsupported,
                                                "climbing.provider.conditions_missing",
                                                "the action requires a condition provider"};
inline constexpr Answer kConditionRefused = {kPreconditionViolation, "climbing.condition.refused",
                                             "a required condition does not hold"};

inline constexpr Answer kNotRunning = {kPreconditionViolation, "climbing.execution.none",
                                       "no action is running"};
inline constexpr Answer kNotHolding = {kPreconditionViolation, "climbing.execution.not_holding",
                                       "the character has no such hold"};
inline constexpr Answer kOutsideCancelWindow = {kPreconditionViolation,
                                                "climbing.cancel.outside_window",
                                                "the action cannot be cancelled at this time"};
inline constexpr Answer kNoRootMotion = {kInvalidArgument, "climbing.animation.root_motion_missing",
                                         "the policy needs root motion"};
inline constexpr Answer kPelvisTooFar = {kPreconditionViolation,
                                         "climbing.animation.pelvis_deviation",
                                         "the pelvis offset is longer than maxPelvisDeviation"};
inline constexpr Answer kStaleLink = {kStaleHandle, "climbing.link.stale",
                                      "the action's body or shape is gone"};

inline constexpr Answer kStaleAnchor = {kStaleHandle, "climbing.anchor.stale",
                                        "the node is stale, or another graph's"};
inline constexpr Answer kStillAnchored = {kPreconditionViolation, "climbing.anchor.not_stale",
                                          "the character has no stale claim to replace"};
inline constexpr Answer kNoEdge = {kNotFound, "climbing.anchor.no_edge", "no edge leads there"};
inline constexpr Answer kEdgeTagsMissing = {kPreconditionViolation, "climbing.anchor.tags_missing",
                                            "the node lacks a tag that the edge requires"};
inline constexpr Answer kWrongKind = {kPreconditionViolation, "climbing.anchor.kind_mismatch",
                                      "the action does not suit that node or edge"};
inline constexpr Answer kOutOfReach = {kPreconditionViolation, "climbing.candidate.out_of_reach",
                                       "the distance or the speed is outside the action's range"};
inline constexpr Answer kHoldBlocked = {kPreconditionViolation,
                                        "climbing.candidate.clearance_blocked",
                                        "the capsule has no room there"};
inline constexpr Answer kNothingToStandOn = {
    kPreconditionViolation, "climbing.anchor.no_support",
    "there is nothing to stand on at the node, or behind it"};
inline constexpr Answer kAnchorPathBlocked = {
    kPreconditionViolation, "climbing.anchor.path_blocked", "something is in the capsule's way"};
inline constexpr Answer kSupportTooFast = {kPreconditionViolation, "climbing.anchor.platform_speed",
                                           "the support is faster than maxPlatformSpeed"};

}  // namespace foothold::climbing::refusals

#endif  // FOOTHOLD_CLIMBING_REFUSALS_H_
