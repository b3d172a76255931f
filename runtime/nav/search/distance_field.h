#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

#include "runtime/core/archive.h"
#include "runtime/core/vec.h"
#include "runtime/nav/map/grid.h"

namespace foothold::nav {

// What D* Lite knows of the cost from one location to the goal.
struct Distances {
  double settled = kInfinity;  // As its predecessors have been told: g, in the literature.
  double offered = kInfinity;  // By way of its best successor: rhs.

  bool consistent() const { return settled == offered; }
  void Persist(Archive& archive);
};

// Distances for every location, held in small tiles over only the ground that has been written to.
class DistanceField {
 public:
  Distances Get(Location at) const {
    const auto found = tiles_.find(Key(at));
    return found != tiles_.end() ? found->second[Slot(at.cell)] : Distances{};
  }
  // The reference holds as long as the field.
  Distances& operator[](Location at) {
    layers_ = std::max(layers_, at.layer + 1);
    return tiles_[Key(at)][Slot(at.cell)];
  }

  // Nothing has been written to this layer or above.
  int layers() const { return layers_; }
  // False only if nothing has been written to these cells of the grid.
  bool MayCover(const CellRect& cells) const;

  void Persist(Archive& archive);

 private:
  static constexpr int kTileSide = 8;
  using Tile = std::array<Distances, size_t{kTileSide} * kTileSide>;

  static uint64_t Key(Location at) {
    return static_cast<uint64_t>(at.layer) << 48 |
           static_cast<uint64_t>(at.cell.y) / kTileSide << 24 |
           static_cast<uint64_t>(at.cell.x) / kTileSide;
  }
  static size_t Slot(Cell cell) {
    return (cell.y & (kTileSide - 1)) * kTileSide + (cell.x & (kTileSide - 1));
  }

  std::unordered_map<uint64_t, Tile> tiles_;
  int layers_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_
