#include "runtime/climbing/probing/probe.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/core/bounded_vector.h"
#include "runtime/climbing/probing/cost.h"
#include "runtime/climbing/probing/obstacle.h"
#include "runtime/climbing/probing/proposal.h"

namespace foothold::climbing {
namespace {

bool PassesLists(const Profile& profile, const Action& action) {
  const auto carries = [&](const std::string& tag) { return Contains(action.tags, tag); };
  return (profile.default_action_ids.empty() || Contains(profile.default_action_ids, action.id)) &&
         (profile.allowed_action_tags.empty() ||
          std::ranges::any_of(profile.allowed_action_tags, carries)) &&
         std::ranges::none_of(profile.denied_action_tags, carries);
}

bool MeetsObstacles(const Action& action) {
  const Recipe recipe = RecipeOf(action.kind);
  return recipe == Recipe::kObstacle || recipe == Recipe::kLedge;
}

// One probe, from the broad phase to the winner.
class Selection {
 public:
  Selection(ProbeQueries& queries, const Approach& approach, const Gate& gate)
      : queries_(queries), profile_(queries.profile()), approach_(approach), gate_(gate) {}

  Answer Run(Move& move) {
    bool wants_obstacles = false;
    for (const Action& action : profile_.actions) {
      const std::optional<Verdict> refusal = Exclusion(action);
      RecordVerdict(action, refusal.value_or(Verdict::kOutOfHeightRange));
      if (refusal && approach_.only_action == &action) NoteMiss({*refusal});
      if (refusal) continue;
      if (action.kind == Kind::kSlide) TrySlide(action);
      if (action.kind == Kind::kWallRun) TryWallRun(action);
      wants_obstacles = wants_obstacles || MeetsObstacles(action);
    }
    if (wants_obstacles) TryObstacles();
    best_.Truncate(profile_.max_candidates);
    queries_.tally().candidates = static_cast<int64_t>(best_.size());
    return Choose(move);
  }

 private:
  std::optional<Verdict> Exclusion(const Action& action) const {
    if ((approach_.only_action != nullptr && approach_.only_action != &action) ||
        (action.source_modes & approach_.modes) == 0 || !gate_.Offers(action) ||
        !(approach_.hang || PassesLists(profile_, action))) {
      return Verdict::kDefinitionPolicyRejected;
    }
    const Recipe recipe = RecipeOf(action.kind);
    if (action.probe_recipe != Recipe::kAutomatic && action.probe_recipe != recipe)
      return Verdict::kProbeRecipeRejected;
    if (recipe == Recipe::kAnchorGraph) return Verdict::kAnchorGraphOnly;
    return std::nullopt;
  }

  Attempt AttemptOf(const Action& action) const {
    return {queries_, approach_, action, gate_.CompactSpanOf(action).ever()};
  }

  void TrySlide(const Action& action) {
    Proposal proposal;
    Consider(action, ProposeSlide(AttemptOf(action), proposal), proposal);
  }

  void TryWallRun(const Action& action) {
    for (const Vec2 side : {LeftOf(approach_.facing), -LeftOf(approach_.facing)}) {
      Proposal proposal;
      Consider(action, ProposeWallRun(AttemptOf(action), side, proposal), proposal);
    }
  }

  void TryObstacles() {
    std::array<NearShape, kBroadPhaseCapacity> nearest;
    for (const NearShape& near : ShapesAhead(queries_, approach_.feet, approach_.facing, nearest)) {
      // The nearest come first, and half the budget is kept for the paths of those that were found.
      if (!best_.empty() && queries_.world().used() > queries_.world().left()) return;
      if (!queries_.world().IsConvex(near.shape)) {
        for (Obstacle& obstacle :
             FindMeshEdges(queries_, approach_.feet, approach_.facing, near.shape))
          TryObstacle(obstacle);
      } else if (std::optional<Obstacle> obstacle =
                     FindEdge(queries_, approach_.feet, approach_.facing, near.shape)) {
        TryObstacle(*obstacle);
      }
    }
  }

