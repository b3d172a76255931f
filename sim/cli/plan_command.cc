#include <format>

#include "reports/format/text.h"
#include "scenarios/maps/benchmark.h"
#include "sim/cli/commands.h"
#include "sim/cli/messages.h"
#include "sim/cli/progress_bar.h"
#include "sim/experiment/plan.h"

namespace foothold::sim {

Result<ExitStatus> PlanCommand(const PlanArguments& arguments, const Console& console) {
  constexpr int kMostComplaints = 20;
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Benchmark benchmark,
                            scenarios::LoadBenchmark(arguments.file, arguments.map));
  const Result<SolvedBenchmark> solved =
      SolveBenchmark(benchmark, arguments.planner, ProgressBar(console, "commands").listener());
  if (!solved.ok()) return Error{solved.error().code, "--planner", solved.error().message};

  std::vector<std::string> costs;
  int mismatches = 0;
  int blocked = 0;
  for (const SolvedQuery& answer : solved->queries) {
    costs.push_back(reports::ExactNumber(answer.cost));
    mismatches += answer.mismatches ? 1 : 0;
    blocked += answer.blocked ? 1 : 0;
    if ((!answer.mismatches && !answer.blocked) || mismatches + blocked > kMostComplaints) continue;
    console.err << std::format("{}:{}: {}\n", reports::Printable(arguments.file), answer.query.line,
                               answer.blocked ? "the query starts or ends on a wall"
                                              : std::format("the file says {}, and the planner {}",
                                                            answer.query.length, answer.cost));
  }
  if (solved->fallbacks > 0)
    PrintFallbacks(arguments.planner, solved->fallbacks, std::ssize(costs) - blocked, console);
  if (!solved->lengths_compared) {
    console.err << std::format(
        "foothold: {} gives any-angle lengths, so it is judged only by whether a path exists\n",
        arguments.planner);
  }
  if (arguments.json) {
    console.out << std::format(
        "{{\"blocked\": {}, \"costs\": [{}], \"mean_us\": {:.1f}, \"mismatches\": {}}}\n", blocked,
        reports::Join(costs, ", "), solved->mean_us, mismatches);
  } else {
    console.out << std::format(
        "queries     {}\nmismatches  {}\non a wall   {}\nmean time   {:.1f} us\n", costs.size(),
        mismatches, blocked, solved->mean_us);
  }
  return mismatches == 0 ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

}  // namespace foothold::sim
