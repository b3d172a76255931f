// Lends a run's climbers to the NavWorld, for the links on its agents' paths.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_

#include <optional>
#include <vector>

#include "foothold/links/climber_host.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/climbers.h"
#include "sim/engine/world/anchor_graph_set.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Of each of the scenario's profiles that climbs, and that some agent may follow a path with.
std::vector<links::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world);

class ClimberLinkAdapter final : public links::ClimberHost {
 public:
  // All must outlive the adapter. `climbers` may be filled in later, but before the first tick.
  ClimberLinkAdapter(const scenarios::Scenario& scenario, const World& world,
                     const AnchorGraphSet& graph_set, std::optional<Climbers>& climbers)
      : world_(world),
        graph_set_(graph_set),
        climbers_(climbers),
        tick_seconds_(TickSeconds(scenario.spec)) {}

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
  std::optional<Climbers>& climbers_;
  double tick_seconds_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_LINK_ADAPTER_H_
