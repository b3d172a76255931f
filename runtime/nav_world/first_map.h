#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_FIRST_MAP_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_FIRST_MAP_H_

#include <optional>

#include "foothold/nav/nav_map.h"
#include "runtime/links/link_finder.h"

namespace foothold::nav {

// Version 0 of a map with its links, for NavWorlds whose worlds and definitions start out the same.
// The first of them fills it in. The rest only read it, and may do so on several threads at once.
// It must outlive them all, since its hold on the chunks is what keeps each from editing them.
struct FirstMap {
  std::optional<NavMap> map;
  links::LinkFinder::Findings findings;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_FIRST_MAP_H_
