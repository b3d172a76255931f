#include "sim/cli/studies/plan_text.h"

#include <format>
#include <vector>

#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/model/transformed.h"
#include "scenarios/loading/text/words.h"

namespace foothold::sim {
namespace {

std::string SeedRange(uint64_t first, uint32_t count) {
  return count == 1 ? std::to_string(first) : std::format("{} to {}", first, first + (count - 1));
}

template <typename Items, typename Name>
std::string NameList(const Items& items, Name name) {
  return reports::Join(reports::Transformed(items, name), ", ");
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
  table.AddRow({"seeds", SeedRange(spec.first_seed(), spec.seeds())});
  if (spec.tuning_seeds() > 0)
    table.AddRow({"tuning seeds", SeedRange(spec.first_tuning_seed(), spec.tuning_seeds())});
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

}  // namespace foothold::sim
