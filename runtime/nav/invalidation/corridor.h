#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_

#include <cstdint>

#include "foothold/nav/tile_index.h"

namespace foothold::nav {

// Flags a path when the map gets worse under the footprint of the remaining path. In an index
// entry, bit i % 64 is set if segment i of the path passes over the tile.
class Corridor : public TileIndexStrategy {
 public:
  explicit Corridor(const NavMap& map) : TileIndexStrategy(map, /*side=*/8) {}

  void OnApplied(AgentId agent, const Path& path) override;
  Dependency DependencyOf(AgentId agent, const Journey& journey) const override;

 protected:
  void Judge(const Observation& observation) override;
  // Called for each change that threatens a path.
  virtual void OnThreat(AgentId agent) { Flag(agent); }
  // Sweeps the remaining path up to the distance `end`, and counts the cells as checks.
  bool HasHazard(const Journey& journey, double end);

 private:
  bool Threatens(const CellChange& change, const Journey& journey, uint64_t segments);
  bool BreaksOtherwise(const CellChange& change, const Journey& journey,
                       const Path::Segment& segment);

  Sweeper sweeper_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_CORRIDOR_H_
