#include "sim/engine/agents/climb_tally.h"

#include <algorithm>

namespace foothold::sim {
namespace {

void CountUnderCode(reports::Metric metric, std::string_view code, int64_t count,
                    reports::RunResult& result) {
  result.metrics.Set(metric, result.metrics.Get(metric).value_or(0) + static_cast<double>(count));
  if (count != 0) result.breakdown[std::string(metric.info().name)][std::string(code)] += count;
}

}  // namespace

void ClimbTally::Add(const climbing::Counters& counters) {
  actions_.Add(counters.actions);
  probes_ += counters.probes;
  probe_queries_ += counters.probe_queries;
}

void ClimbTally::AddRefusal(std::string_view code) {
  const auto found = std::ranges::find(refusals_, code, &Refusals::code);
  ++(found != refusals_.end() ? *found : refusals_.emplace_back(std::string(code))).count;
}

void ClimbTally::Report(reports::RunResult& result) const {
  result.metrics.Set("actions_begun", actions_.begun);
  result.metrics.Set("actions_completed", actions_.completed);
  for (size_t code = 0; code < climbing::kTerminalCodeNames.size(); ++code) {
    const std::string_view name = climbing::kTerminalCodeNames[code];
    CountUnderCode("actions_cancelled", name, actions_.cancelled[code], result);
    CountUnderCode("actions_failed", name, actions_.failed[code], result);
  }
  result.metrics.Set("refusals", 0);
  for (const auto& [code, count] : refusals_) CountUnderCode("refusals", code, count, result);
  result.metrics.Set("warp_used", actions_.warp_used);
  result.metrics.Set("max_warp_residual", actions_.max_residual);
  result.metrics.Set("probes", probes_);
  result.metrics.SetRatio("queries_per_probe", probe_queries_, probes_);
}

void ClimbTally::Persist(Archive& archive) {
  archive.Field("actions", actions_).Field("refusals", refusals_);
  archive.Field("probes", probes_).Field("probe_queries", probe_queries_);
}

}  // namespace foothold::sim
