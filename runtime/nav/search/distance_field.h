#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/nav/grid.h"
#include "runtime/nav/search/numbering.h"

namespace foothold::nav {

// What D* Lite knows of the cost from one location to the goal.
struct Distances {
  double settled = kInfinity;  // The cost that predecessors have seen: g in the literature.
  double offered = kInfinity;  // The cost through the best successor: rhs.

  bool consistent() const { return settled == offered; }
  void Persist(Archive& archive);
};

// Distances for every location. Storage is allocated in small tiles, and only where written.
class DistanceField {
 public:
  static constexpr int kTileSide = 8;
  using Tile = std::array<Distances, size_t{kTileSide} * kTileSide>;
  using Tiles = std::vector<std::unique_ptr<Tile>>;

  // New tiles are taken from `spares` while it has any. `spares` must outlive the field's use.
  explicit DistanceField(Tiles& spares) : spares_(spares) {}

  Distances Get(Location at) const {
    const std::optional<uint32_t> number = numbers_.Find(Key(at));
    return number ? (*tiles_[*number])[Slot(at.cell)] : Distances{};
  }
  // The reference is valid until Clear().
  Distances& operator[](Location at) {
    layers_ = std::max(layers_, at.layer + 1);
    return TileOf(Key(at))[Slot(at.cell)];
  }
  // Returns all tiles to the spares.
  void Clear();

  // Nothing has been written to this layer or above.
  int layers() const { return layers_; }
  // False only if nothing has been written to these cells of the grid.
  bool MayCover(const CellRect& cells) const;

  void Persist(Archive& archive);

 private:
  static uint64_t Key(Location at) {
    return static_cast<uint64_t>(at.layer) << 48 |
           static_cast<uint64_t>(at.cell.y) / kTileSide << 24 |
           static_cast<uint64_t>(at.cell.x) / kTileSide;
  }
  static size_t Slot(Cell cell) {
    return (cell.y & (kTileSide - 1)) * kTileSide + (cell.x & (kTileSide - 1));
  }

  Tile& TileOf(uint64_t key) {
    const auto [number, is_new] = numbers_.Enter(key);
    if (is_new) AddTile();
    return *tiles_[number];
  }
  void AddTile();

  Tiles& spares_;
  Numbering numbers_;
  Tiles tiles_;
  int layers_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_DISTANCE_FIELD_H_
