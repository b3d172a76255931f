#include "runtime/nav_world/default_climber_host.h"

#include <algorithm>
#include <utility>

namespace foothold::nav {

const links::Abilities* DefaultClimberHost::AbilitiesOf(AgentId agent) const {
  const auto found = std::ranges::find(definition_.climbers, roster_[agent].body_profile(),
                                       &links::Abilities::profile);
  return found != definition_.climbers.end() ? &*found : nullptr;
}

climbing::Runtime& DefaultClimberHost::RuntimeOf(AgentId agent) {
  if (const auto known = climbers_.find(agent); known != climbers_.end())
    return known->second.runtime;
  const links::Abilities* abilities = AbilitiesOf(agent);
  FOOTHOLD_CHECK(abilities != nullptr, "only a profile that climbs has links");
  Climber climber = {climbing::Runtime(abilities->definitions, abilities->character)};
  return climbers_.emplace(agent, std::move(climber)).first->second.runtime;
}

void DefaultClimberHost::Animate(AgentId agent, const climbing::Context& context) {
  climbing::Runtime& runtime = RuntimeOf(agent);
  climbing::Frame& frame = climbers_.at(agent).frame.emplace();
  FOOTHOLD_CHECK(runtime.Step(context, definition_.settings.tick_seconds, {}, frame).ok(),
                 "a climber can be stepped on each tick of a link");
  runtime.DrainEvents();
}

const climbing::Frame* DefaultClimberHost::FrameOf(AgentId agent) const {
  const auto found = climbers_.find(agent);
  if (found == climbers_.end()) return nullptr;
  const auto& [runtime, frame] = found->second;
  return frame && IsRunning(runtime.phase()) ? &*frame : nullptr;
}

void DefaultClimberHost::Persist(Archive& archive) {
  for (const AgentId agent : roster_.ids()) {
    if (!roster_[agent].link.crossing()) continue;
    bool has_runtime = climbers_.contains(agent);
    archive.Field("has_runtime", has_runtime);
    if (archive.Require(AbilitiesOf(agent) != nullptr, "an agent on a link cannot climb") &&
        has_runtime)
      RuntimeOf(agent).Persist(archive, {*definition_.world, graphs()});
  }
}

}  // namespace foothold::nav
