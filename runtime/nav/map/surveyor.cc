#include "runtime/nav/map/surveyor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace foothold::nav {
namespace {

// A hair over 1 mm, so that rounding does not decide the case of exactly 1 mm.
constexpr double kInset = 0.001 + 1e-9;

int16_t Saturated(double metres) {
  return static_cast<int16_t>(std::clamp(Millimetres(metres), -32000, 32000));
}

// The top of `span`, which stands on something of height `base`.
Surface TopOf(const SolidSpan& span, double base, double cell_size) {
  const int16_t slope = Saturated(Length(span.top_gradient));
  if (slope == 0) return {.floor_mm = Millimetres(span.top)};
  // A face that covers part of the cell must not be extended below where it really ends.
  Vec2 rise = span.top_gradient * cell_size;
  const double full_rise = std::abs(rise.x) + std::abs(rise.y);
  const double real_rise = std::clamp(span.top - std::max(span.top_low, base), 0.0, full_rise);
  rise = rise * (real_rise / full_rise);
  return {.floor_mm = Millimetres(span.top - real_rise / 2),
          .rise_x_mm = Saturated(rise.x),
          .rise_y_mm = Saturated(rise.y),
          .slope_permille = slope,
          .relief_mm = Saturated(span.top - base)};
}

}  // namespace

Surveyor::Surveyor(const CollisionWorld& world, MapEditor& editor)
    : world_(world), editor_(editor) {
  for (ProfileId profile = 0; profile < editor.map().profiles().size(); ++profile) {
    least_headroom_mm_ = std::min(least_headroom_mm_, editor.map().gait(profile).height_mm);
  }
}

void Surveyor::SurveyChanges() {
  const Grid& grid = editor_.map().grid();
  for (const Aabb& box : world_.changes()) {
    grid.Clip({grid.CellAt(box.min.xy()), grid.CellAt(box.max.xy())}).ForEach([&](Cell cell) {
      editor_.SetColumn(cell, Survey({cell, cell}));
    });
  }
}

void Surveyor::SurveyNew(const CellRect& cells) {
  constexpr int kSmallSide = 4;
  const Cell extent = cells.max - cells.min;
  if (Survey(cells) == Column::Plain() && spans_.size() == 1) return;
  if (std::max(extent.x, extent.y) < kSmallSide) {
    cells.ForEach([&](Cell cell) { editor_.SetColumn(cell, Survey({cell, cell})); });
    return;
  }
  CellRect first = cells;
  CellRect second = cells;
  int Cell::* axis = extent.x > extent.y ? &Cell::x : &Cell::y;
  first.max.*axis = cells.min.*axis + extent.*axis / 2;
  second.min.*axis = first.max.*axis + 1;
  SurveyNew(first);
  SurveyNew(second);
}

Column Surveyor::Survey(const CellRect& cells) {
  const Grid& grid = editor_.map().grid();
  const Rect area = grid.Area(cells);
  const double inset = std::min(kInset, grid.cell_size / 4);
  world_.SpansOver({area.min + Vec2{inset, inset}, area.max - Vec2{inset, inset}}, spans_);
  // From the highest top. Of tops at one height the flattest wins, as where a ramp meets a landing.
  std::ranges::sort(spans_, {}, [](const SolidSpan& span) {
    return std::tuple(-Millimetres(span.top), LengthSquared(span.top_gradient), -span.top,
                      -span.top_low, span.top_gradient.x, span.top_gradient.y);
  });

  std::array<Surface, Column::kMaxLayers> lowest;  // A ring of the last ones found.
  size_t found = 0;
  int32_t ceiling_mm = Surface::kSky;
  for (size_t i = 0; i < spans_.size(); ++i) {
    const SolidSpan& span = spans_[i];
    if (ceiling_mm - Millimetres(span.top) >= least_headroom_mm_) {
      const double base = i + 1 < spans_.size() ? spans_[i + 1].top : -kInfinity;
      Surface& surface = lowest[found++ % lowest.size()];
      surface = TopOf(span, base, grid.cell_size);
      surface.ceiling_mm = ceiling_mm;
    }
    ceiling_mm = std::min(ceiling_mm, Millimetres(span.bottom));
  }
  Column column;
  for (size_t i = 1; i <= std::min(found, lowest.size()); ++i)
    column.Add(lowest[(found - i) % lowest.size()]);
  return column;
}

}  // namespace foothold::nav
