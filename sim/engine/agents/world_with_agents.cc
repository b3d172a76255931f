#include "sim/engine/agents/world_with_agents.h"

#include <algorithm>
#include <utility>

#include "sim/oracle/contact_audit.h"

namespace foothold::sim {

void WorldWithAgents::Gather(const nav::Roster& roster, nav::AgentId agent, double skin) {
  // In metres. Those farther off are met on the way, if an action is so long.
  constexpr double kNear = 10;
  constexpr double kGap = 0.002;
  others_.clear();
  const Capsule own = CapsuleOf(roster, agent);
  radius_ = own.radius;
  skin_ = skin;
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    if (id == agent || roster[id].intent == nav::Intent::kGone) continue;
    const Capsule other = CapsuleOf(roster, id);
    if (Distance(own.feet.xy(), other.feet.xy()) > kNear + own.radius + other.radius) continue;
    // The agent's round bottom is centred a skin higher than its bare one, and so is this top.
    const CapsuleShape shape = {std::max(other.radius - skin, 0.0) + kGap,
                                (other.height + skin) / 2 - other.radius};
    others_.emplace_back(PosedShape{shape, {other.feet + Vec3{0, 0, (other.height + skin) / 2}}});
  }
}

Capsule WorldWithAgents::Padded(const Capsule& capsule) const {
  if (capsule.radius >= radius_ + skin_ / 2) return capsule;
  const double radius = capsule.radius + skin_;
  return {capsule.feet, radius, std::max(capsule.height + skin_, 2 * radius)};
}

std::optional<Hit> WorldWithAgents::Sweep(const Capsule& capsule, const Vec3& motion,
                                          const QueryFilter& filter) const {
  std::optional<Hit> first = ForwardingWorld::Sweep(capsule, motion, filter);
  if (filter.only_shape) return first;
  for (const Solid& other : others_) {
    const std::optional<Hit> hit = SweepAgainst(other, Padded(capsule), motion);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  return first;
}

size_t WorldWithAgents::Overlaps(const Capsule& capsule, const QueryFilter& filter,
                                 std::span<Contact> contacts) const {
  size_t count = ForwardingWorld::Overlaps(capsule, filter, contacts);
  if (filter.only_shape) return count;
  for (const Solid& other : others_) {
    const Separation gap = Separate(other, Padded(capsule));
    if (gap.distance >= -kTouchDepth) continue;
    Contact carried = {-gap.distance, gap.point, gap.normal};
    for (Contact& kept : contacts.first(count)) {
      if (carried.depth > kept.depth) std::swap(carried, kept);
    }
    if (count < contacts.size()) contacts[count++] = carried;
  }
  return count;
}

}  // namespace foothold::sim
