#include "sim/engine/agents/climber_link_adapter.h"

#include <algorithm>
#include <set>
#include <string>

namespace foothold::sim {
namespace {

// Those that only scripts use need no links.
std::set<std::string> NavigatingProfiles(const v1::Scenario& spec) {
  std::set<std::string> sent;
  for (const v1::Event& event : spec.events()) {
    if (event.has_set_goal()) sent.insert(event.set_goal().agent());
  }
  std::set<std::string> profiles;
  for (const v1::Agent& agent : spec.agents()) {
    if (agent.has_goal() || agent.has_chase()) sent.insert(agent.name());
    if (sent.contains(agent.name())) profiles.insert(agent.profile());
  }
  for (const v1::Event& event : spec.events()) {
    if (event.has_set_profile() && sent.contains(event.set_profile().agent()))
      profiles.insert(event.set_profile().profile());
  }
  for (const v1::Crowd& crowd : spec.crowds()) profiles.insert(crowd.profile());
  return profiles;
}

}  // namespace

std::vector<links::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world) {
  std::vector<links::Abilities> all;
  for (const std::string& name : NavigatingProfiles(scenario.spec)) {
    const v1::Profile& profile = scenarios::ProfileNamed(scenario, name);
    if (!profile.has_climbing()) continue;
    const Kit kit(scenario, profile);
    Climber rested(kit);
    links::Abilities& abilities = all.emplace_back(world.profiles().IdOf(name), rested.runtime(),
                                                   rested.ContextOf(world.collision(), 0));
    abilities.cost_factor = kit.spec.cost_factor();
    abilities.tags = {kit.spec.conditions().approved().begin(),
                      kit.spec.conditions().approved().end()};
    if (kit.spec.has_stamina() && kit.profile->stamina_policy != climbing::StaminaPolicy::kOff)
      abilities.stamina = kit.spec.stamina().capacity();
  }
  return all;
}

Climber& ClimberLinkAdapter::ClimberOf(nav::AgentId id) {
  Climber* climber = climbers_->Of(id);
  FOOTHOLD_CHECK(climber != nullptr, "only a profile that climbs has links");
  return *climber;
}

climbing::Context ClimberLinkAdapter::ContextOf(nav::AgentId id, Tick now) {
  return ClimberOf(id).ContextOf(world_.collision(), now);
}

void ClimberLinkAdapter::OnAttempt(nav::AgentId id) {
  if (TickWatcher* watcher = climbers_->watcher()) watcher->OnCall(id, nullptr);
}

void ClimberLinkAdapter::OnAnswer(nav::AgentId id, const climbing::Answer& answer) {
  if (!answer.ok()) climbers_->CountLinkRefusal(answer.code);
  if (TickWatcher* watcher = climbers_->watcher()) watcher->OnAnswer(id, nullptr, answer.code);
}

void ClimberLinkAdapter::Animate(nav::AgentId id, const climbing::Context& context) {
  climbing::Frame frame;
  // The link was validated without root motion. A clip that strays would fail it again and again.
  FOOTHOLD_CHECK(ClimberOf(id).runtime().Step(context, tick_seconds_, {}, frame).ok(),
                 "a climber can be stepped on each tick of a link");
}

}  // namespace foothold::sim
