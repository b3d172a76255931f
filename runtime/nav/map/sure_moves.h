#ifndef FOOTHOLD_RUNTIME_NAV_MAP_SURE_MOVES_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_SURE_MOVES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/nav/column.h"
#include "foothold/nav/grid.h"

namespace foothold::nav {

// Notes of walks between neighbouring centres that are known to be clear, and of the layer in which
// each ends. It holds the first half of the directions, and takes room only where it has notes.
class SureMoves {
 public:
  static constexpr int kDirectionsHeld = kDirections / 2;

  explicit SureMoves(const Grid& grid) : blocks_{grid.columns / kSide + 1, grid.rows / kSide + 1} {}

  void Clear() {
    for (const Page& page : pages_) page_numbers_[page.place] = 0;
    pages_.clear();
  }

  void Add(Location from, int direction, int layer) {
    page_numbers_.resize(blocks_.size() * Column::kMaxLayers);
    uint32_t& number = page_numbers_[PlaceOf(from)];
    if (number == 0) {
      pages_.push_back({PlaceOf(from)});
      number = pages_.size();
    }
    pages_[number - 1].layers[SlotOf(from.cell, direction)] = layer + 1;
  }

  std::optional<int> LayerAfter(Location from, int direction) const {
    const uint32_t number = pages_.empty() ? 0 : page_numbers_[PlaceOf(from)];
    const int layer = number == 0 ? 0 : pages_[number - 1].layers[SlotOf(from.cell, direction)];
    return layer == 0 ? std::nullopt : std::optional(layer - 1);
  }

 private:
  static constexpr int kSide = 16;

  // One layer of a block of cells. Here and in page_numbers_, 0 is none and the rest count from 1.
  struct Page {
    size_t place = 0;
    std::array<uint8_t, size_t{kSide} * kSide * kDirectionsHeld> layers = {};
  };

  size_t PlaceOf(Location at) const {
    return at.layer * blocks_.size() + blocks_.Index({at.cell.x / kSide, at.cell.y / kSide});
  }
  static size_t SlotOf(Cell cell, int direction) {
    return (cell.y % kSide * kSide + cell.x % kSide) * kDirectionsHeld + direction;
  }

  Grid blocks_;
  std::vector<uint32_t> page_numbers_;  // By place. Empty until the first note.
  std::vector<Page> pages_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_SURE_MOVES_H_
