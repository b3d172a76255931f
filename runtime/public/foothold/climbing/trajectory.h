// The path of the feet during an action.
//
// It is a polyline, even where it approximates a curve. The probe and the running action sweep the
// capsule along the same legs, so the character travels exactly the path that was checked.
#ifndef FOOTHOLD_CLIMBING_TRAJECTORY_H_
#define FOOTHOLD_CLIMBING_TRAJECTORY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "foothold/core/bounded_vector.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// Goes from 0 to 1, with zero slope at both ends.
constexpr double SmoothStep(double t) { return t * t * (3 - 2 * t); }

struct Trajectory {
  static constexpr int kMostLegs = 64;

  // How time maps to progress. Both run from 0 to 1.
  enum class Timing : uint8_t { kSteady, kEased, kEachLegEased };

  struct Knot {
    Vec3 point;
    double progress = 0;  // Strictly increasing, from 0 at the first knot to 1 at the last.
  };

  // Passes through the points, easing in and out once. Requires from 2 to kMostLegs + 1 points.
  static Trajectory Ease(std::span<const Vec3> points);
  static Trajectory Ease(const Vec3& from, const Vec3& to);
  // A parabola that peaks `apex` above the straight line, in `legs` chords.
  static Trajectory Arc(const Vec3& from, const Vec3& to, double apex, int legs);
  // Rises to the height `z`, crosses, and descends. The longer of rise and descent gets more time.
  static Trajectory Lift(const Vec3& from, const Vec3& to, double z);

  // How far above the straight line an Arc() of apex 1 is, at `progress`.
  static double ArcRise(double progress, int legs);

  const Vec3& start() const { return knots[0].point; }
  const Vec3& end() const { return knots.back().point; }
  double ProgressAt(double time) const;
  Vec3 PointAt(double progress) const;
  Vec3 At(double time) const { return PointAt(ProgressAt(time)); }

  // Calls visit(point) for each knot between the two times, and then for the position at `to_time`.
  // Stops and returns false as soon as `visit` returns false.
  template <typename Visit>
  bool ForEachStop(double from_time, double to_time, const Visit& visit) const {
    const double from = ProgressAt(from_time);
    const double to = ProgressAt(to_time);
    for (const Knot& knot : knots) {
      if (knot.progress > from && knot.progress < to && !visit(knot.point)) return false;
    }
    return visit(PointAt(to));
  }

  // Whether the timing is known, and there are two knots or more with valid progress.
  bool IsSound() const;

  Timing timing = Timing::kSteady;
  BoundedVector<Knot, kMostLegs + 1> knots;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_TRAJECTORY_H_
