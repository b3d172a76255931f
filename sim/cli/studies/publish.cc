#include "sim/cli/studies/publish.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <utility>

#include "reports/format/text.h"
#include "reports/regress/folders.h"
#include "reports/store/comparison_files.h"
#include "reports/store/result_folder.h"
#include "reports/study/report.h"
#include "sim/cli/messages.h"
#include "sim/sweep/ownership.h"

namespace foothold::sim {
namespace {

using reports::RunStatus;

std::set<RunStatus> StatusesIn(const reports::StudyRuns& study) {
  std::set<RunStatus> statuses;
  const auto add = [&](const std::vector<reports::RunResult>& runs) {
    for (const reports::RunResult& run : runs) statuses.insert(run.status);
  };
  for (const reports::Condition& condition : study.conditions) {
    for (const reports::ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      add(runs->shadow_runs);
      std::ranges::for_each(runs->closed_loop, add);
    }
  }
  return statuses;
}

// A contender that is named after a planner may owe its numbers to A*.
void WarnOfFallbacks(const reports::StudyRuns& study, const Console& console) {
  const std::vector<std::string>& contenders = study.conditions.front().runs.strategies;
  for (size_t i = 0; i < contenders.size(); ++i) {
    double fallbacks = 0;
    double searches = 0;
    for (const reports::Condition& condition : study.conditions) {
      for (const reports::RunResult& run : condition.runs.closed_loop[i]) {
        fallbacks += run.metrics.Get("planner_fallbacks").value_or(0);
        searches += run.metrics.Get("searches").value_or(0);
      }
    }
    if (fallbacks == 0) continue;
    PrintFallbacks(std::format("the planner of '{}'", contenders[i]), std::llround(fallbacks),
                   std::llround(searches), console);
  }
}

}  // namespace

bool AllRunsFinished(const reports::StudyRuns& study) {
  const std::set<RunStatus> statuses = StatusesIn(study);
  return !statuses.contains(RunStatus::kMissing) &&
         std::ranges::none_of(statuses, reports::WasCutShort);
}

ExitStatus Publish(const reports::StudyRuns& study, const std::filesystem::path& folder,
                   const Console& console, reports::EarlierResults earlier, bool is_shard) {
  std::set<RunStatus> troubles = StatusesIn(study);
  troubles.erase(RunStatus::kOk);
  const bool lacks_runs = troubles.erase(RunStatus::kMissing) > 0;

  reports::Report report = reports::MakeReport(study);
  if (!is_shard) console.out << report.text;
  earlier.on_moved = PrintWhereMoved(console);
  const Status written =
      reports::WriteResultFolder(study, std::move(report.files), folder, earlier);
  if (!written.ok()) return LeftIncomplete(written.error(), console);
  if (is_shard) {
    console.out << std::format("{} is complete{}. 'foothold report' merges the shards.\n",
                               reports::Printable(folder.string()),
                               troubles.empty() ? "" : ", but some of its runs failed");
  } else {
    WarnOfFallbacks(study, console);
    PointToReport(folder, console);
    if (lacks_runs) return ExitStatus::kIncomplete;
  }
  return troubles.empty() ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

Status CheckFolderForComparison(const std::filesystem::path& folder, bool force) {
  FOOTHOLD_RETURN_IF_ERROR(reports::CheckResultFolder(folder));
  return force ? reports::regress::CheckIsNoBaseline(folder) : CheckHoldsAtMostAComparison(folder);
}

Result<ExitStatus> PublishComparison(const reports::StudyRuns& study,
                                     const std::filesystem::path& folder, bool force,
                                     const Console& console) {
  using enum reports::EarlierResults::Policy;
  // A sweep's journal and shards would not be replaced, and would be taken for this result's.
  if (force && !CheckHoldsAtMostAComparison(folder).ok())
    FOOTHOLD_RETURN_IF_ERROR(ClearForOtherResults(folder));
  return Publish(study, folder, console,
                 {.policy = force ? kReplace : kMoveAside, .replaces_users_figures = force});
}

}  // namespace foothold::sim
