#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_QUERIES_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_QUERIES_H_

#include <algorithm>
#include <optional>

#include "foothold/climbing/character.h"
#include "foothold/climbing/inspection.h"
#include "foothold/climbing/profile.h"
#include "foothold/climbing/trajectory.h"
#include "foothold/core/vec.h"
#include "foothold/motion/mover.h"
#include "runtime/climbing/directions.h"
#include "runtime/climbing/probing/metered_world.h"

namespace foothold::climbing {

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

// What a capsule met.
struct Blocker {
  BodyHandle body;
  Vec3 point;
  Vec3 normal;
};

// Why a probe refused an action, at the obstacle where the action passed the most checks.
struct NearestMiss {
  Verdict verdict = Verdict::kOutOfHeightRange;
  Measurements measured;  // The top's depth and curvature are known only if its height fits.
  double face_normal_up = 0;
  double past_edge = 0;  // How far beyond the face a landing was sought.
  std::optional<Blocker> blocker;
};

// The collision queries of one probe for one character, limited by the character's query budget.
class ProbeQueries {
 public:
  // The arguments must outlive this object.
  ProbeQueries(const CollisionWorld& world, const Profile& profile, const Character& character,
               Capture* capture = nullptr);

  const MeteredWorld& world() const { return world_; }
  const Profile& profile() const { return profile_; }
  const MoverSettings& standing() const { return standing_; }
  Capture* capture() const { return capture_; }
  // The capsule's radius plus its skin.
  double footprint() const { return standing_.radius + standing_.skin; }
  // The profile's reach, unless Extend() has increased it.
  const Reach& reach() const { return reach_; }
  void Extend(const Reach& least) {
    reach_ = {std::max(reach_.distance, least.distance), std::max(reach_.height, least.height)};
  }
  // The probe counts its shapes and candidates here. Work() adds the count of queries.
  ProbeWork& tally() { return tally_; }
  ProbeWork Work() const;
  // Unset if the probe has met no obstacle with a top.
  std::optional<NearestMiss>& nearest_miss() { return nearest_miss_; }
  // What the latest overlap, or the latest trajectory that was not clear, met.
  const std::optional<Blocker>& last_blocker() const { return last_blocker_; }

  // Against the shape `only` if it is set, and otherwise against the whole world.
  std::optional<Hit> Ray(const Vec3& origin, const Vec3& motion, ShapeHandle only = {}) const;
  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion, ShapeHandle only = {}) const;

  Capsule Body(const Vec3& feet, bool compact) const;
  std::optional<Contact> Overlap(const Vec3& feet, bool compact) const;
  // Whether a face is level enough to be a top.
  bool IsLevelEnough(const Vec3& normal) const;
  // Lowers the capsule from `from` by up to `depth`. Returns where it rests, if there is a walkable
  // floor under its axis there.
  std::optional<Footing> FindFooting(const Vec3& from, double depth, bool compact) const;
  // FindFooting(), from one step height above `expected` to `depth` below it.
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
  ProbeWork tally_;
  std::optional<NearestMiss> nearest_miss_;
  mutable std::optional<Blocker> last_blocker_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_QUERIES_H_