  bool IsWorthTrying(const Action& action, const Obstacle& obstacle) const {
    const auto holds = [&](double height) {
      return Within(height, action.min_height, action.max_height);
    };
    const double height = obstacle.measured.height;
    const double grabbed =
        approach_.hang ? approach_.hang->grabbed_height.value_or(height) : height;
    return MeetsObstacles(action) && (holds(height) || holds(grabbed)) && !Exclusion(action);
  }

  void TryObstacle(Obstacle& obstacle) {
    std::optional<double> enough;
    for (const Action& action : profile_.actions) {
      if (IsWorthTrying(action, obstacle))
        enough = std::max(enough.value_or(0), DepthThatMatters(action, obstacle));
    }
    if (!enough) return NoteMiss({.measured = obstacle.measured});
    MeasureTop(queries_, approach_.facing, *enough, obstacle);
    for (const Action& action : profile_.actions) {
      if (!IsWorthTrying(action, obstacle)) continue;
      Proposal proposal;
      const Verdict verdict = ProposeAtObstacle(AttemptOf(action), obstacle, proposal);
      Consider(action, verdict, proposal);
      if (verdict != Verdict::kAccepted)
        NoteMiss({verdict, obstacle.measured, obstacle.face_normal.z, proposal.past_edge});
    }
  }

  // Of two obstacles at which the same check fails, the higher is the one to be got over.
  void NoteMiss(NearestMiss miss) const {
    if (miss.verdict == Verdict::kClearanceBlocked || miss.verdict == Verdict::kPathBlocked)
      miss.blocker = queries_.last_blocker();
    std::optional<NearestMiss>& nearest = queries_.nearest_miss();
    if (!nearest || std::pair(miss.verdict, miss.measured.height) >
                        std::pair(nearest->verdict, nearest->measured.height))
      nearest = miss;
  }

  void Consider(const Action& action, Verdict verdict, Proposal& proposal) {
    RecordVerdict(action, verdict);
    if (verdict != Verdict::kAccepted) return;
    ComputeCost(profile_, approach_, gate_.ContinuesCombo(action), proposal);
    best_.InsertSorted(proposal, IsBetter);
  }

  Answer Choose(Move& move) {
    FOOTHOLD_CHECK(std::ranges::is_sorted(best_, IsBetter),
                   "the cheapest candidate is tried first");
    for (const Proposal& proposal : best_) RecordCandidate(proposal);
    Answer first_refusal = refusals::kNoCandidate;
    for (size_t rank = 0; rank < best_.size(); ++rank) {
      const Proposal& proposal = best_[rank];
      Trajectory trajectory = proposal.MakeTrajectory(queries_, approach_.feet);
      Answer answer = Check(proposal, trajectory);
      if (proposal.lift_instead && answer.code == refusals::kPathBlocked.code) {
        trajectory = Trajectory::Lift(approach_.feet, proposal.end, *proposal.lift_instead);
        answer = Check(proposal, trajectory);
      }
      if (answer.ok()) {
        FillMove(proposal, trajectory, move);
        return answer;
      }
      if (rank == 0) first_refusal = answer;
      if (answer.code == refusals::kPathBlocked.code)
        NoteMiss({Verdict::kPathBlocked, proposal.measured});
      RecordRefusal(rank, answer);
    }
    return queries_.world().over_budget() ? refusals::kOverBudget : first_refusal;
  }

  void FillMove(const Proposal& winner, const Trajectory& trajectory, Move& move) const {
    FOOTHOLD_CHECK(trajectory.end() == winner.end,
                   "a trajectory ends at the place that was checked");
    static_cast<Candidate&>(move) = winner;
    move.trajectory = trajectory;
    const Kind kind = winner.action->kind;
    const bool turns = kind == Kind::kLedgeGrab || kind == Kind::kWallRun;
    move.start_heading = HeadingOf(approach_.facing);
    move.end_heading = turns ? HeadingOf(winner.target) : move.start_heading;
  }

