#include "foothold/climbing/overlay.h"

#include <optional>

#include "foothold/climbing/answer.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {
namespace {

Overlay PosedOverlay(const GraphDefinition& graph, const Pose& pose) {
  Overlay overlay{graph.id, graph.build_settings_hash};
  for (const AnchorNode& node : graph.nodes)
    overlay.nodes.push_back(
        {node.id, node.kind, ToWorld(pose, node.grip), node.slots, node.slots, node.tags});
  const auto position = [&](const std::string& id) {
    return overlay.nodes[graph.FindNode(id).value()].grip.position;
  };
  for (const AnchorEdge& edge : graph.edges)
    overlay.edges.push_back({edge.from, edge.to, position(edge.from), position(edge.to), edge.kind,
                             edge.bidirectional, edge.required_tags});
  return overlay;
}

}  // namespace

Overlay OverlayOf(const GraphDefinition& graph) { return PosedOverlay(graph, {}); }

Result<Overlay> OverlayOf(const AnchorGraph& graph, const CollisionWorld& world) {
  const std::optional<BodyState> state = world.StateOf(graph.body());
  if (graph.stale() || !state)
    return DocumentError(Category::kStaleHandle, "", "the graph or its body no longer exists");
  Overlay overlay = PosedOverlay(graph.definition(), state->pose);
  for (size_t i = 0; i < overlay.nodes.size(); ++i)
    overlay.nodes[i].free_slots = graph.FreeSlots(graph.NodeAt(i));
  return overlay;
}

}  // namespace foothold::climbing
