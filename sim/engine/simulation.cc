#include "sim/engine/simulation.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>

#include "sim/engine/contender.h"
#include "sim/engine/strategies.h"
#include "sim/engine/world/lifts.h"

namespace foothold::sim {
namespace {

using scenarios::Scenario;

template <typename T>
Status Located(const Result<T>& result, const Scenario& scenario, std::string_view field) {
  if (result.ok()) return {};
  return Error{result.error().code, scenario.Place(field), result.error().message};
}

// What the loader leaves to the engine, and can be told without a world.
Status CheckNames(const Scenario& scenario) {
  const v1::Navigation& navigation = scenario.spec.navigation();
  const nav::StrategyRegistry strategies = KnownStrategies();
  FOOTHOLD_RETURN_IF_ERROR(
      Located(strategies.Find(navigation.strategy()), scenario, "navigation.strategy"));
  for (int i = 0; i < navigation.shadow_size(); ++i) {
    FOOTHOLD_RETURN_IF_ERROR(Located(strategies.Find(navigation.shadow(i)), scenario,
                                     std::format("navigation.shadow[{}]", i)));
  }
  return Located(nav::MakePlanner(navigation.planner()), scenario, "navigation.planner");
}

// Saving changes nothing, but shares its function with restoring.
void SaveInto(Archive& archive, const Simulation& simulation) {
  const_cast<Simulation&>(simulation).Persist(archive);  // NOLINT(*-const-cast)
}

}  // namespace

RunOptions RunOptions::Of(const v1::Scenario& spec) {
  const v1::Navigation& navigation = spec.navigation();
  return {
      spec.seed(), navigation.strategy(), {navigation.shadow().begin(), navigation.shadow().end()}};
}

std::vector<std::string> RunOptions::ScoredStrategies() const {
  std::vector<std::string> names = {strategy};
  for (const std::string& shadow : shadows) {
    if (std::find(names.begin() + 1, names.end(), shadow) == names.end()) names.push_back(shadow);
  }
  return names;
}

Result<std::unique_ptr<Simulation>> Simulation::Create(const Scenario& scenario,
                                                       RunOptions options) {
  FOOTHOLD_RETURN_IF_ERROR(CheckNames(scenario));
  FOOTHOLD_ASSIGN_OR_RETURN(const Contender contender, Contender::Read(options.strategy));
  FOOTHOLD_ASSIGN_OR_RETURN(std::optional<Scenario> changed, contender.ApplyTo(scenario));
  std::unique_ptr<Simulation> simulation(
      new Simulation(scenario, std::move(changed), std::move(options)));
  FOOTHOLD_RETURN_IF_ERROR(simulation->Bind(contender.strategy));
  return simulation;
}

Simulation::Simulation(const Scenario& task, std::optional<Scenario> changed, RunOptions options)
    : task_(task),
      changed_(std::move(changed)),
      scenario_(changed_ ? *changed_ : task),
      options_(std::move(options)) {}

Simulation::~Simulation() = default;

Status Simulation::Bind(const std::string& strategy) {
  const v1::Scenario& spec = scenario_.spec;
  const nav::StrategyRegistry strategies = StrategiesWith(oracle_);
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::StrategyInfo driver, strategies.Find(strategy));
  FOOTHOLD_ASSIGN_OR_RETURN(world_, World::Create(task_, scenario_, options_.seed));
  FOOTHOLD_RETURN_IF_ERROR(graph_set_.emplace(scenario_, world_->physics()).Bind());
  climbers_.emplace(scenario_, *world_, *graph_set_);
  FOOTHOLD_RETURN_IF_ERROR(BindNavigation(driver));
  const nav::NavMap& map = world_->believed_map();
  const nav::Roster& roster = navigator().roster();
  FOOTHOLD_RETURN_IF_ERROR(
      scenario_agents_.emplace(scenario_, options_.seed, *world_, *climbers_).Bind());
  FOOTHOLD_RETURN_IF_ERROR(
      timeline_.emplace(scenario_, *world_, *graph_set_, roster, *scenario_agents_).Bind());
  FOOTHOLD_RETURN_IF_ERROR(
      churn_.emplace(scenario_, options_.seed, *world_, roster).Bind(*scenario_agents_));
  FOOTHOLD_RETURN_IF_ERROR(
      movers_.emplace(scenario_, options_.seed, *world_, roster).Bind(scenario_agents_->places()));

  const std::vector<std::string> scored = options_.ScoredStrategies();
  std::vector<Shadow> shadows;
  for (const std::string& name : std::span(scored).subspan(1)) {
    FOOTHOLD_ASSIGN_OR_RETURN(const nav::StrategyInfo shadow, strategies.Find(name));
    FOOTHOLD_ASSIGN_OR_RETURN(auto watching, MakeStrategy(shadow, map, TickSeconds(spec)));
    shadows.push_back({name, {map, std::move(watching)}});
  }
  // A driver that is not practical needs the oracle.
  if (options_.scored || !driver.practical)
    scorer_.emplace(task_, spec, *world_, oracle_, std::move(shadows));
  return {};
}

