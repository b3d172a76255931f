#include "sim/soak/soak.h"

#include <algorithm>
#include <format>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "foothold/core/hash.h"
#include "sim/audit/findings.h"
#include "sim/experiment/parallel.h"
#include "sim/experiment/run.h"

namespace foothold::sim {
namespace {

// Without the source line of a check, or MuJoCo's numbers.
std::string KindOfStop(const std::string& message) {
  return message.substr(0, std::min(message.rfind(" ("), message.find_first_of("0123456789")));
}

// A value that is missing fails in another way than one that is wrong.
std::string KindOfMiss(const std::string& message) {
  const bool wrong = message.find(", expected ") != std::string::npos;
  return (wrong ? "expected " : "no value for ") + message.substr(0, message.find(' '));
}

// Of a run whose first failure has that message.
std::string KindOfFailure(const Simulation& simulation, const Findings& findings,
                          const std::string& message) {
  if (findings.violation) return std::string(NameOf(findings.violation->invariant));
  return simulation.failure() ? KindOfStop(*simulation.failure()) : KindOfMiss(message);
}

Result<Trial> RunTrial(const scenarios::Scenario& scenario) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, RunOptions::Of(scenario.spec)));
  Runner runner(*simulation);
  runner.AuditIfAsked();
  while (!runner.over()) {
    runner.Step();
    if (scenario.spec.expect().empty() && runner.calm()) break;
  }
  const reports::RunResult result = runner.Conclude();
  Trial trial = {.ticks = simulation->ticks(),
                 .hash = simulation->hash(),
                 .situations = runner.findings().situations};
  if (result.failures.empty()) return trial;
  const std::string& message = result.failures.front();
  trial.failure = {KindOfFailure(*simulation, runner.findings(), message), message};
  return trial;
}

void Count(uint64_t seed, SoakReport::Tally& tally) {
  ++tally.seeds;
  tally.first_seed = std::min(tally.first_seed.value_or(seed), seed);
}

// The order in which seeds are added makes no difference.
void Add(uint64_t seed, const SeedRun& run, SoakReport& report) {
  ++report.seeds;
  report.first_seed = std::min(report.first_seed.value_or(seed), seed);
  report.last_seed = std::max(report.last_seed.value_or(seed), seed);
  report.ticks += run.trial.ticks;
  report.digest += Hasher().Add(seed, run.trial.hash).value();
  for (const std::string& feature : run.generated.features) Count(seed, report.features[feature]);
  for (const std::string& situation : run.trial.situations)
    Count(seed, report.situations[situation]);
}

}  // namespace

Result<Trial> Try(const scenarios::Scenario& scenario) {
  try {
    return RunTrial(scenario);
  } catch (const std::logic_error& error) {
    // A check that broke outside a tick, or the standard library's own.
    return Trial{.failure = Failure{KindOfStop(error.what()), error.what()}};
  }
}

Result<Trial> Try(const GeneratedScenario& generated) {
  const LoadedScenario loaded(generated);
  FOOTHOLD_RETURN_IF_ERROR(loaded.scenario());
  return Try(*loaded.scenario());
}

SeedRun RunSeed(uint64_t seed, const Generator& generate) {
  for (int attempt = 0;; ++attempt) {
    GeneratedScenario generated = generate(seed, attempt);
    Result<Trial> trial = Try(generated);
    if (trial.ok()) return {std::move(generated), *std::move(trial)};
    if (DeservesAnotherAttempt(trial.error(), attempt)) continue;
    return {std::move(generated), {.failure = Failure{"refused", trial.error().ToString()}}};
  }
}

std::filesystem::path FolderOfSeed(const std::filesystem::path& out, uint64_t seed) {
  return out / std::format("seed_{}", seed);
}

std::vector<std::string> SoakReport::NeverReached() const {
  std::vector<std::string> names;
  for (const auto& [name, tally] : situations) {
    if (tally.seeds == 0) names.push_back(name);
  }
  return names;
}

Result<SoakReport> Soak(const SoakOptions& options, const Progress& progress) {
  SoakReport report;
  for (const std::string_view feature : FeatureNames()) report.features[std::string(feature)];
  for (const Situation& situation : Catalogue()) report.situations[situation.name];
  const uint64_t count =
      options.seeds > options.shard ? (options.seeds - options.shard - 1) / options.shards + 1 : 0;

  std::mutex mutex;
  uint64_t begun = 0;
  bool stopped = false;
  const auto work = [&](size_t /*job*/) -> Status {
    std::unique_lock lock(mutex);
    while (begun < count && !stopped && !(options.out_of_time && options.out_of_time())) {
      const uint64_t seed = options.first_seed + options.shard + options.shards * begun++;
      lock.unlock();
      if (options.on_seed) options.on_seed(seed);
      const SeedRun run = RunSeed(seed, options.generate);
      lock.lock();
      Add(seed, run, report);
      if (progress) progress(static_cast<int64_t>(report.seeds), static_cast<int64_t>(count));
      if (!run.trial.failure) continue;
      const Result<std::filesystem::path> file =
          Write(run.generated, FolderOfSeed(options.out, seed), options.on_moved);
      stopped = !file.ok();
      if (stopped) return file.error();
      report.failures.push_back({seed, *run.trial.failure, *file});
    }
    return {};
  };
  FOOTHOLD_RETURN_IF_ERROR(RunInParallel(options.jobs, options.jobs, work, {}));
  std::ranges::sort(report.failures, {}, &SoakReport::FailedSeed::seed);
  return report;
}

}  // namespace foothold::sim
