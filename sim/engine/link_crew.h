// Lends a run's climbers to the navigator, for the links on its agents' paths.
#ifndef FOOTHOLD_SIM_ENGINE_LINK_CREW_H_
#define FOOTHOLD_SIM_ENGINE_LINK_CREW_H_

#include <vector>

#include "runtime/agent/climbing_driver.h"
#include "scenarios/scenario.h"
#include "sim/engine/climbers.h"
#include "sim/engine/rigging.h"
#include "sim/engine/world.h"

namespace foothold::sim {

// Of each of the scenario's profiles that climbs, and that some agent may follow a path with.
std::vector<agent::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world);

class LinkCrew final : private agent::Troupe {
 public:
  // All must outlive it.
  LinkCrew(const scenarios::Scenario& scenario, const World& world, const Rigging& rigging,
           Climbers& climbers);
  LinkCrew(const LinkCrew&) = delete;
  LinkCrew& operator=(const LinkCrew&) = delete;

  agent::ClimbingDriver& driver() { return driver_; }

 private:
  agent::Graphs graphs() const override { return rigging_.graphs(); }
  climbing::Runtime& RuntimeOf(nav::AgentId id) override { return ClimberOf(id).runtime(); }
  climbing::Context ContextOf(nav::AgentId id, Tick now) override;
  void Animate(nav::AgentId id, const climbing::Context& context) override;
  void OnAttempt(nav::AgentId id) override;
  void OnAnswer(nav::AgentId id, const climbing::Answer& answer) override;

  Climber& ClimberOf(nav::AgentId id);

  const World& world_;
  const Rigging& rigging_;
  Climbers& climbers_;
  double tick_seconds_;
  agent::ClimbingDriver driver_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_LINK_CREW_H_
