#include <filesystem>
#include <format>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "foothold/core/hash.h"
#include "reports/format/shell.h"
#include "reports/format/transformed.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/build_info.h"
#include "sim/replay/build_identity.h"
#include "sim/sweep/job.h"

namespace foothold::sim {
namespace {

using OutcomeOf = std::function<std::optional<JobOutcome>(size_t job)>;

// The manifest has the scenarios' text. This keeps shards apart that had other maps.
std::string FilesComment(const SweepPlan& plan) {
  Hasher hasher;
  for (const SweepPlan::Setup& setup : plan.setups) hasher.Add(setup.files);
  if (plan.files.files.empty()) return "";
  return std::format("# Digest of the files that the scenarios name: {:016x}\n", hasher.value());
}

std::vector<reports::Factor> FactorsOfStudy(const scenarios::Study& study) {
  std::vector<reports::Factor> factors;
  for (int i = 0; i < study.spec.factors_size(); ++i) {
    factors.push_back(
        {study.spec.factors(i).name(), {}, study.spec.factors(i).tuned(), UnitOfFactor(study, i)});
    for (const auto& level : study.levels[i]) factors.back().levels.push_back(level.name);
  }
  return factors;
}

// From the study's folder, so that the manifest is the same wherever the sweep was started.
reports::RerunArguments RerunOf(const SweepPlan& plan, size_t condition) {
  const scenarios::Study& study = plan.study;
  const scenarios::Study::Condition& written = study.conditions[condition];
  std::filesystem::path file = study.spec.scenarios(static_cast<int>(written.scenario)).file();
  std::error_code ignored;
  file = std::filesystem::proximate(file, study.folder.empty() ? "." : study.folder, ignored);
  const ResolvedContenders& resolved = plan.conditions[condition].resolved;
  reports::RerunArguments rerun = {{reports::FileArgument(file)}, {}, resolved.driver};
  for (const Contender& contender : resolved.contenders)
    rerun.strategies.push_back(contender.Text());
  for (const scenarios::Setting* setting : SettingsOf(study, written)) {
    if (setting->strategy.empty())
      rerun.scenario.insert(rerun.scenario.end(), {"--set", setting->Assignment()});
  }
  for (const std::string& word : PluginArguments()) rerun.scenario.push_back(word);
  return rerun;
}

class SlotFiller {
 public:
  SlotFiller(const SweepPlan& plan, const OutcomeOf& outcome_of)
      : plan_(plan), outcome_of_(outcome_of) {}

  // `first_seed` is the place of the first of these runs' seeds in the plan.
  void Fill(const SweepPlan::Condition& condition, size_t first_seed,
            reports::ComparisonRuns& runs) {
    const size_t seeds = runs.seeds.size();
    runs.shadow_runs.resize(seeds);
    runs.closed_loop.assign(runs.strategies.size(), runs.shadow_runs);
    if (plan_.study.spec.timed())
      runs.cpu_seconds.assign(runs.strategies.size(), std::vector<double>(seeds));
    runs.strategy_cpu_seconds = runs.cpu_seconds;
    for (size_t seed = 0; seed < seeds; ++seed) {
      const auto outcome = [&](size_t run_template, const std::string& strategy) {
        return Labelled(plan_.JobOf(run_template, first_seed + seed), runs.scenario, strategy);
      };
      reports::RunResult& watched = runs.shadow_runs[seed];
      watched = outcome(condition.shadow_template, runs.driver).run;
      const auto shadows = std::exchange(watched.shadow, {});
      for (size_t i = 0; i < runs.strategies.size(); ++i) {
        if (HasMetrics(watched.status))
          watched.shadow[runs.strategies[i]] =
              shadows.at(condition.resolved.contenders[i].strategy);
        JobOutcome driven = outcome(condition.driven_templates[i], runs.strategies[i]);
        driven.run.shadow.clear();
        runs.closed_loop[i][seed] = std::move(driven.run);
        if (!runs.cpu_seconds.empty()) {
          runs.cpu_seconds[i][seed] = driven.time.cpu_seconds;
          runs.strategy_cpu_seconds[i][seed] = driven.time.strategy_cpu_seconds;
        }
        if (!driven.machine.empty()) machines_.insert(driven.machine);
      }
    }
  }

  std::string machine() const { return machines_.size() == 1 ? *machines_.begin() : ""; }

 private:
  JobOutcome Labelled(size_t job, const std::string& scenario, const std::string& strategy) const {
    JobOutcome outcome =
        outcome_of_(job).value_or(JobOutcome{{.status = reports::RunStatus::kMissing}});
    outcome.run.scenario = scenario;
    outcome.run.strategy = strategy;
    outcome.run.seed = plan_.SeedOf(job);
    // The stored rows have none, and a report must not depend on which it was made from.
    if (!HasMetrics(outcome.run.status)) outcome.run.metrics = {};
    return outcome;
  }

  const SweepPlan& plan_;
  const OutcomeOf& outcome_of_;
  std::set<std::string> machines_;
};

}  // namespace

reports::StudyRuns OutlineOf(const SweepPlan& plan) {
  const v1::Study& spec = plan.study.spec;
  reports::StudyRuns study = {.name = spec.name(),
                              .description = spec.description(),
                              .resolved_study = CanonicalText(plan.study) + FilesComment(plan),
                              .factors = FactorsOfStudy(plan.study),
                              .baseline = plan.IndexOf(spec.baseline()),
                              .primary_metric = plan.primary_metric,
                              .source_digest = SourceDigest()};
  reports::ComparisonRuns blank = {.driver = spec.driver(), .manifest = ThisBuild()};
  blank.strategies = reports::Transformed(plan.contenders, &NamedContender::name);
  const auto tuning_seeds = plan.seeds.begin() + spec.seeds();
  for (size_t i = 0; i < plan.conditions.size(); ++i) {
    const scenarios::Study::Condition& written = plan.study.conditions[i];
    const v1::Study::Source& source = spec.scenarios(static_cast<int>(written.scenario));
    const SweepPlan::Setup& setup = plan.setups[plan.conditions[i].setup];
    blank.scenario = source.name();
    blank.description = setup.description;
    blank.manifest.resolved_scenario = setup.resolved_scenario;
    blank.work_price = setup.work_price;
    blank.tick_rate_hz = setup.tick_rate_hz;
    blank.notes = reports::Transformed(setup.variants, &SweepPlan::Variant::notes);
    blank.manifest.inputs = setup.inputs;
    study.conditions.push_back({source.family(), written.levels, blank, blank, RerunOf(plan, i)});
    study.conditions.back().runs.seeds.assign(plan.seeds.begin(), tuning_seeds);
    study.conditions.back().tuning.seeds.assign(tuning_seeds, plan.seeds.end());
  }
  return study;
}

reports::StudyRuns Assemble(const SweepPlan& plan, const OutcomeOf& outcome_of) {
  reports::StudyRuns study = OutlineOf(plan);
  SlotFiller filler(plan, outcome_of);
  for (size_t i = 0; i < plan.conditions.size(); ++i) {
    filler.Fill(plan.conditions[i], 0, study.conditions[i].runs);
    filler.Fill(plan.conditions[i], plan.study.spec.seeds(), study.conditions[i].tuning);
  }
  study.machine = filler.machine();
  study.replay_page = outcome_of(plan.replay_job()).value_or(JobOutcome()).page;
  return study;
}

}  // namespace foothold::sim
