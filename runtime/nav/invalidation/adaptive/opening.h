#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"

namespace foothold::nav {

// A group of neighbouring cells that improved for one profile on one tick: they gained a floor that
// can be stepped onto, a lower cost, or a link.
struct Opening {
  CellRect cells;
  int32_t lowest_mm = Surface::kSky;  // The range of heights of the improved floors.
  int32_t highest_mm = -Surface::kSky;
  bool only_tops = true;  // Every improved floor is the top of something put down on another floor.
  bool has_link = false;
};

// Fills `openings`. Requires changes in the order in which they were committed.
void FindOpenings(const NavMap& map, ProfileId profile, std::span<const CellChange> changes,
                  std::vector<Opening>& openings);

// The cells where the profile may have gained a move, with a border of one cell.
CellRect Surroundings(const NavMap& map, ProfileId profile, const Opening& opening);

// Whether the opening's surroundings are level and of one cost, with a connected rim. If so, any
// route through the opening could have gone round it before, so the opening is not a door.
bool IsEasilyPassed(const NavMap& map, ProfileId profile, const Opening& opening);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
