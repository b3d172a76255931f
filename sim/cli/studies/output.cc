#include "sim/cli/studies/output.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/format/transformed.h"
#include "reports/regress/folders.h"
#include "reports/store/result_folder.h"
#include "reports/store/result_writer.h"
#include "reports/study/report.h"
#include "scenarios/loading/text/words.h"
#include "sim/cli/console.h"
#include "sim/sweep/ownership.h"

namespace foothold::sim {
namespace {

template <typename Items, typename Name>
std::string NameList(const Items& items, Name name) {
  return reports::Join(reports::Transformed(items, name), ", ");
}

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

std::string PlanSummary(const SweepPlan& plan) {
  using scenarios::Counted;
  const v1::Study& spec = plan.study.spec;
  return std::format("study {}: {}, {}, {}, {}", scenarios::Quoted(spec.name()),
                     Counted(std::ssize(plan.conditions), "condition", "conditions"),
                     Counted(std::ssize(plan.contenders), "strategy", "strategies"),
                     Counted(std::ssize(plan.seeds), "seed", "seeds"),
                     Counted(static_cast<int64_t>(plan.runs()), "run", "runs"));
}

std::string PlanText(const SweepPlan& plan) {
  const v1::Study& spec = plan.study.spec;
  reports::TextTable table({{}, {}});
  table.AddRow({"scenarios", NameList(spec.scenarios(), &v1::Study::Source::name)});
  int64_t crossed = spec.scenarios_size();
  for (int i = 0; i < spec.factors_size(); ++i) {
    table.AddRow({spec.factors(i).name() + (spec.factors(i).tuned() ? " (tuned)" : ""),
                  NameList(plan.study.levels[i], &scenarios::Study::Level::name)});
    crossed *= std::ssize(plan.study.levels[i]);
  }
  if (!spec.exclude().empty()) {
    table.AddRow({"excluded", std::format("{} of {} conditions",
                                          crossed - std::ssize(plan.conditions), crossed)});
  }
  table.AddRow({"strategies", NameList(plan.contenders, &NamedContender::name)});
  const std::span seeds(plan.seeds);
  table.AddRow({"seeds", reports::NumberRanges(seeds.first(spec.seeds()))});
  if (spec.tuning_seeds() > 0)
    table.AddRow({"tuning seeds", reports::NumberRanges(seeds.last(spec.tuning_seeds()))});
  table.AddRow({"baseline", scenarios::Quoted(spec.baseline())});
  table.AddRow({"primary metric", spec.primary_metric()});
  table.AddRow({"shadow driver", scenarios::Quoted(spec.driver())});
  table.AddRow({"time limit", std::format("{} s a run{}", spec.time_limit_seconds(),
                                          spec.timed() ? ", with its timed repeat" : "")});
  const size_t rows = plan.conditions.size() * (plan.contenders.size() + 1) * plan.seeds.size();
  if (rows != plan.runs()) {
    table.AddRow(
        {"rows", std::format("{}, which the report counts as runs; a shared run fills several",
                             scenarios::Grouped(static_cast<int64_t>(rows)))});
  }
  return reports::Paragraph(PlanSummary(plan)) + "\n" + table.ToString();
}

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
