// The cost of the cheapest route at any angle, against which trips are scored.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_REFERENCE_ROUTER_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_REFERENCE_ROUTER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/path.h"
#include "runtime/nav/search/open_list.h"
#include "runtime/nav/smoothing/smoother.h"
#include "sim/engine/scoring/visibility_graph.h"

namespace foothold::sim {

// Searches a visibility graph with A*, and pulls the route taut. Where the graph has only single
// moves, as on a costly slope or across a change of cost, it tries shortcuts as Lazy Theta* does.
// It uses none of the planners, and an answer does not depend on what was asked before.
class ReferenceRouter {
 public:
  // Both must outlive the router, and the map must not change. `world` only says which way a body
  // can leave a blocked cell.
  ReferenceRouter(const nav::NavMap& map, const CollisionWorld& world, nav::ProfileId profile)
      : map_(map), world_(world), profile_(profile), graph_(map, profile) {}

  // In metres of plain ground. Includes the costs of floors, slopes, turns and links, and the
  // distance that could be walked during each fall. Absent if the map has no route.
  std::optional<double> Cost(const Vec3& from, const Vec3& goal);

 private:
  using Vertex = VisibilityGraph::Vertex;
  // A vertex and, when turning costs something, roughly the direction from which it was reached.
  using State = uint32_t;

  struct Label {
    double cost = kInfinity;  // In cells.
    State parent = 0;
    VisibilityGraph::Kind kind = VisibilityGraph::Kind::kSight;  // Of the edge from the parent.
    bool closed = false;
  };

  // What could be walked in the time that the route's drops take.
  double CostOfFalls(const nav::Route& route) const;
  // Requires that the footprint fits at `end`.
  std::optional<double> CostTo(const Vec3& from, const Vec3& end);
  // Appends the route between two standing points. Returns whether there is one.
  bool Search(nav::Location start, nav::Location goal, nav::Route& route);
  void Expand(State state);
  void Offer(State from, const VisibilityGraph::Edge& edge);
  // Makes an earlier ancestor the state's parent, for as long as that costs no more.
  void TakeShortcuts(State state);
  // The straight walk between two vertices. Its cost is infinite if the walk is not clear.
  VisibilityGraph::Edge Walk(Vertex from, Vertex to);
  // The cost of the route to `from`, plus the turn there and the edge.
  double CostBy(State from, const VisibilityGraph::Edge& edge) const;
  void AppendRoute(State last, nav::Route& route);
  // Appends the standing points between the ends of a line of sight, unless it can be walked.
  void AppendDetour(nav::Location from, nav::Location to, nav::Route& route);
  // Moves each bend of the route to a neighbouring centre, for as long as that is cheaper.
  void MoveBends(nav::Route& route);
  // Moves one bend by one cell. Returns whether it moved.
  bool MoveBend(nav::Route& route, size_t bend, double least_gain);

  Vertex VertexOf(State state) const { return state / headings_; }
  Vec2 Offset(Vertex from, Vertex to) const;

  const nav::NavMap& map_;
  const CollisionWorld& world_;
  nav::ProfileId profile_;
  VisibilityGraph graph_;
  nav::Sweeper sweeper_;
  nav::Smoother smoother_;
  const double turn_cost_ = map_.profile(profile_).turn_cost / map_.grid().cell_size;
  const uint32_t headings_ = turn_cost_ > 0 ? 16 : 1;

  // During a search.
  Vertex start_ = 0;
  Vertex goal_ = 0;
  std::vector<Label> labels_;  // By state.
  std::vector<State> labelled_;
  std::vector<VisibilityGraph::Edge> seen_from_goal_;  // In order of vertex.
  nav::OpenList open_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_REFERENCE_ROUTER_H_
