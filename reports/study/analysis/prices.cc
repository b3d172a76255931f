#include <algorithm>
#include <string>

#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

using MeanScores = std::vector<std::optional<double>>;  // [strategy]

std::vector<double> PriceSteps() {
  std::vector<double> prices = {0};
  for (const int decade : {1, 10, 100, 1000}) {
    for (const int step : {100, 125, 160, 200, 250, 315, 400, 500, 630, 800})
      prices.push_back(decade * step / 100.0);
  }
  prices.push_back(10'000);
  return prices;
}

MeanScores MeanScoresAt(std::span<const Setting> settings, double price) {
  const Quantity score = [price](const ComparisonRuns& runs, size_t strategy, size_t seed) {
    return ScoreAtPrice(runs, strategy, seed, price);
  };
  MeanScores means(settings.front().runs.size());
  for (size_t strategy = 0; strategy < means.size(); ++strategy)
    means[strategy] = MeanOf(Pool(GridOf(settings, strategy, score)).by_seed);
  return means;
}

std::vector<size_t> WinnersOf(const MeanScores& means) {
  const std::optional<double> best = std::ranges::max(means);
  std::vector<size_t> winners;
  for (size_t strategy = 0; strategy < means.size(); ++strategy) {
    if (means[strategy] == best) winners.push_back(strategy);
  }
  return winners;
}

// Extends the last range up to `price`, and begins a new one wherever the winners change on the
// way.
void ExtendRanges(std::span<const Setting> settings, double price,
                  const std::vector<size_t>& winners_at_price, std::vector<PriceRange>& ranges) {
  constexpr int kBisections = 16;
  while (ranges.back().winners != winners_at_price && ranges.back().to < price) {
    double low = ranges.back().to;
    PriceRange next = {price, price, winners_at_price};
    for (int step = 0; step < kBisections; ++step) {
      const double middle = (low + next.from) / 2;
      const std::vector<size_t> winners = WinnersOf(MeanScoresAt(settings, middle));
      if (winners == ranges.back().winners) {
        low = middle;
      } else {
        next = {middle, middle, winners};
      }
    }
    ranges.back().to = next.from;
    // Winners that held only at the start of their range tied at one price, as many do at 0.
    if (low == ranges.back().from) {
      next.from = low;
      ranges.pop_back();
    }
    ranges.push_back(next);
  }
  ranges.back().to = price;
}

}  // namespace

PriceAnalysis AnalysePrices(std::span<const Setting> settings) {
  const MeanScores unpriced = MeanScoresAt(settings, 0);
  if (!std::ranges::max(unpriced)) return {};
  PriceAnalysis analysis{.prices = PriceSteps(), .ranges = {{0, 0, WinnersOf(unpriced)}}};
  for (const double price : analysis.prices) {
    analysis.scores.push_back(MeanScoresAt(settings, price));
    ExtendRanges(settings, price, WinnersOf(analysis.scores.back()), analysis.ranges);
  }
  const std::vector<std::string>& names = settings.front().example->runs.strategies;
  for (PriceRange& range : analysis.ranges)
    std::ranges::sort(range.winners, {}, [&](size_t strategy) { return names[strategy]; });
  return analysis;
}

}  // namespace foothold::reports
