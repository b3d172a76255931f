#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"
#include "runtime/nav/search/open_list.h"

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

// Walking costs from an opening, computed outward on demand by Dijkstra's algorithm. A walk costs
// the same in both directions, so one field bounds both the cost from any agent to the opening and
// the cost from the opening to any goal.
class DijkstraField {
 public:
  // The map must not change until the next Begin().
  void Begin(const NavMap& map, ProfileId profile, const Opening& opening);
  // Settles up to `count` more locations. Returns how many, which is fewer only if none is left.
  int64_t Spread(int64_t count);

  // In metres. Exact once the location is settled, and a lower bound until then.
  double LeastCost(Location at);
  bool HasSettled(Location at) { return RecordOf(at).settled; }

 private:
  struct Record {
    double cost = kInfinity;  // In cells.
    bool settled = false;
  };

  // The reference is valid until the next call.
  Record& RecordOf(Location at);
  void Offer(Location at, double cost);

  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  double cell_size_ = 1;
  Numbering numbers_;  // Maps a location to its index in records_.
  std::vector<Record> records_;
  OpenList open_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_OPENING_H_
