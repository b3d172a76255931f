#include "reports/study/analysis/diagnoses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "reports/comparison.h"
#include "reports/findings.h"

namespace foothold::reports {
namespace {

enum Cause : size_t { kWeights, kRegion, kBudget };

Diagnosis Described(Cause cause) {
  switch (cause) {
    case kWeights:
      return {"weights", "Shorter but costlier paths", "the weights",
              "These paths save distance by crossing dear ground. Check that the search and the "
              "shortcuts use the terrain's weights, and that a rise in cost flags a path."};
    case kRegion:
      return {
          "dependency_region", "Running into closed doors",
          "the footprint or the dependency region",
          "Agents meet obstacles of which the strategy never warned them. Check that it watches "
          "every cell that the whole body sweeps, far enough ahead and often enough."};
    case kBudget:
      break;
  }
  return {
      "budget", "Completions fall while the queue grows",
      "the global budget, or the clean-up of cancelled searches",
      "Searches are asked for faster than they end. Check expansions_per_tick and workers, then "
      "whether discarded searches hold on to workers. Try a longer cooldown only after that."};
}

struct Signal {
  std::string_view name;
  Quantity quantity;
};

template <typename Operation>
Quantity Combined(Metric left, Metric right, Operation operation) {
  return [=](const ComparisonRuns& runs, size_t strategy, size_t seed) -> std::optional<double> {
    const std::optional<double> a = ValueOf(runs, strategy, seed, left);
    const std::optional<double> b = ValueOf(runs, strategy, seed, right);
    if (!a || !b || !std::isfinite(operation(*a, *b))) return std::nullopt;
    return operation(*a, *b);
  };
}

// The subject is clearly higher than the reference in `rising`, and clearly differs in `second`.
struct Rule {
  Cause cause;
  Signal rising;
  Signal second;
  bool second_rises = false;
  bool along_factors = true;
  std::vector<Signal> context;
};

std::vector<Rule> Rules() {
  const Signal queue = {"max queue depth", QuantityOf("max_queue_depth")};
  const std::vector<Signal> load = {{"mean latency ticks", QuantityOf("mean_latency_ticks")},
                                    {"results discarded", QuantityOf("results_discarded")}};
  return {
      {.cause = kWeights,
       .rising = {"cost per trip", Combined("cost", "trips", std::divides())},
       .second = {"distance per trip", Combined("distance", "trips", std::divides())}},
      // A busier world brings more of both with any strategy, which is no symptom.
      {.cause = kRegion,
       .rising = {"guard stops and collisions", Combined("guard_stops", "collisions", std::plus())},
       .second = {"misses", QuantityOf("missed")},
       .second_rises = true,
       .along_factors = false},
      {.cause = kBudget,
       .rising = queue,
       .second = {"trips", QuantityOf("trips")},
       .context = load},
      {.cause = kBudget,
       .rising = queue,
       .second = {"searches not discarded",
                  Combined("searches", "results_discarded", std::minus())},
       .context = load}};
}

struct Side {
  std::span<const Setting> settings;
  size_t strategy = 0;
  std::string name;
  std::string level;  // " at crowd=200", or empty.

  std::string InWords() const { return QuotedName(name) + level; }
  Grid Of(const Signal& signal) const { return GridOf(settings, strategy, signal.quantity); }
};

// Either side may turn out to be the subject.
struct Contrast {
  Side subject;
  Side reference;
  std::optional<size_t> factor;

