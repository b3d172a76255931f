#include "reports/regress/changes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "reports/format/text.h"

namespace foothold::reports::regress {
namespace {

bool IsCount(double value) { return value == std::floor(value); }

// Counts are exact. Other numbers may have lost their last digits in a spreadsheet.
bool SameValue(std::optional<double> a, std::optional<double> b) {
  if (!a || !b || (IsCount(*a) && IsCount(*b))) return a == b;
  return std::abs(*a - *b) <= 1e-8 * std::max(std::abs(*a), std::abs(*b));
}

// From 0 to 1.
double SizeOfChange(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::abs(*a - *b) / (std::abs(*a) + std::abs(*b)) : 1;
}

ValueChange ChangeOfValue(std::string name, std::optional<double> before,
                          std::optional<double> now) {
  const auto number = [](std::optional<double> value) -> std::string {
    if (!value) return "undefined";
    return IsCount(*value) ? ExactNumber(*value) : std::format("{:.6g}", *value);
  };
  ValueChange value = {std::move(name), number(before), number(now)};
  if (!before || !now || *before == 0) return value;
  const double percent = 100 * (*now - *before) / std::abs(*before);
  value.change = std::format("{}{}%", percent > 0 ? "+" : "", ShortNumber(percent));
  return value;
}

std::string ArrowText(const ValueChange& value) {
  return value.before + " → " + value.now + (value.change.empty() ? "" : " (" + value.change + ')');
}

// The metrics that differ and that `matters` picks. The outcomes that a level's author asks about
// come first, and then the most changed.
std::optional<Change> ChangeOfMetrics(const RunRecord& before, const RunRecord& now,
                                      const std::vector<Metric>& metrics,
                                      const std::function<bool(Metric)>& matters) {
  constexpr auto kFirst = std::to_array<Metric>(
      {"arrived", "collisions", "mean_ticks_to_arrive", "actions_completed", "refusals"});
  std::vector<std::tuple<ptrdiff_t, double, size_t>> changed;  // Rank, minus the size, and metric.
  Change change;
  for (const Metric metric : metrics) {
    const std::optional<double> a = before.metrics->Get(metric);
    const std::optional<double> b = now.metrics->Get(metric);
    if (SameValue(a, b) || !matters(metric)) continue;
    changed.emplace_back(std::ranges::find(kFirst, metric) - kFirst.begin(), -SizeOfChange(a, b),
                         metric.index());
    change.size = std::max(change.size, SizeOfChange(a, b));
  }
  if (changed.empty()) return std::nullopt;
  std::ranges::sort(changed);
  for (const auto& [rank, size, index] : changed) {
    const Metric metric = Metric::At(index);
    change.values.push_back(ChangeOfValue(std::string(metric.info().name),
                                          before.metrics->Get(metric), now.metrics->Get(metric)));
  }
  return change;
}

// Names the actions that are begun less often, and the codes that are met more often.
std::string BreakdownInWords(const RunResult& before, const RunResult& now) {
  if (!before.metrics.Get("actions_begun")) return "";
  std::map<std::pair<std::string, std::string>, std::pair<int64_t, int64_t>> both;
  for (const auto& [metric, counts] : before.breakdown)
    for (const auto& [name, count] : counts) both[{metric, name}].first = count;
  for (const auto& [metric, counts] : now.breakdown)
    for (const auto& [name, count] : counts) both[{metric, name}].second = count;
  std::vector<std::string> lost;
  std::vector<std::string> clauses;
  for (const auto& [key, counts] : both) {
    const auto& [metric, name] = key;
    const auto& [was, is] = counts;
    if (metric == "actions_begun" && is < was) {
      lost.push_back(std::format("{} ({} → {})", name, was, is));
    } else if (metric != "actions_begun" && is > was) {
      clauses.push_back(std::format("more {} with {} ({} → {})", metric, name, was, is));
    }
  }
  if (!lost.empty()) {
    clauses.insert(clauses.begin(), std::format("lost the action{} {}", lost.size() == 1 ? "" : "s",
                                                ListInWords(lost)));
  }
  return Join(clauses, "; ");
}

}  // namespace

bool IsWork(Metric metric) {
  constexpr auto kUnits = std::to_array<std::string_view>(
      {"nodes", "cells", "sweeps", "moves", "probes", "queries", "µs"});
  const MetricInfo& info = metric.info();
  return info.group == MetricGroup::kStrategyCost || info.group == MetricGroup::kWork ||
         std::ranges::count(kUnits, info.unit) != 0 || metric == Metric("revalidations");
}

std::string ValuesInWords(const std::vector<ValueChange>& values) {
  constexpr size_t kMostMetrics = 4;
  const auto is_metric = [](const ValueChange& value) {
    return Metric::Find(value.name).has_value();
  };
  const size_t metrics = std::ranges::count_if(values, is_metric);
  std::vector<std::string> words;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i < kMostMetrics || i >= metrics) {
      words.push_back(values[i].name + ' ' + ArrowText(values[i]));
    } else if (i == kMostMetrics) {
      words.push_back(Counted(metrics - kMostMetrics, "other metric"));
    }
  }
  return Join(words, ", ");
}

std::optional<Change> BehaviourChange(const RunRecord& before, const RunRecord& now,
                                      const std::vector<Metric>& metrics, bool compare_hashes) {
  // The score falls as work rises. Its other parts are metrics of their own.
  const auto matters = [&](Metric metric) {
    return (!IsWork(metric) && metric != Metric("score")) || !before.metrics->Get(metric) ||
           !now.metrics->Get(metric);
  };
  Change change = ChangeOfMetrics(before, now, metrics, matters).value_or(Change());
  if (now.role != RunRecord::Role::kShadow) {
    const RunResult& a = *before.run;
    const RunResult& b = *now.run;
    if (a.ticks != b.ticks) change.values.push_back(ChangeOfValue("ticks", a.ticks, b.ticks));
    if (compare_hashes && a.state_hash != b.state_hash)
      change.values.push_back({"state_hash", HashText(a.state_hash), HashText(b.state_hash)});
    change.words = BreakdownInWords(a, b);
  }
  return change.values.empty() ? std::nullopt : std::optional(std::move(change));
}

std::optional<Change> WorkRise(const RunRecord& before, const RunRecord& now,
                               const std::vector<Metric>& metrics, double budget) {
  return ChangeOfMetrics(before, now, metrics, [&](Metric metric) {
    const std::optional<double> was = before.metrics->Get(metric);
    return IsWork(metric) && was && now.metrics->Get(metric) > *was + *was * budget;
  });
}

std::optional<Change> WorkChange(const RunRecord& before, const RunRecord& now,
                                 const std::vector<Metric>& metrics) {
  return ChangeOfMetrics(before, now, metrics, IsWork);
}

}  // namespace foothold::reports::regress
