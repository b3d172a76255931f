// Builds and takes down the walls of a GPPC dynamic benchmark, as time passes.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_PATCH_REPLAY_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_PATCH_REPLAY_H_

#include <cstdint>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/grid.h"
#include "scenarios/maps/benchmark.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/spawner.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// A patch's floor takes away only the walls of earlier patches, and never the grid's own.
class PatchReplay {
 public:
  // Requires a scenario with a `churn_replay`. All must outlive this object.
  PatchReplay(const scenarios::Scenario& scenario, World& world, const Spawner& spawner);

  // Applies the patches that are due, and builds each wall that no agent is in the way of.
  void Run(Tick now);
  // Takes down every wall.
  void Clear();

  int64_t applied() const { return applied_; }
  // Walls that had to wait, each counted once.
  int64_t deferred() const { return deferred_; }

  void Persist(Archive& archive);

 private:
  struct Wall {
    nav::CellRect cells;
    BodyHandle box;  // Null until it is built.
    bool deferred = false;

    void Persist(Archive& archive);
  };

  void Apply(const scenarios::PatchPlacement& placement);
  // Takes the floor of `patch`, which lies on `area`, out of the walls.
  void Cut(const scenarios::GridMap& patch, const nav::CellRect& area);
  Aabb BoxOf(const Wall& wall) const;
  void Build(Wall& wall);

  const scenarios::Benchmark& benchmark_;
  double ticks_per_patch_;
  World& world_;
  const Spawner& spawner_;
  scenarios::GridMap scratch_;  // All floor between calls.

  std::vector<Wall> walls_;  // They do not overlap.
  int64_t applied_ = 0;
  int64_t deferred_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_PATCH_REPLAY_H_
