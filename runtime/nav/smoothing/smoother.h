// Straightens routes with shortcuts that the whole body can take and that cost no more.
#ifndef FOOTHOLD_RUNTIME_NAV_SMOOTHING_SMOOTHER_H_
#define FOOTHOLD_RUNTIME_NAV_SMOOTHING_SMOOTHER_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/path.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// A route's real cost: length, terrain, slope and turning. nullopt if a leg is not clear.
std::optional<double> RouteCost(const NavMap& map, ProfileId profile, const Route& route,
                                Sweeper& sweeper);

class Smoother {
 public:
  Smoother() = default;
  // Charges its sweeps to `account`, which must outlive it.
  explicit Smoother(OperationCounts& account) : sweeper_(account) {}

  // Removes and moves waypoints, but keeps the ends and every drop and link. Returns false, and
  // leaves the route as it was, if one of its legs is not clear. The maps of all calls must be
  // versions of one map.
  bool Smooth(const NavMap& map, ProfileId profile, Route& route);

  // Shortcuts swept so far. One that was blocked is not swept again on the same version of the map.
  int64_t sweeps() const { return sweeps_; }

  void Persist(Archive& archive) {
    archive.Field("sweeps", sweeps_).Unbounded("blocked", blocked_);
  }

 private:
  // The farthest waypoint, up to `last`, that a shortcut from `from` was found to; at least the
  // next.
  size_t Reach(const Route& route, size_t from, size_t last);
  bool IsGoodShortcut(const Route& route, size_t from, size_t to);
  // A shortcut goes as far as it can see, and so past the place where it could have turned. This
  // moves a corner of smoothed_ back along its leg, for as long as that is cheaper. Without it,
  // merely replanning often would shorten paths in a still world, and flatter a noisy strategy.
  void PullBack(size_t corner);
  // Of the two legs and the turns that depend on it. Requires a place on the level leg before it.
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
