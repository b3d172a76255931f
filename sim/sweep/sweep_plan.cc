#include "sim/sweep/sweep_plan.h"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "foothold/core/hash.h"
#include "reports/format/transformed.h"
#include "reports/store/result_folder.h"
#include "scenarios/loading/contender_settings.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/compare.h"
#include "sim/experiment/inputs.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using scenarios::BundleScope;
using scenarios::Study;

Status CheckFactorNames(const Study& study) {
  for (int i = 0; i < study.spec.factors_size(); ++i) {
    const std::string& name = study.spec.factors(i).name();
    if (!reports::IsResultColumn(name)) continue;
    return study.Fail("duplicate_name", scenarios::ItemPath("factors", i),
                      std::format("the results have a column {} already; give the factor another "
                                  "'name'",
                                  scenarios::Quoted(name)));
  }
  return {};
}

Status CheckSize(const Study& study, size_t contenders) {
  const v1::Study& spec = study.spec;
  const uint64_t rows =
      study.conditions.size() * contenders * (uint64_t{spec.seeds()} + spec.tuning_seeds());
  if (rows <= reports::kMostStoredRuns) return {};
  return scenarios::LimitExceeded(study.places.Of(""), reports::kMostStoredRuns,
                                  "runs (conditions x strategies x seeds)");
}

// By their places as seen from the scenario, so that it can be moved with them.
uint64_t DigestOfFiles(const scenarios::FileBundle& bundle, const fs::path& folder) {
  const fs::path base = (bundle.working_folder / folder / "").lexically_normal();
  std::set<uint64_t> digests;
  for (const auto& [name, bytes] : bundle.files) {
    const fs::path way = fs::path(name).lexically_normal().lexically_relative(base);
    digests.insert(Hasher().Add(way.string(), bytes).value());
  }
  uint64_t sum = 0;
  for (const uint64_t digest : digests) sum += digest;
  return sum;
}

// Without what `compare` ignores, and what only labels a run.
std::string BehaviourText(scenarios::Scenario scenario) {
  v1::Scenario& spec = scenario.spec;
  spec.clear_name();
  spec.clear_description();
  spec.clear_seed();
  spec.clear_expect();
  spec.mutable_navigation()->clear_strategy();
  spec.mutable_navigation()->clear_shadow();
  return CanonicalText(scenario);
}

std::string FloorText(scenarios::Scenario scenario) {
  v1::Scenario floor;
  *floor.mutable_world() = scenario.spec.world();
  *floor.mutable_profiles() = scenario.spec.profiles();
  *floor.mutable_crowds() = scenario.spec.crowds();
  *floor.mutable_agents() = scenario.spec.agents();
  scenario.spec = std::move(floor);
  return CanonicalText(scenario);
}

// `files` are the scenario's. Those that the contender reads join `all_files`.
Result<SweepPlan::Variant> MakeVariant(const Contender& contender, const scenarios::Scenario& task,
                                       uint64_t task_behaviour, const scenarios::FileBundle& files,
                                       scenarios::FileBundle& all_files) {
  if (contender.settings.empty())
    return SweepPlan::Variant{.behaviour = task_behaviour, .notes = contender.Notes(task, {})};
  scenarios::FileBundle own_files = files;
  const BundleScope scope = BundleScope::Gathering(own_files);
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<scenarios::Scenario> changed,
                            contender.ApplyTo(task));
  // With the same profiles, its runs are those of a scenario that has its settings.
  Hasher hasher = Hasher().Add(BehaviourText(*changed), DigestOfFiles(own_files, task.folder));
  const bool changes_profiles = !scenarios::HaveSameProfiles(task, *changed);
  if (changes_profiles) hasher.Add(task_behaviour);
  all_files.files.merge(own_files.files);
  return SweepPlan::Variant{hasher.value(), changes_profiles, contender.Notes(task, changed)};
}

