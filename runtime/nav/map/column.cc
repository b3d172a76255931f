#include "foothold/nav/column.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::nav {
namespace {

bool CoverACellOnce(const std::vector<Patch>& patches) {
  std::bitset<size_t{kSubcells} * kSubcells> covered;
  size_t count = 0;
  for (const Patch& patch : patches) {
    patch.subcells.ForEach([&](Cell subcell) {
      covered.set(subcell.y * kSubcells + subcell.x);
      ++count;
    });
  }
  return covered.all() && count == covered.size();
}

}  // namespace

int LeastPatch(double cell_size) {
  constexpr double kFineEnough = 1.0 / 64;
  int side = 1;
  while (side < kSubcells && 2 * side * cell_size / kSubcells <= kFineEnough) side *= 2;
  return side;
}

void Patch::Persist(Archive& archive) {
  archive.Field("min", subcells.min).Field("max", subcells.max).Field("surfaces", surfaces);
  archive.Require(!subcells.empty() && kWholeCell.Contains(subcells.min) &&
                      kWholeCell.Contains(subcells.max) && surfaces.size() <= Column::kMaxLayers,
                  "a patch lies outside its cell, or has too many floors");
}

bool AreSamePatches(const SharedPatches& a, const SharedPatches& b) {
  return a == b || (a != nullptr && b != nullptr && *a == *b);
}

Column::Column(std::vector<Patch> patches) {
  const auto middle = std::ranges::find_if(patches, [](const Patch& patch) {
    return patch.subcells.Contains({kSubcells / 2, kSubcells / 2});
  });
  FOOTHOLD_CHECK(middle != patches.end(), "patches cover their cell");
  for (Surface surface : middle->surfaces) {
    if (patches.size() > 1) {
      surface.floor_mm = Floor(surface.HeightMm(AreaOf({}, middle->subcells), {0.5, 0.5}) + 0.5);
      surface.floor_mm = std::min(surface.floor_mm, surface.ceiling_mm - 1);
      surface.rise_x_mm = surface.rise_y_mm = 0;
    }
    Add(surface);
  }
  if (patches.size() > 1) patches_ = std::make_shared<const std::vector<Patch>>(std::move(patches));
}

bool Column::operator==(const Column& other) const {
  return std::ranges::equal(surfaces(), other.surfaces()) &&
         AreSamePatches(patches_, other.patches_);
}

void Column::Hash(Hasher& hasher) const {
  ForEachPatch({}, [&](const PatchView& patch) {
    hasher.Add(patch.area().min, patch.area().max);
    for (int layer = 0; layer < patch.size(); ++layer) HashState(hasher, patch[layer]);
  });
}

void Column::Persist(Archive& archive) {
  std::vector<Patch> patches = {{kWholeCell, {surfaces().begin(), surfaces().end()}}};
  if (patches_ != nullptr) patches = *patches_;
  archive.Field("patches", patches);
  if (archive.restoring() && archive.ok() &&
      archive.Require(CoverACellOnce(patches), "the patches of a cell do not cover it"))
    *this = Column(std::move(patches));
}

}  // namespace foothold::nav
