#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_

#include <cstdint>

#include "foothold/nav/tile_index.h"

namespace foothold::nav {

// Flags a path when a change for the worse meets the body along what is left of it. An entry's bits
// name the segments that pass over the tile, modulo 64.
class Corridor : public TileIndexStrategy {
 public:
  explicit Corridor(const NavMap& map) : TileIndexStrategy(map, /*side=*/8) {}

  void OnApplied(AgentId agent, const Path& path) override;
  Dependency DependencyOf(AgentId agent, const Journey& journey) const override;

 protected:
  void Judge(const Observation& observation) override;
  // Called for each change that threatens a path.
  virtual void OnThreat(AgentId agent) { Flag(agent); }
  // Sweeps what is left of a path up to `end`, and counts that as checks.
  bool HasHazard(const Journey& journey, double end);

 private:
  bool Threatens(const CellChange& change, const Journey& journey, uint64_t segments);
  bool BreaksOtherwise(const CellChange& change, const Journey& journey,
                       const Path::Segment& segment);

  Sweeper sweeper_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_
