#include "foothold/climbing/graph_definition.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "runtime/climbing/definitions/rules.h"
#include "runtime/core/spelling.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

constexpr double kFrameTolerance = 0.02;

using NodeIds = std::set<std::string_view>;
using EdgeKey = std::tuple<std::string_view, std::string_view, EdgeKind>;

EdgeKey KeyOf(const AnchorEdge& edge) { return {edge.from, edge.to, edge.kind}; }

void CheckGrip(Rules& rules, const Grip& grip) {
  rules.Vector("localPosition", grip.position);
  rules.Vector("localNormal", grip.normal);
  rules.Vector("localTangent", grip.tangent);
  rules.Vector("leftHandSocket", grip.left_hand);
  rules.Vector("rightHandSocket", grip.right_hand);
  rules.Vector("feetSocket", grip.feet);
  if (!rules.status().ok()) return;

  const Vec3 normal = RoundedToFloat32(grip.normal);
  const Vec3 tangent = RoundedToFloat32(grip.tangent);
  rules.Require(std::abs(LengthSquared(normal) - 1) <= kFrameTolerance, "frame",
                "localNormal must have length 1");
  rules.Require(std::abs(LengthSquared(tangent) - 1) <= kFrameTolerance, "frame",
                "localTangent must have length 1");
  rules.Require(std::abs(Dot(normal, tangent)) <= kFrameTolerance, "frame",
                "localNormal and localTangent must be at right angles");
}

void CheckNode(Rules& rules, const AnchorNode& node, NodeIds& ids) {
  rules.Require(!node.id.empty(), "id", "must not be empty", Category::kAlreadyExists);
  if (!ids.insert(node.id).second)
    rules.Require(false, "id", Substitute("there is already a node '{}'", node.id),
                  Category::kAlreadyExists);
  rules.Known("kind", node.kind, NodeKind::kBar);
  CheckGrip(rules, node.grip);
  rules.WholeBetween("occupancySlots", node.slots, 1, kMostSlots);
  rules.Set("tags", node.tags);
}

void CheckEdge(Rules& rules, const AnchorEdge& edge, const NodeIds& ids, std::set<EdgeKey>& keys) {
  const auto check_end = [&](std::string_view field, const std::string& id) {
    if (ids.contains(id)) return;
    const Tags known(ids.begin(), ids.end());
    rules.Require(false, field, Substitute("there is no node '{}'{}", id, DidYouMean(id, known)));
  };
  check_end("from", edge.from);
  check_end("to", edge.to);
  rules.Require(edge.from != edge.to, "to", "must not be the same node as 'from'");
  rules.Known("kind", edge.kind, EdgeKind::kSwing);
  rules.Set("requiredTags", edge.required_tags);
  rules.Require(keys.insert(KeyOf(edge)).second, "",
                "an earlier edge has the same from, to and kind", Category::kAlreadyExists);
}

Status CheckGraph(const GraphDefinition& graph) {
  Rules rules;
  rules.NotEmpty("id", graph.id);
  rules.NotEmpty("sourceGeometryContentId", graph.source_geometry_content_id);
  rules.NotEmpty("buildSettingsHash", graph.build_settings_hash);
  rules.Require(!graph.nodes.empty() && graph.nodes.size() <= kMostNodes, "nodes",
                Substitute("must hold from 1 to {} nodes", kMostNodes));
  rules.Require(graph.edges.size() <= kMostEdges, "edges",
                Substitute("must hold at most {} edges", kMostEdges));

  NodeIds ids;
  rules.Each("nodes", graph.nodes,
             [&](Rules& entry, const AnchorNode& node) { CheckNode(entry, node, ids); });
  std::set<EdgeKey> keys;
  rules.Each("edges", graph.edges,
             [&](Rules& entry, const AnchorEdge& edge) { CheckEdge(entry, edge, ids, keys); });
  return rules.status();
}

}  // namespace

std::string_view NameOf(NodeKind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"ledge", "corner_inner", "corner_outer", "ladder_rung", "pole", "beam", "bar"});
  return kNames.at(static_cast<size_t>(kind));
}

std::string_view NameOf(EdgeKind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"shimmy", "corner", "jump", "drop", "mount", "dismount", "climb", "balance", "swing"});
  return kNames.at(static_cast<size_t>(kind));
}

Grip ToWorld(const Pose& pose, const Grip& local) {
  return {ToWorld(pose, local.position),        Rotate(pose.rotation, local.normal),
          Rotate(pose.rotation, local.tangent), ToWorld(pose, local.left_hand),
          ToWorld(pose, local.right_hand),      ToWorld(pose, local.feet)};
}

std::optional<size_t> GraphDefinition::FindNode(std::string_view node_id) const {
  const auto found = std::ranges::lower_bound(nodes, node_id, {}, &AnchorNode::id);
  if (found == nodes.end() || found->id != node_id) return std::nullopt;
  return static_cast<size_t>(found - nodes.begin());
}

void Normalize(GraphDefinition& graph) {
  for (AnchorNode& node : graph.nodes) {
    Grip& grip = node.grip;
    for (Vec3* v : {&grip.position, &grip.normal, &grip.tangent, &grip.left_hand, &grip.right_hand,
                    &grip.feet})
      *v = RoundedToFloat32(*v);
    std::ranges::sort(node.tags);
  }
  for (AnchorEdge& edge : graph.edges) std::ranges::sort(edge.required_tags);
  std::ranges::stable_sort(graph.nodes, {}, &AnchorNode::id);
  std::ranges::stable_sort(graph.edges, {}, KeyOf);
}

Result<GraphDefinition> Canonical(GraphDefinition graph) {
  FOOTHOLD_RETURN_IF_ERROR(CheckGraph(graph));
  Normalize(graph);
  return graph;
}

}  // namespace foothold::climbing
