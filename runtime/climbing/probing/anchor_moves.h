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

// Whether this kind of action can take a character that is not on a graph to this kind of node.
bool BeginsAt(Kind action, NodeKind node);
// Whether this kind of action can cross this kind of edge between these kinds of node.
bool Crosses(Kind action, EdgeKind edge, NodeKind from, NodeKind to);

// Grips are in the world's frame, as AnchorGraph::Resolve() gives them.
struct AnchorApproach {
  Vec3 feet;
  double heading = 0;
  std::optional<Grip> held;
  BodyHandle body;  // The graph's body.
  NodeKind kind = NodeKind::kLedge;
  Grip grip;
  CompactSpan compact;
  bool resumes = false;  // The move was migrated part-way, so minHeight does not apply.
};

// Checks the distance, the room at the end and the whole path, and sets `move`.
//
// A hold that would put the feet into a floor is raised onto the floor. A hold at a corner is moved
// clear of the walls. A dismount ends on the nearest footing at or behind the node.
Answer PlanAnchorMove(ProbeQueries& queries, const Action& action, const AnchorApproach& approach,
                      Move& move);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_ANCHOR_MOVES_H_
