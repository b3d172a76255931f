// The agents of one navigator, and their paths.
#ifndef FOOTHOLD_RUNTIME_NAV_ROSTER_H_
#define FOOTHOLD_RUNTIME_NAV_ROSTER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/tick.h"
#include "foothold/motion/mover.h"
#include "foothold/nav/path.h"
#include "foothold/nav/snag.h"

namespace foothold::nav {

// An agent arrives within this of a goal, or with this gap to the body that it chases.
inline constexpr double kArrivalRadius = 0.1;
inline constexpr double kCatchGap = 0.5;

enum class Intent : uint8_t {
  kRest,
  kGoal,
  kChase,
  kSteered,  // The caller moves it.
  kGone,
};

// What happened to an agent's body on the last tick.
struct Stride {
  double distance = 0;  // Over the ground plan.
  double cost = 0;      // The same, weighted by the cells' costs.
  double climb = 0;     // The height that it gained or lost by its own motion.
  double pushed = 0;    // How far bodies shoved it.
  Vec3 pushed_from;     // Where its feet were before that. Requires pushed > 0.
  bool bumped = false;  // The mover had to stop it at a body in its path.
  // Its capsule, if whoever moved it says. It may crouch, for instance. Otherwise its profile's.
  std::optional<double> radius;
  std::optional<double> height;
};

// A search's "no path", which holds until the map or the agent's place gives reason to doubt it.
struct Failure {
  uint64_t map_version = 0;
  Vec3 feet;
  uint64_t goal_generation = 0;

  void Persist(Archive& archive) {
    archive.Field("map_version", map_version)
        .Field("feet", feet)
        .Field("goal_generation", goal_generation);
  }
};

// An agent is on a link, and its driver has the body. The link is then behind it on its path.
struct Transit {
  Vec3 end;
  ProfileId profile = 0;  // The body keeps this shape, whatever profile the agent is given.
  bool fallen = false;    // The driver has failed, and the body has yet to find its footing.
  Vec3 start;
  LinkRef link;

  void Persist(Archive& archive) {
    archive.Field("end", end).Field("profile", profile).Field("fallen", fallen);
    archive.Field("start", start).Field("link", link);
  }
};

// A link failed an agent although the map still had it, so it may well do so again. The agent
// remembers that until `retry_at`, and for as long after as the map stays the same.
struct LinkPenalty {
  Location start;
  uint64_t map_version = 0;
  Tick retry_at = 0;    // It does not enter a link there before.
  bool avoided = true;  // By its searches, until one finds no other way.

  void Persist(Archive& archive) {
    archive.Field("start", start).Field("map_version", map_version);
    archive.Field("retry_at", retry_at).Field("avoided", avoided);
  }
};

struct Agent {
  // Its orders.
  Intent intent = Intent::kRest;
  Vec3 goal;  // In a chase: where the quarry was when a path was last asked for.
  AgentId quarry = 0;
  Route trail;  // The centres of the cells that the quarry has lately been in.
  uint64_t goal_generation = 0;
  Tick goal_set_at = 0;
  ProfileId profile = 0;
  uint64_t profile_version = 0;
  bool arrived = false;

  // Its body.
  MoverState body;
  double speed = 0;  // Along its path.
  Stride stride;     // Every tick writes it anew, so only its capsule is state.
  std::optional<Transit> transit;

  // What it knows of its path.
  double hold_at = kInfinity;  // It goes no farther until it has a new one.
  bool path_broken = false;
  bool repair_failed = false;
  bool held_by_guard = false;
  bool rerouted = false;  // It avoids another agent, which a search would not know to do.
  // By the driver of the link at whose start it stands, on the last tick.
  bool turned_away = false;
  Tick queued_ticks = 0;  // Spent waiting for its next link.
  bool avoids_timed_out_links =
      false;  // It has waited so long that its next search leaves `timed_out_links` out.

  // What it has learnt of links on the way to its goal.
  std::vector<Location>
      timed_out_links;  // Their starts, where it has timed out since it entered one.
  std::vector<LinkPenalty> link_penalties;

  // Its searches.
  uint64_t latest_request = 0;
  int64_t search_cap = 0;  // Raised above the budget's after a search has met that.
  std::optional<Failure> failure;

  bool travelling() const {
    return (intent == Intent::kGoal || intent == Intent::kChase) && !arrived;
  }
  // Its body keeps the shape with which it entered a link.
  ProfileId body_profile() const { return transit ? transit->profile : profile; }
  // Where its next path will begin.
  const Vec3& origin() const { return transit && !transit->fallen ? transit->end : body.feet; }
  // The navigator moves its body.
  bool self_driven() const { return intent != Intent::kSteered && intent != Intent::kGone; }
  void Persist(Archive& archive);
};

class Roster {
 public:
  // `map` must outlive the roster, and so must each observer.
  explicit Roster(const NavMap& map) : map_(map) {}
  void AddObserver(PathObserver& observer) { observers_.push_back(&observer); }

  AgentId Add(const Agent& agent);
  AgentId size() const { return agents_.size(); }

  Agent& operator[](AgentId id) { return agents_.at(id); }
  const Agent& operator[](AgentId id) const { return agents_.at(id); }
  Journey& journey(AgentId id) { return journeys_.at(id); }
  std::span<const Journey> journeys() const { return journeys_; }
  // Of its body, as that is now.
  const Profile& profile(AgentId id) const { return map_.profile(agents_[id].body_profile()); }

  // How near to its goal an agent must come.
  double ArrivalDistance(AgentId id) const;
  bool IsAtGoal(AgentId id) const;

  // Each tells the observers. An agent keeps what speed it has along the new path.
  void ApplyPath(AgentId id, Path path);
  void DropPath(AgentId id);
  void ReportStop(AgentId id);

  // The agent was stopped at `stopped_at` on `path`, coming from `progress`. That is a snag unless
  // the map shows a reason. Returns whether it is one.
  bool NoteSnag(AgentId id, const Path& path, double progress, double stopped_at);
  std::span<const Snag> snags() const { return snags_; }
  void ClearSnags() { snags_.clear(); }

  void Hash(Hasher& hasher) const;
  // Whether all that a restored agent refers to is there.
  bool CanHold(const Agent& agent, const Journey& journey) const;
  // Restoring needs the same agents to have been added, and does not tell the observers.
  void Persist(Archive& archive);

 private:
  const NavMap& map_;
  std::vector<Agent> agents_;
  std::vector<Journey> journeys_;
  std::vector<PathObserver*> observers_;
  std::vector<Snag> snags_;
  Sweeper sweeper_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_ROSTER_H_
