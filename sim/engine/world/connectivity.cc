#include "sim/engine/world/connectivity.h"

#include <algorithm>

#include "foothold/nav/footprint.h"

namespace foothold::sim {
namespace {

using nav::Cell;
using nav::Location;

constexpr uint8_t kOnRim = 1;
constexpr uint8_t kReached = 2;

}  // namespace

Connectivity::Connectivity(const nav::NavMap& map, nav::ProfileId profile)
    : map_(map),
      profile_(profile),
      cover_(map.grid().size()),
      marks_(map.grid().size() * map.layers()) {}

template <typename Visit>
void Connectivity::ForEachCentreNear(const nav::CellRect& box, Visit visit) const {
  const nav::Grid& grid = map_.grid();
  const double radius = map_.profile(profile_).footprint();
  grid.Clip(box.Grown(nav::Floor(radius / grid.cell_size + 0.5))).ForEach([&](Cell cell) {
    const Cell nearest = {std::clamp(cell.x, box.min.x, box.max.x),
                          std::clamp(cell.y, box.min.y, box.max.y)};
    if (nav::Footprint(grid, grid.Centre(cell), grid.Centre(cell), radius).StartsOn(nearest))
      visit(cell);
  });
}

// Diagonal moves join nothing that straight ones do not.
template <typename Visit>
void Connectivity::ForEachFreeNeighbour(Location from, Visit visit) const {
  const nav::Node node = map_.node(profile_, from);
  for (int direction = 0; direction < nav::kDirections; direction += 2) {
    const Cell cell = from.cell + nav::kSteps[direction];
    if ((node.moves >> direction & 1) == 0 || cover_[map_.grid().Index(cell)] > 0) continue;
    visit(node.simple ? Location{cell, from.layer} : map_.Neighbour(profile_, from, direction));
  }
}

void Connectivity::Cover(const nav::CellRect& box, int change) {
  ForEachCentreNear(box, [&](Cell cell) { cover_[map_.grid().Index(cell)] += change; });
}

bool Connectivity::Survives(const nav::CellRect& box) {
  AddBox(box);
  rim_.clear();
  ForEachCentreNear(box, [&](Cell cell) {
    if (cover_[map_.grid().Index(cell)] > 1) return;
    ForEachFreeNeighbour({cell, 0}, [&](Location at) {
      if (marks_[Index(at)] == 0) rim_.push_back(at);
      marks_[Index(at)] = kOnRim;
    });
  });

  size_t rim_left = rim_.size();
  reached_.clear();
  const auto reach = [&](Location at) {
    uint8_t& mark = marks_[Index(at)];
    if (mark == kReached) return;
    rim_left -= mark == kOnRim ? 1 : 0;
    mark = kReached;
    reached_.push_back(at);
  };
  if (!rim_.empty()) reach(rim_.front());
  for (size_t next = 0; next < reached_.size() && rim_left > 0; ++next)
    ForEachFreeNeighbour(reached_[next], reach);

  for (const Location at : rim_) marks_[Index(at)] = 0;
  for (const Location at : reached_) marks_[Index(at)] = 0;
  RemoveBox(box);
  return rim_left == 0;
}

}  // namespace foothold::sim
