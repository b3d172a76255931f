// Answers questions about a map without an agent. navigation.h has each one's contract.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_MAP_QUERIES_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_MAP_QUERIES_H_

#include <memory>
#include <span>
#include <vector>

#include "foothold/navigation.h"
#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/search/reachability.h"
#include "runtime/nav/smoothing/smoother.h"

namespace foothold::nav {

// It shares no planner or cache with the navigator, so a question never changes a run. Each call
// requires a profile of the map, and points that CheckPoint() accepts.
class MapQueries {
 public:
  // `map` and `world` must outlive it.
  MapQueries(const NavMap& map, const CollisionWorld& world, std::unique_ptr<Planner> planner);

  // From now on, the real world is not asked about a goal, as for an agent on a believed map.
  void TrustMapAtGoals() { trusts_map_ = true; }
  // Must be told of every commit.
  void OnCommit(std::span<const CellChange> changes);

  Result<Route> FindPath(ProfileId profile, const Vec3& start, const Vec3& goal);
  bool Connects(ProfileId profile, const Vec3& start, const Vec3& goal);
  Result<Vec3> NearestStandable(ProfileId profile, const Vec3& point, double max_distance);
  // The route from `start` through `points`, each put on its floor, if every leg is clear.
  Result<Route> RouteThrough(ProfileId profile, const Vec3& start, std::span<const Vec3> points);

 private:
  // `point` at the height of the floor that it stands on, or as it is if there is none.
  Vec3 OnFloor(ProfileId profile, const Vec3& point) const;
  Route EndOfPath(ProfileId profile, const Vec3& goal);

  const NavMap& map_;
  const CollisionWorld& world_;
  std::unique_ptr<Planner> planner_;
  std::unique_ptr<Search> search_;
  std::vector<Reachability> reachability_;  // By profile.
  Smoother smoother_;
  Sweeper sweeper_;
  bool trusts_map_ = false;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_MAP_QUERIES_H_
