#include "reports/summary.h"

#include <vector>

#include "reports/findings.h"
#include "reports/json.h"
#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

const char* ModeName(bool shadow) { return shadow ? "shadow" : "closed_loop"; }

Json FailureToJson(const Failure& failure) {
  return {{"strategy", failure.strategy},
          {"mode", ModeName(failure.shadow)},
          {"seed", std::to_string(failure.seed)},
          {"status", StatusName(failure.status)},
          {"reasons", failure.reasons}};
}

Json EstimateToJson(const Estimate& estimate) {
  const std::optional<Interval>& interval = estimate.interval;
  return {{"runs", estimate.count},
          {"mean", NumberOrNull(estimate.mean)},
          {"low", interval ? Json(interval->low) : Json()},
          {"high", interval ? Json(interval->high) : Json()}};
}

Json SetbackToJson(const Comparison& comparison, const Setback& setback) {
  using enum Setback::Cause;
  return {{"cause", setback.cause == kFailedRuns  ? "failed_runs"
                    : setback.cause == kUndefined ? "undefined"
                                                  : "clearly_worse"},
          {"metric", setback.metric ? Json(setback.metric->info().name) : Json()},
          {"rival", comparison.runs.strategies[setback.rival]}};
}

Json PlaceToJson(const Comparison& comparison, const Place& place) {
  Json object = {{"rank", place.rank},
                 {"strategy", comparison.runs.strategies[place.strategy]},
                 {"failed_runs", comparison.failed_runs[place.strategy]},
                 {"behind", Json::array()}};
  for (const Setback& setback : place.setbacks)
    object["behind"].push_back(SetbackToJson(comparison, setback));
  for (const Metric metric : AllMetrics()) {
    const Estimate& estimate = comparison.Mean(place.strategy, metric);
    Json& entry = object["metrics"][metric.info().name] = EstimateToJson(estimate);
    entry["mode"] = ModeName(IsShadowMetric(metric));
    if (estimate.mean == 0.0) entry["zero_event_bound"] = ZeroEventBound(estimate.count);
  }
  return object;
}

Json PairToJson(const Comparison& comparison, const Criterion& criterion, size_t strategy,
                size_t baseline) {
  const std::vector<std::string>& names = comparison.runs.strategies;
  const Difference& difference = criterion.differences[strategy][baseline];
  const size_t better = criterion.Favours(strategy, baseline) ? strategy : baseline;
  return {{"metric", criterion.metric.info().name},
          {"strategy", names[strategy]},
          {"baseline", names[baseline]},
          {"difference", EstimateToJson(difference.estimate)},
          {"p", difference.significance.p},
          {"holm_p", difference.significance.holm_p},
          {"clear", difference.clear},
          {"better", difference.clear ? Json(names[better]) : Json()}};
}

Json Setup(const Comparison& comparison) {
  Json object = {{"scenario", comparison.runs.scenario}, {"shadow_driver", comparison.runs.driver}};
  object["seeds"] = SeedsToJson(comparison.runs.seeds);
  for (const Criterion& criterion : comparison.criteria)
    object["ranked_by"].push_back(criterion.metric.info().name);
  return object;
}

}  // namespace

Json ComparisonToJson(const Comparison& comparison) {
  const std::vector<Place>& ranking = comparison.ranking;
  Json summary = Setup(comparison);
  summary["finding"] = Join(Finding(comparison), " ");
  Json& failures = summary["failures"] = Json::array();
  for (const Failure& failure : Failures(comparison.runs))
    failures.push_back(FailureToJson(failure));
  for (const Place& place : ranking) summary["ranking"].push_back(PlaceToJson(comparison, place));
  Json& pairs = summary["pairs"] = Json::array();
  for (const Criterion& criterion : comparison.criteria) {
    for (size_t ahead = 0; ahead < ranking.size(); ++ahead) {
      for (size_t behind = ahead + 1; behind < ranking.size(); ++behind) {
        pairs.push_back(
            PairToJson(comparison, criterion, ranking[behind].strategy, ranking[ahead].strategy));
      }
    }
  }
  return summary;
}

}  // namespace foothold::reports
