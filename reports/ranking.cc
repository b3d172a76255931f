#include "reports/ranking.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "reports/metric_listing.h"

namespace foothold::reports {
namespace {

using Tier = std::vector<Place>;
// Why the first strategy is behind the second, if it is.
using Judge = std::function<std::optional<Setback>(size_t, size_t)>;

// Peels off those that nobody in `rest` beats, again and again. Sharing a tier with whoever is not
// clearly better would chain the best to the worst through those between.
void Split(Tier rest, const Judge& judge, std::vector<Tier>& tiers) {
  const auto first_setback = [&](const Place& place, const Tier& rivals) -> std::optional<Setback> {
    for (const Place& rival : rivals) {
      if (const auto setback = judge(place.strategy, rival.strategy)) return setback;
    }
    return std::nullopt;
  };
  const size_t top = tiers.size();
  while (!rest.empty()) {
    Tier unbeaten;
    Tier beaten;
    for (const Place& place : rest)
      (first_setback(place, rest) ? beaten : unbeaten).push_back(place);
    // Pairs that have different seeds in common can beat one another in a circle.
    if (unbeaten.empty()) std::swap(unbeaten, beaten);
    if (tiers.size() > top) {
      for (Place& place : unbeaten) {
        if (const auto setback = first_setback(place, tiers.back()))
          place.setbacks.push_back(*setback);
      }
    }
    tiers.push_back(std::move(unbeaten));
    rest = std::move(beaten);
  }
}

std::vector<Tier> SplitAll(const std::vector<Tier>& tiers, const Judge& judge) {
  std::vector<Tier> finer;
  for (const Tier& tier : tiers) Split(tier, judge, finer);
  return finer;
}

std::optional<Setback> SetbackOn(const Criterion& criterion, size_t strategy, size_t rival) {
  if (!criterion.means[strategy] && criterion.means[rival]) {
    return Setback{Setback::Cause::kUndefined, criterion.metric, rival};
  }
  if (criterion.differences[rival][strategy].clear && criterion.Favours(rival, strategy)) {
    return Setback{Setback::Cause::kClearlyWorse, criterion.metric, rival};
  }
  return std::nullopt;
}

}  // namespace

bool Criterion::Favours(size_t a, size_t b) const {
  return IsGain(metric, differences[a][b].estimate.mean);
}

std::vector<Place> Rank(std::span<const size_t> order, std::span<const int> failed_runs,
                        std::span<const Criterion> criteria) {
  std::vector<Tier> tiers(1);
  for (const size_t strategy : order) tiers[0].push_back({strategy});
  tiers = SplitAll(tiers, [&](size_t strategy, size_t rival) -> std::optional<Setback> {
    if (failed_runs[strategy] <= failed_runs[rival]) return std::nullopt;
    return Setback{Setback::Cause::kFailedRuns, std::nullopt, rival};
  });
  for (const Criterion& criterion : criteria) {
    tiers = SplitAll(tiers, [&](size_t strategy, size_t rival) {
      return SetbackOn(criterion, strategy, rival);
    });
  }

  std::vector<Place> places;
  for (Tier& tier : tiers) {
    for (Place& place : tier) place.rank = static_cast<int>(places.size()) + 1;
    places.insert(places.end(), tier.begin(), tier.end());
  }
  return places;
}

}  // namespace foothold::reports
