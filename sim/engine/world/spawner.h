// Brings bodies into the world once no agent is in the way.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_SPAWNER_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_SPAWNER_H_

#include <cstdint>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

class Spawner {
 public:
  // Both must outlive the spawner.
  Spawner(PhysicsWorld& physics, const nav::Roster& roster) : physics_(physics), roster_(roster) {}

  // Whether `shape` would touch no agent, and lie outside each navigating agent's braking distance.
  bool HasRoomFor(const PosedShape& shape) const;

  // Spawns the body now if there is room, and otherwise in a later Retry().
  void Spawn(size_t body);
  // Also calls off a spawn that is waiting.
  void Remove(size_t body);
  void Retry();

  bool waiting() const { return !waiting_.empty(); }
  // Spawns that had to wait, each counted once.
  int64_t deferred() const { return deferred_; }

  void Persist(Archive& archive);

 private:
  bool TrySpawn(size_t body);

  PhysicsWorld& physics_;
  const nav::Roster& roster_;
  std::vector<uint64_t> waiting_;
  int64_t deferred_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_SPAWNER_H_
