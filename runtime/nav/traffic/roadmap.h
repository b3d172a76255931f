// The places where one profile can stand in a part of the map, and the walks between them.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_ROADMAP_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_ROADMAP_H_

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/nav/search/lattice.h"
#include "runtime/nav/traffic/reservations.h"

namespace foothold::nav {

// A graph of real positions, grown from the places that are added to it. It follows the map's
// lattice, but on a fine grid it keeps only one node for each body's radius of open ground.
class Roadmap {
 public:
  using NodeId = uint32_t;
  static constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();
  // A little wider than Reservations::kGap, so that every walk can be reserved.
  static constexpr double kGap = 1.25 * Reservations::kGap;

  // The connected components that are left while a body stands on the roadmap.
  struct Cut {
    // The nodes of every component but one, which is called 0. Sorted.
    std::vector<std::pair<NodeId, uint32_t>> components;
    std::vector<NodeId> rim;  // The free nodes round the body. Each component has some.
    Disc body;
  };
  // The component of a node that the body covers.
  static constexpr uint32_t kCovered = std::numeric_limits<uint32_t>::max();

  // `map` and `obstacles` must outlive the roadmap, and must not change. With `shoulders`, a node
  // beside a wall or a corner gets a further place as near to it as the body fits.
  Roadmap(const NavMap& map, ProfileId profile, const CellRect& window,
          std::span<const Disc> obstacles, bool shoulders);

  // Adds a place that need not be on the lattice, and joins it to the nodes near it.
  NodeId AddPlace(const Vec3& point);
  // Finds the walks from one more node. Returns false once there is none left.
  bool Grow();

  ProfileId profile() const { return profile_; }
  size_t size() const { return nodes_.size(); }
  const Vec3& point(NodeId node) const { return nodes_[node].point; }
  std::span<const NodeId> neighbours(NodeId node) const { return nodes_[node].neighbours; }
  Disc BodyAt(NodeId node) const { return Disc::Of(body(), point(node)); }
  SweptLeg Walk(NodeId from, NodeId to) const { return {body(), {point(from), point(to)}}; }
  double longest_walk() const { return longest_walk_; }
  // Whether some walk leads out of the window.
  bool clipped() const { return clipped_; }
  // The sweeps of the map so far, and the nodes that CutBy() has visited.
  int64_t sweeps() const { return sweeps_; }
  int64_t flooded() const { return flooded_; }

  // Requires that Grow() has returned false. The work does not depend on the largest component.
  Cut CutBy(const Disc& body);
  uint32_t ComponentOf(NodeId node, const Cut& cut) const;

 private:
  struct Vertex {
    Vec3 point;
    std::vector<NodeId> neighbours;
    std::array<NodeId, kDirections> shoulders;  // By direction, or kNoNode.
  };

  const MoverSettings& body() const { return map_.profile(profile_).body; }
  bool IsKept(Location at) const;
  NodeId NewNode(const Vec3& point);
  NodeId NodeAt(Location at);
  void AddShoulders(NodeId node, Location at);
  void JoinShoulders(NodeId a, NodeId b);
  bool IsClear(const Vec3& from, const Vec3& to);
  // Adds a walk that the map allows, unless an obstacle is in the way.
  void AddWalk(NodeId from, NodeId to);
  void JoinIfClear(NodeId a, NodeId b);
  std::vector<NodeId> RimOf(const Disc& other) const;

  const NavMap& map_;
  ProfileId profile_;
  CellRect window_;
  std::span<const Disc> obstacles_;
  bool shoulders_;
  int stride_;  // In cells.
  Sweeper sweeper_;

  std::vector<Vertex> nodes_;
  std::vector<std::pair<NodeId, Location>> on_lattice_;  // In the order found.
  size_t grown_ = 0;                                     // How many of those have their walks.
  std::unordered_map<uint64_t, NodeId> node_at_;
  std::unordered_map<uint64_t, std::vector<NodeId>> squares_;  // The nodes in each square metre.
  std::vector<NodeId> flood_of_;                               // By node, during CutBy().
  double longest_walk_ = 0;
  bool clipped_ = false;
  int64_t sweeps_ = 0;
  int64_t flooded_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_ROADMAP_H_
