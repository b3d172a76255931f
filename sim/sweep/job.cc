#include "sim/sweep/job.h"

#include <utility>

#include "reports/store/machine.h"
#include "runtime/core/hash.h"
#include "sim/experiment/build_info.h"
#include "sim/experiment/compare.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/page/replay_page.h"
#include "sim/sweep/process_pool.h"

namespace foothold::sim {
namespace {

using reports::RunStatus;

// A shadow has few of the metrics, so only those that are present are kept.
void PersistMetrics(Archive& archive, reports::MetricValues& metrics) {
  std::vector<uint16_t> indices;
  std::vector<double> values;
  for (size_t i = 0; i < reports::kMetrics.size(); ++i) {
    const std::optional<double> value = metrics.Get(reports::Metric::At(i));
    if (!value) continue;
    indices.push_back(i);
    values.push_back(*value);
  }
  archive.Field("indices", indices).Field("values", values);
  for (size_t i = 0; archive.restoring() && i < indices.size(); ++i) {
    if (!archive.Require(i < values.size() && indices[i] < reports::kMetrics.size(), "no metric"))
      return;
    metrics.Set(reports::Metric::At(indices[i]), values[i]);
  }
}

JobOutcome Failure(RunStatus status, std::string cause) {
  return {{.status = status, .failures = {std::move(cause)}}};
}

// Lives in a child process, whose next job is likely to have the same scenario.
class JobDoer {
 public:
  explicit JobDoer(const SweepPlan& plan) : plan_(plan) {}

  // Another seed than the first may give a world that does not hold the crowd, say.
  JobOutcome Do(size_t job) {
    const scenarios::BundleScope scope = scenarios::BundleScope::Sealed(plan_.files);
    Result<JobOutcome> outcome = job == plan_.replay_job() ? MakePage() : Run(job);
    if (outcome.ok()) return *std::move(outcome);
    // Without the place, which would show from where the sweep was started.
    return Failure(RunStatus::kFailed, "it could not begin: " + outcome.error().message);
  }

 private:
  const scenarios::Scenario& ScenarioOf(size_t setup) {
    if (setup_ != setup) scenario_ = plan_.ScenarioOf(setup);
    setup_ = setup;
    return scenario_;
  }

  Result<JobOutcome> Run(size_t job) {
    const SweepPlan::Recipe& recipe = plan_.RecipeOf(job);
    const scenarios::Scenario& scenario = ScenarioOf(recipe.setup);
    const RunOptions options = {
        plan_.SeedOf(job), recipe.driver, {recipe.shadows.begin(), recipe.shadows.end()}};
    JobOutcome outcome;
    FOOTHOLD_RETURN_IF_ERROR(PlayRun(scenario, options, outcome.run));
    if (!recipe.timed || !HasMetrics(outcome.run.status)) return outcome;
    FOOTHOLD_RETURN_IF_ERROR(TimeRun(scenario, options, outcome.cpu_seconds));
    outcome.machine = reports::ThisMachine();
    return outcome;
  }

  Result<JobOutcome> MakePage() {
    JobOutcome outcome;
    FOOTHOLD_ASSIGN_OR_RETURN(
        outcome.page, ReplayPageOf(ScenarioOf(0), plan_.seeds.front(), plan_.ReplayStrategies()));
    return outcome;
  }

