// Finds room for the labels of a plot.
#ifndef FOOTHOLD_REPORTS_FIGURES_LABEL_LAYOUT_H_
#define FOOTHOLD_REPORTS_FIGURES_LABEL_LAYOUT_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::reports {

struct Label {
  Vec2 anchor;  // The point that the label names.
  Vec2 size;
};

// A box for each label, inside `frame`, near its anchor, and off every other label and all `marks`.
// Absent where there is no room left.
std::vector<std::optional<Rect>> PlaceLabels(std::span<const Label> labels,
                                             std::span<const Rect> marks, const Rect& frame);

// The point of `box` that is nearest to `point`.
Vec2 NearestPoint(const Rect& box, Vec2 point);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_LABEL_LAYOUT_H_
