#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"

namespace foothold::nav {

// Neighbouring cells that one tick has made better for one profile: a floor has come that can be
// stepped onto, a cost has fallen, or a link has come.
struct Opening {
  CellRect cells;
  int32_t lowest_mm = Surface::kSky;  // Of the floors that are better.
  int32_t highest_mm = -Surface::kSky;
  bool only_tops = true;  // Each of them is on something that was put down on another.
  bool has_link = false;
};

// Fills `openings`. Requires changes in the order in which they were committed.
void FindOpenings(const NavMap& map, ProfileId profile, std::span<const CellChange> changes,
                  std::vector<Opening>& openings);

// The cells where the profile may have gained a move, and one more all round.
CellRect Surroundings(const NavMap& map, ProfileId profile, const Opening& opening);

// Whether its surroundings are level and of one cost, and their rim is all of one piece. Any way
// through the opening could then have gone round it, so it is no door.
bool IsEasilyPassed(const NavMap& map, ProfileId profile, const Opening& opening);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
