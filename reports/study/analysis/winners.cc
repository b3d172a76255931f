// Where the order of the contenders changes: at a combination of factors, or along one factor.
#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <utility>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/ranking.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

// [setting]: its level of one factor, as "rate=8".
using LevelNames = std::vector<std::string>;

std::vector<LevelNames> VaryingFactors(const StudyRuns& study, std::span<const Setting> settings) {
  std::vector<LevelNames> factors(1 + study.factors.size());
  for (const Setting& setting : settings) {
    factors[0].push_back("scenario=" + setting.example->runs.scenario);
    for (size_t i = 0; i < study.factors.size(); ++i) {
      const Factor& factor = study.factors[i];
      if (factor.tuned) continue;
      factors[1 + i].push_back(
          std::format("{}={}", factor.name, factor.levels[setting.example->levels[i]]));
    }
  }
  std::erase_if(factors, [](const LevelNames& names) {
    return std::ranges::all_of(names, [&](const std::string& name) { return name == names[0]; });
  });
  return factors;
}

struct Combination {
  std::string name;
  std::vector<Setting> settings;
};

// In the study's order.
std::vector<Combination> CombinationsOf(std::span<const Setting> settings,
                                        std::span<const LevelNames> factors) {
  std::map<std::vector<std::string>, size_t> places;
  std::vector<Combination> combinations;
  for (size_t i = 0; i < settings.size(); ++i) {
    std::vector<std::string> levels;
    for (const LevelNames& names : factors) levels.push_back(names[i]);
    const auto [entry, is_new] = places.emplace(levels, places.size());
    if (is_new) combinations.push_back({Join(levels, ", ")});
    combinations[entry->second].settings.push_back(settings[i]);
  }
  return combinations;
}

void AddLocalWinners(std::span<const Setting> settings, std::span<const LevelNames> factors,
                     Metric metric, size_t leader, Sampling sampling,
                     std::vector<LocalWinner>& winners) {
  const std::vector<Combination> combinations = CombinationsOf(settings, factors);
  const size_t rivals = settings.front().runs.size() - 1;
  const Quantity quantity = QuantityOf(metric);
  std::vector<Pooled> family;
  for (const Combination& combination : combinations) {
    const Grid leaders = GridOf(combination.settings, leader, quantity);
    for (size_t strategy = 0; strategy <= rivals; ++strategy) {
      if (strategy != leader)
        family.push_back(Pool(Minus(GridOf(combination.settings, strategy, quantity), leaders)));
    }
  }
  const std::vector<PooledDifference> leads =
      TestPooled(family, RangeOfDifferences(metric), sampling);
  for (size_t i = 0; i < combinations.size(); ++i) {
    LocalWinner& winner =
        winners.emplace_back(LocalWinner{combinations[i].name, factors.size(), leader});
    const std::vector<Place> ranking = Rank(combinations[i].settings, metric);
    if (std::ranges::find(ranking, leader, &Place::strategy)->rank == 1) continue;
    winner.strategy = ranking.front().strategy;
    winner.lead = leads[i * rivals + winner.strategy - (winner.strategy > leader ? 1 : 0)];
  }
}

// `differences` is `a` minus `b` on each point. Gives the first two points with opposite clear
// differences and no other clear one between them.
std::optional<Crossover> FirstReversal(Metric metric, size_t a, size_t b,
                                       std::span<const Difference> differences) {
  const auto a_leads = [&](size_t point) {
    return IsGain(metric, differences[point].estimate.mean);
  };
  std::optional<size_t> last;
  for (size_t point = 0; point < differences.size(); ++point) {
    if (!differences[point].clear()) continue;
    if (last && a_leads(*last) != a_leads(point)) {
      if (a_leads(point)) std::swap(a, b);
      const double holm_p = std::max(differences[*last].holm_p, differences[point].holm_p);
      return Crossover{metric, a, b, *last, point, holm_p};
    }
    last = point;
  }
  return std::nullopt;
}

}  // namespace

std::vector<LocalWinner> FindLocalWinners(const StudyRuns& study, std::span<const Setting> settings,
                                          Metric metric, size_t leader, Sampling sampling) {
  if (settings.front().runs.size() < 2) return {};
  const std::vector<LevelNames> factors = VaryingFactors(study, settings);
  std::vector<LocalWinner> winners;
  for (size_t a = 0; a < factors.size(); ++a) {
    for (size_t b = a + 1; b < factors.size(); ++b)
      AddLocalWinners(settings, std::vector{factors[a], factors[b]}, metric, leader, sampling,
                      winners);
  }
  if (factors.size() > 2) AddLocalWinners(settings, factors, metric, leader, sampling, winners);
  return winners;
}

std::vector<Crossover> FindCrossovers(Metric metric, std::span<const std::vector<Grid>> grids,
                                      std::span<const size_t> strategies, Sampling sampling) {
  std::vector<std::pair<size_t, size_t>> pairs;
  std::vector<Sample> family;
  for (size_t i = 0; i < strategies.size(); ++i) {
    for (const size_t other : strategies.first(i)) {
      pairs.emplace_back(other, strategies[i]);
      for (size_t point = 0; point < grids[other].size(); ++point)
        family.push_back(Pool(Minus(grids[other][point], grids[strategies[i]][point])).by_seed);
    }
  }
  const std::vector<Difference> tested = TestDifferences(family, sampling);
  const size_t points = grids.front().size();
  std::vector<Crossover> crossovers;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (const std::optional<Crossover> crossover = FirstReversal(
            metric, pairs[i].first, pairs[i].second, std::span(tested).subspan(i * points, points)))
      crossovers.push_back(*crossover);
  }
  return crossovers;
}

}  // namespace foothold::reports
