#include "sim/nightly/nightly.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <format>
#include <optional>
#include <string>
#include <utility>

#include "foothold/core/hash.h"
#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/regress/night_folder.h"
#include "reports/store/result_folder.h"
#include "reports/store/result_writer.h"
#include "reports/study/report.h"
#include "sim/audit/findings.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/build_info.h"
#include "sim/experiment/compare.h"
#include "sim/experiment/cpu_timer.h"
#include "sim/experiment/shipped.h"
#include "sim/nightly/library.h"
#include "sim/replay/build_identity.h"
#include "sim/sweep/process_pool.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using reports::RunStatus;
using reports::regress::Case;
using reports::regress::Night;
using reports::regress::Part;

// A fault that makes every run hang would otherwise take all night.
constexpr int kMostHangsInAPart = 3;

std::string FileWord(const fs::path& file) { return reports::ShellWords(ScenarioWords(file)); }

Status RunComparisonCase(const NightOptions& options, const fs::path& file, Case& item) {
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            scenarios::LoadScenario(FromWorkingFolder(file)));
  FOOTHOLD_ASSIGN_OR_RETURN(reports::ComparisonRuns runs,
                            Compare(scenario, {.strategies = PracticalStrategies(),
                                               .first_seed = scenario.spec.seed(),
                                               .seeds = options.comparison_seeds}));
  reports::StudyRuns study = reports::StudyOfComparison(std::move(runs));
  study.source_digest = SourceDigest();
  study.conditions.front().rerun.scenario = ScenarioWords(file);
  item.run.status = RunStatus::kOk;
  return reports::WriteResultFolder(
      study, reports::MakeReport(study).files,
      FromWorkingFolder(options.out) / reports::regress::FolderOfComparison(item.name),
      {reports::EarlierResults::Policy::kUpdate, [](const fs::path& /*aside*/) {}});
}

Status RunSoakCase(const NightOptions& options, uint64_t seed, Case& item) {
  const auto [generated, trial] = RunSeed(seed, options.generate);
  item.input = Hasher().Add(ScenarioText(generated.spec)).value();
  item.run = {.ticks = trial.ticks, .state_hash = trial.hash};
  item.situations.assign(trial.situations.begin(), trial.situations.end());
  if (!trial.failure) return {};
  item.run.status = RunStatus::kFailed;
  item.run.failures = {trial.failure->message};
  // The seed stands for this scenario only as long as the generator stays the same.
  FOOTHOLD_ASSIGN_OR_RETURN(
      const fs::path file,
      Write(generated,
            FolderOfSeed(FromWorkingFolder(options.out) / reports::regress::kSoakFolder, seed)));
  item.run.failures.push_back("its scenario is kept as " + file.string());
  return {};
}

// A short run is repeated, since the clock and the caches blur a single one.
Result<double> TimeScenario(const fs::path& file) {
  constexpr double kEnoughSeconds = 0.05;
  constexpr int kMostRuns = 25;
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario, scenarios::LoadScenario(file));
  double total = 0;
  int runs = 0;
  for (; total < kEnoughSeconds && runs < kMostRuns; ++runs) {
    FOOTHOLD_ASSIGN_OR_RETURN(const RunTime time, TimeRun(scenario, RunOptions::Of(scenario.spec)));
    total += time.cpu_seconds;
  }
  return total / runs;
}

class NightRunner {
 public:
  explicit NightRunner(const NightOptions& options) : options_(options) {
    const auto now =
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
    night_ = {std::format("{:%FT%T}Z", now), ThisBuild(), ThisMachine()};
    night_.source_digest = SourceDigest();
    night_.own_library = options.library.is_own;
    night_.not_scenarios = options.library.not_scenarios;
    PlanScenarios();
    PlanSeeds(Part::kFixedSeeds, 0, options.fixed_seeds);
    PlanSeeds(Part::kFreshSeeds, options.first_fresh_seed, options.fresh_seeds);
  }

  const Night& night() const { return night_; }

