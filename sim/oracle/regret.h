// Regret is the remaining cost of an agent's path, less the cost of a fresh plan.
#ifndef FOOTHOLD_SIM_ORACLE_REGRET_H_
#define FOOTHOLD_SIM_ORACLE_REGRET_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "foothold/core/archive.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/roster.h"
#include "runtime/nav/smoothing/smoother.h"

namespace foothold::sim {

// The sampler's searches are not counted as work, and change nothing.
class RegretSampler {
 public:
  // All must outlive the sampler. `planner` must be a planner's name.
  RegretSampler(const nav::NavMap& map, const CollisionWorld& world, const nav::Roster& roster,
                std::string planner)
      : map_(map), world_(world), roster_(roster), planner_(std::move(planner)) {}

  // Takes one sample of each path that is not blocked.
  void Sample();

  int64_t samples() const { return samples_; }
  double total() const { return total_; }

  void Persist(Archive& archive) { archive.Field("samples", samples_).Field("total", total_); }

 private:
  std::optional<double> FreshCost(nav::Search& search, nav::Query query, const Vec3& from,
                                  const Vec3& to);

  const nav::NavMap& map_;
  const CollisionWorld& world_;
  const nav::Roster& roster_;
  std::string planner_;
  nav::Sweeper sweeper_;
  nav::Smoother smoother_;
  int64_t samples_ = 0;
  double total_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_REGRET_H_
