#include "reports/study/analysis/ranking.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>

#include "foothold/core/check.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"
#include "reports/store/result_writer.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

int CountFailedRuns(std::span<const Setting> settings, size_t strategy) {
  int count = 0;
  for (const Setting& setting : settings) {
    if (const ComparisonRuns* runs = setting.runs[strategy]) {
      count += static_cast<int>(
          std::ranges::count_if(runs->closed_loop[strategy], HasFailed, &RunResult::status));
    }
  }
  return count;
}

// To about twelve digits, so that the order of a sum breaks no tie. Unlike a tolerance, rounding
// keeps equality transitive.
double RoundedForRanking(double value) {
  constexpr int kBits = 40;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, kBits)), exponent - kBits);
}

// Less is better. Contenders without a score come last, ordered as if ranked by trips.
using SortKey = std::tuple<bool, int, double>;

SortKey SortKeyOf(std::span<const Setting> settings, const Place& place, Metric metric) {
  const auto mean_of = [&](Metric of) {
    return MeanOf(Pool(GridOf(settings, place.strategy, QuantityOf(of))).by_seed);
  };
  const bool unscored = metric == Metric("score") && !mean_of(metric);
  if (unscored) metric = "trips";
  const std::optional<double> mean = mean_of(metric);
  return {unscored, RanksByFailuresFirst(metric) ? place.failed_runs : 0,
          Badness(metric, mean ? std::optional(RoundedForRanking(*mean)) : std::nullopt)};
}

}  // namespace

std::vector<Place> Rank(std::span<const Setting> settings, Metric metric) {
  FOOTHOLD_CHECK(!settings.empty() && metric.info().better != Better::kNeither,
                 "a ranking has a setting, and a metric with a direction");
  const std::vector<std::string>& names = settings.front().example->runs.strategies;
  std::vector<Place> places;
  std::vector<SortKey> keys;
  for (size_t strategy = 0; strategy < names.size(); ++strategy) {
    places.push_back({strategy, 1, CountFailedRuns(settings, strategy)});
    keys.push_back(SortKeyOf(settings, places.back(), metric));
  }
  std::ranges::stable_sort(places, {}, [&](const Place& place) {
    return std::tie(keys[place.strategy], names[place.strategy]);
  });
  for (size_t i = 1; i < places.size(); ++i) {
    const bool tied = keys[places[i].strategy] == keys[places[i - 1].strategy];
    places[i].rank = tied ? places[i - 1].rank : static_cast<int>(i) + 1;
  }
  return places;
}

std::vector<size_t> RankOrder(const ComparisonRuns& runs, std::optional<Metric> rank_by) {
  const StudyRuns study = StudyOfComparison(runs, rank_by);
  const std::vector<Levels> untuned(runs.strategies.size());
  return Transformed(Rank(AllSettings(study, untuned), RankedMetric(study)), &Place::strategy);
}

}  // namespace foothold::reports
