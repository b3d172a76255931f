#include "sim/engine/world/connectivity.h"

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
      cover_(map.grid().size() * map.layers()),
      marks_(map.grid().size() * map.layers()) {}

template <typename Visit>
void Connectivity::ForEachCentreNear(const Box& box, Visit visit) const {
  const nav::Grid& grid = map_.grid();
  const nav::Profile& profile = map_.profile(profile_);
  grid.Clip(box.cells.Grown(map_.CellsTouched(profile_) + 1)).ForEach([&](Cell cell) {
    for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
      const Vec3 centre = map_.Centre(at);
      if (centre.z > box.top || centre.z + profile.body.height <= box.bottom) continue;
      // The moves of a shifted node may pass anywhere in its cell.
      const Rect place = map_.node(profile_, at).shifted ? grid.Area({cell, cell})
                                                         : Rect{centre.xy(), centre.xy()};
      if (nav::Gap(place, grid.Area(box.cells)) < profile.footprint() - nav::kTouchMargin)
        visit(at);
    }
  });
}

// Between even nodes, diagonal moves join nothing that straight ones do not.
template <typename Visit>
void Connectivity::ForEachFreeNeighbour(Location from, Visit visit) const {
  const nav::Node node = map_.node(profile_, from);
  const auto end_of = [&](int direction) {
    return node.simple || !node.CanMove(direction)
               ? Location{from.cell + nav::kSteps[direction & 7], from.layer}
               : map_.Neighbour(profile_, from, direction & 7);
  };
  const auto is_free = [&](int direction) { return cover_[Index(end_of(direction))] == 0; };
  for (int direction = 0; direction < nav::kDirections; direction += node.even ? 2 : 1) {
    if (node.CanMove(direction) && is_free(direction) &&
        (direction % 2 == 0 || (is_free(direction - 1) && is_free(direction + 1))))
      visit(end_of(direction));
  }
}

void Connectivity::Cover(const Box& box, int change) {
  ForEachCentreNear(box, [&](Location at) { cover_[Index(at)] += change; });
}

bool Connectivity::Survives(const Box& box) {
  AddBox(box);
  rim_.clear();
  ForEachCentreNear(box, [&](Location covered) {
    if (cover_[Index(covered)] > 1) return;
    ForEachFreeNeighbour(covered, [&](Location at) {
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
