// Finds the parts of a floor that lie far from any obstacle.
#ifndef FOOTHOLD_RUNTIME_NAV_MAP_OPEN_FLOOR_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_OPEN_FLOOR_H_

#include <cstdint>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// On terrain, each node would need a sweep of its own and one for each of its moves. One sweep of a
// disc around a block of cells answers for all of them, since a part of a clear sheet is clear.
// The answers are kept until the next Reset().
class OpenFloor {
 public:
  enum class Kind : uint8_t {
    kUnknown,  // Nothing is promised.
    // The footprint fits at the centre, and can walk to the centre of each neighbour in the same
    // layer, and in no other.
    kUneven,
    kLevel,  // The same, and all of that floor is flat and at one height.
  };

  // `map` must outlive this.
  explicit OpenFloor(const NavMap& map) : map_(map) {}

  // Must be called whenever the map's floors have changed.
  void Reset(ProfileId profile);
  // Requires a location that has a floor.
  Kind KindAt(Location at);

 private:
  static constexpr int kBlockSide = 4;

  // One bit for each layer.
  struct Block {
    uint16_t tried = 0;
    uint16_t open = 0;
    uint16_t level = 0;
  };

  Kind Examine(const CellRect& cells, int layer);

  const NavMap& map_;
  ProfileId profile_ = 0;
  Sweeper sweeper_;
  std::vector<Block> blocks_;  // Row by row. Empty until one is tried.
  std::vector<size_t> tried_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_OPEN_FLOOR_H_
