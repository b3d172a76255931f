// Links over an anchor graph: from a floor to a hold, along edges, and off onto another floor.
#ifndef FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/links/link_validator.h"

namespace foothold::links {

// Entries within a few metres' walk of each other count as one. Each gets the quickest link to
// every floor, unless a straight walk leads there from the entry or from a quicker link's end.
std::vector<nav::Link> FindGraphLinks(LinkValidator& validator, size_t graph);

// A part of a graph that a climber cannot use.
struct AnchorRefusal {
  enum class Stage : uint8_t {
    kTakeHold,  // Of `node`, from a floor.
    kCross,     // From `node` to `to`.
    kLeave,     // From `node`, to a floor.
  };

  Stage stage = Stage::kTakeHold;
  size_t node = 0;  // Indices into the graph's definition.
  size_t to = 0;
  size_t part = 0;  // The lowest node that edges join to `node`.
  Refusal why;
};

// Searches as FindGraphLinks() does. Lists each edge that a climber comes to and cannot cross, and
// each end of a ladder that it cannot take hold of. For a part of the graph that gives no link, it
// lists every way on and off that fails.
std::vector<AnchorRefusal> ExplainGraph(LinkValidator& validator, size_t graph);

// The area that a graph's links can depend on. Unset if the graph or its body is gone.
std::optional<Rect> AreaOfGraph(const LinkValidator& validator, size_t graph);

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_
