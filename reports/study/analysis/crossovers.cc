#include "reports/study/analysis/crossovers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

// `differences` is `a` minus `b` on each rung. Gives the first two rungs with opposite clear
// differences and no other clear one between them.
std::optional<Crossover> FirstReversal(Metric metric, size_t a, size_t b,
                                       std::span<const Difference> differences) {
  const auto a_leads = [&](size_t rung) { return IsGain(metric, differences[rung].estimate.mean); };
  std::optional<size_t> last;
  for (size_t rung = 0; rung < differences.size(); ++rung) {
    if (!differences[rung].clear()) continue;
    if (last && a_leads(*last) != a_leads(rung)) {
      if (a_leads(rung)) std::swap(a, b);
      const double holm_p = std::max(differences[*last].holm_p, differences[rung].holm_p);
      return Crossover{metric, a, b, *last, rung, holm_p};
    }
    last = rung;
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
      for (size_t rung = 0; rung < grids[other].size(); ++rung)
        family.push_back(Pool(Minus(grids[other][rung], grids[strategies[i]][rung])).by_seed);
    }
  }
  const std::vector<Difference> tested = TestDifferences(family, sampling);
  const size_t rungs = grids.front().size();
  std::vector<Crossover> crossovers;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (const std::optional<Crossover> crossover = FirstReversal(
            metric, pairs[i].first, pairs[i].second, std::span(tested).subspan(i * rungs, rungs)))
      crossovers.push_back(*crossover);
  }
  return crossovers;
}

}  // namespace foothold::reports
