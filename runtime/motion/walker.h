#ifndef FOOTHOLD_RUNTIME_MOTION_WALKER_H_
#define FOOTHOLD_RUNTIME_MOTION_WALKER_H_

#include <optional>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold {

// Lengths below this, in metres, are rounding.
inline constexpr double kNegligible = 1e-6;
// In metres. A walk takes time in proportion to its length, so an absurd one must not go on.
inline constexpr double kLongestWalk = 10'000;

// Cos(), which remembers its last answer: every move asks for that of its slope limit.
double SlopeCosine(double radians);

// The elementary moves of one capsule through one world. It holds no position, and lives for a
// call.
class Walker {
 public:
  // The outcome of a straight walk.
  struct AdvanceResult {
    Vec3 feet;
    Vec2 left;                    // What remains of the displacement.
    std::optional<Hit> obstacle;  // What stopped it.
    Vec2 away;                    // The unit normal of that, on the ground plan.
  };

  // The outcome of a free motion.
  struct SlideResult {
    Vec3 feet;
    std::optional<Hit> stop;  // What ended it early.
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

  // Walks straight, up walkable slopes and, if it is `on_foot`, up steps. It never descends to
  // follow the ground, and may end above a step's edge.
  AdvanceResult Advance(const Vec3& feet, Vec2 displacement, bool on_foot) const;

  // True if a capsule at `feet` can rest on the contact: a walkable slope, or the edge of a step.
  bool Supports(const Vec3& feet, const Hit& contact) const;
  // What would bear the capsule if it sank by up to `depth`, with the fraction of that it would
  // sink.
  std::optional<Hit> FindSupport(const Vec3& feet, double depth) const;

  // Moves along whatever it meets, until it is wedged or `stops_at(feet, hit)`.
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

  // The part of `motion` along the surface that was hit, and along its crease with the previous one
  // if it would run into that.
  static Vec3 Deflected(const Vec3& motion, const Hit& hit, const std::optional<Hit>& previous);

  // The face onto which the contact leads, if the capsule may climb to it.
  std::optional<Tread> TreadBeyond(const Vec3& feet, const Hit& contact) const;
  // The same for a capsule that hangs on the rim of a step, and meets another rim.
  std::optional<Tread> TreadAcrossCrack(const Vec3& feet, const Hit& contact) const;
  // The walkable face of the touched shape that begins at the contact, below `from_z`. Another
  // shape's face will not do: its plane may pass under the contact.
  std::optional<Tread> FaceAt(const Hit& contact, double from_z) const;
  // A level tread where the steep face at the contact ends below `from_z`, in a ridge or a floor.
  std::optional<Tread> TopBehind(const Hit& contact, double from_z) const;
  bool HasFloorWithinStep(const Hit& contact, const Tread& tread) const;
  // How far, on the ground plan, a steep face as high as a step can reach.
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
