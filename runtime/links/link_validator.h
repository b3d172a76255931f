// Dry-runs a link's steps with the mover and the climbing runtime's own checks.
#ifndef FOOTHOLD_RUNTIME_LINKS_LINK_VALIDATOR_H_
#define FOOTHOLD_RUNTIME_LINKS_LINK_VALIDATOR_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/hash.h"
#include "foothold/links/abilities.h"
#include "foothold/nav/sweeper.h"
#include "runtime/climbing/probing/probe.h"
#include "runtime/links/link_steps.h"
#include "runtime/links/refusal.h"

namespace foothold::links {

// A dry run in progress. Copy it to try several next steps.
struct Attempt {
  nav::Location from;
  LinkSteps plan;
  MoverState body;
  climbing::Phase phase = climbing::Phase::kIdle;
  climbing::NodeRef held;
  climbing::HeldEdge hang;  // While it hangs.
  double seconds = 0;
  std::vector<Vec3> course;
  Hasher supports;  // The bodies and the generation of the graph that it has relied on.
};

// Valid only while the world and the map do not change.
class LinkValidator {
 public:
  struct Environment {
    const CollisionWorld& world;
    const nav::NavMap& map;
    Graphs graphs;
    double tick_seconds = 0;
  };

  // Both must outlive the validator. `generation` counts the changes to the abilities.
  LinkValidator(const Environment& environment, const Abilities& abilities, uint64_t generation)
      : environment_(environment),
        abilities_(abilities),
        generation_(generation),
        profile_(environment.map.profile(abilities.profile)) {}

  const Environment& environment() const { return environment_; }
  const Abilities& abilities() const { return abilities_; }
  const nav::Profile& profile() const { return profile_; }
  bool IsStandable(nav::Location at) const {
    return environment_.map.node(abilities_.profile, at).standable;
  }
  Vec3 PointOf(nav::Location at) const {
    return environment_.map.StandingPoint(abilities_.profile, at);
  }
  // Whether the map has a straight walk between two places.
  bool CanWalk(nav::Location from, nav::Location to);
  // The farthest that the climber may fall from a hold.
  double SafeFall() const;

  // Unset unless there is a floor at rest there.
  std::optional<Attempt> StandAt(nav::Location at);
  // Adds a step. Returns false if the step fails, and `attempt` must then be discarded.
  bool Take(const LinkStep& step, Attempt& attempt);
  // Walks on to the nearest centre, if the attempt is not at one, and makes the link.
  std::optional<nav::Link> Finish(Attempt attempt);
  // Runs the link's steps again. Returns the resulting link if they still work.
  std::optional<nav::Link> Repeat(const nav::Link& link);

  // Why the latest call that failed did so.
  const Refusal& refusal() const { return refusal_; }
  // Sets refusal(), and returns false.
  bool Refuse(const Refusal& refusal) {
    refusal_ = refusal;
    return false;
  }

  // Steps tried so far.
  int64_t checks() const { return checks_; }
  // Steps that failed because a body was moving. Retry them later: the change feed does not report
  // that a body has stopped.
  int64_t moving_body_failures() const { return moving_body_failures_; }

 private:
  bool Walk(const LinkStep& step, Attempt& attempt);
  bool Jump(const LinkStep& step, Attempt& attempt);
  bool Catch(const LinkStep& step, Attempt& attempt);
  bool Begin(const LinkStep& step, Attempt& attempt);
  bool MoveToNode(const LinkStep& step, Attempt& attempt);
  bool ClimbUp(Attempt& attempt);
  bool LetGo(Attempt& attempt);

  // Null unless the profile may use the step's action.
  const climbing::Action* ActionOf(const LinkStep& step) const;
  climbing::ProbeQueries NewProbeQueries() const {
    return {environment_.world, *abilities_.definitions, abilities_.character};
  }
  bool Perform(const climbing::Move& move, bool on_graph, Attempt& attempt);
  bool IsAtRest(BodyHandle body);
  std::optional<nav::Link> MakeLink(Attempt attempt, nav::Location to);

  const Environment& environment_;
  const Abilities& abilities_;
  uint64_t generation_;
  const nav::Profile& profile_;
  nav::Sweeper sweeper_;
  Refusal refusal_;
  int64_t checks_ = 0;
  int64_t moving_body_failures_ = 0;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LINK_VALIDATOR_H_
