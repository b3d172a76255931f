// Checks one action against one place. The sweep along the whole trajectory comes later.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROPOSAL_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROPOSAL_H_

#include <optional>

#include "foothold/climbing/inspection.h"
#include "foothold/climbing/move.h"
#include "runtime/climbing/probing/obstacle.h"
#include "runtime/climbing/probing/probe.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::climbing {

// A candidate, with the few numbers from which its trajectory follows.
struct Proposal : Candidate {
  enum class Curve : uint8_t { kEase, kArc, kLift };

  Trajectory MakeTrajectory(const ProbeQueries& queries, const Vec3& start) const;

  Vec3 end;
  Vec2 target;  // The direction in which the character should face.
  Curve curve = Curve::kEase;
  double peak = 0;  // An arc's apex, or a lift's height.
  // If set and the arc is blocked, a lift to this height is tried instead.
  std::optional<double> lift_instead;
  double past_edge = 0;  // How far beyond the face a landing was sought.
};

// The inputs for a proposal. `compact` allows the action to end with the compact capsule.
struct Attempt {
  const ProbeQueries& queries;
  const Approach& approach;
  const Action& action;
  bool compact = false;
};

// Beyond this, the depth of the obstacle's top makes no difference to the action.
double DepthThatMatters(const Action& action, const Obstacle& obstacle);

// If one of these returns kAccepted, it has filled in all of `proposal` except the cost.

// A vault, mantle, climb-up or ledge grab. Requires an obstacle within the action's heights, whose
// top was measured.
Verdict ProposeAtObstacle(const Attempt& attempt, const Obstacle& obstacle, Proposal& proposal);
Verdict ProposeSlide(const Attempt& attempt, Proposal& proposal);
// `side` is perpendicular to the facing.
Verdict ProposeWallRun(const Attempt& attempt, Vec2 side, Proposal& proposal);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROPOSAL_H_
