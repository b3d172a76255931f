#include "sim/sweep/job.h"

#include <map>
#include <set>
#include <utility>

#include "foothold/core/hash.h"
#include "reports/format/transformed.h"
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

// The contenders on the replay page, as the first condition has them.
std::pair<std::vector<std::string>, ReplayLabels> ReplayOf(const SweepPlan& plan) {
  std::vector<std::string> contenders;
  ReplayLabels labels = {ConditionInWords(plan.study, plan.study.conditions.front())};
  for (const size_t i : plan.ReplayContenders()) {
    contenders.push_back(plan.conditions.front().resolved.contenders[i].Text());
    labels.contenders.push_back(plan.contenders[i].name);
  }
  return {contenders, labels};
}

// Lives in a child process, whose next job is likely to have the same scenario.
class JobRunner {
 public:
  explicit JobRunner(const SweepPlan& plan) : plan_(plan) {}

  // Another seed than the first may give a world that does not hold the crowd, say.
  JobOutcome Do(size_t job) {
    const scenarios::BundleScope scope = scenarios::BundleScope::Sealed(plan_.files);
    Result<JobOutcome> outcome = job == plan_.replay_job() ? MakePage() : Run(job);
    if (outcome.ok()) return *std::move(outcome);
    // Without the place, which would show from where the sweep was started.
    return {{.status = RunStatus::kFailed,
             .failures = {"it could not begin: " + outcome.error().message}}};
  }

 private:
  const scenarios::Scenario& ScenarioOf(size_t setup) {
    if (setup_ != setup) scenario_ = plan_.ScenarioOf(setup);
    setup_ = setup;
    return scenario_;
  }

  Result<JobOutcome> Run(size_t job) {
    const SweepPlan::RunTemplate& run_template = plan_.TemplateOf(job);
    const scenarios::Scenario& scenario = ScenarioOf(run_template.setup);
    const RunOptions options = {plan_.SeedOf(job),
                                run_template.driver,
                                {run_template.shadows.begin(), run_template.shadows.end()}};
    JobOutcome outcome;
    FOOTHOLD_RETURN_IF_ERROR(PlayRun(scenario, options, outcome.run));
    if (!run_template.timed || !HasMetrics(outcome.run.status)) return outcome;
    FOOTHOLD_ASSIGN_OR_RETURN(outcome.time, TimeRun(scenario, options));
    outcome.machine = ThisMachine();
    return outcome;
  }

  Result<JobOutcome> MakePage() {
    JobOutcome outcome;
    const auto [contenders, labels] = ReplayOf(plan_);
    FOOTHOLD_ASSIGN_OR_RETURN(outcome.page,
                              ReplayPageOf(ScenarioOf(0), plan_.seeds.front(), contenders, labels));
    return outcome;
  }

  const SweepPlan& plan_;
  std::optional<size_t> setup_;
  scenarios::Scenario scenario_;
};

// One world to build before a sweep begins.
struct WorldCheck {
  size_t setup = 0;
  uint64_t seed = 0;
  std::optional<size_t> contender;
};

std::vector<WorldCheck> ListWorldChecks(const SweepPlan& plan) {
  std::vector<WorldCheck> checks;
  std::set<uint64_t> floors;
  for (size_t i = 0; i < plan.setups.size(); ++i) {
    const SweepPlan::Setup& setup = plan.setups[i];
    const bool every_seed = setup.map_depends_on_seed && floors.insert(setup.floor).second;
    for (size_t seed = 0; seed < (every_seed ? plan.seeds.size() : 1); ++seed)
      checks.push_back({i, plan.seeds[seed]});
    for (size_t contender = 0; contender < setup.variants.size(); ++contender) {
      if (setup.variants[contender].changes_profiles)
        checks.push_back({i, plan.seeds.front(), contender});
    }
  }
  return checks;
}

struct WorldComplaint {
  bool is_confinement = false;  // Or else the world cannot be built.
  Error error;

  void Persist(Archive& archive) {
    archive.Field("is_confinement", is_confinement).Field("code", error.code);
    archive.Field("where", error.where).Field("message", error.message);
  }
};