Result<SweepPlan::Setup> MakeSetup(size_t number, SweepPlan& plan) {
  const Study::Condition& condition = plan.study.conditions[number];
  scenarios::FileBundle files = {plan.files.working_folder};
  const BundleScope scope = BundleScope::Gathering(files);
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            ResolveScenario(plan.study, condition));
  // Only building the world finds the files that a model names.
  if (!scenario.spec.world().mjcf_file().empty()) {
    const auto built = Simulation::Create(scenario, {plan.seeds.front(), "none"});
    if (!built.ok()) return InCondition(plan.study, condition, built.error());
  }
  const uint64_t own_files = DigestOfFiles(files, scenario.folder);
  SweepPlan::Setup setup = {.condition = number,
                            .description = scenario.spec.description(),
                            .resolved_scenario = CanonicalText(scenario),
                            .behaviour = Hasher().Add(BehaviourText(scenario), own_files).value(),
                            .floor = Hasher().Add(FloorText(scenario), own_files).value(),
                            .map_depends_on_seed = MapDependsOnSeed(scenario.spec),
                            .work_price = scenario.spec.scoring().work_price(),
                            .tick_rate_hz = static_cast<double>(scenario.spec.tick_rate_hz())};
  scenarios::FileBundle all_files = files;
  for (size_t i = 0; i < plan.contenders.size(); ++i) {
    Result<SweepPlan::Variant> variant =
        MakeVariant(plan.contenders[i].contender, scenario, setup.behaviour, files, all_files);
    if (!variant.ok()) return plan.OfContender(i, number, variant.error());
    setup.variants.push_back(*std::move(variant));
  }
  setup.files = DigestOfFiles(all_files, scenario.folder);
  setup.inputs = InputsOf(scenario, all_files);
  plan.files.files.merge(all_files.files);
  return setup;
}

// Plans each condition in turn, and finds what the earlier ones have planned for it already.
class ConditionPlanner {
 public:
  explicit ConditionPlanner(SweepPlan& plan) : plan_(plan) {}

  Status Add(size_t number) {
    FOOTHOLD_ASSIGN_OR_RETURN(const size_t setup, SetupFor(number));
    SweepPlan::Condition condition = {
        setup, ResolveContenders(plan_.study, plan_.contenders, plan_.study.conditions[number])};
    // Shadows change nothing. So one run can carry those of several conditions, and be the
    // driver's closed-loop run too.
    condition.shadow_template =
        TemplateFor(setup, plan_.setups[setup].behaviour, {condition.resolved.driver});
    for (size_t i = 0; i < plan_.contenders.size(); ++i) {
      const Contender& contender = condition.resolved.contenders[i];
      plan_.templates[condition.shadow_template].shadows.insert(contender.strategy);
      condition.driven_templates.push_back(
          TemplateFor(setup, plan_.setups[setup].variants[i].behaviour, contender));
      plan_.templates[condition.driven_templates.back()].timed = plan_.study.spec.timed();
    }
    plan_.conditions.push_back(std::move(condition));
    return {};
  }

 private:
  Result<size_t> SetupFor(size_t number) {
    const Study::Condition& condition = plan_.study.conditions[number];
    std::vector<const scenarios::Setting*> settings = SettingsOf(plan_.study, condition);
    std::erase_if(settings, [](const auto* setting) { return !setting->strategy.empty(); });
    auto assignments = reports::Transformed(settings, &scenarios::Setting::Assignment);
    const auto [entry, is_new] =
        setups_.try_emplace({condition.scenario, std::move(assignments)}, plan_.setups.size());
    if (!is_new) return entry->second;
    FOOTHOLD_ASSIGN_OR_RETURN(SweepPlan::Setup setup, MakeSetup(number, plan_));
    plan_.setups.push_back(std::move(setup));
    return entry->second;
  }

  size_t TemplateFor(size_t setup, uint64_t behaviour, const Contender& driver) {
    const uint64_t identity = Hasher().Add(behaviour, driver.strategy).value();
    const auto [entry, is_new] = templates_.try_emplace(identity, plan_.templates.size());
    if (is_new) plan_.templates.push_back({setup, driver.Text(), identity});
    return entry->second;
  }

