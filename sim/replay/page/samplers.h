// Takes the replay page's pictures: the map from above, and each climber from the side.
#ifndef FOOTHOLD_SIM_REPLAY_PAGE_SAMPLERS_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_SAMPLERS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/grid.h"
#include "reports/player/replay_data.h"
#include "sim/engine/world/world.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

// Samples a world's map from above, in at most about a million blocks.
class MapSampler {
 public:
  // Takes the first picture. Both must outlive the sampler.
  MapSampler(const World& world, reports::MapTrack& track);

  // Call after these cells have changed.
  void Sample(Tick now, std::span<const nav::Cell> changed);
  // Call after these cells have changed on the true map or the believed one.
  void SampleBelief(Tick now, std::span<const nav::Cell> changed);

 private:
  std::vector<int32_t> BlocksOf(std::span<const nav::Cell> cells) const;
  nav::Cell MiddleOf(int32_t block) const;
  int32_t LookOf(int32_t block);

  const World& world_;
  reports::MapTrack& track_;
  nav::Grid blocks_;
  std::map<reports::MapTrack::Look, int32_t> looks_;
  std::map<int32_t, reports::MapTrack::Belief> beliefs_;  // By block, where it was ever wrong.
};

// Samples one agent from the side, on the ticks on which it probes, runs an action, or falls after
// one.
class ClimbSampler {
 public:
  // `probes` is how many the agent's runtime has made so far.
  explicit ClimbSampler(int64_t probes) : probes_(probes) {}

  // Once the explained tick is over. `runtime` and `body` are the agent's, and the runtime should
  // be capturing. Returns about how many bytes that adds to a page.
  int64_t Sample(const climbing::Runtime& runtime, const MoverState& body,
                 const CollisionWorld& world, const Explanation& explanation,
                 std::vector<reports::ClimbTrack>& tracks);

 private:
  // An upright plane, of which some metres on either side of the origin are shown.
  struct Plane {
    Vec3 origin;
    Vec2 direction;

    Vec2 Project(const Vec3& point) const {
      return {Dot(point.xy() - origin.xy(), direction), point.z};
    }
    bool Shows(const Vec3& point) const;
    std::vector<reports::ClimbTrack::Slab> Section(const CollisionWorld& world) const;
  };

  static Plane PlaneOf(const climbing::Runtime& runtime);
  reports::ClimbTrack::Probe ProbeOf(const climbing::Capture& capture, Tick now) const;
  bool IsNearChange(const Explanation& explanation) const;

  std::optional<Plane> plane_;  // Of the track that is being made.
  int64_t probes_;
  bool falling_ = false;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_SAMPLERS_H_
