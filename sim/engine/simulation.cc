#include "sim/engine/simulation.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>

#include "sim/engine/agents/climber_link_adapter.h"
#include "sim/engine/agents/climbers.h"
#include "sim/engine/contender.h"
#include "sim/engine/strategies.h"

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
  const nav::Settings settings = ToSettings(spec);
  const nav::StrategyRegistry strategies = StrategiesWith(oracle_);
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::StrategyInfo driver, strategies.Find(strategy));
  FOOTHOLD_ASSIGN_OR_RETURN(world_, World::Create(task_, scenario_, options_.seed));
  const nav::NavMap& map = world_->map();
  FOOTHOLD_ASSIGN_OR_RETURN(auto driving, MakeStrategy(driver, map, settings.tick_seconds));
  navigator_.emplace(map, world_->collision(), settings, std::move(driving),
                     *nav::MakePlanner(spec.navigation().planner(), ToPlannerSettings(spec)));
  FOOTHOLD_RETURN_IF_ERROR(graph_set_.emplace(scenario_, world_->physics()).Bind());
  climbers_ = std::make_unique<Climbers>(scenario_, *world_, *graph_set_, *navigator_);
  link_adapter_ = std::make_unique<ClimberLinkAdapter>(scenario_, *world_, *graph_set_, *climbers_);
  navigator_->SetLinkDriver(link_adapter_->driver());
  world_->Begin(ListAbilities(scenario_, *world_), ListAbilities(task_, *world_),
                graph_set_->graphs());
  FOOTHOLD_RETURN_IF_ERROR(
      scenario_agents_.emplace(scenario_, options_.seed, *world_, *navigator_, *climbers_).Bind());
  FOOTHOLD_RETURN_IF_ERROR(
      timeline_.emplace(scenario_, *world_, *graph_set_, navigator_->roster(), *scenario_agents_)
          .Bind());
  FOOTHOLD_RETURN_IF_ERROR(churn_.emplace(scenario_, options_.seed, *world_, navigator_->roster())
                               .Bind(*scenario_agents_));

  const std::vector<std::string> scored = options_.ScoredStrategies();
  std::vector<Shadow> shadows;
  for (const std::string& name : std::span(scored).subspan(1)) {
    FOOTHOLD_ASSIGN_OR_RETURN(const nav::StrategyInfo shadow, strategies.Find(name));
    FOOTHOLD_ASSIGN_OR_RETURN(auto watching, MakeStrategy(shadow, map, settings.tick_seconds));
    shadows.push_back({name, {map, std::move(watching)}});
  }
  // A driver that is not practical needs the oracle.
  if (options_.scored || !driver.practical)
    scorer_.emplace(task_, spec, *world_, *navigator_, oracle_, std::move(shadows));
  return {};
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
  navigator_->AddObserver(watcher);
  navigator_->WatchSearches(watcher);
  if (oracle_) oracle_->Watch(watcher);
}

void Simulation::WatchClimbers(ClimbWatcher& watcher) { climbers_->Watch(watcher); }

void Simulation::WatchStrategy(nav::StrategyCallObserver& observer) {
  navigator_->WatchStrategy(observer);
}

Status Simulation::RunStages() {
  const Tick now = ticks_;
  timeline_->Run(now);
  churn_->Run(now);
  FOOTHOLD_RETURN_IF_ERROR(world_->physics().Step());
  const std::span<const nav::CellChange> changes =
      world_->UpdateMap(graph_set_->graphs(), navigator_->snags());
  if (scorer_) scorer_->JudgePaths(now, changes);
  if (watcher_) watcher_->OnWorldUpdated();
  const nav::Flags& flags = navigator_->Detect(now, changes);
  if (scorer_) scorer_->ScoreFlags({now, changes, navigator_->roster().journeys()}, flags);
  if (watcher_) watcher_->OnDetected(changes, flags);
  navigator_->Respond(flags);
  if (watcher_) watcher_->OnResponded();
  navigator_->Plan();
  if (watcher_) watcher_->OnPlanned();
  scenario_agents_->PlayScripts(now);
  navigator_->Move();
  climbers_->Account();
  if (scorer_) scorer_->Inspect(now);
  scenario_agents_->Account(now);
  UpdateHash();
  return {};
}

void Simulation::UpdateHash() {
  Hasher hasher;
  hasher.Add(hash_);
  HashParts([&](std::string_view) -> Hasher& { return hasher; });
  hash_ = hasher.value();
}

// Traces and `diff` know the subsystems only by this list.
void Simulation::HashParts(const nav::HasherFor& part) const {
  part("churn").Add(churn_->scheduled());
  world_->HashParts(part);
  navigator_->HashParts(part);
  graph_set_->Hash(part("anchor_graphs"));
  climbers_->Hash(part("climbing"));
  link_adapter_->driver().Hash(part("climbing"));
}

void Simulation::Persist(Archive& archive) {
  archive.Field("ticks", ticks_)
      .Unbounded("hash", hash_)
      .Field("world", *world_)
      .Field("navigator", *navigator_);
  if (!archive.ok()) return;
  archive.Field("graphs", *graph_set_)
      .Field("climbers", *climbers_)
      .Field("link_driver", link_adapter_->driver());
  archive.Field("scenario_agents", *scenario_agents_)
      .Field("timeline", *timeline_)
      .Field("churn", *churn_);
  if (scorer_) archive.Field("scorer", *scorer_);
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
