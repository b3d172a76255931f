#include "runtime/nav/traffic/roadmap.h"

#include <algorithm>
#include <numeric>

#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/traffic/local_search.h"

namespace foothold::nav {
namespace {

constexpr double kShoulderPrecision = 0.005;
constexpr double kNarrowestShoulder = 0.02;

Cell MetreSquareAt(Vec2 point) { return {Floor(point.x), Floor(point.y)}; }

uint64_t KeyOf(Cell cell) {
  return uint64_t{static_cast<uint32_t>(cell.x)} << 32 | static_cast<uint32_t>(cell.y);
}

// Floods that spread side by side, and become one where they meet.
class Floods {
 public:
  explicit Floods(size_t count) : parent_(count), open_nodes_(count, 1), spreading_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  size_t spreading() const { return spreading_; }
  bool HasEnded(uint32_t flood) { return open_nodes_[Root(flood)] == 0; }
  uint32_t Root(uint32_t flood) {
    while (parent_[flood] != flood) flood = parent_[flood] = parent_[parent_[flood]];
    return flood;
  }

  void Open(uint32_t flood) { ++open_nodes_[Root(flood)]; }
  void Close(uint32_t flood) { spreading_ -= --open_nodes_[Root(flood)] == 0 ? 1 : 0; }
  // Requires that `flood` has not ended.
  void Merge(uint32_t flood, uint32_t other) {
    if (Root(flood) == Root(other)) return;
    spreading_ -= HasEnded(other) ? 0 : 1;
    open_nodes_[Root(flood)] += open_nodes_[Root(other)];
    parent_[Root(other)] = Root(flood);
  }

