// An anchor graph: the places on one body where a climber can hold on, and the moves between them.
//
// Vectors are in the body's frame, with +Z up. Their components are float32 values.
#ifndef FOOTHOLD_CLIMBING_GRAPH_DEFINITION_H_
#define FOOTHOLD_CLIMBING_GRAPH_DEFINITION_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {

inline constexpr size_t kMostNodes = 4096;
inline constexpr size_t kMostEdges = 16384;
inline constexpr int32_t kMostSlots = 8;

enum class NodeKind : uint8_t {
  kLedge,
  kCornerInner,
  kCornerOuter,
  kLadderRung,
  kPole,
  kBeam,
  kBar
};
// In canonical order.
enum class EdgeKind : uint8_t {
  kShimmy,
  kCorner,
  kJump,
  kDrop,
  kMount,
  kDismount,
  kClimb,
  kBalance,
  kSwing
};

// Such as "ladder_rung" and "shimmy".
std::string_view NameOf(NodeKind kind);
std::string_view NameOf(EdgeKind kind);

// Where a climber's limbs go.
struct Grip {
  Vec3 position;
  Vec3 normal;   // Out of the wall, toward the climber.
  Vec3 tangent;  // Along the edge, from the left hand to the right.
  Vec3 left_hand;
  Vec3 right_hand;
  Vec3 feet;

  bool operator==(const Grip&) const = default;
};

Grip ToWorld(const Pose& pose, const Grip& local);

struct AnchorNode {
  std::string id;
  NodeKind kind = NodeKind::kLedge;
  Grip grip;
  int32_t slots = 1;  // How many climbers can hold the node at once.
  Tags tags;
  UnknownKeys unknown_keys;

  bool operator==(const AnchorNode&) const = default;
};

struct AnchorEdge {
  std::string from;
  std::string to;
  EdgeKind kind = EdgeKind::kShimmy;
  bool bidirectional = false;
  Tags required_tags;  // Required of the destination node, and of a RouteRequest.
  UnknownKeys unknown_keys;

  bool operator==(const AnchorEdge&) const = default;
};

struct GraphDefinition {
  std::string id;
  std::string source_geometry_content_id;
  std::string build_settings_hash;
  std::vector<AnchorNode> nodes;
  std::vector<AnchorEdge> edges;
  UnknownKeys unknown_keys;

  // The node's index in `nodes`. Requires canonical order.
  std::optional<size_t> FindNode(std::string_view node_id) const;
  bool operator==(const GraphDefinition&) const = default;
};

// Puts the graph in canonical order: sorts the nodes by id, the edges by `from`, `to` and kind, and
// all tags. Also rounds the vectors to float32.
void Normalize(GraphDefinition& graph);

// Checks every range and rule, and then normalizes. Error::where is the field's path in the graph
// before it was sorted.
Result<GraphDefinition> Canonical(GraphDefinition graph);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_GRAPH_DEFINITION_H_
