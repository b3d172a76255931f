// Links over an anchor graph: from a floor to a hold, along edges, and off onto another floor.
#ifndef FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/links/link_validator.h"

namespace foothold::links {

// Entries within a few metres' walk of each other count as one. Each gets the quickest link to
// every floor, unless a straight walk leads there from the entry or from a quicker link's end.
std::vector<nav::Link> FindGraphLinks(LinkValidator& validator, size_t graph);

// The area that those links can depend on. Unset if the graph or its body is gone.
std::optional<Rect> AreaOfGraph(const LinkValidator& validator, size_t graph);

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_GRAPH_LINKS_H_
