#include <filesystem>
#include <limits>
#include <utility>

#include "reports/store/result_writer.h"
#include "reports/study/analysis/ranking.h"
#include "scenarios/loading/portable_names.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/strategy_list.h"
#include "sim/cli/studies/output.h"
#include "sim/engine/strategies.h"
#include "sim/engine/world/world.h"
#include "sim/experiment/build_info.h"
#include "sim/experiment/compare.h"
#include "sim/experiment/parallel.h"
#include "sim/experiment/shipped.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/page/replay_page.h"

namespace foothold::sim {
namespace {

Result<std::optional<reports::Metric>> ReadRankBy(const std::optional<std::string>& name) {
  if (!name) return std::optional<reports::Metric>();
  const Result<reports::Metric> metric = MetricToRankBy(*name);
  if (!metric.ok()) return Error{metric.error().code, "--rank-by", metric.error().message};
  return std::optional(*metric);
}

Result<CompareOptions> ReadOptions(const CompareArguments& arguments,
                                   const scenarios::Scenario& scenario) {
  CompareOptions options = {.driver = arguments.driver,
                            .first_seed = arguments.scenario.seed.value_or(scenario.spec.seed()),
                            .seeds = arguments.seeds,
                            .jobs = arguments.jobs.value_or(AvailableCores()),
                            .timed = arguments.time};
  if (options.first_seed > std::numeric_limits<uint64_t>::max() - (options.seeds - 1)) {
    return Error{"usage", "--seeds", "the last seed would be past the largest, 2^64 - 1"};
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckStrategy(options.driver, "--driver"));
  FOOTHOLD_ASSIGN_OR_RETURN(options.strategies,
                            ReadContenders(arguments.strategies, scenario, "--strategies"));
  if (arguments.strategies.empty()) options.strategies = PracticalStrategies();
  return options;
}

}  // namespace

Result<ExitStatus> CompareCommand(const CompareArguments& arguments, const Console& console) {
  const std::filesystem::path file = arguments.scenario.file;
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            scenarios::LoadScenario(file, arguments.scenario.overrides));
  FOOTHOLD_ASSIGN_OR_RETURN(const CompareOptions options, ReadOptions(arguments, scenario));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<reports::Metric> rank_by,
                            ReadRankBy(arguments.rank_by));
  // Named after the file: a scenario's own name is free text, and could be any path.
  const std::filesystem::path folder =
      arguments.out.value_or(std::filesystem::path("results") / file.stem());
  FOOTHOLD_RETURN_IF_ERROR(CheckFolderForComparison(folder, arguments.force));
  if (!scenario.spec.world().mjcf_file().empty() || !scenario.meshes.empty()) {
    const auto world = World::Create(scenario, scenario, options.first_seed);
    if (world.ok()) PrintWarnings((*world)->warnings(), console);
  }

  FOOTHOLD_ASSIGN_OR_RETURN(reports::ComparisonRuns runs,
                            Compare(scenario, options, ProgressBar(console, "runs").listener()));
  Result<std::string> replay = ReplayPageOf(
      scenario, options.first_seed, StrategiesToReplay(runs, reports::RankOrder(runs, rank_by)));
  reports::StudyRuns study = reports::StudyOfComparison(std::move(runs), rank_by);
  if (replay.ok()) {
    study.replay_page = *std::move(replay);
  } else {
    PrintMessage("no replay page: " + replay.error().ToString(), console);
  }
  study.source_digest = SourceDigest();
  study.conditions.front().rerun.scenario = ScenarioWords(file, arguments.scenario.overrides);
  if (options.timed) study.machine = ThisMachine();
  study.conditions.front().runs.manifest.resolved_scenario =
      scenarios::MakePortable(scenario, std::filesystem::current_path()).text;
  return PublishComparison(study, folder, arguments.force, console);
}

}  // namespace foothold::sim
