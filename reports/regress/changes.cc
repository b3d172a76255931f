#include "reports/regress/changes.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <utility>

#include "reports/text.h"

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

// The metrics that differ and that `matters` picks, the most changed first.
std::optional<Change> ChangeOfMetrics(const Exhibit& before, const Exhibit& now,
                                      const std::vector<Metric>& metrics,
                                      const std::function<bool(Metric)>& matters) {
  constexpr size_t kMostShown = 4;
  std::vector<std::pair<double, size_t>> changed;  // Minus the size, and the metric.
  for (const Metric metric : metrics) {
    const std::optional<double> a = before.metrics->Get(metric);
    const std::optional<double> b = now.metrics->Get(metric);
    if (!SameValue(a, b) && matters(metric))
      changed.emplace_back(-SizeOfChange(a, b), metric.index());
  }
  if (changed.empty()) return std::nullopt;
  std::ranges::sort(changed);
  std::vector<std::string> words;
  for (const auto& [size, index] : std::span(changed).first(std::min(changed.size(), kMostShown))) {
    const Metric metric = Metric::At(index);
    words.push_back(std::format("{} {}", metric.info().name,
                                FromTo(before.metrics->Get(metric), now.metrics->Get(metric))));
  }
  if (changed.size() > kMostShown)
    words.push_back(Counted(changed.size() - kMostShown, "other metric"));
  return Change{-changed.front().first, Join(words, ", ")};
}

}  // namespace

bool IsWork(Metric metric) {
  const MetricInfo& info = metric.info();
  return info.group == MetricGroup::kStrategyCost || info.unit == "nodes" || info.unit == "cells" ||
         info.unit == "sweeps" || info.unit == "moves" || metric == Metric("revalidations");
}

std::string FromTo(std::optional<double> before, std::optional<double> now) {
  const auto number = [](std::optional<double> value) -> std::string {
    if (!value) return "undefined";
    return IsCount(*value) ? ExactNumber(*value) : std::format("{:.6g}", *value);
  };
  std::string both = number(before) + " → " + number(now);
  if (!before || !now || *before == 0) return both;
  const double percent = 100 * (*now - *before) / std::abs(*before);
  return std::format("{} ({}{}%)", both, percent > 0 ? "+" : "", ShortNumber(percent));
}

std::optional<Change> BehaviourChange(const Exhibit& before, const Exhibit& now,
                                      const std::vector<Metric>& metrics) {
  const std::optional<Change> change = ChangeOfMetrics(before, now, metrics, [&](Metric metric) {
    return !IsWork(metric) || !before.metrics->Get(metric) || !now.metrics->Get(metric);
  });
  std::vector<std::string> words;
  if (change) words.push_back(change->words);
  if (now.role != Exhibit::Role::kShadow) {
    const RunResult& a = *before.run;
    const RunResult& b = *now.run;
    if (a.ticks != b.ticks) words.push_back("ticks " + FromTo(a.ticks, b.ticks));
    if (a.state_hash != b.state_hash)
      words.push_back("state_hash " + HashText(a.state_hash) + " → " + HashText(b.state_hash));
  }
  if (words.empty()) return std::nullopt;
  return Change{change ? change->size : 0, Join(words, ", ")};
}

std::optional<Change> WorkRise(const Exhibit& before, const Exhibit& now,
                               const std::vector<Metric>& metrics, double budget) {
  return ChangeOfMetrics(before, now, metrics, [&](Metric metric) {
    const std::optional<double> was = before.metrics->Get(metric);
    return IsWork(metric) && was && now.metrics->Get(metric) > *was + *was * budget;
  });
}

std::optional<Change> WorkChange(const Exhibit& before, const Exhibit& now,
                                 const std::vector<Metric>& metrics) {
  return ChangeOfMetrics(before, now, metrics, IsWork);
}

}  // namespace foothold::reports::regress
