// An anchor graph survives a round trip, can be bound, and has a route along each of its edges.
#include <cstddef>
#include <cstdint>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/geometry/shape_world.h"
#include "fuzz/json_mutator.h"
#include "fuzz/round_trip.h"
#include "fuzz/text_of.h"

namespace foothold::climbing {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateJson(data, size, capacity, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto definition = CheckRoundTrip(DecodeGraph, TextOf(data, size));
  if (!definition) return 0;
  ShapeWorld world;
  const auto graph = *AnchorGraph::Bind(*definition, world, world.AddBox({{0, 0, 0}, {1, 1, 1}}));
  for (const OverlayEdge& edge : OverlayOf(*definition).edges) {
    AnchorRoute route;
    const RouteRequest request = {graph->Node(edge.from), graph->Node(edge.to), edge.required_tags};
    FOOTHOLD_CHECK(graph->FindRoute(request, route).ok(), "an edge is a route");
    FOOTHOLD_CHECK(route.length <= Distance(edge.from_position, edge.to_position),
                   "no route is longer than the edge");
  }
  return 0;
}

}  // namespace foothold::climbing
