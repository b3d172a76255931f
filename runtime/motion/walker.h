#ifndef FOOTHOLD_RUNTIME_MOTION_WALKER_H_
#define FOOTHOLD_RUNTIME_MOTION_WALKER_H_

#include <algorithm>
#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold {

// A map rounds heights to millimetres, and may offer a way under a ceiling that is this much too
// low, in metres. So the mover keeps that much less skin above its head.
inline constexpr double kHeadroomRounding = 0.0025;
constexpr double SkinOverhead(double skin) {
  return skin > kHeadroomRounding ? skin - kHeadroomRounding : std::min(skin, 0.0);
}

// Lengths below this, in metres, are rounding.
inline constexpr double kNegligible = 1e-6;
// In metres. A walk takes time in proportion to its length, so its length is limited.
inline constexpr double kLongestWalk = 10'000;

// Cos() with a cache of the last result, since every move needs the cosine of the same slope limit.
double SlopeCosine(double radians);

// The basic moves of one capsule through one world. A Walker stores no position, and is temporary.
class Walker {
 public:
  // The outcome of a straight walk.
  struct AdvanceResult {
    Vec3 feet;
    Vec2 left;                    // What remains of the displacement.
    std::optional<Hit> obstacle;  // What stopped the walk.
    Vec2 away;                    // The obstacle's horizontal unit normal.
  };

  // The outcome of Slide().
  struct SlideResult {
    Vec3 feet;
    std::optional<Hit> stop;  // The hit that ended the slide early.
  };

  // The capsule is the settings' with `skin` added at the sides and on top.
  Walker(const CollisionWorld& world, const MoverSettings& settings, double skin);

  Capsule At(const Vec3& feet) const { return {feet, radius_, height_}; }
  std::optional<Hit> Sweep(const Vec3& feet, const Vec3& motion) const {
    return world_->Sweep(At(feet), motion, settings_->filter);
  }
  bool IsWalkable(const Vec3& normal) const { return normal.z >= least_normal_z_; }

  // The first part of `displacement`, short enough that no hole or step is passed over unnoticed.
  Vec2 FirstPiece(Vec2 displacement) const;
  // How far a walkable slope can fall over `displacement`.
  double SteepestDrop(Vec2 displacement) const;

  // Walks straight, up walkable slopes and, if `on_foot`, up steps. It never descends to follow the
  // ground, and may end above a step's edge.
  AdvanceResult Advance(const Vec3& feet, Vec2 displacement, bool on_foot) const;

  // True if a capsule at `feet` can rest on the contact: a walkable slope, or the edge of a step.
  bool Supports(const Vec3& feet, const Hit& contact) const;
  // The surface that would support the capsule within `depth` below it. The hit's fraction is of
  // `depth`.
  std::optional<Hit> FindSupport(const Vec3& feet, double depth) const;

  // Slides along whatever the capsule hits, until it is wedged or `stops_at(feet, hit)` is true.
  template <typename StopsAt>
  SlideResult Slide(Vec3 feet, Vec3 motion, const QueryFilter& filter,
                    const StopsAt& stops_at) const {
    constexpr int kMostTurns = 4;
    std::optional<Hit> previous;
    for (int turn = 0; turn < kMostTurns; ++turn) {
      const std::optional<Hit> hit = world_->Sweep(At(feet), motion, filter);
      if (!hit) return {feet + motion};
      feet += motion * hit->fraction;
      motion = Deflected(motion * (1 - hit->fraction), *hit, previous);
      previous = hit;
      if (stops_at(feet, *hit) || LengthSquared(motion) < 1e-18) break;
    }
    return {feet, previous};
  }

 private:
  // A plane to walk on.
  struct Tread {
    Vec2 Gradient() const { return -normal.xy() / normal.z; }
    double HeightAt(Vec2 place) const { return point.z + Dot(Gradient(), place - point.xy()); }

    Vec3 point;
    Vec3 normal;
  };

  // Projects `motion` onto the surface that was hit. If the result would enter the previous
  // surface, projects it onto the crease between the two instead.
  static Vec3 Deflected(const Vec3& motion, const Hit& hit, const std::optional<Hit>& previous);

  // The walkable face beyond the contact, if the capsule may step up onto it.
  std::optional<Tread> TreadBeyond(const Vec3& feet, const Hit& contact) const;
  // TreadBeyond() for a capsule that rests on one rim of a crack, and hits the other rim.
  std::optional<Tread> TreadAcrossCrack(const Vec3& feet, const Hit& contact) const;
  // The walkable face of the touched shape that begins at the contact, below `from_z`. Another
  // shape's face will not do: its plane may pass under the contact.
  std::optional<Tread> FaceAt(const Hit& contact, double from_z) const;
  // A level tread where the steep face at the contact ends below `from_z`, in a ridge or a floor.
  std::optional<Tread> TopBehind(const Hit& contact, double from_z) const;
  bool HasFloorWithinStep(const Hit& contact, const Tread& tread) const;
  // The horizontal extent of a steep face that is as high as a step.
  double StepDepth() const;
  std::optional<Hit> LookDown(Vec2 place, double from_z, double to_z) const;

  const CollisionWorld* world_;
  const MoverSettings* settings_;
  double radius_;
  double height_;
  double least_normal_z_;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_MOTION_WALKER_H_
