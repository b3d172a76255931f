// One agent's state. A Roster holds it, and each part names the class that may change it.
#ifndef FOOTHOLD_NAV_AGENT_H_
#define FOOTHOLD_NAV_AGENT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/motion/mover.h"
#include "foothold/nav/event.h"
#include "foothold/nav/path.h"
#include "foothold/nav/settings.h"

namespace foothold::nav {

// An agent arrives within this distance of a goal, or with this gap to the body that it chases.
inline constexpr double kArrivalRadius = 0.1;
inline constexpr double kCatchGap = 0.5;

// Saved games hold these numbers, so add new values at the end.
enum class Intent : uint8_t {
  kRest,
  kGoal,
  kChase,
  kSteered,    // The caller moves the agent.
  kGone,       // The agent was removed.
  kGivenPath,  // The agent follows the caller's own path, and never searches.
};

// Changed by the Roster.
struct Orders {
  AgentHandle handle;
  Intent intent = Intent::kGone;
  Vec3 goal;  // In a chase: where the quarry was when the chaser last asked for a path.
  AgentHandle quarry;
  uint64_t goal_generation = 0;  // Rises whenever `goal` is set.
  Tick goal_set_at = 0;
  Tick ordered_at = 0;  // Unlike `goal_set_at`, it stays the same throughout a chase.
  ProfileId profile = 0;
  uint64_t profile_version = 0;
  bool arrived = false;
};

// What happened to an agent's body on the last tick.
struct Stride {
  double distance = 0;    // Horizontal.
  double cost = 0;        // The same distance, weighted by the cells' costs.
  double climb = 0;       // The height that the body gained or lost by its own motion.
  double pushed = 0;      // How far other bodies pushed it.
  Vec3 pushed_from;       // Where its feet were before that. Requires pushed > 0.
  bool bumped = false;    // The mover had to stop it at an obstacle.
  bool struck = false;    // A fast body shoved it, and may be past it by now.
  bool run_over = false;  // That body went on through it, because it could not give way.
  // The capsule, if the caller moved the body and gave one, as for a crouch.
  std::optional<double> radius;
  std::optional<double> height;
};

// For an agent that the game's own mover moves. The navigator's body is then a stand-in, which
// starts each tick from the reported place.
struct ExternalMover {
  Vec3 feet;      // As last reported.
  Vec2 velocity;  // What the game should do next.

  void Persist(Archive& archive) { archive.Field("feet", feet).Field("velocity", velocity); }
};

// Changed by the Follower, and by Traffic when it undoes a step that ended inside another agent.
struct Motion {
  MoverState body;
  double speed = 0;  // Along the path.
  Stride stride;
  std::optional<ExternalMover> external;

  // Where the agent really is.
  const Vec3& feet() const { return external ? external->feet : body.feet; }
};

// A search's answer of "no path". It holds until the map, the goal or the agent's place changes.
struct Failure {
  uint64_t map_version = 0;
  Vec3 feet;
  uint64_t goal_generation = 0;
  NoPathReason reason = NoPathReason::kNoWay;

  void Persist(Archive& archive);
};

enum class PathState : uint8_t {
  kNone,         // The agent needs no path, or waits for one.
  kUnreachable,  // The last search found no path.
  kValid,        // Nothing is known against the path.
  kInDoubt,      // The agent has asked for a new path, but the old one may still do.
  kBroken,       // The path is known to be blocked, or costlier than it was.
  kWaiting,      // The same, but the agent waits for the hazard to go, and does not search.
};

// An agent's wait for a hazard on its path to go.
struct HazardWait {
  double hazard_at = 0;  // Along the path.
  Tick since = 0;        // When the agent first waited, since the path was last valid.
  Tick search_at = 0;    // It searches no sooner than this, whatever its response.

  void Persist(Archive& archive) {
    archive.Field("hazard_at", hazard_at).Field("since", since).Field("search_at", search_at);
  }
};

// What is known of an agent's path. Changed by the Roster. agent.cc lists the legal transitions.
class PathStatus {
 public:
  PathState state() const { return state_; }
  bool has_path() const { return state_ >= PathState::kValid; }
  bool broken() const { return state_ >= PathState::kBroken; }
  bool waiting() const { return state_ == PathState::kWaiting; }
  // False if the agent has given up on its path, or has found none.
  bool may_serve() const {
    return state_ != PathState::kBroken && state_ != PathState::kUnreachable;
  }
  // The latest wait since the path was valid. Always set in kWaiting.
  const std::optional<HazardWait>& wait() const { return wait_; }
  // The agent goes no farther along its path than this. Finite only from kInDoubt on.
  double hold_at() const { return hold_at_; }
  // Null except in kUnreachable.
  const Failure* failure() const { return state_ == PathState::kUnreachable ? &failure_ : nullptr; }
  // The guard found the way ahead blocked on the last step.
  bool held_by_guard() const { return held_by_guard_; }
  // The path avoids other agents or a queue, which a search would not know to do.
  bool rerouted() const { return rerouted_; }