 private:
  std::vector<uint32_t> parent_;
  std::vector<int> open_nodes_;
  size_t spreading_;
};

}  // namespace

Roadmap::Roadmap(const NavMap& map, ProfileId profile, const CellRect& window,
                 std::span<const Disc> obstacles, bool shoulders)
    : map_(map),
      profile_(profile),
      window_(window),
      obstacles_(obstacles),
      shoulders_(shoulders),
      stride_(std::max(1, Floor(body().radius / map.grid().cell_size))) {}

Roadmap::NodeId Roadmap::AddPlace(const Vec3& point) {
  const NodeId place = NewNode(point);
  const Cell middle = map_.grid().CellAt(point.xy());
  const auto join = [&](Cell cell) {
    for (Location at = {cell, 0}; window_.Contains(cell) && map_.surface(at) != nullptr;
         ++at.layer) {
      if (!map_.node(profile_, at).standable || !IsKept(at)) continue;
      const Vec3 there = map_.StandingPoint(profile_, at);
      if (std::abs(there.z - point.z) > body().height || !IsClear(point, there)) continue;
      const NodeId node = NodeAt(at);
      JoinIfClear(place, node);
      for (const NodeId shoulder : std::array(nodes_[node].shoulders)) JoinIfClear(place, shoulder);
    }
  };
  CellRect{middle, middle}
      .Grown(stride_ + (map_.FootprintInCells(profile_) > 0.5 ? 1 : 0))
      .ForEach(join);
  if (neighbours(place).empty())
    CellRect{middle, middle}.Grown(EntryReach(map_, profile_)).ForEach(join);
  return place;
}

bool Roadmap::Grow() {
  if (grown_ == on_lattice_.size()) return false;
  const auto [from, at] = on_lattice_[grown_++];
  Lattice(map_, profile_, sweeper_).ForEachWalk(at, [&](Location to, int direction, double) {
    int steps = 1;
    for (; steps < stride_ && !IsKept(to); ++steps) to = map_.Neighbour(profile_, to, direction);
    clipped_ = clipped_ || !window_.Contains(to.cell);
    if (!window_.Contains(to.cell) || !IsKept(to)) return;
    const NodeId next = NodeAt(to);
    // The map vouches only for single moves.
    if (steps == 1 || IsClear(point(from), point(next))) AddWalk(from, next);
    if (shoulders_ && from < next) JoinShoulders(from, next);
  });
  return true;
}

bool Roadmap::IsKept(Location at) const {
  return !map_.node(profile_, at).open() || (at.cell.x % stride_ == 0 && at.cell.y % stride_ == 0);
}

Roadmap::NodeId Roadmap::NewNode(const Vec3& point) {
  const auto node = static_cast<NodeId>(nodes_.size());
  nodes_.emplace_back(Vertex{point}).shoulders.fill(kNoNode);
  squares_[KeyOf(MetreSquareAt(point.xy()))].push_back(node);
  return node;
}

Roadmap::NodeId Roadmap::NodeAt(Location at) {
  const uint64_t key = Lattice(map_, profile_, sweeper_).Id(at);
  if (const auto known = node_at_.find(key); known != node_at_.end()) return known->second;
  const NodeId node = node_at_[key] = NewNode(map_.StandingPoint(profile_, at));
  on_lattice_.emplace_back(node, at);
  if (shoulders_) AddShoulders(node, at);
  return node;
}

void Roadmap::AddShoulders(NodeId node, Location at) {
  const Vec3 middle = point(node);
  const Node moves = map_.node(profile_, at);
  for (int direction = 0; direction < kDirections; ++direction) {
    // A diagonal has a shoulder only where it points at a corner.
    const bool along_wall =
        direction % 2 == 1 && moves.CanMove(direction - 1) != moves.CanMove(direction + 1);
    if (moves.CanMove(direction) || along_wall) continue;
    const Vec3 outward = {1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y, 0};
    double fits = kNarrowestShoulder;
    if (!IsClear(middle, middle + outward * fits)) continue;
    for (double too_far = map_.grid().cell_size; too_far - fits > kShoulderPrecision;) {
      const double tried = (fits + too_far) / 2;
      (IsClear(middle, middle + outward * tried) ? fits : too_far) = tried;
    }
    const NodeId shoulder = NewNode(middle + outward * fits);
    nodes_[node].shoulders[direction] = shoulder;
    JoinIfClear(node, shoulder);
  }
}

void Roadmap::JoinShoulders(NodeId a, NodeId b) {
  for (int side = 0; side < kDirections; ++side) {
    const NodeId own = nodes_[a].shoulders[side];
    const NodeId theirs = nodes_[b].shoulders[side];
    if (own == kNoNode) {
      JoinIfClear(a, theirs);
      continue;
    }
    JoinIfClear(own, theirs != kNoNode ? theirs : b);
    for (const int turn : {1, kDirections - 1})
      JoinIfClear(own, nodes_[b].shoulders[(side + turn) % kDirections]);
  }
}

bool Roadmap::IsClear(const Vec3& from, const Vec3& to) {
  ++sweeps_;
  return sweeper_.Probe(map_, profile_, {from, to}).clear();
}

void Roadmap::AddWalk(NodeId from, NodeId to) {
  const SweptLeg walk = Walk(from, to);
  const auto blocks = [&](const Disc& disc) { return walk.DistanceTo(disc, kGap) < kInfinity; };
  if (std::ranges::any_of(obstacles_, blocks)) return;
  nodes_[from].neighbours.push_back(to);
  longest_walk_ = std::max(longest_walk_, walk.length);
}

void Roadmap::JoinIfClear(NodeId a, NodeId b) {
  if (b == kNoNode) return;
  if (IsClear(point(a), point(b))) AddWalk(a, b);
  if (IsClear(point(b), point(a))) AddWalk(b, a);
}

std::vector<Roadmap::NodeId> Roadmap::RimOf(const Disc& other) const {
  const double reach = other.radius + body().radius + kGap + longest_walk_;
  const CellRect near = {MetreSquareAt(other.centre - Vec2{reach, reach}),
                         MetreSquareAt(other.centre + Vec2{reach, reach})};
  std::vector<NodeId> rim;
  near.ForEach([&](Cell square) {
    const auto nodes = squares_.find(KeyOf(square));
    if (nodes == squares_.end()) return;
    for (const NodeId node : nodes->second) {
      const auto is_cut = [&](NodeId next) {
        return Walk(node, next).DistanceTo(other, kGap) < kInfinity;
      };
      if (Distance(point(node).xy(), other.centre) <= reach &&
          !BodyAt(node).IsWithin(kGap, other) && std::ranges::any_of(neighbours(node), is_cut))
        rim.push_back(node);
    }
  });
  return rim;
}

Roadmap::Cut Roadmap::CutBy(const Disc& body) {
  Cut cut = {.rim = RimOf(body), .body = body};
  flood_of_.resize(size(), kNoNode);
  std::vector<NodeId> reached = cut.rim;
  for (uint32_t i = 0; i < reached.size(); ++i) flood_of_[reached[i]] = i;
  // The last flood that spreads need not be finished: it has every node that the others lack.
  Floods floods(cut.rim.size());
  for (size_t i = 0; floods.spreading() > 1; ++i) {
    const NodeId node = reached[i];
    for (const NodeId next : neighbours(node)) {
      if (i < cut.rim.size() && Walk(node, next).DistanceTo(body, kGap) < kInfinity) continue;
      if (flood_of_[next] != kNoNode) {
        floods.Merge(flood_of_[node], flood_of_[next]);
        continue;
      }
      flood_of_[next] = flood_of_[node];
      floods.Open(flood_of_[node]);
      reached.push_back(next);
    }
    floods.Close(flood_of_[node]);
  }
  for (const NodeId node : reached) {
    const uint32_t flood = std::exchange(flood_of_[node], kNoNode);
    if (floods.HasEnded(flood)) cut.components.emplace_back(node, floods.Root(flood) + 1);
  }
  std::ranges::sort(cut.components);
  flooded_ += std::ssize(reached);
  return cut;
}

uint32_t Roadmap::ComponentOf(NodeId node, const Cut& cut) const {
  if (BodyAt(node).IsWithin(kGap, cut.body)) return kCovered;
  const auto found = std::ranges::lower_bound(cut.components, std::pair(node, uint32_t{0}));
  return found != cut.components.end() && found->first == node ? found->second : 0;
}

}  // namespace foothold::nav