  Sample On(const Signal& signal) const {
    return Pool(Minus(subject.Of(signal), reference.Of(signal))).by_seed;
  }
};

std::vector<Contrast> BetweenStrategies(std::span<const std::string> names,
                                        std::span<const Setting> settings,
                                        std::span<const size_t> rivals, size_t baseline) {
  std::vector<Contrast> contrasts;
  const auto add = [&](size_t a, size_t b) {
    contrasts.push_back({{settings, a, names[a]}, {settings, b, names[b]}});
  };
  for (size_t strategy = 0; strategy < names.size(); ++strategy) {
    const auto place = std::ranges::find(rivals, strategy);
    if (place == rivals.end()) {
      add(strategy, baseline);
    } else {
      for (const size_t rival : std::span(rivals.begin(), place)) add(strategy, rival);
    }
  }
  return contrasts;
}

// A few of each factor's levels against its first. Each further test would cost the others power.
std::vector<Contrast> BetweenLevels(const StudyRuns& study, std::span<const Ladder> ladders,
                                    std::span<const size_t> strategies) {
  constexpr size_t kMostLevels = 6;
  std::vector<Contrast> contrasts;
  for (const Ladder& ladder : ladders) {
    if (!ladder.aligned) continue;
    const Factor& factor = study.factors[ladder.factor];
    for (const size_t strategy : strategies) {
      const auto side = [&](size_t rung) {
        return Side{ladder.rungs[rung], strategy,
                    study.conditions.front().runs.strategies[strategy],
                    std::format(" at {}={}", factor.name, factor.levels[ladder.levels[rung]])};
      };
      for (const size_t rung : EvenlySpread(ladder.rungs.size(), kMostLevels)) {
        if (rung > 0) contrasts.push_back({side(rung), side(0), ladder.factor});
      }
    }
  }
  return contrasts;
}

struct Suspicion {
  const Rule* rule = nullptr;
  Contrast contrast;
  double rise = 0;
  double holm_p = 1;
};

// Both differences must be clear, so the larger p-value is that of the symptom.
Hypothesis Examine(Suspicion& suspicion) {
  Contrast& contrast = suspicion.contrast;
  Sample rising = contrast.On(suspicion.rule->rising);
  const Sample second = contrast.On(suspicion.rule->second);
  const double rising_p = PValueOf(rising);
  const double second_p = PValueOf(second);
  if (rising_p == 1 || second_p == 1) return {};
  const bool reversed = *MeanOf(rising) < 0;
  if (reversed) std::swap(contrast.subject, contrast.reference);
  suspicion.rise = std::abs(*MeanOf(rising));
  const bool fits = ((*MeanOf(second) > 0) != reversed) == suspicion.rule->second_rises;
  rising.insert(rising.end(), second.begin(), second.end());
  return {fits ? std::max(rising_p, second_p) : 1, std::move(rising)};
}

// Tests these as one family, which is given one of `families` equal parts of kAlpha.
void AddConfirmed(std::span<const Rule> rules, std::span<const Contrast> contrasts, int families,
                  IntervalMethod method, std::vector<Suspicion>& confirmed) {
  std::vector<Suspicion> suspicions;
  std::vector<Hypothesis> family;
  for (const Rule& rule : rules) {
    for (const Contrast& contrast : contrasts) {
      if (contrast.factor && !rule.along_factors) continue;
      family.push_back(Examine(suspicions.emplace_back(Suspicion{&rule, contrast})));
    }
  }
  const std::vector<double> corrected = HolmCorrected(family);
  for (size_t i = 0; i < suspicions.size(); ++i) {
    Suspicion& suspicion = suspicions[i];
    suspicion.holm_p = corrected[i] * families;
    const auto is_clear = [&](const Signal& signal) {
      return IsClearAlone(suspicion.contrast.On(signal), method);
    };
    if (suspicion.holm_p <= kAlpha && is_clear(suspicion.rule->rising) &&
        is_clear(suspicion.rule->second))
      confirmed.push_back(std::move(suspicion));
  }
}

DiagnosedCase CaseOf(const Suspicion& suspicion, IntervalMethod method) {
  const Side& subject = suspicion.contrast.subject;
  const Side& reference = suspicion.contrast.reference;
  DiagnosedCase found{subject.strategy, subject.name + subject.level,
                      reference.name + reference.level, suspicion.holm_p};
  found.subject_in_words = subject.InWords();
  found.reference_in_words = reference.InWords();
  const auto add = [&](const Signal& signal, bool tested) {
    std::array<Grid, 2> grids = {subject.Of(signal), reference.Of(signal)};
    KeepCommon(grids);
    const Estimate difference = EstimateMean(Pool(Minus(grids[0], grids[1])).by_seed, method);
    if (!difference.mean) return;
    found.evidence.push_back({signal.name, tested, *MeanOf(Pool(grids[0]).by_seed),
                              *MeanOf(Pool(grids[1]).by_seed), difference});
  };
  add(suspicion.rule->rising, true);
  add(suspicion.rule->second, true);
  for (const Signal& signal : suspicion.rule->context) add(signal, false);
  return found;
}

}  // namespace

std::vector<Diagnosis> Diagnose(const StudyRuns& study, std::span<const Setting> settings,
                                std::span<const Ladder> ladders, std::span<const size_t> rivals,
                                size_t baseline, IntervalMethod method) {
  const std::vector<Rule> rules = Rules();
  const std::vector<Contrast> levels = BetweenLevels(study, ladders, rivals);
  const int families = levels.empty() ? 1 : 2;
  std::vector<Suspicion> confirmed;
  AddConfirmed(
      rules,
      BetweenStrategies(study.conditions.front().runs.strategies, settings, rivals, baseline),
      families, method, confirmed);
  AddConfirmed(rules, levels, families, method, confirmed);

  // The starkest first, and only one for each strategy and factor.
  std::ranges::stable_sort(confirmed, {}, [](const Suspicion& s) {
    return std::tuple(s.rule->cause, -s.rise, s.holm_p);
  });
  std::set<std::tuple<Cause, size_t, std::optional<size_t>>> told;
  std::vector<Diagnosis> diagnoses;
  for (const Suspicion& suspicion : confirmed) {
    const Cause cause = suspicion.rule->cause;
    if (!told.emplace(cause, suspicion.contrast.subject.strategy, suspicion.contrast.factor).second)
      continue;
    if (diagnoses.empty() || diagnoses.back().code != Described(cause).code)
      diagnoses.push_back(Described(cause));
    diagnoses.back().cases.push_back(CaseOf(suspicion, method));
  }
  return diagnoses;
}

}  // namespace foothold::reports
