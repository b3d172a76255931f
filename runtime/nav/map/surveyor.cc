#include "foothold/nav/surveyor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/core/math.h"

namespace foothold::nav {
namespace {

// A hair over 1 mm, so that rounding does not decide the case of exactly 1 mm.
constexpr double kInset = 0.001 + 1e-9;

int16_t Saturated(double metres) {
  return static_cast<int16_t>(std::clamp(Millimetres(metres), -32000, 32000));
}

double LeastStep(const NavMap& map) {
  double least = kInfinity;
  for (const Profile& profile : map.profiles()) least = std::min(least, profile.body.step_height);
  return least;
}

// A step between cells is measured at the middle of their side, but a body may cross anywhere along
// it. Returns the share of `rise` that a plane can keep, hanging from its highest corner, so that a
// side that is too high at one end is too high in the middle. That corner is `excess` too high.
double ShareOfRise(Vec2 rise, double excess) {
  constexpr double kRounding = 0.002;
  // Any less would raise the lowest side out of reach too.
  if (excess <= 2 * kRounding) return 1;
  const Vec2 fall = {std::abs(rise.x), std::abs(rise.y)};
  double deepest_middle = std::max(fall.x, fall.y) / 2;
  if (fall.x < excess) deepest_middle = std::max(deepest_middle, fall.x + fall.y / 2);
  if (fall.y < excess) deepest_middle = std::max(deepest_middle, fall.y + fall.x / 2);
  return deepest_middle > excess - kRounding ? (excess - kRounding) / deepest_middle : 1;
}

// The top of `span`, which stands on something of height `base`.
Surface TopOf(const SolidSpan& span, double base, const NavMap& map) {
  const int16_t slope = Saturated(Length(span.top_gradient));
  if (slope == 0) return {.floor_mm = Millimetres(span.top)};
  // A face that covers part of the cell must not be extended below where it really ends.
  Vec2 rise = span.top_gradient * map.grid().cell_size;
  const double full_rise = std::abs(rise.x) + std::abs(rise.y);
  const double real_rise = std::clamp(span.top - std::max(span.top_low, base), 0.0, full_rise);
  rise = rise * (real_rise / full_rise);
  rise = rise * ShareOfRise(rise, span.top - base - LeastStep(map));
  return {.floor_mm = Millimetres(span.top - (std::abs(rise.x) + std::abs(rise.y)) / 2),
          .rise_x_mm = Saturated(rise.x),
          .rise_y_mm = Saturated(rise.y),
          .slope_permille = slope,
          .relief_mm = Saturated(span.top - base)};
}

// Whether a face that is too steep for `body` stands uphill of `area`, a step above `base`.
bool StaysSteep(const CollisionWorld& world, const Rect& area, Vec2 uphill, double base,
                const MoverSettings& body) {
  const double height = base + body.step_height + kInset;
  const double reach = Distance(area.min, area.max) / 2 + body.step_height + body.radius;
  // A shape that is not over the area could change without its being surveyed again, so it neither
  // counts nor hides one that does.
  std::vector<ShapeHandle> shapes;
  world.ShapesIn({WithZ(area.min, height), WithZ(area.max, height)}, {}, shapes);
  std::optional<Hit> first;
  for (const ShapeHandle shape : shapes) {
    const std::optional<Hit> hit = world.Raycast(WithZ((area.min + area.max) / 2, height),
                                                 WithZ(uphill * reach, 0), {.only_shape = shape});
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  return first && first->normal.z < Cos(body.max_slope_radians);
}

// The foot of a high, steep thing is no step, however little of it is over the cell.
void AddReliefBeyond(const CollisionWorld& world, const NavMap& map, const Rect& area,
                     const SolidSpan& span, double base, Surface& surface) {
  for (ProfileId profile = 0; profile < map.profiles().size(); ++profile) {
    const WalkLimits& limits = map.walk_limits(profile);
    if (surface.slope_permille > limits.slope_permille && surface.relief_mm <= limits.step_mm &&
        StaysSteep(world, area, Normalized(span.top_gradient), base, map.profile(profile).body)) {
      surface.relief_mm = Saturated(Metres(limits.step_mm + 1));
    }
  }
}

// Of the floors that the footprint touches there, the highest. Of those, the farthest ahead.
std::optional<Location> FloorToBlame(const NavMap& map, const Snag& snag) {
  constexpr double kMargin = 0.01;
  const Grid& grid = map.grid();
  const WalkLimits& limits = map.walk_limits(snag.profile);
  const double radius = map.profile(snag.profile).footprint() + kMargin;
  const Vec2 place = snag.feet.xy();
  const int32_t waist_mm = Millimetres(snag.feet.z) + limits.height_mm / 2;
  std::optional<Location> culprit;
  std::pair<int32_t, double> worst;
  const Vec2 corner = {radius, radius};
  grid.Clip({grid.CellAt(place - corner), grid.CellAt(place + corner)}).ForEach([&](Cell cell) {
    if (Distance(place, NearestIn(grid.Area({cell, cell}), place)) > radius) return;
    for (int layer = 0; const Surface* floor = map.surface({cell, layer}); ++layer) {
      if (*floor == Surface{} || !limits.CanStand(*floor) || floor->ceiling_mm < waist_mm ||
          floor->floor_mm - floor->tilt_mm() > waist_mm)
        continue;
      const std::pair blame = {floor->floor_mm + floor->tilt_mm(),
                               Dot(grid.Centre(cell) - place, snag.heading)};
      if (culprit && blame <= worst) continue;
      culprit = {cell, layer};
      worst = blame;
    }
  });
  return culprit;
}

}  // namespace

Surveyor::Surveyor(const CollisionWorld& world, MapEditor& editor)
    : world_(world), editor_(editor) {
  for (ProfileId profile = 0; profile < editor.map().profiles().size(); ++profile) {
    least_headroom_mm_ = std::min(least_headroom_mm_, editor.map().walk_limits(profile).height_mm);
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

void Surveyor::Learn(std::span<const Snag> snags) {
  const NavMap& map = editor_.map();
  // Agents that met the same snag must blame the same floor, so nothing is edited until all have.
  std::vector<std::pair<Location, int32_t>> culprits;
  for (const Snag& snag : snags) {
    if (const std::optional<Location> at = FloorToBlame(map, snag))
      culprits.emplace_back(*at, map.walk_limits(snag.profile).step_mm);
  }
  for (const auto& [at, step_mm] : culprits) {
    Column column;
    for (int layer = 0; const Surface* known = map.surface({at.cell, layer}); ++layer) {
      Surface surface = *known;
      if (layer == at.layer) {
        const int16_t relief_mm =
            surface.slope_permille == kSnaggedSlope ? surface.relief_mm : int16_t{0};
        surface.slope_permille = kSnaggedSlope;
        surface.relief_mm = std::max(relief_mm, Saturated(Metres(step_mm + 1)));
      }
      column.Add(surface);
    }
    editor_.SetColumn(at.cell, column);
  }
}

void Surveyor::SurveyNew(const CellRect& cells) {
  constexpr int kSmallSide = 4;
  const Cell extent = cells.max - cells.min;
  // A new map is plain ground. Only the endless ground is known to lie under all of the cells: a
  // slab whose top is as high may end among them.
  if (Survey(cells) == Column::Plain() && spans_.size() == 1 && spans_[0].bottom == -kInfinity)
    return;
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
  const Rect whole = grid.Area(cells);
  const double inset = std::min(kInset, grid.cell_size / 4);
  const Rect area = {whole.min + Vec2{inset, inset}, whole.max - Vec2{inset, inset}};
  world_.SpansOver(area, spans_);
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
      surface = TopOf(span, base, editor_.map());
      AddReliefBeyond(world_, editor_.map(), area, span, base, surface);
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
