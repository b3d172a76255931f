// Plans the moves of several agents that take one of them, the leader, to a target.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_JOINT_SEARCH_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_JOINT_SEARCH_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/nav/search/open_list.h"
#include "runtime/nav/traffic/roadmap.h"

namespace foothold::nav {

struct JointQuery {
  struct Member {
    AgentId agent = 0;
    ProfileId profile = 0;
    Vec3 feet;

    void Persist(Archive& archive) {
      archive.Field("agent", agent).Field("profile", profile).Field("feet", feet);
    }
  };

  std::vector<Member> members;  // The leader, and then the agents that may be moved.
  std::vector<Disc> obstacles;  // Agents that may not.
  Vec3 target;
  std::vector<Disc> keep_clear;  // At the end only the leader may touch these.
  CellRect window;               // Nobody leaves it.
  bool shoulders = false;        // See Roadmap.

  void Persist(Archive& archive);
};

// One agent's walk. It meets no other agent if all earlier moves have ended and no later one has
// begun.
struct JointMove {
  AgentId agent = 0;
  Route route;

  void Persist(Archive& archive) { archive.Field("agent", agent).Field("route", route); }
};

// A best-first search over the leader's steps. Each step pushes the agents in its way, who push
// others in turn and backtrack if they are cornered, as in PIBT. The leader's body cuts the roadmap
// into components, and a state is known by the leader's node and the components that the others are
// in. Where a step splits a component, the search also tries the others on each side of the split,
// which is how agents swap places at a junction.
//
// It finds a plan whenever the roadmaps have one, for two agents of any radii, and for any number
// of agents of one profile if each blocks only its own node. With more agents of other sizes, it
// may miss a plan that depends on how they are packed within one component.
class JointSearch {
 public:
  enum class Status : uint8_t {
    kSearching,
    kFound,
    kNoPlan,
    kBarred,    // Obstacles would keep the leader from its target even if no member were there.
    kTooLarge,  // The search gave up.
  };

  // `map` must outlive the search, and must not change. Requires a query with a leader.
  JointSearch(const NavMap& map, JointQuery query);
  JointSearch(const JointSearch&) = delete;
  JointSearch& operator=(const JointSearch&) = delete;

  // Goes on until the search ends, or expansions() has reached `expansions`. The result does not
  // depend on how the search is divided between calls.
  Status RunUntil(int64_t expansions);
  // The work so far, in units of one node of the lattice.
  int64_t expansions() const;
  // Whether a larger window would give the agents more room.
  bool clipped() const;

  // Requires kFound. Empty if the leader is at the target and nobody is in its way.
  std::vector<JointMove> Plan() const;

 private:
  using NodeId = Roadmap::NodeId;
  using Accept = std::function<bool(NodeId)>;
  static constexpr uint32_t kLeader = 0;

  struct Walk {
    uint32_t member;
    std::vector<NodeId> nodes;
  };
  // The leader has yet to step from places[kLeader] to `next`, and that step is clear.
  struct State {
    uint32_t parent;
    std::vector<NodeId> places;  // By member.
    NodeId next;
    std::vector<Walk> walks;  // Those that lead here from the parent.
    double cost;
  };
  struct Label {
    uint64_t search = 0;  // The rest is valid if this is the present search for a walk.
    double cost = 0;
    NodeId parent = 0;
  };

  const Roadmap& RoadmapOf(uint32_t member) const { return roadmaps_[roadmap_of_[member]]; }
  Disc BodyOf(uint32_t member) const { return RoadmapOf(member).BodyAt(draft_.places[member]); }

  void Step();
  void MeasureDistances();
  void StepLeader(uint32_t index);
  void SwapSides(uint32_t index);
  // Clears query_.keep_clear, with the leader at the target.
  bool Finish(uint32_t index);

  // Starts draft_ as a child of a state, in which the leader has or has not made its step.
  void BeginDraft(uint32_t parent, bool stepped);
  void AddDraft();
  // The member's roadmap, as the leader cuts it at `leader_at`.
  const Roadmap::Cut& CutFor(uint32_t member, NodeId leader_at);
  uint32_t ComponentOf(uint32_t member, NodeId node, NodeId leader_at);
  uint64_t KeyOfDraft();

  // Moves every other member out of the claims from `first` on.
  bool ClearClaims(size_t first, uint32_t claimant);
  // Moves a member to the nearest accepted node outside all claims. If it cannot, it stays pinned.
  bool Push(uint32_t member, const Accept& accept);
  std::vector<NodeId> FindWalk(uint32_t member, const Accept& accept);
  bool IsClaimed(const Disc& body, size_t first) const;
  void Record(Walk walk);

  const JointQuery query_;
  Status status_ = Status::kSearching;
  int64_t work_ = 0;

  std::deque<Roadmap> roadmaps_;  // One for each profile. The leader's is first.
  std::vector<size_t> roadmap_of_;
  size_t grown_ = 0;  // How many roadmaps are complete.
  NodeId target_ = 0;
  std::vector<double> to_target_;  // By node of the leader's roadmap, with nobody in the way.
  std::map<std::pair<size_t, NodeId>, Roadmap::Cut> cuts_;

  std::deque<State> states_;  // Once a plan is found, it leads to the last.
  std::unordered_set<uint64_t> seen_;
  OpenList open_;

  // While a state is made.
  State draft_;
  std::vector<SweptLeg> claims_;  // The walks that wait for their way to be cleared.
  std::vector<bool> pinned_;      // By member: it waits for such a walk, or is cornered.
  std::vector<Label> labels_;
  uint64_t walk_searches_ = 0;
  OpenList frontier_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_JOINT_SEARCH_H_