  Result<Night> Run(const NightListener& listener) && {
    listener_ = listener;
    FOOTHOLD_RETURN_IF_ERROR(listener_.save(night_));
    FOOTHOLD_RETURN_IF_ERROR(RunCases(Part::kLibrary, "library"));
    FOOTHOLD_RETURN_IF_ERROR(RunOtherSeeds());
    FOOTHOLD_RETURN_IF_ERROR(RunCases(Part::kComparisons, "comparisons"));
    FOOTHOLD_RETURN_IF_ERROR(RunCases(Part::kFixedSeeds, "fixed seeds"));
    FOOTHOLD_RETURN_IF_ERROR(RunCases(Part::kFreshSeeds, "fresh seeds"));
    FOOTHOLD_RETURN_IF_ERROR(RunTimings());
    return std::move(night_);
  }

 private:
  void Plan(Part part, std::string name, std::string command, std::function<Status(Case&)> work) {
    night_.cases.push_back({part, std::move(name), std::move(command)});
    work_.push_back(std::move(work));
  }

  // The library comes first, so a scenario has one index among the files, cases and timings.
  void PlanScenarios() {
    for (const Library::Entry& entry : options_.library.scenarios) {
      Plan(Part::kLibrary, entry.name, "foothold run " + FileWord(entry.file) + " --json",
           [](Case& item) { return RunLibraryCase(item.file, item); });
      Case& item = night_.cases.back();
      item.file = FromWorkingFolder(entry.file);
      item.other_seeds.assign(options_.library_seeds - 1, {.status = RunStatus::kMissing});
      if (options_.repeats != 0)
        night_.timings.push_back({.name = TimingNameOf(item), .problem = "it was not timed"});
    }
    for (const fs::path& file : options_.comparisons) {
      Plan(Part::kComparisons, file.stem(),
           std::format("foothold compare {} --seeds {}", FileWord(file), options_.comparison_seeds),
           [&](Case& item) { return RunComparisonCase(options_, file, item); });
    }
  }

  void PlanSeeds(Part part, uint64_t first, uint64_t count) {
    if (count == 0) return;
    for (const Situation& situation : Catalogue()) night_.situations[situation.name] = 0;
    for (uint64_t seed = first; seed - first < count; ++seed) {
      Plan(part, std::to_string(seed), std::format("foothold soak --seed {} --seeds 1", seed),
           [this, seed](Case& item) { return RunSoakCase(options_, seed, item); });
    }
  }

  Status RunPart(std::string_view title, size_t count, int jobs,
                 const std::function<std::string(size_t)>& task,
                 const std::function<Status(size_t, const TaskEnd&)>& take) {
    if (count == 0) return {};
    const Progress progress = listener_.begin(title);
    int64_t done = 0;
    int hangs = 0;
    const auto on_end = [&](size_t index, const TaskEnd& end) -> Status {
      FOOTHOLD_RETURN_IF_ERROR(take(index, end));
      if (progress) progress(++done, static_cast<int64_t>(count));
      hangs += end.kind == TaskEnd::Kind::kTimedOut ? 1 : 0;
      return hangs < kMostHangsInAPart ? Status() : Error{"given_up"};
    };
    const Status ran = RunInProcesses(count, {jobs, options_.time_limit_seconds}, task, on_end);
    return ran.ok() || hangs == kMostHangsInAPart ? listener_.save(night_) : ran;
  }

  Status RunCases(Part part, std::string_view title) {
    std::vector<Case>& cases = night_.cases;
    const size_t first = std::ranges::find(cases, part, &Case::part) - cases.begin();
    const auto task = [&](size_t index) {
      Case item = cases[first + index];
      if (const Status done = work_[first + index](item); !done.ok()) {
        item.run.status = RunStatus::kFailed;
        item.run.failures.push_back(done.error().ToString());
        item.error_code = done.error().code;
      }
      return CaseText(item);
    };
    return RunPart(
        title, std::ranges::count(cases, part, &Case::part), options_.jobs, task,
        [&](size_t index, const TaskEnd& end) { return Take(end, cases[first + index]); });
  }

