// Tests eight boxes at once, in floats, with the vector instructions that every x86-64 has.
#ifndef FOOTHOLD_RUNTIME_GEOMETRY_EIGHT_BOXES_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_EIGHT_BOXES_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "foothold/core/vec.h"

namespace foothold {

// The lower corner and the negated upper one, so that all six sides compare the same way.
using Sides = std::array<float, 6>;
using EightBoxes = std::array<std::array<float, 8>, 6>;  // By side, then by box.

// Rounding keeps order, so boxes that meet still meet as floats.
inline Sides SidesOf(const Aabb& box) {
  return {static_cast<float>(box.min.x),  static_cast<float>(box.min.y),
          static_cast<float>(box.min.z),  static_cast<float>(-box.max.x),
          static_cast<float>(-box.max.y), static_cast<float>(-box.max.z)};
}

namespace lanes {

using Floats = float __attribute__((vector_size(16)));
using Flags = int32_t __attribute__((vector_size(16)));

inline Floats All(float value) { return Floats{value, value, value, value}; }

inline Floats Load(const float* four) {
  Floats loaded;
  std::memcpy(&loaded, four, sizeof(loaded));
  return loaded;
}

// One bit for each flag that is set.
inline uint32_t Bits(Flags flags) {
#ifdef __SSE__
  return static_cast<uint32_t>(__builtin_ia32_movmskps(reinterpret_cast<Floats>(flags)));
#else
  return static_cast<uint32_t>((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
#endif
}

}  // namespace lanes

class BoxRegion {
 public:
  explicit BoxRegion(const Aabb& box) {
    const auto limit = [](double value) { return lanes::All(static_cast<float>(value)); };
    limits_ = {limit(box.max.x),  limit(box.max.y),  limit(box.max.z),
               limit(-box.min.x), limit(-box.min.y), limit(-box.min.z)};
  }

  const BoxRegion& bounds() const { return *this; }

  // One bit for each box that the region intersects, or misses only by rounding.
  uint32_t Meeting(const EightBoxes& boxes) const {
    const auto four_from = [&](size_t box) {
      const auto within = [&](size_t side) {
        return lanes::Load(&boxes[side][box]) <= limits_[side];
      };
      return lanes::Bits(within(0) & within(1) & within(2) & within(3) & within(4) & within(5));
    };
    return four_from(0) | four_from(4) << 4;
  }

 private:
  std::array<lanes::Floats, 6> limits_;
};

// The segment from `origin` to `origin + motion`, for a slab test: on each axis, an interval of the
// segment lies between a box's two sides, and it hits the box if the three intervals overlap.
class LineRegion {
 public:
  // `bounds` must contain the segment.
  LineRegion(const Vec3& origin, const Vec3& motion, const BoxRegion& bounds)
      : bounds_(bounds),
        axes_{Axis(0, origin.x, motion.x), Axis(1, origin.y, motion.y),
              Axis(2, origin.z, motion.z)} {}

  const BoxRegion& bounds() const { return bounds_; }

  // One bit for each box that the line intersects, or misses only by rounding.
  uint32_t Meeting(const EightBoxes& boxes) const {
    const auto four_from = [&](size_t box) {
      lanes::Floats enter = lanes::All(0);
      lanes::Floats exit = lanes::All(-1);  // Negated.
      const auto narrow = [&](const Axis& axis) {
        const lanes::Floats in = (lanes::Load(&boxes[axis.near][box]) + axis.to_near) * axis.pace;
        const lanes::Floats out = (lanes::Load(&boxes[axis.far][box]) + axis.to_far) * axis.pace;
        enter = in > enter ? in : enter;
        exit = out > exit ? out : exit;
      };
      narrow(axes_[0]);
      narrow(axes_[1]);
      narrow(axes_[2]);
      return lanes::Bits(enter <= -exit);
    };
    return four_from(0) | four_from(4) << 4;
  }

 private:
  struct Axis {
    Axis(size_t axis, double origin, double motion)
        : near(axis + 3 * static_cast<size_t>(std::signbit(motion))),
          far(2 * axis + 3 - near),
          pace(lanes::All(1 / (static_cast<float>(std::abs(motion)) + 1e-20F))) {
      // Several times what rounding to floats can lose.
      const double margin = 1e-6 * (1 + std::abs(origin) + std::abs(motion));
      const double along = origin * std::copysign(1.0, motion);
      to_near = lanes::All(static_cast<float>(-along - margin));
      to_far = lanes::All(static_cast<float>(along - margin));
    }

    size_t near;  // The side that the line comes to first.
    size_t far;
    lanes::Floats pace;     // The fraction of the motion that a metre takes.
    lanes::Floats to_near;  // Added to a side, these give its distance from the origin.
    lanes::Floats to_far;
  };

  BoxRegion bounds_;
  std::array<Axis, 3> axes_;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_EIGHT_BOXES_H_
