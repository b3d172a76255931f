#include <algorithm>
#include <filesystem>
#include <format>
#include <utility>

#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "reports/store/result_folder.h"
#include "scenarios/loading/text/words.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/studies/output.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/parallel.h"
#include "sim/sweep/job.h"
#include "sim/sweep/ownership.h"
#include "sim/sweep/process_pool.h"
#include "sim/sweep/slurm/cluster.h"
#include "sim/sweep/sweep.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

constexpr int kDefaultTasks = 16;

Result<SweepOptions> ReadSweepOptions(const SweepArguments& arguments) {
  // Named after the file: a study's own name is free text, and could be any path.
  SweepOptions options = {
      .folder = arguments.out.value_or("results" / fs::path(arguments.file).stem()),
      .jobs = arguments.jobs.value_or(AvailableCores()),
      .retry = arguments.retry,
      .reuse = {arguments.reuse.begin(), arguments.reuse.end()}};
  if (options.folder.empty()) return Error{"usage", "--out", "the folder's name is empty"};
  if (arguments.shard) {
    FOOTHOLD_ASSIGN_OR_RETURN(options.shard, ReadShard(*arguments.shard));
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckSbatchOptions(arguments.sbatch));
  return options;
}

JobArray ArrayFor(const SweepArguments& arguments, const Sweep& sweep) {
  return {.program = fs::read_symlink("/proc/self/exe"),
          .working_folder = fs::current_path(),
          .study = arguments.file,
          .folder = sweep.options().folder,
          .tasks = std::min<uint64_t>(arguments.tasks.value_or(kDefaultTasks), sweep.plan().runs()),
          .cores = arguments.jobs,
          .throttle = arguments.throttle,
          .retry = arguments.retry,
          .sbatch_options = arguments.sbatch,
          .plugin_arguments = PluginArguments()};
}

// "results/churn: 120 of 840 runs done, 720 to do".
std::string ProgressLine(const Sweep& sweep) {
  const auto left = static_cast<int64_t>(sweep.PendingRuns());
  const auto share = static_cast<int64_t>(sweep.ShareOfRuns());
  return std::format("{}: {} of {} done, {} to do\n",
                     reports::Printable(sweep.options().own_folder().string()),
                     scenarios::Grouped(share - left), scenarios::Counted(share, "run", "runs"),
                     scenarios::Grouped(left));
}

void PrintSubmission(const JobArray& array, const Sweep& sweep, const Console& console) {
  const std::set<uint64_t> tasks = TasksWithWork(sweep, array.tasks);
  if (tasks.empty()) return;
  console.out << '\n'
              << reports::ShellWords(array.SubmitCommand(tasks)) << "\n\n"
              << array.Script();
}

// With `force`, a folder that holds other results is cleared. The same sweep's is still resumed.
Result<Sweep> PrepareSweep(const SweepPlan& plan, const SweepOptions& options, bool force) {
  Result<Sweep> sweep = Sweep::Prepare(plan, options);
  if (sweep.ok() || !force ||
      (sweep.error().code != reports::kNotComparable && sweep.error().code != reports::kBadResults))
    return sweep;
  // A sweep that cannot begin must not cost the earlier results.
  FOOTHOLD_RETURN_IF_ERROR(CheckHoldsNoOtherJournal(options.folder));
  FOOTHOLD_RETURN_IF_ERROR(CheckWorlds(plan, options.jobs));
  FOOTHOLD_RETURN_IF_ERROR(ClearForOtherResults(options.folder));
  return Sweep::Prepare(plan, options);
}

Status DoWork(const SweepArguments& arguments, Sweep& sweep, const Console& console) {
  FOOTHOLD_RETURN_IF_ERROR(sweep.Claim());
  console.err << ProgressLine(sweep) << std::flush;
  if (sweep.Pending().empty()) return {};
  ProgressBar bar(console, "runs");
  if (!arguments.slurm) return sweep.Run(bar.logging_listener());
  const auto tell = [&](const std::string& line) { bar.Say(reports::Printable(line)); };
  return RunOnSlurm(sweep, ArrayFor(arguments, sweep), tell, bar.logging_listener());
}

// `report` may have merged runs into the folder that no journal here holds.
Result<reports::StudyRuns> ResultsToPublish(const Sweep& sweep) {
  reports::StudyRuns study = sweep.Results();
  if (AllRunsFinished(study)) return study;
  return reports::WithStoredRuns(std::move(study), sweep.options().own_folder());
}

// The machine's trouble, and not the user's mistake.
bool IsInterruption(const Error& error) {
  return error.code == kJournalUnwritable || error.code == kQueueLost || error.code == kPoolFailed;
}

}  // namespace

Result<ExitStatus> SweepCommand(const SweepArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const SweepOptions options, ReadSweepOptions(arguments));
  FOOTHOLD_ASSIGN_OR_RETURN(const SweepPlan plan, PlanSweep(fs::path(arguments.file)));
  if (arguments.dry_run) console.out << PlanText(plan) << '\n';
  FOOTHOLD_ASSIGN_OR_RETURN(Sweep sweep, PrepareSweep(plan, options, arguments.force));
  if (arguments.dry_run) {
    console.out << ProgressLine(sweep);
    if (arguments.slurm) PrintSubmission(ArrayFor(arguments, sweep), sweep, console);
    return ExitStatus::kFine;
  }

  const Status worked = DoWork(arguments, sweep, console);
  if (!worked.ok() && !IsInterruption(worked.error())) return worked.error();
  ExitStatus status = ExitStatus::kIncomplete;
  if (worked.ok()) {
    if (const std::optional<std::string> cause = sweep.ReplayFailure())
      PrintWarnings(std::vector<Error>{{"", "there is no replay page", *cause}}, console);
    FOOTHOLD_ASSIGN_OR_RETURN(const reports::StudyRuns study, ResultsToPublish(sweep));
    status = Publish(study, options.own_folder(), console,
                     {.policy = reports::EarlierResults::Policy::kUpdate,
                      .replaces_users_figures = arguments.force},
                     options.shard.has_value());
  } else {
    PrintMessage(worked.error().ToString(), console);
  }
  if (status == ExitStatus::kIncomplete)
    console.err << "The finished runs are saved. Run the same command to continue.\n";
  return status;
}

}  // namespace foothold::sim
