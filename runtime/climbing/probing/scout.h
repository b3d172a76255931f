#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_SCOUT_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_SCOUT_H_

#include <algorithm>
#include <optional>

#include "runtime/climbing/character.h"
#include "runtime/climbing/definitions/profile.h"
#include "runtime/climbing/inspection.h"
#include "runtime/climbing/probing/metered_world.h"
#include "runtime/climbing/trajectory.h"
#include "runtime/core/math.h"
#include "runtime/core/vec.h"
#include "runtime/motion/mover.h"

namespace foothold::climbing {

inline constexpr Vec3 kUp = {0, 0, 1};
// A move that is longer than this, in metres, is refused.
inline constexpr double kLongestMove = 1000;
// No more speed than this, in metres a second, is asked for or handed on.
inline constexpr double kFastestMove = 1000;

inline double HeadingOf(Vec2 direction) { return Atan2(direction.y, direction.x); }
inline Vec2 DirectionOf(double heading) { return {Cos(heading), Sin(heading)}; }
constexpr Vec2 LeftOf(Vec2 direction) { return {-direction.y, direction.x}; }
inline double AngleBetween(const Vec3& a, const Vec3& b) {
  const double across = Length(Cross(a, b));
  // Most tops are level.
  return across == 0 && Dot(a, b) > 0 ? 0 : Atan2(across, Dot(a, b));
}

// A body that rests against something touches it, and rounding would make that a hit. So the checks
// use a capsule that is thinner all round by this much, and the execution by twice as much.
inline double SlackOf(const MoverSettings& settings) {
  return std::min(1e-4, settings.radius / 100);
}
// The mover's capsule, skin included, less `slack` all round.
Capsule Slimmed(const MoverSettings& settings, const Vec3& feet, double slack);

// The part of an action's time in which the capsule is compact.
struct CompactSpan {
  double start = kInfinity;
  double end = kInfinity;

  bool ever() const { return start <= 1; }
};

// How far from the capsule's axis, and how high above its feet, obstacles are looked for.
struct Reach {
  double distance = 0;
  double height = 0;
};

// Somewhere to stand.
struct Footing {
  Vec3 feet;
  Hit floor;  // Under the capsule's axis.
};

// Asks one world about one character, within its budget of queries. It lives for a probe.
class Scout {
 public:
  // All must outlive it.
  Scout(const CollisionWorld& world, const Profile& profile, const Character& character,
        Capture* capture = nullptr);

  const MeteredWorld& world() const { return world_; }
  const Profile& profile() const { return profile_; }
  const MoverSettings& standing() const { return standing_; }
  Capture* capture() const { return capture_; }
  // The radius with its skin.
  double footprint() const { return standing_.radius + standing_.skin; }
  // The profile's, unless it was extended.
  const Reach& reach() const { return reach_; }
  void Extend(const Reach& least) {
    reach_ = {std::max(reach_.distance, least.distance), std::max(reach_.height, least.height)};
  }
  ProbeWork& work() { return work_; }
  ProbeWork Work() const;

  // Of one shape if `only` is set, and otherwise of the world.
  std::optional<Hit> Ray(const Vec3& origin, const Vec3& motion, ShapeHandle only = {}) const;
  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion, ShapeHandle only = {}) const;

  Capsule Body(const Vec3& feet, bool compact) const;
  std::optional<Contact> Overlap(const Vec3& feet, bool compact) const;
  // Whether a face is level enough to be a top.
  bool IsUsable(const Vec3& normal) const;
  // Where the capsule rests if it is lowered from `from` by up to `depth`, if there is a floor
  // under its axis there that it can stand on.
  std::optional<Footing> FindFooting(const Vec3& from, double depth, bool compact) const;
  // The same from a step above `expected` to `depth` below it.
  std::optional<Footing> FindFootingAbout(const Vec3& expected, double depth, bool compact) const;
  bool IsClear(const Trajectory& trajectory, const CompactSpan& compact) const;

 private:
  bool IsClear(const Trajectory& trajectory, double from_time, double to_time, bool compact) const;

  MeteredWorld world_;
  const Profile& profile_;
  MoverSettings standing_;
  Reach reach_;
  Capture* capture_;
  double least_floor_normal_;
  ProbeWork work_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_SCOUT_H_
