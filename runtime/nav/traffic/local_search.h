// A bounded search for a walk among other agents.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_LOCAL_SEARCH_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_LOCAL_SEARCH_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/open_list.h"
#include "runtime/nav/traffic/reservations.h"

namespace foothold::nav {

// Costs are in metres of plain ground.
struct LocalQuery {
  ProfileId profile = 0;
  Vec3 feet;
  // The walk ends at `target` or, without one, at the cheapest node that `suits` accepts.
  std::optional<Vec3> target;
  std::function<bool(Location)> suits;
  // The cost of a move into an agent. 0 ignores the agent, and infinity forbids the move.
  std::function<double(AgentId)> penalty;
  std::span<const SweptPath> avoided_paths;  // Ground on these costs more.
  double cost_limit = kInfinity;
  int64_t cap = 0;          // The most expansions.
  bool any_travel = false;  // The route may have drops and links.
};

// A* on the map's lattice. On a fine grid it crosses open ground in strides of a body's radius, so
// that the work depends little on the cell size. Holds only scratch memory.
class LocalSearch {
 public:
  // A little wider than Reservations::kGap, so that a walk that is found can be reserved.
  static constexpr double kGap = 1.5 * Reservations::kGap;

  // Both must outlive the search.
  LocalSearch(const NavMap& map, const Reservations& reservations)
      : map_(map), reservations_(reservations) {}

  // Returns route().
  const Route& Run(const LocalQuery& query);
  // The same in parts. The query, the map and the reservations must stay as they are meanwhile.
  void Begin(const LocalQuery& query);
  // Goes on until expansions() has reached `expansions`. Returns whether the search has ended.
  bool RunUntil(int64_t expansions);

  // A smoothed route from the query's feet, or an empty one.
  const Route& route() const { return route_; }
  // The node that `suits` accepted. Requires a route that has no target.
  Location end() const { return visits_[trail_.back()].at; }
  int64_t expansions() const { return expansions_; }

 private:
  static constexpr uint32_t kFeet = 0;
  static constexpr uint32_t kTarget = 1;

  struct Visit {
    Vec3 point;
    Location at;
    double cost = kInfinity;
    uint32_t parent = kFeet;
    bool closed = false;
    Travel travel = Travel::kWalk;  // From the parent.
    LinkRef link;
  };

  const MoverSettings& body() const { return map_.profile(query_->profile).body; }
  bool IsOpenGround(Location at) const { return map_.node(query_->profile, at).open(); }

  void StepOntoLattice();
  void Expand(uint32_t index);
  // A location's index in visits_. On open ground, a square one stride wide shares one visit.
  uint32_t VisitFor(Location at);
  void OfferDropsAndLinks(uint32_t from);
  // `link` is the link that `arrival` names, if any.
  void Offer(uint32_t from, uint32_t to, Location at, const Waypoint& arrival, double price,
             const Link* link = nullptr);
  // Lists the agents with a penalty that a move of `length` from `point` could meet.
  void GatherPenalties(const Vec3& point, double length);
  // What those agents and the avoided paths add to the cost of a leg.
  double Surcharge(const Leg& leg) const;
  void TraceRoute(uint32_t last);
  bool IsShortcut(const Visit& from, const Visit& to);

  const NavMap& map_;
  const Reservations& reservations_;
  Sweeper sweeper_;

  // During a call.
  const LocalQuery* query_ = nullptr;
  std::optional<Lattice> lattice_;
  int stride_ = 1;  // In cells.
  std::vector<Visit> visits_;
  std::unordered_map<uint64_t, uint32_t> visit_of_;
  OpenList open_;
  std::vector<std::pair<Disc, double>> penalties_;
  std::vector<uint32_t> trail_;
  Route route_;
  int64_t expansions_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_LOCAL_SEARCH_H_
