#include "sim/engine/world/spawner.h"

#include <algorithm>

#include "runtime/nav/following/guard.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {

bool Spawner::HasRoomFor(const PosedShape& shape) const {
  const Aabb bounds = BoundsOf(shape);
  for (nav::AgentId id = 0; id < roster_.size(); ++id) {
    const nav::Agent& agent = roster_[id];
    if (agent.intent == nav::Intent::kGone) continue;
    const MoverSettings& body = roster_.profile(id).body;
    // Braking needs room to the sides, and none underfoot: a floor may appear below an agent.
    const double margin =
        agent.travelling() ? body.skin + nav::BrakingDistance(body, agent.speed) : 0;
    const Vec3 feet = agent.body.feet;
    const Vec3 nearest = Max(bounds.min, Min(feet, bounds.max));
    if (Distance(feet.xy(), nearest.xy()) > body.radius + margin || bounds.max.z <= feet.z)
      continue;
    if (SignedDistance(shape, CapsuleOf(roster_, id)) < margin) return false;
  }
  return true;
}

void Spawner::Spawn(size_t body) {
  if (std::ranges::find(waiting_, body) != waiting_.end() || TrySpawn(body)) return;
  waiting_.push_back(body);
  ++deferred_;
}

void Spawner::Remove(size_t body) {
  std::erase(waiting_, body);
  physics_.Remove(body);
}

void Spawner::Retry() {
  std::erase_if(waiting_, [&](size_t body) { return TrySpawn(body); });
}

bool Spawner::TrySpawn(size_t body) {
  const BodyDefinition& definition = physics_.body(body);
  const bool has_room = std::ranges::all_of(definition.shapes, [&](const PosedShape& shape) {
    return HasRoomFor(definition.pose * shape);
  });
  if (has_room) physics_.Spawn(body);
  return has_room;
}

void Spawner::Persist(Archive& archive) {
  archive.Field("waiting", waiting_).Field("deferred", deferred_);
  archive.Require(
      std::ranges::all_of(waiting_, [&](size_t body) { return body < physics_.body_count(); }),
      "a body that waits to spawn does not exist");
}

}  // namespace foothold::sim
