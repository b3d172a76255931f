#include "foothold/climbing/trajectory.h"

#include <array>
#include <cmath>

namespace foothold::climbing {
namespace {

constexpr double Parabola(double progress) { return 4 * progress * (1 - progress); }

// The knot that ends the leg on which `progress` lies.
size_t LegEnd(const Trajectory& trajectory, double progress) {
  size_t end = 1;
  while (end + 1 < trajectory.knots.size() && trajectory.knots[end].progress <= progress) ++end;
  return end;
}

}  // namespace

Trajectory Trajectory::Ease(std::span<const Vec3> points) {
  FOOTHOLD_CHECK(points.size() >= 2, "a trajectory has two points or more");
  // Keeps the progress rising across a leg of no length.
  constexpr double kLeastLength = 1e-6;
  Trajectory trajectory = {Timing::kEased};
  double length = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    if (i > 0) length += std::max(Distance(points[i - 1], points[i]), kLeastLength);
    trajectory.knots.push_back({points[i], length});
  }
  for (Knot& knot : trajectory.knots) knot.progress /= length;
  return trajectory;
}

Trajectory Trajectory::Ease(const Vec3& from, const Vec3& to) { return Ease(std::array{from, to}); }

Trajectory Trajectory::Arc(const Vec3& from, const Vec3& to, double apex, int legs) {
  FOOTHOLD_CHECK(legs >= 1 && legs <= kMostLegs, "an arc has from 1 to 64 legs");
  Trajectory trajectory = {Timing::kSteady};
  for (int leg = 0; leg < legs; ++leg) {
    const double progress = static_cast<double>(leg) / legs;
    trajectory.knots.push_back(
        {Lerp(from, to, progress) + Vec3{0, 0, apex * Parabola(progress)}, progress});
  }
  trajectory.knots.push_back({to, 1});
  return trajectory;
}

Trajectory Trajectory::Lift(const Vec3& from, const Vec3& to, double z) {
  // A vault onto level ground is a rise, like a mantle.
  constexpr double kLevel = 0.5;
  const bool rises = to.z > from.z - kLevel;
  Trajectory trajectory = {Timing::kEachLegEased};
  trajectory.knots.push_back({from, 0});
  trajectory.knots.push_back({WithZ(from.xy(), z), rises ? 0.4 : 0.15});
  trajectory.knots.push_back({WithZ(to.xy(), z), rises ? 0.85 : 0.6});
  trajectory.knots.push_back({to, 1});
  return trajectory;
}

double Trajectory::ArcRise(double progress, int legs) {
  const double leg = std::min(std::floor(progress * legs), legs - 1.0);
  const double share = progress * legs - leg;
  return Parabola(leg / legs) * (1 - share) + Parabola((leg + 1) / legs) * share;
}

double Trajectory::ProgressAt(double time) const {
  if (time >= 1) return 1;
  if (timing == Timing::kSteady) return time;
  if (timing == Timing::kEased) return SmoothStep(time);
  const size_t leg_end = LegEnd(*this, time);
  const double from = knots[leg_end - 1].progress;
  const double span = knots[leg_end].progress - from;
  return from + span * SmoothStep((time - from) / span);
}

Vec3 Trajectory::PointAt(double progress) const {
  if (progress >= 1) return end();
  const size_t leg_end = LegEnd(*this, progress);
  const Knot& from = knots[leg_end - 1];
  const Knot& to = knots[leg_end];
  return Lerp(from.point, to.point, (progress - from.progress) / (to.progress - from.progress));
}

bool Trajectory::IsSound() const {
  if (timing > Timing::kEachLegEased || knots.size() < 2) return false;
  for (size_t i = 1; i < knots.size(); ++i) {
    if (!(knots[i].progress > knots[i - 1].progress)) return false;
  }
  return knots[0].progress == 0 && knots.back().progress == 1;
}

}  // namespace foothold::climbing
