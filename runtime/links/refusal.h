// Why there is no link at a place, with the numbers that decided it.
#ifndef FOOTHOLD_RUNTIME_LINKS_REFUSAL_H_
#define FOOTHOLD_RUNTIME_LINKS_REFUSAL_H_

#include <cstdint>
#include <optional>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::links {

struct Refusal {
  // In the order of the checks, so a later cause is nearer to success. Each comment says what
  // `measured` and `limit` are, in metres unless it names a unit.
  enum class Cause : uint8_t {
    kNoAction,         // The climber may begin no action of the kind that is needed.
    kNotOffered,       // The profile's lists, or the action's source modes or recipe, exclude it.
    kTooLow,           // The edge's height.
    kTooHigh,          // The edge's or the hold's height.
    kNoEdge,           // The probe found no top that fingers can reach.
    kTopTooSteep,      // The top's slope, in radians.
    kTopTooDeep,       // The top's depth, which was measured only to a little past the limit.
    kTopTooShallow,    // The top's depth.
    kTopTooCurved,     // The top's curvature, in radians a metre.
    kTagMissing,       // A tag that the action or a graph's edge requires.
    kTooSlow,          // The walking speed, in metres a second.
    kNoFloor,          // There is no floor to begin from, or to end on.
    kNoLanding,        // The top's depth, and how far past the edge the action lands.
    kNoRoom,           // The capsule does not fit at the end.
    kTooNear,          // The distance to the face, or that the feet travel to a node.
    kTooFar,           // The same.
    kFaceOverhangs,    // The upward part of the face's normal.
    kBlocked,          // The capsule meets something on the way.
    kOverBudget,       // The probe's queries.
    kMoving,           // A body that the link depends on is in motion.
    kTooTiring,        // The link's stamina.
    kFallTooFar,       // The fall.
    kNoStandingPoint,  // The footprint fits nowhere near the end.
    kFacesWall,        // A graph's normals point into the wall, and not out of it.
    kNotNeeded,        // A straight walk leads there too.
  };

  Cause cause = Cause::kNoAction;
  const climbing::Action* action = nullptr;  // One of the abilities'. Null for a walk or a fall.
  double measured = 0;
  double limit = 0;
  std::optional<climbing::Blocker> blocker;
};

// Why the probe that used `queries` refused `action` with `answer`, for a climber at `speed`.
Refusal RefusalOfProbe(climbing::ProbeQueries& queries, const climbing::Action& action,
                       const climbing::Answer& answer, double speed);
// The same for a move to a node.
Refusal RefusalOfAnchorMove(climbing::ProbeQueries& queries, const climbing::Action& action,
                            const climbing::Answer& answer);

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_REFUSAL_H_
