#include "reports/study/analysis/crossovers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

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
