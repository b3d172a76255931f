// Plans a move to a node of an anchor graph. It reserves and starts nothing, and needs no runtime.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_ANCHOR_MOVES_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_ANCHOR_MOVES_H_

#include <optional>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/climbing/move.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::climbing {

// Whether an action takes a character that holds nothing to such a node.
bool BeginsAt(Kind action, NodeKind node);
// Whether it crosses such an edge between such nodes.
bool Crosses(Kind action, EdgeKind edge, NodeKind from, NodeKind to);

// Grips are in the world's frame, as AnchorGraph::Resolve() gives them.
struct AnchorApproach {
  Vec3 feet;
  double heading = 0;
  std::optional<Grip> held;
  BodyHandle body;  // The graph's.
  NodeKind kind = NodeKind::kLedge;
  Grip grip;
  CompactSpan compact;
  bool resumes = false;  // It has come part of the way, so the least distance does not count.
};

// Checks the distance, the room at the end and the whole path, and sets `move`.
//
// A hold that would put the feet into a floor is raised onto it, and one at a corner is moved clear
// of its walls. A dismount ends on the nearest footing at the node or behind it.
Answer PlanAnchorMove(const ProbeQueries& queries, const Action& action,
                      const AnchorApproach& approach, Move& move);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_ANCHOR_MOVES_H_
