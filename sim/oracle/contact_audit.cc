#include "sim/oracle/contact_audit.h"

#include <algorithm>
#include <array>

namespace foothold::sim {

double OverlapDepth(const Capsule& a, const Capsule& b) {
  const auto above = [](const Capsule& upper, const Capsule& lower) {
    return (upper.feet.z + upper.radius) - (lower.feet.z + lower.height - lower.radius);
  };
  return a.radius + b.radius -
         Length(WithZ(a.feet.xy() - b.feet.xy(), std::max({0.0, above(a, b), above(b, a)})));
}

Capsule CapsuleOf(const nav::Roster& roster, nav::AgentId agent) {
  const nav::Stride& stride = roster[agent].stride;
  const MoverSettings& usual = roster.profile(agent).body;
  return {roster[agent].body.feet, stride.radius.value_or(usual.radius),
          stride.height.value_or(usual.height)};
}

ContactAudit::ContactAudit(const CollisionWorld& world, const nav::Roster& roster,
                           bool solid_agents)
    : world_(world),
      roster_(roster),
      solid_agents_(solid_agents),
      touching_(roster.size()),
      shoved_(roster.size()),
      paired_(roster.size()) {}

void ContactAudit::Inspect() {
  bodies_.clear();
  for (nav::AgentId agent = 0; agent < roster_.size(); ++agent) {
    if (roster_[agent].intent == nav::Intent::kGone) continue;
    const Capsule capsule = CapsuleOf(roster_, agent);
    // Shrunk by the tolerance, it overlaps nothing that the agent merely rests on.
    const Capsule core = {capsule.feet + Vec3{0, 0, kTolerance},
                          std::max(capsule.radius - kTolerance, 0.0),
                          capsule.height - 2 * kTolerance};
    const bool touching = roster_[agent].stride.bumped || roster_[agent].stride.run_over ||
                          world_.DeepestOverlap(core, roster_.profile(agent).body.filter);
    if (touching && touching_[agent] == 0) ++collisions_;
    touching_[agent] = touching ? 1 : 0;
    const bool shoved = IsShoved(agent);
    if (shoved && shoved_[agent] == 0) ++strikes_;
    shoved_[agent] = shoved ? 1 : 0;
    if (solid_agents_) bodies_.emplace_back(capsule, agent);
  }
  InspectPairs();
}

bool ContactAudit::IsShoved(nav::AgentId agent) const {
  constexpr double kLeastSpeed = 1e-4;  // A dynamic body at rest trembles by less.
  const nav::Stride& stride = roster_[agent].stride;
  if (stride.struck || stride.pushed == 0) return stride.struck;
  // The mover keeps the body's skin clear too.
  const MoverSettings& settings = roster_.profile(agent).body;
  const Capsule capsule = CapsuleOf(roster_, agent);
  const Capsule padded = {
      stride.pushed_from, capsule.radius + settings.skin,
      std::max(capsule.height + settings.skin, 2 * (capsule.radius + settings.skin))};
  std::array<Contact, 8> contacts;
  const size_t count = world_.Overlaps(padded, settings.filter, contacts);
  return std::ranges::any_of(std::span(contacts).first(count), [&](const Contact& contact) {
    return contact.body != roster_[agent].body.support &&
           Length(world_.StateOf(contact.body)->VelocityAt(contact.point)) > kLeastSpeed;
  });
}

void ContactAudit::InspectPairs() {
  std::ranges::fill(paired_, 0);
  const auto west = [](const auto& body) { return body.first.feet.x - body.first.radius; };
  std::ranges::sort(bodies_, {}, west);
  earlier_pairs_.swap(pairs_);
  pairs_.clear();
  for (auto one = bodies_.begin(); one != bodies_.end(); ++one) {
    const double east = one->first.feet.x + one->first.radius;
    for (auto other = one + 1; other != bodies_.end() && west(*other) < east; ++other) {
      if (OverlapDepth(one->first, other->first) <= kTolerance) continue;
      paired_[one->second] = paired_[other->second] = 1;
      pairs_.push_back(uint64_t{std::min(one->second, other->second)} << 32 |
                       std::max(one->second, other->second));
      if (!std::ranges::binary_search(earlier_pairs_, pairs_.back())) ++collisions_;
    }
  }
  std::ranges::sort(pairs_);
}

void ContactAudit::Persist(Archive& archive) {
  archive.Field("collisions", collisions_).Each("touching", touching_).Unbounded("pairs", pairs_);
  archive.Field("strikes", strikes_).Each("shoved", shoved_);
}

}  // namespace foothold::sim
