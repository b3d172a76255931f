// The low bits of a link's id say where it came from, so that each finder replaces only its own.
#ifndef FOOTHOLD_RUNTIME_LINKS_LINK_SOURCE_H_
#define FOOTHOLD_RUNTIME_LINKS_LINK_SOURCE_H_

#include <cstdint>

#include "foothold/nav/link.h"

namespace foothold::links {

// The even values are the directions of tiles of edges.
inline constexpr uint64_t kSourceBits = 7;
inline constexpr uint64_t kFromGraph = 1;
inline constexpr uint64_t kFromLift = 3;

constexpr bool IsRide(nav::LinkRef link) { return (link.id & kSourceBits) == kFromLift; }

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LINK_SOURCE_H_
