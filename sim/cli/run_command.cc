#include <cmath>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/run_output.h"
#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/output_file.h"
#include "sim/cli/strategy_list.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/experiment/run.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/recorder.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

constexpr auto kNoPathCauses = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"start", "no way leads out of the place where the body stands"},
     {"goal", "the body does not fit at the goal"},
     {"no_way", "no way leads from there to the goal"},
     {"fell", "the body fell out of the world"}});

// Names the agents that `selects` accepts, and says how and where they ended.
template <typename Selects>
void PrintAgents(const reports::RunResult& result, const std::string& how, Selects selects,
                 const Console& console) {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> named;
  for (const auto& [name, agent] : result.agents) {
    const auto [x, y, z] = agent.position;
    if (selects(agent))
      named.push_back(std::format("'{}' at ({:.2f}, {:.2f}, {:.2f})", name, x, y, z));
  }
  const size_t count = named.size();
  if (count == 0) return;
  if (count > kMostNamed) {
    named.resize(kMostNamed);
    named.push_back(std::format("{} more", count - kMostNamed));
  }
  PrintMessage(std::format("{} ended {}: {}", reports::Counted(count, "agent"), how,
                           reports::ListInWords(named)),
               console);
}

// Reports the run, and gives the exit status.
ExitStatus PrintRun(const RecordedRun& run, const v1::Scenario& spec, const RunArguments& arguments,
                    const Console& console) {
  const reports::RunResult& result = run.result;
  console.out << (arguments.json ? reports::RunJson(result) : reports::RunText(result));
  if (const double fallbacks = result.metrics.Get("planner_fallbacks").value_or(0); fallbacks > 0) {
    PrintFallbacks(spec.navigation().planner(), std::llround(fallbacks),
                   std::llround(*result.metrics.Get("searches")), console);
  }
  for (const auto& [reason, cause] : kNoPathCauses) {
    PrintAgents(
        result,
        std::format("with no path{}, because {}",
                    spec.has_knowledge() ? " on the believed map" : "", cause),
        [&](const reports::AgentResult& agent) { return agent.no_path == reason; }, console);
  }
  if (std::ranges::any_of(result.agents, [](const auto& it) { return !it.second.no_path.empty(); }))
    PrintMessage("'foothold inspect' and 'foothold explain' say what is in the way", console);
  PrintAgents(
      result, "jammed, with no way found past other agents",
      [](const reports::AgentResult& agent) { return agent.jammed; }, console);
  const std::string place = arguments.resume.value_or(arguments.scenario.file) + ": ";
  for (const std::string& failure : result.failures) PrintMessage(place + failure, console);
  for (const Error& error : run.unwritten) PrintMessage(error.ToString(), console);
  if (result.status != reports::RunStatus::kOk) return ExitStatus::kCheckFailed;
  return run.unwritten.empty() ? ExitStatus::kFine : ExitStatus::kIncomplete;
}

// What the arguments leave open is taken from `options`.
Result<RunOptions> ChosenOptions(const RunArguments& arguments, const v1::Scenario& spec,
                                 RunOptions options) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<std::string> shadows,
                            ReadStrategies(arguments.shadows, "--shadow"));
  options.seed = arguments.scenario.seed.value_or(options.seed);
  options.strategy = arguments.strategy.value_or(options.strategy);
  if (shadows.empty()) return options;
  options.shadows = RunOptions::Of(spec).shadows;
  options.shadows.insert(options.shadows.end(), shadows.begin(), shadows.end());
  return options;
}

// For a run that begins. One that is resumed need only agree with its checkpoint.
Result<RunOptions> OptionsOfNewRun(const RunArguments& arguments,
                                   const scenarios::Scenario& scenario) {
  if (arguments.strategy)
    FOOTHOLD_RETURN_IF_ERROR(CheckContender(*arguments.strategy, scenario, "--strategy"));
  return ChosenOptions(arguments, scenario.spec, RunOptions::Of(scenario.spec));
}

// A checkpoint may replace the one that is resumed. No other input is replaced, even with --force.
Status CheckOutputNames(const RunArguments& arguments) {
  const auto clash = [](const std::optional<std::string>& output,
                        const std::optional<std::string>& other) {
    return output && other && !other->empty() &&
           reports::RealPath(*output) == reports::RealPath(*other);
  };
  if (clash(arguments.trace, arguments.save) || clash(arguments.trace, arguments.resume))
    return Error{"usage", "--trace", "names the checkpoint's file"};
  if (clash(arguments.trace, arguments.scenario.file))
    return Error{"usage", "--trace", "names the scenario's file"};
  if (clash(arguments.save, arguments.scenario.file))
    return Error{"usage", "--save", "names the scenario's file"};
  if (arguments.trace)
    FOOTHOLD_RETURN_IF_ERROR(
        CheckMayReplace(*arguments.trace, OutputKind::kTrace, arguments.force));
  if (arguments.save)
    return CheckMayReplace(*arguments.save, OutputKind::kCheckpoint, arguments.force);
  return {};
}

