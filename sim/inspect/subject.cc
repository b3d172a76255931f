#include "sim/inspect/subject.h"

#include <algorithm>
#include <format>

#include "runtime/nav_world/map_tracker.h"
#include "runtime/nav_world/validation.h"
#include "sim/engine/agents/climber.h"
#include "sim/engine/translation.h"

namespace foothold::sim {

Subject::Subject(const Simulation& simulation, const std::string& profile)
    : simulation_(simulation),
      spec_(scenarios::ProfileNamed(simulation.scenario(), profile)),
      name_(ProfileLabel(profile)) {
  const scenarios::Scenario& scenario = simulation.scenario();
  const World& run = simulation.world();
  if (std::ranges::count(run.profiles().names(), profile) > 0) {
    id_ = run.profiles().IdOf(profile);
  } else {
    const nav::NavWorldDefinition definition = {
        .world = &world(), .grid = run.map().grid(), .profiles = {ToProfile(scenario, spec_)}};
    own_ = nav::MapTracker(definition, {}).map();
  }
  if (!spec_.has_climbing()) return;
  abilities_ = AbilitiesOf(scenario, spec_, id_, world());
  // A run finds links only for the profiles that follow paths.
  if (!own_ &&
      std::ranges::count(ListAbilities(scenario, run), id_, &links::Abilities::profile) > 0)
    return;
  if (!own_) own_ = run.map();
  nav::MapEditor editor(*own_);
  links::LinkFinder finder(world(), editor, tick_seconds());
  finder.SetAbilities(*abilities_);
  finder.Update(graphs());
}

Status Subject::Check(const Simulation& simulation, const std::string& profile) {
  const scenarios::Scenario& scenario = simulation.scenario();
  const Status valid = nav::CheckDefinition(
      {.world = &simulation.world().collision(),
       .grid = simulation.world().map().grid(),
       .profiles = {ToProfile(scenario, scenarios::ProfileNamed(scenario, profile))}});
  if (valid.ok()) return {};
  return BindingError(
      scenario, "profiles",
      std::format("'{}' does not fit the map: {}", profile, valid.error().ToString()));
}

std::string Subject::NameOf(BodyHandle body) const {
  const PhysicsWorld& physics = simulation_.world().physics();
  const std::string_view name = physics.NameOf(body);
  return physics.FindBody(name) ? std::string(name) : "";
}

std::vector<std::string> Subject::BarredActions() const {
  std::vector<std::string> barred;
  if (!abilities_) return barred;
  const ClimberSetup setup(simulation_.scenario(), spec_);
  Climber rested(setup);
  for (const climbing::Action& action : setup.profile->actions) {
    const climbing::Answer answer = rested.runtime().Permits(rested.ContextOf(world(), 0), action);
    if (!answer.ok()) barred.push_back(std::format("{} ({})", action.id, answer.reason));
  }
  return barred;
}

}  // namespace foothold::sim
