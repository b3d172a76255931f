#include "runtime/nav/search/distance_field.h"

#include <vector>

#include "runtime/nav/map/surface.h"

namespace foothold::nav {

void Distances::Persist(Archive& archive) {
  archive.Field("settled", settled).Field("offered", offered);
  archive.Require(settled >= 0 && offered >= 0, "a distance is negative");
}

bool DistanceField::MayCover(const CellRect& cells) const {
  for (int layer = 0; layer < layers_; ++layer) {
    for (int y = cells.min.y & -kTileSide; y <= cells.max.y; y += kTileSide) {
      for (int x = cells.min.x & -kTileSide; x <= cells.max.x; x += kTileSide) {
        if (tiles_.contains(Key({{x, y}, layer}))) return true;
      }
    }
  }
  return false;
}

void DistanceField::Persist(Archive& archive) {
  std::vector<uint64_t> keys;
  keys.reserve(tiles_.size());
  for (const auto& [key, tile] : tiles_) keys.push_back(key);
  std::ranges::sort(keys);
  archive.Field("layers", layers_).Field("keys", keys);
  archive.Require(layers_ <= Column::kMaxLayers, "a search has too many floors");
  for (const uint64_t key : keys) {
    if (archive.ok()) archive.Field("tile", tiles_[key]);
  }
}

}  // namespace foothold::nav
