#include <format>
#include <string>

#include "reports/format/shell.h"
#include "reports/format/text_table.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/strategy_list.h"
#include "sim/engine/contender.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/parallel.h"
#include "sim/plugins/strategy_check.h"

namespace foothold::sim {
namespace {

class CheckList {
 public:
  using Fault = std::optional<StrategyFindings::Fault>;

  // A fault that is `tolerated` is shown, and fails nothing.
  void Add(const std::string& name, const Fault& fault, const std::string& evidence,
           bool tolerated = false) {
    const char* verdict = !fault ? "passed" : tolerated ? "noted" : "FAILED";
    table_.AddRow({name, verdict,
                   fault ? std::format("seed {}: {}", fault->seed, fault->message) : evidence});
    if (fault && !tolerated && !failed_seed_) failed_seed_ = fault->seed;
  }

  std::string text() const { return table_.ToString(); }
  const std::optional<uint64_t>& failed_seed() const { return failed_seed_; }

 private:
  reports::TextTable table_{{{"check"}, {"verdict"}, {"why"}}};
  std::optional<uint64_t> failed_seed_;
};

void AddWork(const WorkFinding& work, uint64_t seed, CheckList& list) {
  const std::string figures = std::format("it used {:.3g} ms, and is charged for {:.3g} ms",
                                          work.used / 1000, work.charged / 1000);
  CheckList::Fault fault;
  if (!work.passed())
    fault = {
        seed,
        figures + "; declare the rest with CountChecks() or Count(), and build with optimisation"};
  list.Add("declared work", fault, figures);
}

CheckList ListChecks(const StrategyFindings& found, const CheckArguments& arguments) {
  CheckList list;
  list.Add("runs", found.failed_run, std::format("{} ran to their end", found.runs));
  list.Add("determinism", found.not_deterministic, "every run gave the same result when repeated");
  // A twin that differs anyway says nothing about restoring.
  if (!found.not_deterministic) {
    list.Add("save and restore", found.not_restored,
             std::format("{} restores changed nothing", found.restores));
  }
  list.Add("misses", found.miss, "none", arguments.allow_misses);
  if (KnownStrategies().Find(*arguments.strategy)->sound)
    list.Add("sound", found.late, "it flagged every invalid path at once");
  return list;
}

std::string CommandToRepeat(const CheckArguments& arguments, uint64_t seed) {
  std::vector<std::string> words = PluginArguments();
  if (!arguments.file.empty()) words.push_back(reports::FileArgument(arguments.file));
  words.insert(words.end(), {"--strategy", *arguments.strategy, "--seed", std::to_string(seed)});
  return "foothold check " + reports::ShellWords(words) + " --seeds 1";
}

}  // namespace

Result<ExitStatus> CheckStrategyCommand(const CheckArguments& arguments, const Console& console) {
  FOOTHOLD_RETURN_IF_ERROR(CheckStrategy(*arguments.strategy, "--strategy"));
  std::optional<scenarios::Scenario> scenario;
  if (!arguments.file.empty()) {
    FOOTHOLD_ASSIGN_OR_RETURN(scenario, scenarios::LoadScenario(arguments.file));
  }
  const StrategyCheckOptions options = {.strategy = *arguments.strategy,
                                        .scenario = scenario ? &*scenario : nullptr,
                                        .first_seed = arguments.first_seed,
                                        .seeds = arguments.seeds.value_or(scenario ? 3 : 100),
                                        .jobs = arguments.jobs.value_or(AvailableCores())};
  FOOTHOLD_ASSIGN_OR_RETURN(const StrategyFindings found,
                            ExamineStrategy(options, ProgressBar(console, "seeds").listener()));
  CheckList list = ListChecks(found, arguments);
  // An interpreter's time says nothing of a strategy's operations.
  if (!IsWrittenInPython(StrategyOf(options.strategy).name)) {
    FOOTHOLD_ASSIGN_OR_RETURN(
        const WorkFinding work,
        CheckDeclaredWork(options.strategy, options.scenario, options.first_seed));
    AddWork(work, options.first_seed, list);
  }
  console.out << list.text()
              << std::format(
                     "\nOf {} invalid paths it flagged {} at once and missed {}. It raised {} "
                     "false alarms.\n",
                     found.invalidations, found.detected_at_once, found.missed, found.false_alarms);
  if (list.failed_seed()) {
    console.out << "To repeat the first failure:\n  "
                << CommandToRepeat(arguments, *list.failed_seed()) << '\n';
    return ExitStatus::kCheckFailed;
  }
  if (found.invalidations > 0) return ExitStatus::kFine;
  console.err << "foothold: no path became invalid, so these runs say nothing about misses\n";
  return ExitStatus::kIncomplete;
}

}  // namespace foothold::sim
