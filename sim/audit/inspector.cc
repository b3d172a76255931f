#include "sim/audit/inspector.h"

#include <format>
#include <utility>

#include "sim/engine/agents/climbers.h"

namespace foothold::sim {

void Inspector::Fail(Invariant invariant, std::string detail) {
  if (!run_.findings.violation) run_.findings.violation = {invariant, now(), std::move(detail)};
}

void Inspector::Fail(Invariant invariant, nav::AgentId agent, std::string_view detail) {
  const Vec3& feet = roster()[agent].body.feet;
  Fail(invariant,
       std::format("'{}' at ({:.3f}, {:.3f}, {:.3f}) {}",
                   simulation().scenario_agents().NameOf(agent), feet.x, feet.y, feet.z, detail));
}

void Inspector::Note(std::string_view situation) {
  if (run_.findings.situations.contains(situation)) return;
  FOOTHOLD_CHECK(IsInCatalogue(situation), "a situation is in the catalogue");
  run_.findings.situations.emplace(situation);
}

const climbing::Runtime* Inspector::RuntimeOf(nav::AgentId agent) const {
  const Climber* climber = simulation().climbers().Find(agent);
  return climber != nullptr && !climber->runtime().stale() ? &climber->runtime() : nullptr;
}

}  // namespace foothold::sim
