#include "foothold/nav/surveyor.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>
#include <utility>

#include "runtime/geometry/span_cache.h"

namespace foothold::nav {
namespace {

// All in metres. A hair over 0.1 mm, so that a wall that ends on a border leaves the next cell
// free.
constexpr double kInset = 0.0001 + 1e-9;
constexpr double kWidestCrack = 0.15;
// Heights that differ by less are the same, to a ceiling and to a crack.
constexpr double kUneven = 0.03;
constexpr double kSurveyRounding = 0.002;

int16_t Saturated(double metres) {
  return static_cast<int16_t>(std::clamp(Millimetres(metres), -32000, 32000));
}

Rect Grown(const Rect& area, double margin) {
  return {area.min - Vec2{margin, margin}, area.max + Vec2{margin, margin}};
}

// A sheet that was flattened keeps the slope of its faces.
double SlopeOf(const SolidSpan& span) {
  return span.slab && !span.partial ? span.greatest_slope : Length(span.top_gradient);
}

// The top of `span` over `area`. Unless that is one plane, it is level with its highest point.
Surface TopOf(const SolidSpan& span, const Rect& area, double base) {
  const int16_t slope = Saturated(SlopeOf(span));
  if (slope == 0) return {.floor_mm = Millimetres(span.top)};
  const Vec2 size = span.partial ? Vec2{} : area.max - area.min;
  Vec2 rise = {span.top_gradient.x * size.x, span.top_gradient.y * size.y};
  // In a world that does not say which spans are partial, a face may end within the area.
  if (const double fall = std::abs(rise.x) + std::abs(rise.y);
      fall > span.top - span.top_low + kSurveyRounding)
    rise = rise * ((span.top - span.top_low) / fall);
  return {.floor_mm = Millimetres(span.top - (std::abs(rise.x) + std::abs(rise.y)) / 2),
          .rise_x_mm = Saturated(rise.x),
          .rise_y_mm = Saturated(rise.y),
          .slope_permille = slope,
          .relief_mm = Saturated(span.peak - std::max(base, span.base))};
}

// From the highest top. Of tops at one height the flattest comes first, as where a ramp meets a
// landing. The rest of the order keeps a survey from depending on the order in which shapes were
// made.
auto OrderOf(const SolidSpan& span) {
  return std::tuple(-Millimetres(span.top), LengthSquared(span.top_gradient), -span.top,
                    -span.top_low, span.top_gradient.x, span.top_gradient.y, span.peak, span.bottom,
                    span.partial, span.moving, span.extent.min.x, span.extent.min.y,
                    span.extent.max.x, span.extent.max.y, span.base, span.least_slope);
}

void SortByHeight(std::vector<SolidSpan>& spans) {
  const auto is_before = [](const SolidSpan& a, const SolidSpan& b) {
    // The first term nearly always decides, and the whole order is slow to make.
    return std::abs(a.top - b.top) > kSurveyRounding ? a.top > b.top : OrderOf(a) < OrderOf(b);
  };
  if (!std::ranges::is_sorted(spans, is_before)) std::ranges::sort(spans, is_before);
}

// Joins the neighbours along an axis that have the same floors.
void MergeAlong(int Cell::* axis, std::vector<Patch>& patches) {
  int Cell::* across = axis == &Cell::x ? &Cell::y : &Cell::x;
  const auto strip = [&](const Patch& patch) {
    return std::pair(patch.subcells.min.*across, patch.subcells.max.*across);
  };
  const auto is_flat_along = [&](const Surface& surface) {
    return (axis == &Cell::x ? surface.rise_x_mm : surface.rise_y_mm) == 0;
  };
  std::ranges::sort(patches, {}, [&](const Patch& patch) {
    return std::pair(strip(patch), patch.subcells.min.*axis);
  });
  size_t last = 0;
  for (size_t next = 1; next < patches.size(); ++next) {
    Patch& kept = patches[last];
    Patch& patch = patches[next];
    if (strip(kept) == strip(patch) && kept.subcells.max.*axis + 1 == patch.subcells.min.*axis &&
        kept.surfaces == patch.surfaces && std::ranges::all_of(patch.surfaces, is_flat_along)) {
      kept.subcells.max = patch.subcells.max;
    } else {
      std::swap(patches[++last], patch);
    }
  }
  patches.resize(last + 1);
}

}  // namespace

Surveyor::Surveyor(const CollisionWorld& world, MapEditor& editor)
    : world_(world),
      editor_(editor),
      least_patch_(LeastPatch(editor.map().grid().cell_size)),
      widest_crack_(kWidestCrack),
      inner_cache_(std::make_unique<SpanCache>()),
      outer_cache_(std::make_unique<SpanCache>()) {
  for (ProfileId profile = 0; profile < editor.map().profiles().size(); ++profile) {
    const WalkLimits& limits = editor.map().walk_limits(profile);
    least_headroom_mm_ = std::min(least_headroom_mm_, limits.height_mm);
    ample_headroom_ = std::max(ample_headroom_, Metres(limits.height_mm + 2 * limits.step_mm));
    highest_step_ = std::max(highest_step_, Metres(limits.step_mm));
    steepest_slope_ = std::max(steepest_slope_, Metres(limits.slope_permille));
    widest_crack_ = std::min(widest_crack_, limits.radius / 2);
  }
}

Surveyor::Surveyor(Surveyor&& other) noexcept = default;
Surveyor::~Surveyor() = default;

void Surveyor::ListSpans(const Rect& area, SpanCache& cache, std::vector<SolidSpan>& spans) const {
  world_.CachedSpansOver(area, cache, spans);
  std::erase_if(spans, [&](const SolidSpan& span) {
    return span.shape &&
           std::ranges::none_of(editor_.map().profiles(), [&](const Profile& profile) {
             return profile.body.filter.Admits(world_.BodyOf(span.shape), span.shape,
                                               world_.TraitsOf(span.shape));
           });
  });
  SortByHeight(spans);
}

void Surveyor::SurveyAll() {
  inner_cache_->Clear();
  outer_cache_->Clear();
  SurveyNew(editor_.map().grid().all());
}

void Surveyor::SurveyChanges() {
  inner_cache_->Clear();
  outer_cache_->Clear();
  const Grid& grid = editor_.map().grid();
  for (const Aabb& box : world_.changes()) {
    const Rect area = Grown({box.min.xy(), box.max.xy()}, widest_crack_);
    grid.Clip({grid.CellAt(area.min), grid.CellAt(area.max)}).ForEach([&](Cell cell) {
      SurveyCell(cell);
    });
  }
}

void Surveyor::SurveyNew(const CellRect& cells) {
  constexpr int kSmallSide = 4;
  const Cell extent = cells.max - cells.min;
  // A new map is plain ground. Only the endless ground is known to lie under all of the cells: a
  // slab whose top is as high may end among them. Any of the cells could lie in a crack.
  const Grid& grid = editor_.map().grid();
  ListSpans(Grown(grid.Area(cells), grid.cell_size > widest_crack_ ? -kInset : widest_crack_),
            *inner_cache_, spans_);
  if (spans_.size() == 1 && spans_[0].bottom == -kInfinity && Millimetres(spans_[0].top) == 0)
    return;
  if (std::max(extent.x, extent.y) < kSmallSide) {
    cells.ForEach([&](Cell cell) { SurveyCell(cell); });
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

void Surveyor::SurveyCell(Cell cell) {
  look_for_cracks_ = true;
  if (const std::optional<Column> whole = SurveyPatch(cell, kWholeCell))
    return editor_.SetColumn(cell, *whole);
  look_for_cracks_ = MayHaveCracks(editor_.map().grid().Area({cell, cell}));
  std::vector<Patch> patches;
  Divide(cell, kWholeCell, patches);
  for (size_t count = 0; count != patches.size();) {
    count = patches.size();
    MergeAlong(&Cell::x, patches);
    MergeAlong(&Cell::y, patches);
  }
  editor_.SetColumn(cell, Column(std::move(patches)));
}

std::optional<Column> Surveyor::SurveyPatch(Cell cell, const CellRect& subcells) {
  const Grid& grid = editor_.map().grid();
  const Rect in_cells = AreaOf(cell, subcells);
  const Rect area = {grid.origin + in_cells.min * grid.cell_size,
                     grid.origin + in_cells.max * grid.cell_size};
  const Rect inside = Grown(area, -std::min(kInset, grid.cell_size / (4 * kSubcells)));
  const Cell size = subcells.max - subcells.min + Cell{1, 1};
  const bool smallest = std::max(size.x, size.y) <= least_patch_;
  ListSpans(inside, *inner_cache_, spans_);
  FlattenSheets(inside);
  if (!smallest && !IsOnePatch()) return std::nullopt;
  FillCracks(inside);
  if (!smallest && !IsOnePatch()) return std::nullopt;
  return Floors(inside);
}

void Surveyor::Divide(Cell cell, const CellRect& subcells, std::vector<Patch>& patches) {
  const CellRect lower = LowerPart(editor_.map().grid().Area({cell, cell}), subcells);
  CellRect upper = subcells;
  int Cell::* axis = lower.max.x < subcells.max.x ? &Cell::x : &Cell::y;
  upper.min.*axis = lower.max.*axis + 1;
  for (const CellRect& part : {lower, upper}) {
    if (const std::optional<Column> floors = SurveyPatch(cell, part)) {
      patches.push_back({part, {floors->surfaces().begin(), floors->surfaces().end()}});
    } else {
      Divide(cell, part, patches);
    }
  }
}

void Surveyor::FlattenSheets(const Rect& area) {
  bool looked_around = false;
  for (SolidSpan& span : spans_) {
    if (!span.slab || !HasOneKindOfSlope(span)) continue;
    const auto [gradient, low, high] = *span.slab;
    if (span.least_slope <= steepest_slope_ && high - low > kSurveyRounding) {
      if (high - low > kUneven) continue;
      // The height of a step must be exact, so the sheet must go on all round, with nothing on it.
      if (!std::exchange(looked_around, true))
        ListSpans(Grown(area, std::min(kUneven, widest_crack_)), *outer_cache_, before_);
      if (std::ranges::any_of(before_, [&](const SolidSpan& other) {
            return other.partial && other.top >= span.bottom - kUneven &&
                   other.bottom <= span.top + 2 * highest_step_ &&
                   !(other.slab && HasOneKindOfSlope(other));
          }))
        continue;
    }
    const Vec2 half = (area.max - area.min) / 2;
    const double tilt = std::abs(gradient.x) * half.x + std::abs(gradient.y) * half.y;
    span.partial = false;
    span.bottom_high = span.top;
    span.top_gradient = gradient;
    span.top = high + tilt;
    span.top_low = high - tilt;
  }
}

bool Surveyor::IsOutOfTheWay(const SolidSpan& span) const {
  const auto may_be_floor = [&](const SolidSpan& top) {
    const auto buries = [&](const SolidSpan& roof) {
      return !roof.partial && roof.top_low > top.top &&
             Millimetres(std::max(roof.bottom, roof.bottom_high) - top.top_low) <
                 least_headroom_mm_ - 1;
    };
    // A wall's top is too thin to stand on, a short slope is a step, and a deck's underside has no
    // headroom.
    return ((top.partial ? top.least_slope : SlopeOf(top)) <= steepest_slope_ ||
            top.peak - top.base <= highest_step_) &&
           std::ranges::none_of(spans_, buries);
  };
  return !may_be_floor(span) && std::ranges::none_of(spans_, [&](const SolidSpan& other) {
    return may_be_floor(other) && other.top + ample_headroom_ > span.bottom &&
           (other.partial ? other.bottom : other.top_low) < span.top;
  });
}

bool Surveyor::IsOnePatch() const {
  for (const SolidSpan& span : spans_) {
    const auto hides = [&](const SolidSpan& other) {
      return &other != &span && !other.partial && other.top_low >= span.top &&
             std::max(other.bottom, other.bottom_high) <= span.bottom;
    };
    if (span.moving || std::ranges::any_of(spans_, hides)) continue;
    if (span.partial && IsOutOfTheWay(span)) continue;
    if (span.partial) return false;
    for (const SolidSpan& below : spans_) {
      if (&below == &span || below.moving || below.top > span.top) continue;
      const bool planes_cross = below.top - span.top_low > kSurveyRounding;
      // Under a low ceiling it matters where in the patch the headroom is least.
      const double least = span.bottom - below.top;
      const double most = std::max(span.bottom, span.bottom_high) - below.top_low;
      const bool tight = Millimetres(most) >= least_headroom_mm_ && least < ample_headroom_;
      if (planes_cross || (tight && most - least > kUneven)) return false;
    }
  }
  return true;
}

CellRect Surveyor::LowerPart(const Rect& cell_area, const CellRect& subcells) const {
  const double patch = (cell_area.max.x - cell_area.min.x) / kSubcells * least_patch_;
  CellRect lower = subcells;
  for (const SolidSpan& span : spans_) {
    if (!span.partial || span.moving) continue;
    for (const auto& [metres, axis] :
         {std::pair(&Vec2::x, &Cell::x), std::pair(&Vec2::y, &Cell::y)}) {
      const double begin = (span.extent.min.*metres - cell_area.min.*metres) / patch;
      const double end = (span.extent.max.*metres - cell_area.min.*metres) / patch;
      for (const int border : {Floor(begin), -Floor(-end)}) {
        const int64_t cut = int64_t{border} * least_patch_;
        if (cut <= subcells.min.*axis || cut > subcells.max.*axis) continue;
        lower.max.*axis = static_cast<int>(cut) - 1;
        return lower;
      }
    }
  }
  const Cell size = subcells.max - subcells.min + Cell{1, 1};
  int Cell::* axis = size.x >= size.y ? &Cell::x : &Cell::y;
  lower.max.*axis = subcells.min.*axis + size.*axis / least_patch_ / 2 * least_patch_ - 1;
  return lower;
}

bool Surveyor::IsGentle(const SolidSpan& span) const { return SlopeOf(span) <= steepest_slope_; }

bool Surveyor::HasOneKindOfSlope(const SolidSpan& span) const {
  for (ProfileId profile = 0; profile < editor_.map().profiles().size(); ++profile) {
    const int32_t limit = editor_.map().walk_limits(profile).slope_permille;
    if (Saturated(span.least_slope) <= limit && Saturated(span.greatest_slope) > limit)
      return false;
  }
  return true;
}

bool Surveyor::MayHaveCracks(const Rect& area) {
  // A crack lies between the ends of two shapes.
  ListSpans(Grown(area, widest_crack_), *outer_cache_, before_);
  std::erase_if(before_, [&](const SolidSpan& span) {
    return !span.partial || span.slab || span.least_slope > steepest_slope_;
  });
  // They are in order of height.
  return std::ranges::adjacent_find(before_, [&](const SolidSpan& upper, const SolidSpan& lower) {
           return upper.bottom - lower.top <= highest_step_;
         }) != before_.end();
}

void Surveyor::FillCracks(const Rect& area) {
  const Vec2 size = area.max - area.min;
  if (!look_for_cracks_ || std::min(size.x, size.y) >= widest_crack_) return;
  const size_t real = spans_.size();
  FillCrackAcross(area, &Vec2::x);
  FillCrackAcross(area, &Vec2::y);
  if (spans_.size() > real && !MayHaveCracks(area)) spans_.resize(real);
}

void Surveyor::FillCrackAcross(const Rect& area, double Vec2::* axis) {
  double Vec2::* along = axis == &Vec2::x ? &Vec2::y : &Vec2::x;
  const double reach = widest_crack_ - (area.max.*axis - area.min.*axis);
  if (reach <= 0) return;
  const auto has_floor_at = [&](double low, double top) {
    return std::ranges::any_of(spans_, [&](const SolidSpan& span) {
      return span.top >= low - kUneven && span.bottom <= top && IsGentle(span);
    });
  };
  // A floor that goes on across the area is no rim of a crack.
  const auto list_rims = [&](double from, double to, std::vector<SolidSpan>& rims) {
    Rect side = area;
    side.min.*axis = from;
    side.max.*axis = to;
    ListSpans(side, *outer_cache_, rims);
    std::erase_if(rims, [&](const SolidSpan& rim) {
      return !IsGentle(rim) || has_floor_at(rim.top_low, rim.top);
    });
    return !rims.empty();
  };
  if (!list_rims(area.min.*axis - reach, area.min.*axis, before_) ||
      !list_rims(area.max.*axis, area.max.*axis + reach, after_))
    return;
  for (const SolidSpan& a : before_) {
    for (const SolidSpan& b : after_) {
      if (std::abs(a.top - b.top) > highest_step_ ||
          b.extent.min.*axis - a.extent.max.*axis > widest_crack_)
        continue;
      const double top = std::min(a.top, b.top);
      SolidSpan fill = {.bottom = std::min(std::max(a.bottom, b.bottom), top - kSurveyRounding),
                        .top = top,
                        .top_low = top,
                        .extent = area};
      fill.extent.min.*along = std::max(a.extent.min.*along, b.extent.min.*along);
      fill.extent.max.*along = std::min(a.extent.max.*along, b.extent.max.*along);
      fill.partial = fill.extent.min.*along > area.min.*along + kInset ||
                     fill.extent.max.*along < area.max.*along - kInset;
      if (fill.extent.min.*along < fill.extent.max.*along &&
          !has_floor_at(std::min(a.top_low, b.top_low), top))
        spans_.push_back(fill);
    }
  }
}

Column Surveyor::Floors(const Rect& area) {
  SortByHeight(spans_);  // With what fills cracks.
  floors_.clear();
  int32_t ceiling_mm = Surface::kSky;
  for (auto span = spans_.begin(); span != spans_.end(); ++span) {
    if (ceiling_mm - Millimetres(span->top) >= least_headroom_mm_) {
      // Another span of the same mesh may be the slope's own underside.
      const auto base = std::find_if(span + 1, spans_.end(), [&](const SolidSpan& below) {
        return IsGentle(below) && (!below.shape || below.shape != span->shape);
      });
      // Where two tops cross within the smallest patch, neither plane holds all over it.
      if (span + 1 != spans_.end() && (span + 1)->top - span->top_low > kSurveyRounding)
        span->partial = true;
      floors_.push_back(TopOf(*span, area, base != spans_.end() ? base->top_low : -kInfinity));
      floors_.back().ceiling_mm = ceiling_mm;
    }
    ceiling_mm = std::min(ceiling_mm, Millimetres(span->bottom));
  }
  Column column;
  for (const Surface& floor : std::views::reverse(floors_)) column.Add(floor);
  return column;
}

}  // namespace foothold::nav
