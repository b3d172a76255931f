// Every refusal that a runtime itself gives. Calls on a graph also pass on AnchorGraph's refusals.
#ifndef FOOTHOLD_CLIMBING_REFUSALS_H_
#define FOOTHOLD_CLIMBING_REFUSALS_H_

#include "foothold/climbing/answer.h"

namespace foothold::climbing::refusals {

using enum Category;

inline constexpr Answer kReleased = {kStaleHandle, "climbing.runtime.stale",
                                     "the runtime was released"};
inline constexpr Answer kOldTick = {kConflict, "climbing.tick.duplicate",
                                    "the tick was already stepped, or is before an earlier call's"};
inline constexpr Answer kBadInput = {
    kInvalidArgument, "climbing.input.invalid",
    "a number is not finite or out of range, or an enum has no such value"};
inline constexpr Answer kBusy = {kConflict, "climbing.execution.busy",
                                 "another action is still running"};
inline constexpr Answer kQueueFull = {kConflict, "climbing.events.full",
                                      "the event queue is full; drain the events"};
inline constexpr Answer kBufferFull = {kConflict, "climbing.input.full",
                                       "the input buffer is full"};
inline constexpr Answer kNoPress = {kNotFound, "climbing.input.no_match",
                                    "no usable press is in the input buffer"};
inline constexpr Answer kUnknownAction = {kNotFound, "climbing.action.not_found",
                                          "the profile has no such action"};

inline constexpr Answer kNoCandidate = {kNotFound, "climbing.candidate.no_match",
                                        "no action fits the geometry ahead"};
inline constexpr Answer kPathBlocked = {kPreconditionViolation, "climbing.candidate.path_blocked",
                                        "a shape blocks the action's trajectory"};
inline constexpr Answer kOverBudget = {kPreconditionViolation, "climbing.query_budget.exceeded",
                                       "the probe used up its budget of queries"};
inline constexpr Answer kNotifyMissing = {kPreconditionViolation,
                                          "climbing.animation.notify_missing",
                                          "no validated clip has the action's requiredNotifies"};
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
                                       "the character is not in a hold that allows this"};
inline constexpr Answer kOutsideCancelWindow = {kPreconditionViolation,
                                                "climbing.cancel.outside_window",
                                                "the action is outside its cancel window"};
inline constexpr Answer kNoRootMotion = {kInvalidArgument, "climbing.animation.root_motion_missing",
                                         "kPreserveSuppliedDelta needs root motion"};
inline constexpr Answer kPelvisTooFar = {kPreconditionViolation,
                                         "climbing.animation.pelvis_deviation",
                                         "the pelvis offset is longer than maxPelvisDeviation"};
inline constexpr Answer kStaleLink = {kStaleHandle, "climbing.link.stale",
                                      "the body or shape that supports the action was removed"};

inline constexpr Answer kStaleAnchor = {kStaleHandle, "climbing.anchor.stale",
                                        "the node is stale, or belongs to another graph"};
inline constexpr Answer kStillAnchored = {kPreconditionViolation, "climbing.anchor.not_stale",
                                          "the character has no claim on a reloaded graph"};
inline constexpr Answer kNoEdge = {kNotFound, "climbing.anchor.no_edge",
                                   "no edge leads to that node"};
inline constexpr Answer kEdgeTagsMissing = {kPreconditionViolation, "climbing.anchor.tags_missing",
                                            "the node lacks a tag that the edge requires"};
inline constexpr Answer kWrongKind = {kPreconditionViolation, "climbing.anchor.kind_mismatch",
                                      "the action does not suit that node or edge"};
inline constexpr Answer kOutOfReach = {kPreconditionViolation, "climbing.candidate.out_of_reach",
                                       "the distance or the speed is outside the action's range"};
inline constexpr Answer kHoldBlocked = {kPreconditionViolation,
                                        "climbing.candidate.clearance_blocked",
                                        "the capsule does not fit at the node"};
inline constexpr Answer kNothingToStandOn = {
    kPreconditionViolation, "climbing.anchor.no_support",
    "there is nothing to stand on at the node, or behind it"};
inline constexpr Answer kAnchorPathBlocked = {
    kPreconditionViolation, "climbing.anchor.path_blocked", "a shape blocks the way to the node"};
inline constexpr Answer kSupportTooFast = {kPreconditionViolation, "climbing.anchor.platform_speed",
                                           "the support is faster than maxPlatformSpeed"};

}  // namespace foothold::climbing::refusals

#endif  // FOOTHOLD_CLIMBING_REFUSALS_H_
