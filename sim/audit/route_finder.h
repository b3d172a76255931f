// Whether an agent could get somewhere. It floods the world's own shapes, and takes from the map
// only the grid's extent and the links. It errs on one side: a way that it finds is really there,
// with the margin that the map promises.
#ifndef FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
#define FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "sim/audit/clearance.h"
#include "sim/audit/reference_geometry.h"

namespace foothold::sim {

struct Destination {
  // A goal, which may hover within the body's height of its floor. Or a quarry's feet.
  Vec3 place;
  // For a chase: the horizontal distance at which the quarry is caught, and its height.
  double catch_distance = 0;
  double quarry_height = 0;
};

// A straight part of the line that the feet follow.
struct RouteLeg {
  Vec3 from;
  Vec3 to;
  bool on_foot = true;  // False for a drop or a link.
};
using RouteLegs = std::vector<RouteLeg>;

// Whether a body that follows `legs` would come too near to `other`. On foot it needs the margin of
// a way, but may move away from an agent that is nearer. A climb or a fall needs half a metre.
bool IsInTheWay(const Capsule& other, std::span<const RouteLeg> legs, const MoverSettings& body);

// For one profile, in the world and with the links as they were at construction. It remembers what
// it has measured, so later questions are cheap.
class RouteFinder {
 public:
  RouteFinder(const nav::NavMap& map, const ReferenceGeometry& geometry, nav::ProfileId profile);

  const MoverSettings& body() const { return profile_.body; }

  // A route of walks, drops and links that keeps clear of `others`. A ghost walks through them, but
  // takes no link that one of them is at.
  std::optional<RouteLegs> Find(const Vec3& start, const Destination& destination,
                                std::span<const Capsule> others = {}, bool ghost = false);
  // Calls visit(feet) for the places that can be walked to, nearest first, until it returns false.
  void ForEachPlace(const Vec3& start, std::span<const Capsule> others,
                    const std::function<bool(const Vec3&)>& visit);

 private:
  static constexpr int kNone = -1;

  struct Edge {
    // kOut leads from a start or a link's end to the lattice, and kIn to a link's start.
    enum class Kind : uint8_t { kWalk, kOut, kIn, kDrop, kLink };

    int to = kNone;
    Kind kind = Kind::kWalk;
    std::optional<bool> open;  // Measured when it is first needed.
  };
  // A place near a point of the lattice where the body fits, or a start, or one end of a link.
  struct Node {
    Room room;
    std::optional<nav::Cell> point;  // Of the lattice.
    nav::SharedLink link;            // The one that starts here.
    std::optional<std::vector<Edge>> edges;
  };
  struct Search {
    std::span<const Capsule> others;
    bool ghost = false;
    bool on_foot = false;
  };

  Vec2 PlaceOf(nav::Cell point) const;
  nav::CellRect PointsAround(Vec2 place) const;
  int AddNode(Node node);
  // The node on the highest floor at `point` that is not above `highest`, or kNone.
  int NodeAt(nav::Cell point, double highest);
  std::optional<Room> FindRoomNear(Vec2 place, double floor) const;
  std::vector<Edge> EdgesFrom(int node);
  int FindLanding(nav::Cell point, nav::Cell step, double ledge);
  bool IsOpen(int from, Edge& edge) const;
  RouteLegs LegsOf(int from, const Edge& edge) const;
  bool IsFree(int from, const Edge& edge, const Search& search) const;
  // Breadth first. Returns the route to the first node that is_end(feet) accepts.
  std::optional<RouteLegs> Flood(const Vec3& start, const Search& search,
                                 const std::function<bool(const Node&)>& is_end);
  bool CanCatch(const Node& node, const Destination& quarry) const;

  nav::Profile profile_;
  Vec2 origin_;
  double spacing_;  // Of the lattice.
  double reach_;    // How far from the lattice a route may begin or end.
  ClearanceGauge gauge_;
  std::vector<Node> nodes_;
  std::unordered_map<uint64_t, int> lattice_;          // By point and floor.
  std::map<nav::Cell, std::vector<int>> link_starts_;  // By each point that is within reach.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_ROUTE_FINDER_H_