  SweepPlan& plan_;
  std::map<std::pair<size_t, std::vector<std::string>>, size_t> setups_;
  std::map<uint64_t, size_t> templates_;
};

// Whether conditions that differ in this factor alone exist, and always have the same runs.
bool HasNoEffect(size_t factor, const SweepPlan& plan) {
  std::map<std::vector<size_t>, const SweepPlan::Condition*> firsts;
  for (size_t i = 0; i < plan.conditions.size(); ++i) {
    std::vector<size_t> others = plan.study.conditions[i].levels;
    others[factor] = plan.study.conditions[i].scenario;
    const SweepPlan::Condition& condition = plan.conditions[i];
    const SweepPlan::Condition& first = *firsts.try_emplace(others, &condition).first->second;
    if (first.shadow_template != condition.shadow_template ||
        first.driven_templates != condition.driven_templates)
      return false;
  }
  return firsts.size() < plan.conditions.size();
}

}  // namespace

uint64_t SweepPlan::ShardOf(size_t job, uint64_t shards) const {
  if (job == replay_job()) return 0;
  // Each round of the deal begins at another shard, or one could get all the dear runs.
  return (job + Scramble(job / shards) % shards) % shards;
}

size_t SweepPlan::IndexOf(const std::string& name) const {
  return std::ranges::find(contenders, name, &NamedContender::name) - contenders.begin();
}

std::vector<size_t> SweepPlan::ReplayContenders() const {
  const std::vector<size_t>& driven = conditions.front().driven_templates;
  const size_t baseline = IndexOf(study.spec.baseline());
  const size_t other = IndexOf(study.spec.replay_strategy());
  return driven[baseline] == driven[other] ? std::vector{baseline} : std::vector{baseline, other};
}

Error SweepPlan::OfContender(size_t contender, size_t condition, const Error& error) const {
  return {error.code, study.places.Of(contenders[contender].path),
          std::format("contender {} in {}: {}", scenarios::Quoted(contenders[contender].name),
                      ConditionInWords(study, study.conditions[condition]), error.ToString())};
}

scenarios::Scenario SweepPlan::ScenarioOf(size_t setup) const {
  const BundleScope scope = BundleScope::Sealed(files);
  return *ResolveScenario(study, study.conditions[setups[setup].condition]);
}

Result<SweepPlan> PlanSweep(Study study) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<NamedContender> contenders, CompleteContenders(study));
  FOOTHOLD_RETURN_IF_ERROR(CheckFactorNames(study));
  FOOTHOLD_RETURN_IF_ERROR(CheckSize(study, contenders.size()));
  const Result<reports::Metric> metric = MetricToRankBy(study.spec.primary_metric());
  if (!metric.ok()) return study.Fail("invalid_value", "primary_metric", metric.error().message);

  SweepPlan plan = {std::move(study), {fs::current_path()}, *metric, std::move(contenders)};
  const v1::Study& spec = plan.study.spec;
  for (uint32_t i = 0; i < spec.seeds(); ++i) plan.seeds.push_back(spec.first_seed() + i);
  for (uint32_t i = 0; i < spec.tuning_seeds(); ++i)
    plan.seeds.push_back(spec.first_tuning_seed() + i);
  ConditionPlanner planner(plan);
  for (size_t i = 0; i < plan.study.conditions.size(); ++i)
    FOOTHOLD_RETURN_IF_ERROR(planner.Add(i));
  for (int i = 0; i < spec.factors_size(); ++i) {
    if (!HasNoEffect(i, plan)) continue;
    return plan.study.Fail("conflict", scenarios::ItemPath("factors", i),
                           "has no effect: all its levels give the same runs");
  }
  return plan;
}

Result<SweepPlan> PlanSweep(const fs::path& study_file) {
  FOOTHOLD_ASSIGN_OR_RETURN(Study study, scenarios::LoadStudy(study_file));
  return PlanSweep(std::move(study));
}

}  // namespace foothold::sim
