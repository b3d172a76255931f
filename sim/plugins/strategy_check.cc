#include "sim/plugins/strategy_check.h"

#include <algorithm>
#include <format>
#include <memory>
#include <vector>

#include "reports/format/run_output.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/parallel.h"
#include "sim/soak/generated_scenario.h"

namespace foothold::sim {
namespace {

using Fault = StrategyFindings::Fault;

// The soak's scenarios are disturbed for up to 6 seconds.
constexpr int kGeneratedSeconds = 8;

class Triplets {
 public:
  Triplets(const scenarios::Scenario& scenario, RunOptions options, StrategyFindings& findings)
      : scenario_(scenario), options_(std::move(options)), findings_(findings) {}

  // Returns the first one's result.
  Result<reports::RunResult> Run(Tick ticks) {
    for (std::unique_ptr<Simulation>* run : {&first_, &plain_, &restored_}) {
      FOOTHOLD_ASSIGN_OR_RETURN(*run, Simulation::Create(scenario_, options_));
    }
    ++findings_.runs;
    Tick next_restore = 2;  // Ever rarer, since a run may end long before `ticks`.
    while (!first_->finished() && first_->ticks() < ticks) {
      if (first_->ticks() == next_restore) {
        FOOTHOLD_RETURN_IF_ERROR(Restore());
        next_restore *= 2;
      }
      first_->Step();
      Follow(plain_, findings_.not_deterministic);
      Follow(restored_, findings_.not_restored);
    }
    if (first_->failure())
      Note(findings_.failed_run, std::format("tick {}: {}", first_->ticks(), *first_->failure()));
    const reports::RunResult result = first_->Report();
    CompareResult(result, plain_, findings_.not_deterministic);
    CompareResult(result, restored_, findings_.not_restored);
    return result;
  }

 private:
  Status Restore() {
    if (restored_ == nullptr) return {};
    Archive saved;
    std::optional<std::string> fault = ThrownBy([&] { restored_->Persist(saved); });
    FOOTHOLD_ASSIGN_OR_RETURN(restored_, Simulation::Create(scenario_, options_));
    Archive reading(saved.bytes());
    if (!fault) fault = ThrownBy([&] { restored_->Persist(reading); });
    ++findings_.restores;
    if (const Status status = reading.Finish(); !fault && !status.ok())
      fault = "the saved state cannot be restored: " + status.error().ToString();
    if (fault) {
      Note(findings_.not_restored, *fault);
      restored_.reset();
    }
    return {};
  }

  // A twin that has gone astray is dropped.
  void Follow(std::unique_ptr<Simulation>& twin, std::optional<Fault>& fault) {
    if (twin == nullptr) return;
    if (!twin->finished()) twin->Step();
    if (twin->hash() == first_->hash()) return;
    Note(fault, std::format("a second run diverged on tick {}", first_->ticks() - 1));
    twin.reset();
  }

  // The hash leaves out a shadow's flags, and all counts of work.
  void CompareResult(const reports::RunResult& result, const std::unique_ptr<Simulation>& twin,
                     std::optional<Fault>& fault) {
    if (twin != nullptr && reports::RunJson(twin->Report()) != reports::RunJson(result))
      Note(fault, "a second run ended with different scores or counts of work");
  }

  void Note(std::optional<Fault>& fault, const std::string& message) const {
    const char* role = options_.shadows.empty() ? "as the driver" : "as a shadow";
    if (!fault) fault = {options_.seed, std::format("{}, {}", role, message)};
  }

  const scenarios::Scenario& scenario_;
  const RunOptions options_;
  StrategyFindings& findings_;
  std::unique_ptr<Simulation> first_;
  std::unique_ptr<Simulation> plain_;
  std::unique_ptr<Simulation> restored_;
};

Status CheckOnScenario(const scenarios::Scenario& scenario, const std::string& strategy,
                       uint64_t seed, Tick ticks, StrategyFindings& findings) {
  FOOTHOLD_RETURN_IF_ERROR(Triplets(scenario, {seed, strategy}, findings).Run(ticks));
  // What a believed map learns late, or without notice, is not the strategy's fault.
  scenarios::Scenario fully_known = scenario;
  fully_known.spec.clear_knowledge();
  FOOTHOLD_ASSIGN_OR_RETURN(const reports::RunResult run,
                            Triplets(fully_known, {seed, "none", {strategy}}, findings).Run(ticks));
  if (!reports::HasMetrics(run.status)) return {};
  const auto count = [&](const reports::Metric& metric) {
    return static_cast<int64_t>(run.shadow.at(strategy).Get(metric).value_or(0));
  };
  findings.invalidations = count("invalidations");
  findings.detected_at_once = count("detected_at_once");
  findings.missed = count("missed");
  findings.false_alarms = count("false_alarms");
  if (findings.missed > 0)
    findings.miss = {seed, "an agent reached a hazard before its path was flagged"};
  if (findings.detected_at_once < findings.invalidations)
    findings.late = {seed, "a path was not flagged on the tick that it became invalid"};
  return {};
}

Status CheckOnSeed(const StrategyCheckOptions& options, uint64_t seed, StrategyFindings& findings) {
  if (options.scenario != nullptr) {
    return CheckOnScenario(*options.scenario, options.strategy, seed,
                           options.scenario->spec.max_ticks(), findings);
  }
  for (int attempt = 0;; ++attempt) {
    const LoadedScenario loaded(Generate(seed, attempt));
    FOOTHOLD_RETURN_IF_ERROR(loaded.scenario());
    const scenarios::Scenario& scenario = *loaded.scenario();
    const Status status =
        CheckOnScenario(scenario, options.strategy, seed,
                        Tick{kGeneratedSeconds} * scenario.spec.tick_rate_hz(), findings);
    if (status.ok() || !DeservesAnotherAttempt(status.error(), attempt)) return status;
  }
}

void Merge(const StrategyFindings& later, StrategyFindings& all) {
  using Findings = StrategyFindings;
  for (const auto fault : {&Findings::failed_run, &Findings::not_deterministic,
                           &Findings::not_restored, &Findings::miss, &Findings::late}) {
    if (!(all.*fault)) all.*fault = later.*fault;
  }
  for (const auto count : {&Findings::runs, &Findings::restores, &Findings::invalidations,
                           &Findings::detected_at_once, &Findings::missed, &Findings::false_alarms})
    all.*count += later.*count;
}

}  // namespace

Result<StrategyFindings> ExamineStrategy(const StrategyCheckOptions& options,
                                         const Progress& progress) {
  std::vector<StrategyFindings> by_seed(options.seeds);
  const auto check = [&](size_t i) {
    return CheckOnSeed(options, options.first_seed + i, by_seed[i]);
  };
  FOOTHOLD_RETURN_IF_ERROR(RunInParallel(by_seed.size(), options.jobs, check, progress));
  StrategyFindings all;
  for (const StrategyFindings& findings : by_seed) Merge(findings, all);
  return all;
}

}  // namespace foothold::sim