  Answer Check(const Proposal& proposal, const Trajectory& trajectory) const {
    const bool clear = queries_.IsClear(trajectory, gate_.CompactSpanOf(*proposal.action));
    if (queries_.world().over_budget()) return refusals::kOverBudget;
    if (!clear) return refusals::kPathBlocked;
    const Vec3 velocity = queries_.world()
                              .StateOf(proposal.support.body)
                              .value_or(BodyState{})
                              .VelocityAt(proposal.grip.position);
    if (!Within(Length(velocity), 0, profile_.max_platform_speed)) return refusals::kSupportTooFast;
    return gate_.Approve(*proposal.action);
  }

  // The remaining functions fill in the capture, if there is one.

  Capture::Ruling* RulingOf(const Action& action) const {
    const auto index = static_cast<size_t>(&action - profile_.actions.data());
    if (queries_.capture() == nullptr || index >= Capture::kMostEntries) return nullptr;
    std::vector<Capture::Ruling>& verdicts = queries_.capture()->verdicts;
    if (index == verdicts.size())
      verdicts.push_back({action.id, Verdict::kDefinitionPolicyRejected});
    FOOTHOLD_CHECK(index < verdicts.size(), "verdicts are first recorded in the profile's order");
    return &verdicts[index];
  }

  void RecordVerdict(const Action& action, Verdict verdict) const {
    if (Capture::Ruling* ruling = RulingOf(action))
      ruling->verdict = std::max(ruling->verdict, verdict);
  }

  void RecordCandidate(const Proposal& proposal) const {
    if (queries_.capture() == nullptr) return;
    queries_.capture()->candidates.push_back({proposal.action->id, proposal.support.body_id,
                                              proposal.support.shape_id, proposal.end,
                                              proposal.measured, proposal.cost});
  }

  void RecordRefusal(size_t rank, const Answer& answer) const {
    if (queries_.capture() == nullptr) return;
    queries_.capture()->candidates[rank].refusal = answer.code;
    const Action* action = best_[rank].action;
    const bool has_another =
        std::any_of(best_.begin() + rank + 1, best_.end(),
                    [&](const Proposal& later) { return later.action == action; });
    Capture::Ruling* ruling = RulingOf(*action);
    if (ruling != nullptr && !has_another && answer.code == refusals::kPathBlocked.code)
      ruling->verdict = Verdict::kPathBlocked;
  }

  ProbeQueries& queries_;
  const Profile& profile_;
  const Approach& approach_;
  const Gate& gate_;
  BoundedVector<Proposal, kMostCandidates> best_;
};

}  // namespace

CompactSpan Gate::CompactSpanOf(const Action& action) const {
  return action.kind == Kind::kSlide ? CompactSpan{.start = 0} : CompactSpan{};
}

HeldEdge HeldEdge::Of(const Move& hold, bool on_graph) {
  const Vec3 to_edge = hold.grip.position - hold.trajectory.end();
  HeldEdge held = {.edge = {Length(to_edge.xy()), to_edge.z}};
  if (on_graph) {
    held.node_ahead = Dot(to_edge.xy(), DirectionOf(hold.end_heading));
  } else {
    held.grabbed_height = hold.measured.height;
  }
  return held;
}

Answer Probe(ProbeQueries& queries, const Approach& approach, Move& move) {
  // A little more, for a hang that a turning body or root motion has left off its plan.
  const double spare = queries.standing().radius;
  if (approach.hang)
    queries.Extend({approach.hang->edge.distance + spare, approach.hang->edge.height + spare});
  const Gate open;
  return Selection(queries, approach, approach.gate != nullptr ? *approach.gate : open).Run(move);
}

}  // namespace foothold::climbing
