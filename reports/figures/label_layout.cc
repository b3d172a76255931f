#include "reports/figures/label_layout.h"

#include <algorithm>

#include "reports/format/transformed.h"

namespace foothold::reports {
namespace {

constexpr double kStep = 2;
constexpr double kClearance = 3;
// Costs, in units of distance from the anchor.
constexpr double kOffCentreCost = 0.3;
constexpr double kCrossingCost = 100;
constexpr double kAmbiguityCost = 2;

bool Touch(const Rect& a, const Rect& b) {
  return a.min.x < b.max.x + kClearance && b.min.x < a.max.x + kClearance &&
         a.min.y < b.max.y + kClearance && b.min.y < a.max.y + kClearance;
}

bool TouchesAny(const Rect& box, std::span<const Rect> others) {
  return std::ranges::any_of(others, [&](const Rect& other) { return Touch(box, other); });
}

// The bounds of the line that joins a label to its anchor.
Rect Pointer(const Rect& box, Vec2 anchor) {
  const Vec2 end = NearestPoint(box, anchor);
  return {{std::min(end.x, anchor.x), std::min(end.y, anchor.y)},
          {std::max(end.x, anchor.x), std::max(end.y, anchor.y)}};
}

class Layout {
 public:
  Layout(std::span<const Label> labels, std::span<const Rect> marks, const Rect& frame)
      : labels_(labels), marks_(marks), frame_(frame) {}

  std::optional<Rect> Place(const Label& label) {
    std::optional<Rect> best;
    double lowest = kInfinity;
    const Vec2 steps = (frame_.max - frame_.min - label.size) / kStep;
    for (int row = 0; row <= steps.y; ++row) {
      for (int column = 0; column <= steps.x; ++column) {
        const Vec2 corner = frame_.min + Vec2{column * kStep, row * kStep};
        const Rect box{corner, corner + label.size};
        if (const double cost = Cost(box, label.anchor, lowest); cost < lowest) {
          lowest = cost;
          best = box;
        }
      }
    }
    if (best) {
      boxes_.push_back(*best);
      pointers_.push_back(Pointer(*best, label.anchor));
    }
    return best;
  }

 private:
  // Infinite for a box that is taken, or that cannot cost less than `limit`.
  double Cost(const Rect& box, Vec2 anchor, double limit) const {
    const double distance = Distance(NearestPoint(box, anchor), anchor);
    double cost = distance + kOffCentreCost * Distance(Lerp(box.min, box.max, 0.5), anchor);
    if (cost >= limit || TouchesAny(box, marks_) || TouchesAny(box, boxes_)) return kInfinity;
    if (TouchesAny(box, pointers_) || TouchesAny(Pointer(box, anchor), boxes_))
      cost += kCrossingCost;
    for (const Label& other : labels_) {
      const double nearer = distance - Distance(NearestPoint(box, other.anchor), other.anchor);
      cost += kAmbiguityCost * std::max(nearer, 0.0);
    }
    return cost;
  }

  std::span<const Label> labels_;
  std::span<const Rect> marks_;
  Rect frame_;
  std::vector<Rect> boxes_;
  std::vector<Rect> pointers_;
};

}  // namespace

std::vector<std::optional<Rect>> PlaceLabels(std::span<const Label> labels,
                                             std::span<const Rect> marks, const Rect& frame) {
  Layout layout(labels, marks, frame);
  return Transformed(labels, [&](const Label& label) { return layout.Place(label); });
}

Vec2 NearestPoint(const Rect& box, Vec2 point) {
  return {std::clamp(point.x, box.min.x, box.max.x), std::clamp(point.y, box.min.y, box.max.y)};
}

}  // namespace foothold::reports
