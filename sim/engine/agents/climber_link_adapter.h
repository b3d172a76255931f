// Lends a run's climbers to the navigator, for the links on its agents' paths.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_

#include <vector>

#include "runtime/links/climbing_driver.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/climbers.h"
#include "sim/engine/world/anchor_graph_set.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Of each of the scenario's profiles that climbs, and that some agent may follow a path with.
std::vector<links::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world);

class ClimberLinkAdapter final : private links::ClimberHost {
 public:
  // All must outlive it.
  ClimberLinkAdapter(const scenarios::Scenario& scenario, const World& world,
                     const AnchorGraphSet& graph_set, Climbers& climbers);
  ClimberLinkAdapter(const ClimberLinkAdapter&) = delete;
  ClimberLinkAdapter& operator=(const ClimberLinkAdapter&) = delete;

  links::ClimbingDriver& driver() { return driver_; }

 private:
  links::Graphs graphs() const override { return graph_set_.graphs(); }
  climbing::Runtime& RuntimeOf(nav::AgentId id) override { return ClimberOf(id).runtime(); }
  climbing::Context ContextOf(nav::AgentId id, Tick now) override;
  void Animate(nav::AgentId id, const climbing::Context& context) override;
  void OnAttempt(nav::AgentId id) override;
  void OnAnswer(nav::AgentId id, const climbing::Answer& answer) override;

  Climber& ClimberOf(nav::AgentId id);

  const World& world_;
  const AnchorGraphSet& graph_set_;
  Climbers& climbers_;
  double tick_seconds_;
  links::ClimbingDriver driver_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_
