// The floors over one cell.
#ifndef FOOTHOLD_NAV_COLUMN_H_
#define FOOTHOLD_NAV_COLUMN_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/surface.h"

namespace foothold::nav {

// The side of a cell, in subcells.
inline constexpr int kSubcells = 16;
inline constexpr CellRect kWholeCell = {{0, 0}, {kSubcells - 1, kSubcells - 1}};

// The side of the smallest patch that a survey makes, in subcells. That is at most 1/64 m, unless
// cells are larger than 0.25 m.
int LeastPatch(double cell_size);

// A rectangle within a cell, over all of which the floors are the same.
struct Patch {
  CellRect subcells;
  std::vector<Surface> surfaces;  // From the lowest.

  bool operator==(const Patch&) const = default;
  void Persist(Archive& archive);
};
// The patches of one cell, which cover it without overlapping.
using SharedPatches = std::shared_ptr<const std::vector<Patch>>;

bool AreSamePatches(const SharedPatches& a, const SharedPatches& b);

// Where some subcells of `cell` lie, in the units of Grid::ToCells().
inline Rect AreaOf(Cell cell, const CellRect& subcells = kWholeCell) {
  const auto place = [cell](Cell subcell) {
    return Vec2{cell.x + subcell.x / double{kSubcells}, cell.y + subcell.y / double{kSubcells}};
  };
  return {place(subcells.min), place(subcells.max + Cell{1, 1})};
}

// A view of one patch of a map or a column. A cell that is not divided counts as one patch.
class PatchView {
 public:
  PatchView() = default;
  PatchView(const Rect& area, const Surface* first, int size, int stride = 1)
      : area_(area), first_(first), size_(size), stride_(stride) {}
  PatchView(Cell cell, const Patch& patch)
      : PatchView(AreaOf(cell, patch.subcells), patch.surfaces.data(),
                  static_cast<int>(patch.surfaces.size())) {}

  // In the units of Grid::ToCells().
  const Rect& area() const { return area_; }
  int size() const { return size_; }
  const Surface& operator[](int layer) const { return first_[ptrdiff_t{layer} * stride_]; }

  // The lowest surface that `accept` accepts, or null.
  template <typename Accept>
  const Surface* Find(Accept accept) const {
    for (int layer = 0; layer < size_; ++layer) {
      if (accept((*this)[layer])) return &(*this)[layer];
    }
    return nullptr;
  }

 private:
  Rect area_;
  const Surface* first_ = nullptr;
  int size_ = 0;
  int stride_ = 1;
};

// The surfaces over a cell, from the lowest. A wall is a cell whose lowest surface is its top. A
// cell in which a shape ends is divided into patches, and its own surfaces are those at its centre.
class Column {
 public:
  static constexpr int kMaxLayers = 16;

  Column() = default;
  // Requires that the patches cover the cell, and have at most kMaxLayers surfaces each.
  explicit Column(std::vector<Patch> patches);

  // Bare ground at z = 0, with no ceiling.
  static Column Plain() { return Column().Add({}); }
  static Column Wall(double height) { return Column().Add({.floor_mm = Millimetres(height)}); }

  // Surfaces beyond kMaxLayers are ignored, and so cannot be walked on.
  Column& Add(const Surface& surface) {
    if (size_ < kMaxLayers) surfaces_[size_++] = surface;
    return *this;
  }
  std::span<const Surface> surfaces() const { return std::span(surfaces_).first(size_); }
  // Null unless the cell is divided.
  const SharedPatches& patches() const { return patches_; }

  // Calls visit(PatchView) for each patch, as it would lie in `cell`.
  template <typename Visit>
  void ForEachPatch(Cell cell, Visit visit) const {
    if (patches_ == nullptr) return visit(PatchView(AreaOf(cell), surfaces_.data(), size_));
    for (const Patch& patch : *patches_) visit(PatchView(cell, patch));
  }

  bool operator==(const Column& other) const;
  void Hash(Hasher& hasher) const;
  void Persist(Archive& archive);

 private:
  friend class NavMap;

  uint8_t size_ = 0;
  std::array<Surface, kMaxLayers> surfaces_;
  SharedPatches patches_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_COLUMN_H_
