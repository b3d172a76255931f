// The fields of an anchor graph, of a bake request, and of what is made from them.
#include <utility>

#include "foothold/climbing/codec/documents.h"
#include "runtime/climbing/codec/fields.h"

namespace foothold::climbing {

// These are static, since argument-dependent lookup does not see into an unnamed namespace.
static void Describe(Fields& fields, AnchorNode& node) {
  fields.Required("id", node.id);
  fields.Required("kind", Named(node.kind, NodeKind::kBar));
  fields.Required("localPosition", Rounded(node.grip.position));
  fields.Required("localNormal", Rounded(node.grip.normal));
  fields.Required("localTangent", Rounded(node.grip.tangent));
  fields.Required("leftHandSocket", Rounded(node.grip.left_hand));
  fields.Required("rightHandSocket", Rounded(node.grip.right_hand));
  fields.Required("feetSocket", Rounded(node.grip.feet));
  fields.Required("occupancySlots", node.slots);
  // The format counts a negative one as of the wrong type.
  if (node.slots < 0) fields.Fail("occupancySlots", "must not be negative");
  fields.Required("tags", node.tags);
  fields.KeepUnknown(node.unknown_keys);
}

static void Describe(Fields& fields, AnchorEdge& edge) {
  fields.Required("from", edge.from).Required("to", edge.to);
  fields.Required("kind", Named(edge.kind, EdgeKind::kSwing));
  fields.Required("bidirectional", edge.bidirectional);
  fields.Required("requiredTags", edge.required_tags);
  fields.KeepUnknown(edge.unknown_keys);
}

static void Describe(Fields& fields, GraphDefinition& graph) {
  fields.Envelope(DocumentKind::kGraph);
  fields.Required("id", graph.id);
  fields.Required("sourceGeometryContentId", graph.source_geometry_content_id);
  fields.Required("buildSettingsHash", graph.build_settings_hash);
  fields.Required("nodes", graph.nodes).Required("edges", graph.edges);
  fields.KeepUnknown(graph.unknown_keys);
}

static void Describe(Fields& fields, BakeSettings& settings) {
  fields.Required("handSpacing", settings.hand_spacing);
  fields.Required("hangingFeetDrop", settings.hanging_feet_drop);
  fields.Required("ladderMountOffset", settings.ladder_mount_offset);
  fields.Required("occupancySlots", settings.slots);
}

static void Describe(Fields& fields, LedgeSource& ledge) {
  fields.Required("id", ledge.id);
  fields.Required("points", Rounded(ledge.points));
  fields.Required("localNormal", Rounded(ledge.normal));
  fields.Required("localNormals", Rounded(ledge.normals));
  fields.Required("closed", ledge.closed);
  fields.Required("tags", ledge.tags);
}

static void Describe(Fields& fields, LadderSource& ladder) {
  fields.Required("id", ladder.id);
  fields.Required("bottomCenter", Rounded(ladder.bottom_center));
  fields.Required("localUp", Rounded(ladder.up));
  fields.Required("localNormal", Rounded(ladder.normal));
  fields.Required("rungSpacing", ladder.rung_spacing);
  fields.Required("width", ladder.width);
  fields.Required("rungCount", ladder.rung_count);
  fields.Required("tags", ladder.tags);
}

static void Describe(Fields& fields, BakeRequest& request) {
  fields.Envelope(DocumentKind::kBakeRequest);
  fields.Required("graphId", request.graph_id);
  fields.Required("sourceGeometryContentId", request.source_geometry_content_id);
  fields.Required("settings", request.settings);
  fields.Required("ledges", request.ledges).Required("ladders", request.ladders);
}

static void Describe(Fields& fields, BakedGraph& baked) {
  fields.Required("graphJson", Encode(baked.graph));
  fields.Required("buildSettingsHash", baked.graph.build_settings_hash);
  fields.Required("ledgeNodeCount", static_cast<int64_t>(baked.ledge_node_count));
  fields.Required("ladderNodeCount", static_cast<int64_t>(baked.ladder_node_count));
}

static void Describe(Fields& fields, OverlayNode& node) {
  fields.Required("id", node.id);
  fields.Required("kind", Named(node.kind, NodeKind::kBar));
  fields.Required("position", Rounded(node.grip.position));
  fields.Required("normal", Rounded(node.grip.normal));
  fields.Required("tangent", Rounded(node.grip.tangent));
  fields.Required("leftHandSocket", Rounded(node.grip.left_hand));
  fields.Required("rightHandSocket", Rounded(node.grip.right_hand));
  fields.Required("feetSocket", Rounded(node.grip.feet));
  fields.Required("occupancySlots", node.slots).Required("freeSlots", node.free_slots);
  fields.Required("tags", node.tags);
}

static void Describe(Fields& fields, OverlayEdge& edge) {
  fields.Required("from", edge.from).Required("fromPosition", Rounded(edge.from_position));
  fields.Required("to", edge.to).Required("toPosition", Rounded(edge.to_position));
  fields.Required("kind", Named(edge.kind, EdgeKind::kSwing));
  fields.Required("bidirectional", edge.bidirectional);
  fields.Required("requiredTags", edge.required_tags);
}

static void Describe(Fields& fields, Overlay& overlay) {
  fields.Required("graphId", overlay.graph_id);
  fields.Required("buildSettingsHash", overlay.build_settings_hash);
  fields.Required("nodes", overlay.nodes).Required("edges", overlay.edges);
}

Result<GraphDefinition> DecodeGraph(std::string_view json, std::vector<Error>* warnings) {
  GraphDefinition graph;
  const auto validate = [&]() -> Status {
    FOOTHOLD_ASSIGN_OR_RETURN(graph, Canonical(std::move(graph)));
    return {};
  };
  FOOTHOLD_RETURN_IF_ERROR(Fields::Read(json, [&](Fields& fields) { Describe(fields, graph); },
                                        {.validate = validate, .warnings = warnings}));
  return graph;
}

Result<BakeRequest> DecodeBakeRequest(std::string_view json, std::vector<Error>* warnings) {
  BakeRequest request;
  FOOTHOLD_RETURN_IF_ERROR(Fields::Read(json, [&](Fields& fields) { Describe(fields, request); },
                                        {.warnings = warnings}));
  return request;
}

std::string Encode(const GraphDefinition& graph) {
  GraphDefinition copy = graph;
  Normalize(copy);
  return WriteDocument(std::move(copy));
}

std::string Encode(const BakeRequest& request) { return WriteDocument(request); }
std::string Encode(const BakedGraph& baked) { return WriteDocument(baked); }
std::string Encode(const Overlay& overlay) { return WriteDocument(overlay); }

}  // namespace foothold::climbing
