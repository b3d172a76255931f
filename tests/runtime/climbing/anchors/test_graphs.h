#ifndef FOOTHOLD_TESTS_RUNTIME_CLIMBING_ANCHORS_TEST_GRAPHS_H_
#define FOOTHOLD_TESTS_RUNTIME_CLIMBING_ANCHORS_TEST_GRAPHS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/geometry/shape_world.h"

namespace foothold::climbing {

// On a wall that faces -Y.
inline AnchorNode LedgeNode(std::string id, const Vec3& at, int32_t slots = 1) {
  const Vec3 right = {1, 0, 0};
  return {std::move(id),
          NodeKind::kLedge,
          {at, {0, -1, 0}, right, at - right / 4, at + right / 4, at - Vec3{0, 0, 1.5}},
          slots};
}

inline GraphDefinition GraphOf(std::vector<AnchorNode> nodes, std::vector<AnchorEdge> edges = {}) {
  return {"wall", "content", "hash", std::move(nodes), std::move(edges)};
}

// Node "a" has one slot, and "b" has two.
inline GraphDefinition TwoLedges() {
  return GraphOf({LedgeNode("a", {0, 0, 2}), LedgeNode("b", {1, 0, 2}, 2)},
                 {{"a", "b", EdgeKind::kShimmy, true}});
}

// A graph on a body of its own world.
struct BoundGraph {
  explicit BoundGraph(GraphDefinition definition = TwoLedges(), uint32_t world_id = 1)
      : world(world_id),
        body(world.AddBox({{-1, -1, -1}, {1, 1, 1}})),
        graph(*AnchorGraph::Bind(std::move(definition), world, body)) {}

  AnchorGraph* operator->() const { return graph.get(); }

  ShapeWorld world;
  BodyHandle body;
  std::shared_ptr<AnchorGraph> graph;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_TESTS_RUNTIME_CLIMBING_ANCHORS_TEST_GRAPHS_H_
