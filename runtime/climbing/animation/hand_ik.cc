#include "foothold/climbing/hand_ik.h"

#include <algorithm>
#include <cmath>

#include "foothold/core/math.h"

namespace foothold::climbing {
namespace {

constexpr double kNoLength = 1e-9;

// A unit vector square to the unit `axis`, toward `hint` if that has such a part.
Vec3 SquareTo(const Vec3& axis, const Vec3& hint) {
  for (const Vec3& toward : {hint, Vec3{0, 0, -1}}) {
    const Vec3 rest = toward - axis * Dot(toward, axis);
    if (Length(rest) > kNoLength) return Normalized(rest);
  }
  return {1, 0, 0};
}

Quat TurnBetween(const Vec3& from, const Vec3& to) {
  const Vec3 axis = Cross(from, to);
  return Quat::FromAxisAngle(SquareTo(Normalized(from), axis), Atan2(Length(axis), Dot(from, to)));
}

}  // namespace

SolvedArm SolveTwoBone(const Arm& arm, const LimbTarget& target) {
  const double upper = Distance(arm.shoulder, arm.elbow);
  const double lower = Distance(arm.elbow, arm.hand);
  if (target.weight <= 0 || upper < kNoLength || lower < kNoLength) return {arm};

  const Vec3 wanted = Lerp(arm.hand, target.anchor, target.weight) - arm.shoulder;
  const Vec3 direction = Normalized(Length(wanted) > kNoLength ? wanted : arm.elbow - arm.shoulder);
  const double reach =
      std::clamp(Length(wanted), std::max(std::abs(upper - lower), kNoLength), upper + lower);
  // The elbow lies on the circle where the spheres about the shoulder and the hand meet.
  const double along = (reach * reach + upper * upper - lower * lower) / (2 * reach);
  const double out = std::sqrt(std::max(upper * upper - along * along, 0.0));
  const Vec3 bend =
      SquareTo(direction, SquareTo(Normalized(arm.hand - arm.shoulder), arm.elbow - arm.shoulder));
  const Arm solved = {arm.shoulder, arm.shoulder + direction * along + bend * out,
                      arm.shoulder + direction * reach};
  return {solved, TurnBetween(arm.elbow - arm.shoulder, solved.elbow - solved.shoulder),
          TurnBetween(arm.hand - arm.elbow, solved.hand - solved.elbow)};
}

SolvedArms SolveHands(const Frame& frame, const Arm& left, const Arm& right) {
  return {SolveTwoBone(left, frame.limb(Limb::kLeftHand)),
          SolveTwoBone(right, frame.limb(Limb::kRightHand))};
}

}  // namespace foothold::climbing
