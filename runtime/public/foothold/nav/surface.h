// A floor, and the tests of whether a profile can walk on it.
//
// Heights are whole millimetres, so that a crate trembling at rest does not change the map.
#ifndef FOOTHOLD_NAV_SURFACE_H_
#define FOOTHOLD_NAV_SURFACE_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "foothold/core/archive.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/profile.h"

namespace foothold::nav {

// Saturates at 1000 km, which leaves room for sums.
inline int32_t Millimetres(double metres) { return Floor(metres * 1000 + 0.5); }
inline double Metres(int32_t millimetres) { return millimetres / 1000.0; }

// The top of something solid, as a plane across a cell or a patch, and the free space above it.
struct Surface {
  static constexpr int32_t kSky = 1'000'000'000;

  int32_t floor_mm = 0;  // In the middle.
  int32_t ceiling_mm = kSky;
  int16_t rise_x_mm = 0;  // From one side to the other.
  int16_t rise_y_mm = 0;
  int16_t slope_permille = 0;
  int16_t relief_mm = 0;  // How far the shape of a sloping top rises above the floor below.

  bool level() const { return rise_x_mm == 0 && rise_y_mm == 0; }
  // How far the highest corner lies above the centre.
  int32_t tilt_mm() const { return (std::abs(rise_x_mm) + std::abs(rise_y_mm)) / 2; }
  // The floor's height at the point of `area` that is nearest to `place`. The floor covers `area`.
  double HeightMm(const Rect& area, Vec2 place) const {
    if (level()) return floor_mm;
    const Vec2 inside = NearestIn(area, place) - area.min;
    return floor_mm + rise_x_mm * (inside.x / (area.max.x - area.min.x) - 0.5) +
           rise_y_mm * (inside.y / (area.max.y - area.min.y) - 0.5);
  }

  bool operator==(const Surface&) const = default;
  void Persist(Archive& archive) {
    archive.Field("floor_mm", floor_mm).Field("ceiling_mm", ceiling_mm);
    archive.Field("rise_x_mm", rise_x_mm).Field("rise_y_mm", rise_y_mm);
    archive.Field("slope_permille", slope_permille).Field("relief_mm", relief_mm);
    archive.Require(-kSky <= floor_mm && floor_mm < ceiling_mm && ceiling_mm <= kSky,
                    "a floor is not below its ceiling");
  }
};

// A profile's limits, in the map's units.
struct WalkLimits {
  WalkLimits(const Profile& profile, double cell_size);

  // A surface that is too steep still passes if it rises no more than a step.
  bool CanStand(const Surface& surface) const {
    return surface.ceiling_mm - surface.floor_mm - surface.tilt_mm() >= height_mm &&
           (surface.slope_permille <= slope_permille || surface.relief_mm <= step_mm);
  }
  // Whether `surface` is a flat floor at that height, on which the profile can stand.
  bool IsFlatAt(const Surface& surface, int32_t floor_mm) const {
    return surface.floor_mm == floor_mm && surface.level() && CanStand(surface);
  }
  // The greatest difference in height between two floors that lie `gap` metres apart. A slope is
  // no step, nor part of one, and a map knows the edge of a sloping floor only to within a patch.
  double MostRiseMm(const Surface& a, const Surface& b, double gap) const {
    const int slope = std::min<int>(slope_permille, std::max(a.slope_permille, b.slope_permille));
    const double by_slope = gap * slope_permille + (slope > 0 ? 2 + 3 * least_patch * slope : 0);
    const auto walkable = [this](int own) { return own <= slope_permille ? own : 0; };
    const int beside_step = std::max(walkable(a.slope_permille), walkable(b.slope_permille));
    return std::max(step_mm + gap * beside_step, by_slope);
  }
  // How far above a floor a ceiling must be that lies `gap` metres to its side. The capsule is
  // round at both ends, and needs a little play to roll over an edge. Requires gap < 2 * radius.
  double HeadroomMm(double gap) const {
    constexpr double kPlayMm = 20;
    return height_mm + kPlayMm + 1000 * (std::sqrt(4 * radius * radius - gap * gap) - 2 * radius);
  }
  // Whether feet at the height `feet_mm` count as being on `surface`.
  bool IsOn(const Surface& surface, int32_t feet_mm) const {
    return std::abs(surface.floor_mm - feet_mm) <= step_mm + surface.tilt_mm() && CanStand(surface);
  }
  // The same for a body's real feet. On a stair the capsule rests on the edge of a higher tread.
  bool Bears(const Surface& surface, int32_t feet_mm) const {
    return IsOn(surface, std::clamp(surface.floor_mm, feet_mm - lift_mm, feet_mm));
  }

  int32_t height_mm;
  int32_t step_mm;
  int32_t slope_permille;
  int32_t drop_mm;
  int32_t lift_mm;  // How much more than a step the feet may be above the floor under them.
  // In metres.
  double radius;       // Of the footprint.
  double least_patch;  // The side of the smallest patch that a survey makes.
  double tread;        // Floors that lie nearer to each other than this make one step.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SURFACE_H_
