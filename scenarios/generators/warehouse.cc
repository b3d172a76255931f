#include <algorithm>
#include <cmath>
#include <vector>

#include "scenarios/generators/layouts.h"

namespace foothold::scenarios {
namespace {

// The aisles that cross one side of the map. Shelves lie between them.
std::vector<Span> PlaceAisles(int cells, int shelf, const WarehouseLayout& layout) {
  const int pitch = shelf + layout.aisle;
  const int shelves = (cells - 2 * layout.wall - layout.aisle) / pitch;
  const int first = (cells - shelves * pitch - layout.aisle) / 2;
  std::vector<Span> aisles(shelves + 1);
  for (int i = 0; i <= shelves; ++i)
    aisles[i] = {first + i * pitch, first + i * pitch + layout.aisle};
  return aisles;
}

Span After(const std::vector<Span>& aisles, int index) {
  return {aisles[index].end, aisles[index + 1].begin};
}

// A piece of aisle between two crossings.
struct Stretch {
  Span along;
  Span across;
  bool along_x = false;
  int pallets = 0;
};

// Those that can be blocked while every crossing is still reached at full width.
std::vector<Stretch> SpareStretches(const std::vector<Span>& xs, const std::vector<Span>& ys,
                                    RandomStream& random) {
  std::vector<Stretch> stretches;
  for (const Link& link :
       LinkLattice(static_cast<int>(xs.size()), static_cast<int>(ys.size()), random)) {
    if (link.in_tree) continue;
    stretches.push_back(link.along_x ? Stretch{After(xs, link.x), ys[link.y], true}
                                     : Stretch{After(ys, link.y), xs[link.x], false});
  }
  return stretches;
}

void ShareOut(size_t pallets, int pallet, std::vector<Stretch>& stretches, RandomStream& random) {
  std::vector<int> slots;  // The stretch of each.
  for (int i = 0; i < std::ssize(stretches); ++i) {
    const int room = (stretches[i].along.size() / pallet) * (stretches[i].across.size() / pallet);
    slots.insert(slots.end(), room, i);
  }
  random.Shuffle(slots);
  slots.resize(std::min(slots.size(), pallets));
  for (const int stretch : slots) ++stretches[stretch].pallets;
}

// One unbroken stack, lane by lane from one side, which leaves no pocket for a body of any width.
void Stack(const Stretch& stretch, int pallet, RandomStream& random, GridMap& grid) {
  if (stretch.pallets == 0) return;
  const int per_lane = stretch.along.size() / pallet;
  const bool from_low_side = random.Chance(0.5);
  Span along = stretch.along;
  for (int lane = 0; lane * per_lane < stretch.pallets; ++lane) {
    const int length = std::min(per_lane, stretch.pallets - lane * per_lane) * pallet;
    along.begin = random.Between(along.begin, along.end - length);
    along.end = along.begin + length;
    const int side = from_low_side ? stretch.across.begin + lane * pallet
                                   : stretch.across.end - (lane + 1) * pallet;
    const Span across{side, side + pallet};
    Fill(grid, stretch.along_x ? along : across, stretch.along_x ? across : along, GridMap::kWall);
  }
}

}  // namespace

void DrawWarehouse(const WarehouseLayout& layout, RandomStream& random, GridMap& grid) {
  Fill(grid, {layout.wall, grid.columns - layout.wall}, {layout.wall, grid.rows - layout.wall},
       kPlainFloor);
  const std::vector<Span> xs = PlaceAisles(grid.columns, layout.shelf_length, layout);
  const std::vector<Span> ys = PlaceAisles(grid.rows, layout.shelf_depth, layout);
  for (int y = 0; y + 1 < std::ssize(ys); ++y) {
    for (int x = 0; x + 1 < std::ssize(xs); ++x)
      Fill(grid, After(xs, x), After(ys, y), GridMap::kWall);
  }

  const auto floor = static_cast<double>(std::ranges::count(grid.cells, kPlainFloor));
  const size_t pallets = std::llround(layout.clutter * floor / layout.pallet / layout.pallet);
  std::vector<Stretch> stretches = SpareStretches(xs, ys, random);
  ShareOut(pallets, layout.pallet, stretches, random);
  for (const Stretch& stretch : stretches) Stack(stretch, layout.pallet, random, grid);
}

}  // namespace foothold::scenarios
