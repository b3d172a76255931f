// The data that an editor or a debug view needs to draw a graph, without any styling.
#ifndef FOOTHOLD_CLIMBING_OVERLAY_H_
#define FOOTHOLD_CLIMBING_OVERLAY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/anchor_graph.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"

namespace foothold::climbing {

struct OverlayNode {
  std::string id;
  NodeKind kind = NodeKind::kLedge;
  Grip grip;
  int32_t slots = 1;
  int32_t free_slots = 1;
  Tags tags;
};

struct OverlayEdge {
  std::string from;
  std::string to;
  Vec3 from_position;
  Vec3 to_position;
  EdgeKind kind = EdgeKind::kShimmy;
  bool bidirectional = false;
  Tags required_tags;
};

struct Overlay {
  std::string graph_id;
  std::string build_settings_hash;
  std::vector<OverlayNode> nodes;
  std::vector<OverlayEdge> edges;
};

// In the body's frame, with every slot free. Requires a canonical graph.
Overlay OverlayOf(const GraphDefinition& graph);
// At the body's current pose. A released graph or a destroyed body gives a stale_handle error.
Result<Overlay> OverlayOf(const AnchorGraph& graph, const CollisionWorld& world);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_OVERLAY_H_
