#include "reports/study/analysis/winners.h"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "reports/format/text.h"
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

}  // namespace foothold::reports
