#include "runtime/nav/search/distance_field.h"

#include <utility>
#include <vector>

#include "foothold/nav/surface.h"

namespace foothold::nav {

void Distances::Persist(Archive& archive) {
  archive.Field("settled", settled).Field("offered", offered);
  archive.Require(settled >= 0 && offered >= 0, "a distance is negative");
}

void DistanceField::Clear() {
  for (std::unique_ptr<Tile>& tile : tiles_) spares_.push_back(std::move(tile));
  tiles_.clear();
  numbers_.Clear();
  layers_ = 0;
}

void DistanceField::AddTile() {
  if (spares_.empty()) spares_.push_back(std::make_unique<Tile>());
  tiles_.push_back(std::move(spares_.back()));
  spares_.pop_back();
  tiles_.back()->fill({});
}

bool DistanceField::MayCover(const CellRect& cells) const {
  for (int layer = 0; layer < layers_; ++layer) {
    for (int y = cells.min.y & -kTileSide; y <= cells.max.y; y += kTileSide) {
      for (int x = cells.min.x & -kTileSide; x <= cells.max.x; x += kTileSide) {
        if (numbers_.Find(Key({{x, y}, layer}))) return true;
      }
    }
  }
  return false;
}

void DistanceField::Persist(Archive& archive) {
  std::vector<uint64_t> keys(numbers_.keys().begin(), numbers_.keys().end());
  std::ranges::sort(keys);
  archive.Field("layers", layers_).Unbounded("keys", keys);
  archive.Require(layers_ <= Column::kMaxLayers, "a search has too many floors");
  for (const uint64_t key : keys) {
    if (archive.ok()) archive.Field("tile", TileOf(key));
  }
}

}  // namespace foothold::nav
