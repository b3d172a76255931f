#include <cmath>

#include "reports/run_output.h"
#include "reports/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/fallback_notice.h"
#include "sim/cli/progress_bar.h"
#include "sim/cli/strategy_list.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

Result<ExitStatus> RunCommand(const RunArguments& arguments, const Console& console) {
  if (arguments.strategy)
    FOOTHOLD_RETURN_IF_ERROR(CheckStrategy(*arguments.strategy, "--strategy"));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<std::string> shadows,
                            ReadStrategies(arguments.shadows, "--shadow"));
  FOOTHOLD_ASSIGN_OR_RETURN(
      const scenarios::Scenario scenario,
      scenarios::LoadScenario(arguments.scenario.file, arguments.scenario.overrides));
  RunOptions options = RunOptions::Of(scenario.spec);
  options.seed = arguments.scenario.seed.value_or(options.seed);
  options.strategy = arguments.strategy.value_or(options.strategy);
  options.shadows.insert(options.shadows.end(), shadows.begin(), shadows.end());

  FOOTHOLD_ASSIGN_OR_RETURN(
      const reports::RunResult result,
      RunScenario(scenario, options, ProgressBar(console, "ticks").listener()));
  console.out << (arguments.json ? reports::RunJson(result) : reports::RunText(result));
  if (const double fallbacks = result.metrics.Get("planner_fallbacks").value_or(0); fallbacks > 0) {
    console.err << FallbackNotice(scenario.spec.navigation().planner(), std::llround(fallbacks),
                                  std::llround(*result.metrics.Get("searches")));
  }
  if (const double stranded = result.metrics.Get("stranded").value_or(0); stranded > 0) {
    console.err << "foothold: " << reports::Counted(std::llround(stranded), "agent")
                << " ended with no path: the goal is cut off, or the body does not fit there on "
                   "the map's cells\n";
  }
  for (const std::string& failure : result.failures) {
    console.err << "foothold: " << reports::Printable(arguments.scenario.file + ": " + failure)
                << '\n';
  }
  return result.status == reports::RunStatus::kOk ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

}  // namespace foothold::sim