  const SweepPlan& plan_;
  std::optional<size_t> setup_;
  scenarios::Scenario scenario_;
};

// The three parts of an Error, or none.
std::string EncodedComplaint(const SweepPlan& plan, size_t setup) {
  const scenarios::BundleScope scope = scenarios::BundleScope::Sealed(plan.files);
  const scenarios::Scenario scenario = plan.ScenarioOf(setup);
  const auto built = Simulation::Create(scenario, {plan.seeds.front(), "none"});
  if (built.ok()) return "";
  Error error = built.error();
  return Archive()
      .Field("code", error.code)
      .Field("where", error.where)
      .Field("message", error.message)
      .bytes();
}

}  // namespace

void JobOutcome::Persist(Archive& archive) {
  archive.Field("status", run.status).Field("failures", run.failures).Field("ticks", run.ticks);
  archive.Field("hash", run.state_hash).Field("cpu_seconds", cpu_seconds);
  archive.Field("machine", machine).Field("page", page);
  archive.Require(run.status >= RunStatus::kOk && run.status < RunStatus::kMissing, "no status");
  PersistMetrics(archive, run.metrics);
  std::vector<std::string> shadows;
  shadows.reserve(run.shadow.size());
  for (const auto& [name, metrics] : run.shadow) shadows.push_back(name);
  archive.Field("shadows", shadows);
  for (const std::string& name : shadows) PersistMetrics(archive, run.shadow[name]);
}

std::string Encoded(JobOutcome outcome) { return Archive().Field("outcome", outcome).bytes(); }

std::optional<JobOutcome> DecodeOutcome(std::string_view bytes) {
  JobOutcome outcome;
  if (!Archive(bytes).Field("outcome", outcome).Finish().ok()) return std::nullopt;
  return outcome;
}

uint64_t ProgramDigest() {
  const reports::Manifest build = ThisBuild();
  Hasher hasher;
  hasher.Add(SourceDigest(), build.compiler, build.mujoco_version, build.platform);
  for (const reports::MetricInfo& metric : reports::kMetrics) hasher.Add(metric.name);
  return hasher.value();
}

std::vector<uint64_t> JobKeys(const SweepPlan& plan) {
  const Hasher program = Hasher().Add(ProgramDigest());
  std::vector<uint64_t> keys(plan.jobs());
  for (size_t i = 0; i < plan.recipes.size(); ++i) {
    const SweepPlan::Recipe& recipe = plan.recipes[i];
    Hasher hasher = program;
    hasher.Add(plan.setups[recipe.setup].behaviour, recipe.driver, recipe.timed);
    for (const std::string& shadow : recipe.shadows) hasher.Add(shadow);
    for (size_t seed = 0; seed < plan.seeds.size(); ++seed)
      keys[plan.JobOf(i, seed)] = Hasher().Add(hasher.value(), Scramble(plan.seeds[seed])).value();
  }
  Hasher page = program;
  page.Add(plan.setups[0].resolved_scenario, plan.setups[0].files, plan.seeds.front());
  for (const std::string& strategy : plan.ReplayStrategies()) page.Add(strategy);
  keys[plan.replay_job()] = page.value();
  return keys;
}

Status CheckWorlds(const SweepPlan& plan, int processes) {
  return RunInProcesses(
      plan.setups.size(), {processes, plan.study.spec.time_limit_seconds()},
      [&](size_t setup) { return EncodedComplaint(plan, setup); },
      [&](size_t setup, const TaskEnd& end) -> Status {
        if (end.kind != TaskEnd::Kind::kFinished || end.text.empty()) return {};
        Error error;
        Archive(end.text)
            .Field("code", error.code)
            .Field("where", error.where)
            .Field("message", error.message);
        return InCondition(plan.study, plan.study.conditions[plan.setups[setup].condition], error);
      });
}

Status DoJobs(const SweepPlan& plan, const std::vector<size_t>& jobs, int processes,
              const std::function<Status(size_t job, std::string outcome)>& take) {
  JobDoer doer(plan);
  return RunInProcesses(
      jobs.size(), {processes, plan.study.spec.time_limit_seconds()},
      [&](size_t task) { return Encoded(doer.Do(jobs[task])); },
      [&](size_t task, TaskEnd end) {
        if (end.kind == TaskEnd::Kind::kFinished) return take(jobs[task], std::move(end.text));
        const bool crashed = end.kind == TaskEnd::Kind::kCrashed;
        return take(jobs[task],
                    Encoded(Failure(crashed ? RunStatus::kCrashed : RunStatus::kTimedOut,
                                    std::move(end.text))));
      });
}

}  // namespace foothold::sim
