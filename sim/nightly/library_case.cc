#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foothold/core/hash.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/crowd.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/experiment/inputs.h"
#include "sim/experiment/run.h"
#include "sim/nightly/library.h"

namespace foothold::sim {
namespace {

// The nights of an older release have only this digest. Their scenarios had no `scoring`, which
// cannot change a run.
uint64_t DigestOfScenario(scenarios::Scenario scenario) {
  scenario.spec.clear_scoring();
  return Hasher().Add(CanonicalText(scenario)).value();
}

// A crowd's agents are drawn anew after an edit, so only named agents can be followed.
void KeepOnlyNamedArrivals(const v1::Scenario& spec, reports::RunResult& run) {
  std::map<std::string, reports::AgentResult> named;
  for (const v1::Agent& agent : spec.agents()) {
    const auto result = run.agents.find(agent.name());
    if (result != run.agents.end() && (agent.has_goal() || agent.has_chase()))
      named[agent.name()].arrived = result->second.arrived;
  }
  run.agents = std::move(named);
}

// Requires a world in which no tick has run.
std::vector<reports::regress::CrowdFloor> FloorsOfCrowds(const scenarios::Scenario& scenario,
                                                         const World& world) {
  std::vector<reports::regress::CrowdFloor> floors;
  for (int i = 0; i < scenario.spec.crowds_size(); ++i) {
    if (*SizeOfCrowd(scenario, i, world) == 0) continue;
    const CrowdAreas areas = AreasOfCrowd(scenario, i, world);
    floors.push_back({areas.region, areas.level, ConfinementOf(scenario, i, world).has_value()});
  }
  return floors;
}

// Follows the trips of one named agent from tick to tick.
struct TripTally {
  int64_t trips = 0;
  int64_t ticks = 0;
  bool under_way = false;

  // Before the first tick, and after each one.
  void Observe(const nav::Agent& agent, bool after_tick) {
    const bool was_under_way = std::exchange(under_way, agent.travelling());
    trips += under_way && !was_under_way ? 1 : 0;
    ticks += after_tick && (under_way || was_under_way) ? 1 : 0;
  }
};

// The crowds' trips are what the named agents' leave of all trips.
void RecordTrips(const v1::Scenario& spec, const std::vector<TripTally>& named,
                 const reports::MetricValues& metrics, reports::regress::RunDetails& details) {
  double trips = metrics.Get("trips").value_or(0) + metrics.Get("unfinished_trips").value_or(0);
  double ticks = trips * metrics.Get("mean_ticks_to_arrive").value_or(0);
  for (int id = 0; id < spec.agents_size(); ++id) {
    const auto own_trips = static_cast<double>(named[id].trips);
    const auto own_ticks = static_cast<double>(named[id].ticks);
    if (own_trips > 0) details.named_trip_ticks[spec.agents(id).name()] = own_ticks / own_trips;
    trips -= own_trips;
    ticks -= own_ticks;
  }
  if (!details.crowds.empty() && trips > 0) details.crowd_trip_ticks = ticks / trips;
}

Status RunWithDetails(const scenarios::Scenario& scenario, const RunOptions& options,
                      reports::regress::Case& item) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  reports::regress::RunDetails details = {.crowds = FloorsOfCrowds(scenario, simulation->world())};
  std::vector<TripTally> named(scenario.spec.agents_size());  // They have the first ids.
  const auto observe = [&](int64_t ticks_done, int64_t /*total*/) {
    for (nav::AgentId id = 0; id < named.size(); ++id)
      named[id].Observe(simulation->navigator().roster()[id], ticks_done > 0);
  };
  observe(0, 0);
  item.run = RunToEnd(*simulation, observe);
  if (!HasMetrics(item.run.status)) return {};
  RecordTrips(scenario.spec, named, item.run.metrics, details);
  item.details[options.seed] = std::move(details);
  return {};
}

}  // namespace

Status RunLibraryCase(const std::filesystem::path& file, reports::regress::Case& item) {
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario, scenarios::LoadScenario(file));
  item.input = DigestOfScenario(scenario);
  item.resolved_scenario = CanonicalText(scenario);
  item.inputs = GatherInputs(scenario);
  FOOTHOLD_RETURN_IF_ERROR(RunWithDetails(scenario, RunOptions::Of(scenario.spec), item));
  if (item.run.status == reports::RunStatus::kExpectationFailed) {
    // As the run stood when its expectations were checked, since they may name these two fields.
    reports::RunResult checked = item.run;
    checked.status = reports::RunStatus::kOk;
    checked.failures.clear();
    item.unmet = FindUnmetExpectations(checked, ExpectationsOf(scenario.spec));
  }
  KeepOnlyNamedArrivals(scenario.spec, item.run);
  return {};
}

Status RunOnOtherSeed(const std::filesystem::path& file, uint64_t seed,
                      reports::regress::Case& item) {
  const std::array<std::string, 2> overrides = {"expect=", "audit="};
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            scenarios::LoadScenario(file, overrides));
  RunOptions options = RunOptions::Of(scenario.spec);
  options.seed = seed;
  options.shadows.clear();
  FOOTHOLD_RETURN_IF_ERROR(RunWithDetails(scenario, options, item));
  KeepOnlyNamedArrivals(scenario.spec, item.run);
  return {};
}

}  // namespace foothold::sim