Result<ExitStatus> RecordAndPrint(const RunSetup& setup, Simulation& simulation,
                                  const RunArguments& arguments, const Console& console) {
  const RecordingPlan plan = {arguments.trace, arguments.save, arguments.save_at,
                              arguments.resume.has_value()};
  FOOTHOLD_ASSIGN_OR_RETURN(
      const RecordedRun run,
      RunAndRecord(setup, simulation, plan, ProgressBar(console, "ticks").listener()));
  return PrintRun(run, simulation.scenario().spec, arguments, console);
}

Status CheckAgreement(const Recording& checkpoint, const RunArguments& arguments) {
  const auto& [file, overrides, seed] = arguments.scenario;
  RunSetup asked;
  if (file.empty()) {
    FOOTHOLD_ASSIGN_OR_RETURN(asked, SetupWithOverrides(checkpoint, overrides));
  } else {
    FOOTHOLD_ASSIGN_OR_RETURN(asked, LoadSetup(file, overrides));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(
      asked.options, ChosenOptions(arguments, asked.scenario.spec, checkpoint.setup.options));
  std::optional<std::string> disagreement = Disagreement(checkpoint.setup, asked);
  // Some files are known only once the world is built.
  if (!disagreement && !file.empty()) {
    FOOTHOLD_RETURN_IF_ERROR(StartAndComplete(asked));
    disagreement = Disagreement(checkpoint.setup, asked);
  }
  if (!disagreement) return {};
  return Error{"replay.disagrees", checkpoint.file.string(),
               "was saved from a different run than the one asked for: " + *disagreement +
                   "; give only --resume to continue the saved run"};
}

Result<ExitStatus> ResumeRun(const RunArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> checkpoint,
                            OpenRecording(*arguments.resume));
  if (!checkpoint->is_checkpoint()) {
    return Error{"replay.wrong_kind", *arguments.resume,
                 "is a trace, not a checkpoint; 'foothold replay' takes a trace"};
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckAgreement(*checkpoint, arguments));
  if (checkpoint->setup.scenario.spec.has_audit())
    PrintMessage("a resumed run is not audited", console);
  if (!HasReadableState(*checkpoint)) {
    PrintMessage(std::format("{} is from another build, {}, so its ticks are run again{}",
                             *arguments.resume, BuildInWords(checkpoint->header.build()),
                             HashesAlike(checkpoint->header.build())
                                 ? " and verified"
                                 : "; its hashes are of another version, and cannot verify them"),
                 console);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Resume(*checkpoint, ProgressBar(console, "ticks").listener()));
  return RecordAndPrint(checkpoint->setup, *simulation, arguments, console);
}

}  // namespace

Result<ExitStatus> RunCommand(const RunArguments& arguments, const Console& console) {
  FOOTHOLD_RETURN_IF_ERROR(CheckOutputNames(arguments));
  if (arguments.resume) return ResumeRun(arguments, console);
  const auto& [file, overrides, seed] = arguments.scenario;
  if (file.empty()) return Error{"usage", "", "SCENARIO is required (see 'foothold run --help')"};
  if (LooksLikeRecords(file)) {
    return Error{"file.unknown_format", file,
                 "is not a scenario; 'run --resume' takes a checkpoint, and 'replay' a trace"};
  }
  if (arguments.trace || arguments.save) {
    FOOTHOLD_ASSIGN_OR_RETURN(RunSetup setup, LoadSetup(file, overrides));
    FOOTHOLD_ASSIGN_OR_RETURN(setup.options, OptionsOfNewRun(arguments, setup.scenario));
    FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                              StartAndComplete(setup));
    PrintWarnings(simulation->world().warnings(), console);
    PrintWarnings(ConfinedCrowds(setup.scenario, simulation->world()), console);
    return RecordAndPrint(setup, *simulation, arguments, console);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Scenario scenario,
                            scenarios::LoadScenario(file, overrides));
  FOOTHOLD_ASSIGN_OR_RETURN(const RunOptions options, OptionsOfNewRun(arguments, scenario));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> simulation,
                            Simulation::Create(scenario, options));
  PrintWarnings(simulation->world().warnings(), console);
  PrintWarnings(ConfinedCrowds(scenario, simulation->world()), console);
  const reports::RunResult result = RunToEnd(*simulation, ProgressBar(console, "ticks").listener());
  return PrintRun({result}, simulation->scenario().spec, arguments, console);
}

}  // namespace foothold::sim