  void Apply(bool rerouted);
  void Doubt(double hold_at, bool broken);
  void HoldAt(double hold_at);
  void Wait(double hold_at, const HazardWait& wait);
  void Confirm();
  void Fail(const Failure& failure);
  void Clear();
  void SetHeldByGuard(bool held);

  void Persist(Archive& archive);

 private:
  void Become(PathState next);

  PathState state_ = PathState::kNone;
  bool held_by_guard_ = false;
  bool rerouted_ = false;
  double hold_at_ = kInfinity;
  Failure failure_;
  std::optional<HazardWait> wait_;
};

// The link that an agent is on. The agent's progress along its path is already past the link.
struct Transit {
  Vec3 start;
  Vec3 end;
  LinkRef link;
  ProfileId profile = 0;  // The body keeps this profile's shape until the link ends.

  void Persist(Archive& archive);
};

enum class LinkState : uint8_t {
  kNone,
  kQueued,      // The agent has had to wait for the next link on its path.
  kTurnedAway,  // It stands at the link's start, and the LinkDriver said "not yet".
  kCrossing,    // The LinkDriver moves its body.
  kFallen,      // The link failed, and the agent has yet to find a place to plan from.
};

// Where an agent stands with its next link. Changed by the Roster. agent.cc lists the legal
// transitions.
class LinkStatus {
 public:
  LinkState state() const { return state_; }
  bool turned_away() const { return state_ == LinkState::kTurnedAway; }
  bool crossing() const { return state_ == LinkState::kCrossing; }
  bool fallen() const { return state_ == LinkState::kFallen; }
  // Null except in kCrossing and kFallen.
  const Transit* transit() const { return state_ >= LinkState::kCrossing ? &transit_ : nullptr; }
  // How long the agent has waited for the link.
  Tick queued_ticks() const { return queued_ticks_; }

  void Wait();  // For one more tick.
  void TurnAway();
  void TryAgain();  // Undoes TurnAway(), and keeps the agent's place in the queue.
  void LeaveQueue();
  void Enter(const Transit& transit);
  void Fall();
  void LeaveLink();

  void Persist(Archive& archive);

 private:
  void Become(LinkState next);

  LinkState state_ = LinkState::kNone;
  Tick queued_ticks_ = 0;
  Transit transit_;
};

// A link failed an agent although the map still had the link, so it may well fail again. The agent
// remembers this until `retry_at`, and after that for as long as the map stays the same.
struct LinkPenalty {
  Location start;
  uint64_t map_version = 0;
  Tick retry_at = 0;    // The agent does not enter a link at `start` before this tick.
  bool avoided = true;  // Searches leave the link out, until one finds no other way.

  void Persist(Archive& archive);
};

// What an agent's next search should know from the earlier ones. Changed by the classes that ask
// for searches and take their results.
struct SearchMemory {
  uint64_t latest_request = 0;       // A result for any other request is stale.
  int64_t cap = 0;                   // Raised above the budget's cap after a search has met that.
  bool repair_failed = false;        // The next search is for a whole path.
  std::optional<Response> response;  // If the strategy has decided on one for this path.
  // The starts of the links whose queues the agent has given up on since it last entered a link.
  std::vector<Location> timed_out_links;
  bool avoids_timed_out_links = false;  // The next search leaves those links out.
  std::vector<LinkPenalty> link_penalties;
  Route trail;  // In a chase: the standing points that the quarry has lately passed.

  void Persist(Archive& archive);
};

struct Agent : Orders, Motion {
  PathStatus path;
  LinkStatus link;
  SearchMemory searches;

  bool travelling() const {
    return (intent == Intent::kGoal || intent == Intent::kChase || intent == Intent::kGivenPath) &&
           !arrived;
  }
  // Whether the navigator moves the body.
  bool self_driven() const { return intent != Intent::kSteered && intent != Intent::kGone; }
  bool on_link() const { return link.transit() != nullptr; }
  // The profile whose shape the body has now.
  ProfileId body_profile() const { return on_link() ? link.transit()->profile : profile; }
  // Where the agent's next path will begin.
  const Vec3& origin() const { return link.crossing() ? link.transit()->end : body.feet; }

  void Persist(Archive& archive);
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_AGENT_H_
