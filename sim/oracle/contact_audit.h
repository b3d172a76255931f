// Counts collisions and strikes, against the physical shapes and not the map.
#ifndef FOOTHOLD_SIM_ORACLE_CONTACT_AUDIT_H_
#define FOOTHOLD_SIM_ORACLE_CONTACT_AUDIT_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/roster.h"

namespace foothold::sim {

// How deep two upright capsules are in each other; negative if they are apart.
double OverlapDepth(const Capsule& a, const Capsule& b);

Capsule CapsuleOf(const nav::Roster& roster, nav::AgentId agent);

// A collision begins when an agent is more than 1 mm inside a body or a solid agent, is stopped
// by the mover, or is run over by a fast body. An agent is *struck* when a moving body that it does
// not stand on begins to shove it. Each counts once, however long it lasts.
class ContactAudit {
 public:
  static constexpr double kTolerance = 0.001;

  // Both must outlive the audit, and the roster must have all its agents.
  ContactAudit(const CollisionWorld& world, const nav::Roster& roster, bool solid_agents);

  // Once a tick, after the agents have moved.
  void Inspect();
  int64_t collisions() const { return collisions_; }
  int64_t strikes() const { return strikes_; }
  // Whether the last Inspect() found the agent in a collision, or being shoved.
  bool IsInContact(nav::AgentId agent) const {
    return (touching_[agent] | shoved_[agent] | paired_[agent]) != 0;
  }

  void Persist(Archive& archive);

 private:
  bool IsShoved(nav::AgentId agent) const;
  void InspectPairs();

  const CollisionWorld& world_;
  const nav::Roster& roster_;
  bool solid_agents_;
  int64_t collisions_ = 0;
  int64_t strikes_ = 0;
  std::vector<uint8_t> touching_;  // By agent: it is in contact with a body.
  std::vector<uint8_t> shoved_;    // By agent.
  std::vector<uint64_t> pairs_;    // The pairs of agents in contact, sorted.

  std::vector<uint8_t> paired_;  // By agent: it is in one of pairs_.
  std::vector<uint64_t> earlier_pairs_;
  std::vector<std::pair<Capsule, nav::AgentId>> bodies_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_CONTACT_AUDIT_H_
