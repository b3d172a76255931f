#include "runtime/nav/search/funnel.h"

#include <utility>

namespace foothold::nav {

void Funnel::Begin(Cell start) { gates_.assign(1, {Near(start, {}), Near(start, {})}); }

void Funnel::Cross(Cell first, Cell last, Cell step) {
  const Cell leftward = {-step.y, step.x};
  const auto [left, right] =
      leftward.x + leftward.y > 0 ? std::pair(last, first) : std::pair(first, last);
  gates_.push_back({Near(left, leftward + step), Near(right, step - leftward)});
  gates_.push_back(
      {Near(left + step, leftward - step), Near(right + step, Cell{} - leftward - step)});
}

std::span<const Cell> Funnel::Finish(Cell end) {
  gates_.push_back({Near(end, {}), Near(end, {})});
  corners_.clear();
  Point apex = gates_.front().left;
  for (size_t gate = 0; gate + 1 < gates_.size();) {
    gate = NextCorner(gate, apex);
    corners_.push_back({static_cast<int>((apex.x + kScale / 2) / kScale),
                        static_cast<int>((apex.y + kScale / 2) / kScale)});
  }
  return corners_;
}

size_t Funnel::NextCorner(size_t from, Point& apex) const {
  // Whether, seen from the apex, `a` lies strictly to the left of `b`.
  const auto is_left_of = [origin = apex](Point a, Point b) {
    return (b.x - origin.x) * (a.y - origin.y) > (b.y - origin.y) * (a.x - origin.x);
  };
  size_t left = from + 1;
  size_t right = from + 1;
  for (size_t next = from + 2; next < gates_.size(); ++next) {
    const Gate& gate = gates_[next];
    if (!is_left_of(gates_[right].right, gate.right)) {
      if (is_left_of(gate.right, gates_[left].left)) {
        apex = gates_[left].left;
        return left;
      }
      right = next;
    }
    if (!is_left_of(gate.left, gates_[left].left)) {
      if (is_left_of(gates_[right].right, gate.left)) {
        apex = gates_[right].right;
        return right;
      }
      left = next;
    }
  }
  apex = gates_.back().left;
  return gates_.size() - 1;
}

}  // namespace foothold::nav
