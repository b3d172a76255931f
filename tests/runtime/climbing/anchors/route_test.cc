#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "foothold/climbing/anchor_graph.h"
#include "runtime/core/random.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"

namespace foothold::climbing {
namespace {

// Such as "a shimmy b", or the category of the refusal.
std::string RouteText(const BoundGraph& wall, const RouteRequest& request) {
  AnchorRoute route;
  if (const Answer answer = wall->FindRoute(request, route); !answer.ok())
    return std::string(NameOf(answer.category));
  std::string text = route.nodes[0].node().id;
  for (size_t i = 0; i < route.edges.size(); ++i)
    text += std::format(" {} {}", NameOf(route.edges[i]), route.nodes[i + 1].node().id);
  return text;
}

// From "a" to "d": straight in three steps, or by "far" in two.
GraphDefinition TwoWays() {
  return GraphOf({LedgeNode("a", {0, 0, 0}), LedgeNode("b", {1, 0, 0}), LedgeNode("c", {2, 0, 0}),
                  LedgeNode("d", {3, 0, 0}), LedgeNode("far", {1, 0, 9})},
                 {{"a", "b"},
                  {"b", "c"},
                  {"c", "d"},
                  {"a", "far", EdgeKind::kJump},
                  {"far", "d", EdgeKind::kDrop}});
}

TEST(Route, IsShortestByLengthAndAvoidsOthersButNotTheAsker) {
  const BoundGraph wall(TwoWays());
  Claim claim;
  ASSERT_TRUE(wall->Reserve(wall->Node("b"), {1, 1}, claim).ok());
  RouteRequest request = {wall->Node("a"), wall->Node("d")};
  EXPECT_EQ(RouteText(wall, request), "a shimmy b shimmy c shimmy d");
  request.avoid_full = true;
  EXPECT_EQ(RouteText(wall, request), "a jump far drop d");
  request.asker = {1, 1};
  EXPECT_EQ(RouteText(wall, request), "a shimmy b shimmy c shimmy d");
  request.asker = {1, 0};
  EXPECT_EQ(RouteText(wall, request), "invalid_argument");
  EXPECT_EQ(RouteText(wall, {wall->Node("d"), wall->Node("a")}), "not_found");
  EXPECT_EQ(RouteText(wall, {wall->Node("d"), wall->Node("d")}), "d");
}

TEST(Route, HasAVisitLimit) {
  const BoundGraph wall(TwoWays());
  const auto within = [&](int32_t limit) {
    return RouteText(wall, {.from = wall->Node("a"), .to = wall->Node("c"), .visit_limit = limit});
  };
  EXPECT_EQ(within(3), "a shimmy b shimmy c");
  EXPECT_EQ(within(2), "precondition_violation");
  EXPECT_EQ(within(0), "invalid_argument");
  EXPECT_EQ(within(65536), within(3));
  EXPECT_EQ(within(65537), "invalid_argument");
}

// On a small lattice, so that ties and edges of no length are common.
GraphDefinition RandomLatticeGraph(RandomStream& random) {
  GraphDefinition graph = GraphOf({});
  for (int i = random.Between(2, 9); i > 0; --i)
    graph.nodes.push_back(
        LedgeNode(std::to_string(i), {1.0 * random.Between(0, 2), 0, 1.0 * random.Between(0, 2)}));
  for (const AnchorNode& from : graph.nodes)
    for (const AnchorNode& to : graph.nodes)
      for (const EdgeKind kind : {EdgeKind::kShimmy, EdgeKind::kJump})
        if (from.id != to.id && random.Chance(0.12))
          graph.edges.push_back({from.id, to.id, kind, random.Chance(0.5),
                                 random.Chance(0.2) ? Tags{"rope"} : Tags{}});
  return graph;
}

// The slow twin: every step that may be taken, relaxed until nothing improves.
class SlowRouter {
 public:
  SlowRouter(const GraphDefinition& graph, bool has_rope, const std::string& full) {
    for (const AnchorNode& node : graph.nodes) positions_[node.id] = node.grip.position;
    for (const AnchorEdge& edge : graph.edges) {
      if (!has_rope && !edge.required_tags.empty()) continue;
      if (edge.to != full) steps_.emplace(edge.from, edge.to, edge.kind);
      if (edge.bidirectional && edge.from != full) steps_.emplace(edge.to, edge.from, edge.kind);
    }
  }

  // Infinite for a step that may not be taken.
  double StepLength(const std::string& from, const std::string& to, EdgeKind kind) const {
    return steps_.contains({from, to, kind}) ? Distance(positions_.at(from), positions_.at(to))
                                             : kInfinity;
  }

  double Shortest(const std::string& start, const std::string& goal) const {
    std::map<std::string, double> best;
    for (const auto& [id, position] : positions_) best[id] = id == start ? 0 : kInfinity;
    for (size_t round = 0; round < positions_.size(); ++round)
      for (const auto& [from, to, kind] : steps_)
        best[to] = std::min(best[to], best[from] + StepLength(from, to, kind));
    return best[goal];
  }

 private:
  std::map<std::string, Vec3> positions_;
  std::set<std::tuple<std::string, std::string, EdgeKind>> steps_;
};

RC_GTEST_PROP(Route, AgreesWithASlowTwinWhateverTheOrder, (uint64_t seed)) {
  RandomStream random(seed, "route");
  GraphDefinition graph = RandomLatticeGraph(random);
  const BoundGraph wall(graph);
  random.Shuffle(graph.nodes);
  random.Shuffle(graph.edges);
  const BoundGraph shuffled(graph);
  const std::string full = graph.nodes[0].id;
  Claim claim;
  RC_ASSERT(wall->Reserve(wall->Node(full), {1, 1}, claim).ok());

  for (const AnchorNode& goal : graph.nodes) {
    const bool has_rope = random.Chance(0.5);
    const RouteRequest request = {wall->Node("1"), wall->Node(goal.id),
                                  has_rope ? Tags{"rope"} : Tags{}, random.Chance(0.5)};
    const SlowRouter twin(graph, has_rope, request.avoid_full ? full : "");
    const double shortest = twin.Shortest("1", goal.id);
    AnchorRoute route;
    RC_ASSERT(wall->FindRoute(request, route).ok() == (shortest < kInfinity));
    if (shortest == kInfinity) continue;

    double walked = 0;
    for (size_t i = 0; i < route.edges.size(); ++i)
      walked +=
          twin.StepLength(route.nodes[i].node().id, route.nodes[i + 1].node().id, route.edges[i]);
    RC_ASSERT(route.nodes.front().node().id == "1" && route.nodes.back().node().id == goal.id);
    RC_ASSERT(walked == shortest && route.length == shortest);
    if (request.avoid_full) continue;
    RC_ASSERT(RouteText(wall, request) ==
              RouteText(shuffled, {shuffled->Node("1"), shuffled->Node(goal.id), request.tags}));
  }
}

}  // namespace
}  // namespace foothold::climbing
