#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_DIJKSTRA_FIELD_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_DIJKSTRA_FIELD_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/nav/invalidation/adaptive/opening.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"
#include "runtime/nav/search/open_list.h"

namespace foothold::nav {

// Walking costs from an opening, found from the nearest outward and only as far as they are wanted.
// A walk costs the same both ways, so one field bounds the way there and the way on for every
// path.
class DijkstraField {
 public:
  // The map must stay as it is until the next call.
  void Begin(const NavMap& map, ProfileId profile, const Opening& opening);
  // Settles up to `count` more places. Returns how many, which is fewer only once all are.
  int64_t Spread(int64_t count);

  // In metres. Exact once the place is settled, and until then never more than that.
  double LeastCost(Location at);
  bool HasSettled(Location at) { return RecordOf(at).settled; }

 private:
  struct Record {
    double cost = kInfinity;  // In cells.
    bool settled = false;
  };

  // Good until the next call.
  Record& RecordOf(Location at);
  void Offer(Location at, double cost);

  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  double cell_size_ = 1;
  Numbering numbers_;  // Of locations, in records_.
  std::vector<Record> records_;
  OpenList open_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_ADAPTIVE_DIJKSTRA_FIELD_H_
