#ifndef FOOTHOLD_SIM_INSPECT_PLACE_INDEX_H_
#define FOOTHOLD_SIM_INSPECT_PLACE_INDEX_H_

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/nav/grid.h"

namespace foothold::sim {

// Finds the numbered points that lie within a fixed distance of another.
class PlaceIndex {
 public:
  explicit PlaceIndex(double reach) : squares_{.cell_size = reach} {}

  void Add(const Vec3& point, size_t number) {
    points_[squares_.CellAt(point.xy())].emplace_back(point, number);
  }

  std::vector<size_t> Near(const Vec3& point) const {
    std::vector<size_t> near;
    const nav::Cell middle = squares_.CellAt(point.xy());
    nav::CellRect{middle, middle}.Grown(1).ForEach([&](nav::Cell square) {
      const auto found = points_.find(square);
      if (found == points_.end()) return;
      for (const auto& [other, number] : found->second) {
        if (Distance(other, point) <= squares_.cell_size) near.push_back(number);
      }
    });
    return near;
  }

 private:
  nav::Grid squares_;
  std::map<nav::Cell, std::vector<std::pair<Vec3, size_t>>> points_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_PLACE_INDEX_H_