  // Seed by seed, so that a scenario that hangs does not end the part for the others at once.
  Status RunOtherSeeds() {
    std::vector<std::pair<Case*, reports::RunResult*>> runs;
    for (int i = 0; i + 1 < options_.library_seeds; ++i) {
      for (Case& item : night_.cases) {
        if (item.other_seeds.empty()) continue;
        item.other_seeds[i].seed = item.run.seed + i + 1;
        runs.emplace_back(&item, &item.other_seeds[i]);
      }
    }
    const auto task = [&](size_t index) {
      const auto [item, planned] = runs[index];
      Case other = {.name = item->name};
      if (const Status ran = RunOnOtherSeed(item->file, planned->seed, other); !ran.ok())
        other.run = {.status = RunStatus::kFailed, .failures = {ran.error().ToString()}};
      return CaseText(other);
    };
    const auto take = [&](size_t index, const TaskEnd& end) -> Status {
      std::optional<reports::RunResult> run = RunCutShort(end);
      if (!run) {
        FOOTHOLD_ASSIGN_OR_RETURN(Case done, reports::regress::ReadCase(end.text));
        run = std::move(done.run);
        runs[index].first->details.merge(done.details);
      }
      run->seed = runs[index].second->seed;
      *runs[index].second = *std::move(run);
      return {};
    };
    return RunPart("library's other seeds", runs.size(), options_.jobs, task, take);
  }

  Status Take(const TaskEnd& end, Case& item) {
    if (const std::optional<reports::RunResult> cut_short = RunCutShort(end)) {
      item.run = *cut_short;
    } else {
      FOOTHOLD_ASSIGN_OR_RETURN(item, reports::regress::ReadCase(end.text));
    }
    if (!HasMetrics(item.run.status)) item.other_seeds.clear();
    for (const std::string& situation : std::exchange(item.situations, {}))
      ++night_.situations[situation];
    if (item.part != Part::kComparisons || item.run.status != RunStatus::kOk) return {};
    const fs::path folder = options_.out / reports::regress::FolderOfComparison(item.name);
    FOOTHOLD_ASSIGN_OR_RETURN(night_.comparisons[item.name],
                              reports::ReadResults(std::array{folder}));
    return {};
  }

  // One at a time, and in rounds, so that a slow spell of the machine falls on all alike. The
  // calibration comes before each, so that it gets the same share.
  Status RunTimings() {
    std::vector<size_t> timed;
    for (size_t i = 0; i < night_.timings.size(); ++i) {
      const reports::RunResult& run = night_.cases[i].run;
      if (!HasMetrics(run.status)) continue;
      timed.push_back(i);
      night_.timings[i].problem.clear();
      night_.timings[i].command =
          std::format("foothold compare {} --seeds 1 --time --strategies {}",
                      FileWord(night_.cases[i].file), reports::ShellWord(run.strategy));
    }
    const auto calibrates = [](size_t index) { return index % 2 == 0; };
    const auto scenario = [&](size_t index) { return timed[index / 2 % timed.size()]; };
    const auto task = [&](size_t index) {
      if (calibrates(index)) return reports::ExactNumber(TimeCalibration());
      const Result<double> seconds = TimeScenario(night_.cases[scenario(index)].file);
      return seconds.ok() ? reports::ExactNumber(*seconds)
                          : "refused: " + seconds.error().ToString();
    };
    const auto take = [&](size_t index, const TaskEnd& end) {
      reports::regress::Timing& timing = night_.timings[scenario(index)];
      const std::optional<double> seconds = reports::NumberIn<double>(end.text);
      if (end.kind == TaskEnd::Kind::kFinished && seconds) {
        (calibrates(index) ? night_.calibration : timing.seconds).push_back(*seconds);
      } else {
        timing.problem = end.text;
      }
      return Status();
    };
    return RunPart("timings", 2 * timed.size() * options_.repeats, /*jobs=*/1, task, take);
  }

  const NightOptions& options_;
  NightListener listener_;
  Night night_;
  std::vector<std::function<Status(Case&)>> work_;  // [case]
};

}  // namespace

Night PlanNight(const NightOptions& options) { return NightRunner(options).night(); }

Result<Night> RunNight(const NightOptions& options, const NightListener& listener) {
  return NightRunner(options).Run(listener);
}

}  // namespace foothold::sim
