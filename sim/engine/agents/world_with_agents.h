#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_WORLD_WITH_AGENTS_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_WORLD_WITH_AGENTS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/roster.h"
#include "runtime/geometry/forwarding_world.h"
#include "runtime/geometry/solid.h"

namespace foothold::sim {

// The world as one solid agent meets it, with the other agents in it. They stop its capsule, but no
// ray or broad phase finds them, so nobody is climbed or landed on.
class WorldWithAgents final : public ForwardingWorld {
 public:
  explicit WorldWithAgents(const CollisionWorld* world) : ForwardingWorld(world) {}

  // Takes those near the agent, as they stand now. It keeps `skin` from bodies, but not from them.
  void Gather(const nav::Roster& roster, nav::AgentId agent, double skin);

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override;
  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override;

 private:
  // A squeezed agent gives up its skin to the world, but the others are slimmer by that skin.
  Capsule Padded(const Capsule& capsule) const;

  double radius_ = 0;
  double skin_ = 0;
  std::vector<Solid> others_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_WORLD_WITH_AGENTS_H_
