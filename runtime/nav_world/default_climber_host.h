// The climbing runtimes of a NavWorld whose game supplies none.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_DEFAULT_CLIMBER_HOST_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_DEFAULT_CLIMBER_HOST_H_

#include <map>
#include <optional>

#include "foothold/navigation.h"

namespace foothold::nav {

// An agent has a runtime only while it crosses a link. There are no clips, stamina or conditions.
class DefaultClimberHost final : public links::ClimberHost {
 public:
  // Both must outlive the host.
  DefaultClimberHost(const NavWorldDefinition& definition, const Roster& roster)
      : definition_(definition), roster_(roster) {}

  links::Graphs graphs() const override { return definition_.anchor_graphs; }
  climbing::Runtime& RuntimeOf(AgentId agent) override;
  climbing::Context ContextOf(AgentId /*agent*/, Tick now) override {
    return {*definition_.world, now};
  }
  void Animate(AgentId agent, const climbing::Context& context) override;
  void OnCrossingEnded(AgentId agent) override { climbers_.erase(agent); }

  // Null unless the agent is in a climbing action. A link also has parts that are walked.
  const climbing::Frame* FrameOf(AgentId agent) const;

  // The roster must be restored first.
  void Persist(Archive& archive);

 private:
  struct Climber {
    climbing::Runtime runtime;
    std::optional<climbing::Frame> frame;
  };

  // Null if the agent's body is of a profile that does not climb.
  const links::Abilities* AbilitiesOf(AgentId agent) const;

  const NavWorldDefinition& definition_;
  const Roster& roster_;
  std::map<AgentId, Climber> climbers_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_DEFAULT_CLIMBER_HOST_H_
