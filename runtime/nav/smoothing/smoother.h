// Straightens routes with shortcuts that the whole body can take and that cost no more.
#ifndef FOOTHOLD_RUNTIME_NAV_SMOOTHING_SMOOTHER_H_
#define FOOTHOLD_RUNTIME_NAV_SMOOTHING_SMOOTHER_H_

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// In radians, from 0 to pi, whether the turn is to the left or the right. The directions need not
// have unit length.
inline double TurnAngle(Vec2 before, Vec2 after) {
  return std::abs(Atan2(Cross(before, after), Dot(before, after)));
}

// A route's real cost: length, terrain, slope and turning. nullopt if a leg is not clear.
std::optional<double> RouteCost(const NavMap& map, ProfileId profile, const Route& route,
                                Sweeper& sweeper);

class Smoother {
 public:
  Smoother() = default;
  // Charges its sweeps to `account`, which must outlive it.
  explicit Smoother(OperationCounts& account) : sweeper_(account) {}

  // Removes and moves waypoints, but keeps the ends and every drop and link. Returns false, and
  // leaves the route unchanged, if one of its legs is not clear. Every call must be given a version
  // of the same map.
  bool Smooth(const NavMap& map, ProfileId profile, Route& route);

  // The number of shortcuts swept so far. A blocked shortcut is swept once for each map version.
  int64_t sweeps() const { return sweeps_; }

  void Persist(Archive& archive) {
    archive.Field("sweeps", sweeps_).Unbounded("blocked", blocked_);
  }

 private:
  // The farthest waypoint, up to `last`, to which a shortcut from `from` was found. The result is
  // at least from + 1.
  size_t Reach(const Route& route, size_t from, size_t last);
  bool IsGoodShortcut(const Route& route, size_t from, size_t to);
  // A shortcut runs to the farthest visible waypoint, and so overshoots the point where the path
  // could have turned. This moves a corner of smoothed_ back along its leg while that lowers the
  // cost. Otherwise frequent replanning alone would shorten paths, and reward false alarms.
  void PullBack(size_t corner);
  // The cost of the two legs and of the turns that depend on the corner. Requires that `place` is
  // on the level leg before the corner.
  std::optional<double> CostWithCornerAt(size_t corner, const Vec3& place);
  std::optional<double> Price(const Leg& leg);

  // During a call.
  const NavMap* map_ = nullptr;
  ProfileId profile_ = 0;
  std::vector<double> costs_;  // From the start to each waypoint, with the turn that is made there.
  Route smoothed_;

  Sweeper sweeper_;
  int64_t sweeps_ = 0;
  std::array<uint64_t, 256> blocked_{};  // Digests of shortcuts, with their map and profile.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SMOOTHING_SMOOTHER_H_
