#include "reports/study/analysis/crossovers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "reports/metric_listing.h"

namespace foothold::reports {
namespace {

// How one strategy does against another on one rung.
struct Lead {
  double p = 1;
  bool ahead = false;
};

struct Rivalry {
  size_t a = 0;
  size_t b = 0;
  std::vector<Lead> leads;  // [rung]
  // Each of the two must lead somewhere, so the evidence is only as good as the weaker one's best.
  double weaker_p = 1;
};

// The first pair of rungs with opposite leads that have no other clear lead between them.
std::optional<Crossover> Bracket(Metric metric, std::span<const std::vector<Sample>> samples,
                                 const Rivalry& rivalry, double most_p, IntervalMethod method) {
  std::optional<size_t> last;
  for (size_t rung = 0; rung < samples.size(); ++rung) {
    const Lead& lead = rivalry.leads[rung];
    if (lead.p > most_p ||
        !IsClearAlone(Minus(samples[rung][rivalry.a], samples[rung][rivalry.b]), method))
      continue;
    if (last && rivalry.leads[*last].ahead != lead.ahead) {
      return Crossover{metric, lead.ahead ? rivalry.b : rivalry.a,
                       lead.ahead ? rivalry.a : rivalry.b, *last, rung};
    }
    last = rung;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Crossover> FindCrossovers(Metric metric, std::span<const std::vector<Sample>> samples,
                                      std::span<const size_t> strategies, IntervalMethod method) {
  const auto rungs = static_cast<double>(samples.size());
  std::vector<Rivalry> rivalries;
  std::vector<Hypothesis> family;
  for (size_t i = 0; i < strategies.size(); ++i) {
    for (const size_t other : strategies.first(i)) {
      Rivalry& rivalry = rivalries.emplace_back(Rivalry{other, strategies[i]});
      Sample& evidence = family.emplace_back().differences;
      double ahead_p = 1;
      double behind_p = 1;
      for (const std::vector<Sample>& rung : samples) {
        const Sample differences = Minus(rung[rivalry.a], rung[rivalry.b]);
        const Lead lead = {PValueOf(differences), IsGain(metric, MeanOf(differences))};
        double& least = lead.ahead ? ahead_p : behind_p;
        least = std::min(least, lead.p);
        rivalry.leads.push_back(lead);
        evidence.insert(evidence.end(), differences.begin(), differences.end());
      }
      rivalry.weaker_p = std::max(ahead_p, behind_p);
      family.back().p = std::min(1.0, rivalry.weaker_p * rungs);
    }
  }
  const std::vector<double> corrected = HolmCorrected(family);
  std::vector<Crossover> crossovers;
  for (size_t i = 0; i < rivalries.size(); ++i) {
    if (corrected[i] > kAlpha) continue;
    // Any rung that would have passed the same correction counts as clear.
    const double most_p = rivalries[i].weaker_p * (kAlpha / corrected[i]);
    if (std::optional<Crossover> crossover =
            Bracket(metric, samples, rivalries[i], most_p, method)) {
      crossover->holm_p = corrected[i];
      crossovers.push_back(*crossover);
    }
  }
  return crossovers;
}

}  // namespace foothold::reports
