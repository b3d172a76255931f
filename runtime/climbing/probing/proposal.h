// The hard checks of one action against one place, apart from that of its whole path.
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
  Vec2 target;  // The way that it wants the character to face.
  Curve curve = Curve::kEase;
  double peak = 0;  // An arc's apex, or a lift's height.
  // The height of a lift to try, if an arc that had to be raised is blocked.
  std::optional<double> lift_instead;
};

// What is asked of a proposal: its action, where from, and whether it may end compact.
struct Attempt {
  const ProbeQueries& queries;
  const Approach& approach;
  const Action& action;
  bool compact = false;
};

// Beyond this, the depth of the obstacle's top makes no difference to the action.
double DepthThatMatters(const Action& action, const Obstacle& obstacle);

// Each fills `proposal`, all but its cost, if it returns kAccepted.

// A vault, mantle, climb-up or ledge grab. Requires an obstacle within the action's heights, whose
// top was measured.
Verdict ProposeAtObstacle(const Attempt& attempt, const Obstacle& obstacle, Proposal& proposal);
Verdict ProposeSlide(const Attempt& attempt, Proposal& proposal);
// `side` is square to the facing.
Verdict ProposeWallRun(const Attempt& attempt, Vec2 side, Proposal& proposal);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROPOSAL_H_
