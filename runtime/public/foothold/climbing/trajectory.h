// The way that the feet go during an action.
//
// It is a line of straight legs, also where it follows a curve. The check before a start and every
// tick of the execution sweep those same legs, so what was found clear is what is travelled.
#ifndef FOOTHOLD_CLIMBING_TRAJECTORY_H_
#define FOOTHOLD_CLIMBING_TRAJECTORY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "foothold/core/bounded_vector.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// Rises from 0 to 1, and is level at both ends.
constexpr double SmoothStep(double t) { return t * t * (3 - 2 * t); }

struct Trajectory {
  static constexpr int kMostLegs = 64;

  // How time, from 0 to 1, becomes progress.
  enum class Timing : uint8_t { kSteady, kEased, kEachLegEased };

  struct Knot {
    Vec3 point;
    double progress = 0;  // Rising, from 0 at the first to 1 at the last.
  };

  // Through the points, with one smooth start and stop. Requires from 2 to kMostLegs + 1 of them.
  static Trajectory Ease(std::span<const Vec3> points);
  static Trajectory Ease(const Vec3& from, const Vec3& to);
  // A parabola that peaks `apex` above the straight line, in `legs` chords.
  static Trajectory Arc(const Vec3& from, const Vec3& to, double apex, int legs);
  // Up to the height `z`, across, and down. Most of the time goes to the longer of rise and
  // descent.
  static Trajectory Lift(const Vec3& from, const Vec3& to, double z);

  // How far above the straight line an Arc() of apex 1 is, at `progress`.
  static double ArcRise(double progress, int legs);

  const Vec3& start() const { return knots[0].point; }
  const Vec3& end() const { return knots.back().point; }
  double ProgressAt(double time) const;
  Vec3 PointAt(double progress) const;
  Vec3 At(double time) const { return PointAt(ProgressAt(time)); }

  // Calls visit(point) for each knot between two times and then for the place at the second, until
  // it returns false. Returns true if it never did.
  template <typename Visit>
  bool ForEachStop(double from_time, double to_time, const Visit& visit) const {
    const double from = ProgressAt(from_time);
    const double to = ProgressAt(to_time);
    for (const Knot& knot : knots) {
      if (knot.progress > from && knot.progress < to && !visit(knot.point)) return false;
    }
    return visit(PointAt(to));
  }

  // For one that was read from outside.
  bool IsSound() const;

  Timing timing = Timing::kSteady;
  BoundedVector<Knot, kMostLegs + 1> knots;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_TRAJECTORY_H_