std::optional<WorldComplaint> ComplaintAbout(const WorldCheck& check, const SweepPlan& plan) {
  const scenarios::BundleScope scope = scenarios::BundleScope::Sealed(plan.files);
  const scenarios::Scenario scenario = plan.ScenarioOf(check.setup);
  const size_t number = plan.setups[check.setup].condition;
  if (check.contender) {
    // Its strategy has no part in the world, and one that cannot be made fails its own runs.
    const Contender contender = {"none", plan.contenders[*check.contender].contender.settings};
    const auto built = Simulation::Create(scenario, {check.seed, contender.Text()});
    if (built.ok()) return std::nullopt;
    return WorldComplaint{false, plan.OfContender(*check.contender, number, built.error())};
  }
  const Result<std::vector<Error>> confined = FindConfinedCrowds(scenario, check.seed);
  // A world that cannot be built for a later seed becomes failed rows.
  if (confined.ok() ? confined->empty() : check.seed != plan.seeds.front()) return std::nullopt;
  return WorldComplaint{confined.ok(),
                        InCondition(plan.study, plan.study.conditions[number],
                                    confined.ok() ? confined->front() : confined.error())};
}

}  // namespace

void JobOutcome::Persist(Archive& archive) {
  archive.Field("status", run.status).Field("failures", run.failures).Field("ticks", run.ticks);
  archive.Unbounded("hash", run.state_hash).Field("cpu_seconds", time.cpu_seconds);
  archive.Field("strategy_cpu_seconds", time.strategy_cpu_seconds);
  archive.Field("machine", machine).Field("page", page);
  archive.Require(run.status >= RunStatus::kOk && run.status < RunStatus::kMissing, "no status");
  PersistMetrics(archive, run.metrics);
  std::vector<std::string> shadows =
      reports::Transformed(run.shadow, [](const auto& entry) { return entry.first; });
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
  for (size_t i = 0; i < plan.templates.size(); ++i) {
    const SweepPlan::RunTemplate& run_template = plan.templates[i];
    Hasher hasher = program;
    hasher.Add(run_template.identity, run_template.timed);
    for (const std::string& shadow : run_template.shadows) hasher.Add(shadow);
    for (size_t seed = 0; seed < plan.seeds.size(); ++seed)
      keys[plan.JobOf(i, seed)] = Hasher().Add(hasher.value(), Scramble(plan.seeds[seed])).value();
  }
  Hasher page = program;
  page.Add(plan.setups[0].resolved_scenario, plan.setups[0].files, plan.seeds.front());
  const auto [contenders, labels] = ReplayOf(plan);
  page.Add(labels.condition);
  for (size_t i = 0; i < contenders.size(); ++i) page.Add(contenders[i], labels.contenders[i]);
  keys[plan.replay_job()] = page.value();
  return keys;
}

Result<std::vector<Error>> CheckWorlds(const SweepPlan& plan, int processes) {
  const std::vector<WorldCheck> checks = ListWorldChecks(plan);
  std::map<size_t, Error> confined;  // By check, so that the order does not depend on `processes`.
  const auto build = [&](size_t check) {
    std::optional<WorldComplaint> complaint = ComplaintAbout(checks[check], plan);
    return complaint ? Archive().Field("complaint", *complaint).bytes() : std::string();
  };
  const auto take = [&](size_t check, const TaskEnd& end) -> Status {
    if (end.kind != TaskEnd::Kind::kFinished || end.text.empty()) return {};
    WorldComplaint complaint;
    Archive(end.text).Field("complaint", complaint);
    if (!complaint.is_confinement) return complaint.error;
    confined[check] = complaint.error;
    return {};
  };
  FOOTHOLD_RETURN_IF_ERROR(RunInProcesses(
      checks.size(), {processes, plan.study.spec.time_limit_seconds()}, build, take));
  std::vector<Error> first_of_each_setup;
  std::set<size_t> setups;
  for (const auto& [check, error] : confined) {
    if (setups.insert(checks[check].setup).second) first_of_each_setup.push_back(error);
  }
  return first_of_each_setup;
}

Status DoJobs(const SweepPlan& plan, const std::vector<size_t>& jobs, int processes,
              const std::function<Status(size_t job, std::string outcome)>& take) {
  JobRunner runner(plan);
  return RunInProcesses(
      jobs.size(), {processes, plan.study.spec.time_limit_seconds()},
      [&](size_t task) { return Encoded(runner.Do(jobs[task])); },
      [&](size_t task, TaskEnd end) {
        const std::optional<reports::RunResult> cut_short = RunCutShort(end);
        return take(jobs[task], cut_short ? Encoded({*cut_short}) : std::move(end.text));
      });
}

}  // namespace foothold::sim