Status Simulation::BindNavigation(const nav::StrategyInfo& driver) {
  // A plugin's code may throw, and the runtime catches nothing.
  Status made;
  nav::StrategyInfo guarded = driver;
  guarded.make = [&](const nav::StrategyContext& context) -> std::unique_ptr<nav::Strategy> {
    auto strategy = MakeStrategy(driver, context.map, context.tick_seconds);
    if (strategy.ok()) return *std::move(strategy);
    made = strategy.error();
    return nullptr;
  };
  const Status begun = world_->Begin({.settings = ToSettings(scenario_.spec),
                                      .custom_strategy = guarded,
                                      .planner = scenario_.spec.navigation().planner(),
                                      .planner_settings = ToPlannerSettings(scenario_.spec),
                                      .climbers = ListAbilities(scenario_, *world_),
                                      .climber_host = &*climbers_,
                                      .knowledge = ToKnowledge(scenario_.spec, options_.seed),
                                      .lifts = ListLifts(scenario_.spec, world_->physics()),
                                      .first_map = changed_ ? nullptr : options_.first_map},
                                     ListAbilities(task_, *world_));
  return made.ok() ? begun : made;
}

bool Simulation::finished() const {
  return failure_ || ticks_ >= scenario_.spec.max_ticks() ||
         (ticks_ > 0 && !timeline_->pending() && scenario_agents_->all_arrived());
}

void Simulation::Step() {
  FOOTHOLD_CHECK(!finished(), "a finished run is not stepped");
  Status status;
  failure_ = ThrownBy([&] { status = RunStages(); });
  if (!status.ok()) failure_ = status.error().ToString();
  if (!failure_) ++ticks_;
}

void Simulation::Watch(TickWatcher& watcher) {
  FOOTHOLD_CHECK(watcher_ == nullptr, "a run has one watcher");
  watcher_ = &watcher;
  climbers_->Watch(watcher);
  world_->navigation().WatchPaths(watcher);
  world_->navigation().WatchSearches(watcher);
  if (oracle_) oracle_->Watch(watcher);
}

void Simulation::WatchStrategy(nav::StrategyCallObserver& observer) {
  world_->navigation().WatchStrategy(observer);
}

Status Simulation::RunStages() {
  const Tick now = ticks_;
  timeline_->Run(now);
  churn_->Run(now);
  movers_->Run(now);
  FOOTHOLD_RETURN_IF_ERROR(world_->physics().Step());
  world_->navigation().Step(this);
  climbers_->EndTick();
  if (scorer_) scorer_->Inspect(now);
  scenario_agents_->EndTick(now);
  UpdateHash();
  return {};
}

void Simulation::OnMapUpdated(std::span<const nav::CellChange> changes) {
  world_->FinishUpdate(graph_set_->graphs());
  if (scorer_) scorer_->JudgePaths(ticks_, world_->navigation().true_changes(), changes);
  if (watcher_) watcher_->OnWorldUpdated();
}

void Simulation::OnDetected(std::span<const nav::CellChange> /*changes*/, const nav::Flags& flags) {
  if (scorer_) scorer_->ScoreFlags(navigator().observation(), flags);
  if (watcher_) watcher_->OnDetected(world_->navigation().true_changes(), flags);
}

void Simulation::OnResponded() {
  if (watcher_) watcher_->OnResponded();
}

void Simulation::OnPlanned() {
  if (watcher_) watcher_->OnPlanned();
  scenario_agents_->PlayScripts(ticks_);
}

void Simulation::UpdateHash() {
  Hasher hasher;
  HashState(hasher.Add(hash_), *this);
  hash_ = hasher.value();
}

void Simulation::HashParts(const HasherFor& part) const {
  Archive archive(part, "physics");
  SaveInto(archive, *this);
}

// Traces and `diff` learn the subsystems from this list.
void Simulation::Persist(Archive& archive) {
  archive.Unhashed("ticks", ticks_);
  if (!archive.hashing()) archive.Unbounded("hash", hash_);
  archive.Field("world", *world_).Field("navigation", world_->navigation());
  if (!archive.ok()) return;
  archive.Subsystem("anchor_graphs").Field("graphs", *graph_set_);
  archive.Subsystem("climbing").Field("climbers", *climbers_);
  archive.Subsystem("agents").Field("scenario_agents", *scenario_agents_);
  archive.Subsystem("churn").Field("timeline", *timeline_).Field("churn", *churn_);
  archive.Field("movers", *movers_);
  if (scorer_) archive.Unhashed("scorer", *scorer_);
}

std::string SaveState(const Simulation& simulation) {
  Archive archive;
  SaveInto(archive, simulation);
  return archive.bytes();
}

std::vector<Archive::Entry> ListState(const Simulation& simulation) {
  std::vector<Archive::Entry> listing;
  Archive archive(&listing);
  SaveInto(archive, simulation);
  return listing;
}

}  // namespace foothold::sim
