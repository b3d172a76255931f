#include "runtime/nav/traffic/circle_grid.h"

namespace foothold::nav {

void CircleGrid::AddId() {
  constexpr size_t kListsPerCircle = 4;
  circles_.emplace_back();
  if (heads_.size() >= kListsPerCircle * circles_.size()) return;
  side_ *= 2;
  heads_.assign(4 * heads_.size(), kNone);
  for (uint32_t id = 0; id < circles_.size(); ++id) {
    if (circles_[id].list != kNone) AddToList(id);
  }
}

void CircleGrid::Put(uint32_t id, Vec2 centre, double radius) {
  Circle& circle = circles_[id];
  circle.centre = centre;
  circle.radius = radius;
  widest_ = std::max(widest_, radius);
  if (circle.list == ListOf(SquareAt(centre))) return;
  Remove(id);
  AddToList(id);
}

void CircleGrid::Remove(uint32_t id) {
  Circle& circle = circles_[id];
  if (circle.list == kNone) return;
  uint32_t* link = &heads_[circle.list];
  while (*link != id) link = &circles_[*link].next;
  *link = circle.next;
  circle.list = kNone;
}

void CircleGrid::AddToList(uint32_t id) {
  Circle& circle = circles_[id];
  circle.list = ListOf(SquareAt(circle.centre));
  circle.next = heads_[circle.list];
  heads_[circle.list] = id;
}

}  // namespace foothold::nav
