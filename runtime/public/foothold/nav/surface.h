// The floors in one cell, and the tests of whether a profile can walk on them.
//
// Heights are whole millimetres, so that a crate trembling at rest does not change the map.
#ifndef FOOTHOLD_NAV_SURFACE_H_
#define FOOTHOLD_NAV_SURFACE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <span>

#include "foothold/core/archive.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/profile.h"

namespace foothold::nav {

// Saturates at 1000 km, which leaves room for sums.
inline int32_t Millimetres(double metres) { return Floor(metres * 1000 + 0.5); }
inline double Metres(int32_t millimetres) { return millimetres / 1000.0; }

// The top of something solid, as a plane across the cell, and the free space above it.
struct Surface {
  static constexpr int32_t kSky = 1'000'000'000;

  int32_t floor_mm = 0;  // At the cell's centre.
  int32_t ceiling_mm = kSky;
  int16_t rise_x_mm = 0;  // From one side of the cell to the other.
  int16_t rise_y_mm = 0;
  int16_t slope_permille = 0;
  int16_t relief_mm = 0;  // How far a sloping top rises above what it stands on.

  bool level() const { return rise_x_mm == 0 && rise_y_mm == 0; }
  // How far the highest corner lies above the centre.
  int32_t tilt_mm() const { return (std::abs(rise_x_mm) + std::abs(rise_y_mm)) / 2; }
  // The floor's height at the middle of the side that faces `step`.
  int32_t SideMm(Cell step) const {
    return floor_mm + (rise_x_mm * step.x + rise_y_mm * step.y) / 2;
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

// The surfaces over one cell, from the lowest. A wall is a cell whose lowest surface is its top.
class Column {
 public:
  static constexpr int kMaxLayers = 16;

  // Bare ground at z = 0, with no ceiling.
  static Column Plain() { return Column().Add({}); }
  static Column Wall(double height) { return Column().Add({.floor_mm = Millimetres(height)}); }

  // Surfaces beyond kMaxLayers are ignored, and so cannot be walked on.
  Column& Add(const Surface& surface) {
    if (size_ < kMaxLayers) surfaces_[size_++] = surface;
    return *this;
  }
  std::span<const Surface> surfaces() const { return std::span(surfaces_).first(size_); }

  bool operator==(const Column& other) const {
    return std::ranges::equal(surfaces(), other.surfaces());
  }
  void Persist(Archive& archive) {
    archive.Field("size", size_);
    if (!archive.Require(size_ <= kMaxLayers, "a cell has too many floors")) size_ = 0;
    for (Surface& surface : std::span(surfaces_).first(size_)) archive.Field("surface", surface);
  }

 private:
  uint8_t size_ = 0;
  std::array<Surface, kMaxLayers> surfaces_;
};

// A profile's limits, in the map's units.
struct WalkLimits {
  explicit WalkLimits(const Profile& profile);

  // A surface that is too steep still passes if it rises no more than a step.
  bool CanStand(const Surface& surface) const {
    return surface.ceiling_mm - surface.floor_mm - surface.tilt_mm() >= height_mm &&
           (surface.slope_permille <= slope_permille || surface.relief_mm <= step_mm);
  }
  // Whether the profile can step from `from` to `to`, a surface of the neighbour at offset `step`.
  bool CanStep(const Surface& from, Cell step, const Surface& to) const {
    return std::abs(from.SideMm(step) - to.SideMm(Cell{} - step)) <= step_mm && CanStand(to) &&
           std::min(from.ceiling_mm, to.ceiling_mm) - std::max(from.floor_mm, to.floor_mm) >=
               height_mm;
  }
  // Whether feet at the height `feet_mm` count as being on `surface`.
  bool IsOn(const Surface& surface, int32_t feet_mm) const {
    return std::abs(surface.floor_mm - feet_mm) <= step_mm + surface.tilt_mm() && CanStand(surface);
  }

  int32_t height_mm;
  int32_t step_mm;
  int32_t slope_permille;
  int32_t drop_mm;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SURFACE_H_
