// One run of a scenario.
#ifndef FOOTHOLD_SIM_ENGINE_SIMULATION_H_
#define FOOTHOLD_SIM_ENGINE_SIMULATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/navigation.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/climbers.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/scoring/scorer.h"
#include "sim/engine/tick_watcher.h"
#include "sim/engine/world/churn.h"
#include "sim/engine/world/movers.h"
#include "sim/engine/world/timeline.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

struct RunOptions {
  uint64_t seed = 0;
  std::string strategy;  // May be any contender: see contender.h.
  std::vector<std::string> shadows;
  // If false, nothing is scored or audited and there are no shadows. The agents do the
  // same, so this is for timing them.
  bool scored = true;
  // Shared by runs of one scenario whose worlds start out the same. A contender that changes the
  // scenario does not use it.
  nav::FirstMap* first_map = nullptr;

  // The options that the scenario itself gives.
  static RunOptions Of(const v1::Scenario& spec);
  // The strategies that the oracle scores, in its order: the driver, and then each shadow once.
  std::vector<std::string> ScoredStrategies() const;
};

// Separate simulations may run on separate threads, and share a scenario.
class Simulation : private nav::StepObserver {
 public:
  // Builds the world and binds the scenario to it. Every error is bad input. `scenario` must
  // outlive the simulation.
  static Result<std::unique_ptr<Simulation>> Create(const scenarios::Scenario& scenario,
                                                    RunOptions options);
  ~Simulation() override;

  // The run is over, or has failed: an invariant broke, or MuJoCo complained.
  bool finished() const;
  // Runs one tick. Requires a run that is not finished.
  void Step();
  // Each takes one watcher, which must outlive the last Step().
  void Watch(TickWatcher& watcher);
  void WatchStrategy(nav::StrategyCallObserver& observer);

  // The scenario as given, and as the contender changed it. They differ only in `navigation` and
  // `profiles`.
  const scenarios::Scenario& task() const { return task_; }
  const scenarios::Scenario& scenario() const { return scenario_; }
  const RunOptions& options() const { return options_; }
  Tick ticks() const { return ticks_; }
  // A hash of the world and the agents over all ticks so far. Observers do not affect it.
  uint64_t hash() const { return hash_; }
  // Feeds each subsystem's present state to a hasher of its own. hash() is made of the same.
  void HashParts(const HasherFor& part) const;
  const std::optional<std::string>& failure() const { return failure_; }
  const World& world() const { return *world_; }
  const ScenarioAgents& scenario_agents() const { return *scenario_agents_; }
  const AnchorGraphSet& graph_set() const { return *graph_set_; }
  const Climbers& climbers() const { return *climbers_; }
  Climbers& climbers() { return *climbers_; }
  // Absent if nothing is scored.
  const std::optional<Oracle>& oracle() const { return oracle_; }
  const nav::Navigator& navigator() const { return world_->navigation().navigator(); }

  // The result so far. The scenario's expectations are not checked.
  reports::RunResult Report() const;
  reports::Scene Picture() const;

  // Between ticks. Restores into a simulation that was created in the same way and has not stepped.
  void Persist(Archive& archive);

 private:
  Simulation(const scenarios::Scenario& task, std::optional<scenarios::Scenario> changed,
             RunOptions options);

  Status Bind(const std::string& strategy);
  Status BindNavigation(const nav::StrategyInfo& driver);
  Status RunStages();
  void OnMapUpdated(std::span<const nav::CellChange> changes) override;
  void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) override;
  void OnResponded() override;
  void OnPlanned() override;
  void UpdateHash();

  const scenarios::Scenario& task_;
  const std::optional<scenarios::Scenario> changed_;
  const scenarios::Scenario& scenario_;  // One of those two.
  RunOptions options_;
  std::unique_ptr<World> world_;
  std::optional<Oracle> oracle_;
  std::optional<AnchorGraphSet> graph_set_;
  std::optional<Climbers> climbers_;
  std::optional<ScenarioAgents> scenario_agents_;
  std::optional<Timeline> timeline_;
  std::optional<Churn> churn_;
  std::optional<Movers> movers_;
  std::optional<Scorer> scorer_;
  TickWatcher* watcher_ = nullptr;
  Tick ticks_ = 0;
  uint64_t hash_ = 0;
  std::optional<std::string> failure_;
};

// What Persist() saves: as bytes, and value by value for people. Each requires a run that has not
// failed.
std::string SaveState(const Simulation& simulation);
std::vector<Archive::Entry> ListState(const Simulation& simulation);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SIMULATION_H_
