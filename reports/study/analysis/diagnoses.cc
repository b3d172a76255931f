#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

enum Cause : size_t { kWeights, kRegion, kLateness, kBudget };

Diagnosis Described(Cause cause) {
  switch (cause) {
    case kWeights:
      return {"weights", "Shorter but costlier paths", "the weights",
              "These paths save distance by crossing costly ground. Check that the search and the "
              "shortcuts use the terrain's weights, and that a rise in cost flags a path."};
    case kRegion:
      return {"dependency_region", "Hazards missed by a strategy that flags others at once",
              "the footprint or the dependency region",
              "Most of its flags come on the tick of the change, so it is not slow. Check that it "
              "watches every cell and link that the whole body uses, to the end of the path."};
    case kLateness:
      return {"late_detection", "Hazards missed by a strategy that flags others late",
              "checks that are too rare, or do not look far enough ahead",
              "Most of its flags come after the tick of the change, so an agent can reach a hazard "
              "first. Check more often, or further ahead."};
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

struct Side {
  std::span<const Setting> settings;
  size_t strategy = 0;
  std::string name;
  std::string level;  // " at crowd=200", or empty.

  std::string InWords() const { return QuotedName(name) + level; }
  Grid Of(const Signal& signal) const { return GridOf(settings, strategy, signal.quantity); }
  double Mean(Metric metric) const {
    return MeanOf(Pool(GridOf(settings, strategy, QuantityOf(metric))).by_seed).value_or(0);
  }
};

// Whether the runs fit the cause. A strategy that flags nothing, such as `none`, has no region and
// no timing to blame for its misses.
bool Fits(Cause cause, const Side& subject, const Side& reference) {
  switch (cause) {
    case kWeights:
      return subject.Mean("cost") > subject.Mean("distance");
    case kRegion:
      return 2 * subject.Mean("detected_at_once") > subject.Mean("detected");
    case kLateness:
      return subject.Mean("detected") > 0 && !Fits(kRegion, subject, reference);
    case kBudget:
      break;
  }
  return subject.Mean("mean_latency_ticks") > reference.Mean("mean_latency_ticks");
}

// The subject is clearly higher than the reference in `rising`, and clearly differs in `second`.
struct Rule {
  std::vector<Cause> causes;  // At most one of them fits.
  Signal rising;
  Signal second;
  bool second_rises = false;
  bool along_factors = true;
  std::vector<Signal> context;
};

std::optional<double> LatencySeconds(const ComparisonRuns& runs, size_t strategy, size_t seed) {
  const std::optional<double> ticks = ValueOf(runs, strategy, seed, "mean_latency_ticks");
  return ticks && runs.tick_rate_hz ? std::optional(*ticks / *runs.tick_rate_hz) : std::nullopt;
}

std::vector<Rule> Rules() {
  const Signal queue = {"max queue depth", QuantityOf("max_queue_depth")};
  const std::vector<Signal> load = {{"latency (s)", LatencySeconds},
                                    {"results discarded", QuantityOf("results_discarded")}};
  return {
      {.causes = {kWeights},
       .rising = {"cost per trip", Combined("cost", "trips", std::divides())},
       .second = {"distance per trip", Combined("distance", "trips", std::divides())}},
      // A busier world brings more of both with any strategy, which is no symptom.
      {.causes = {kRegion, kLateness},
       .rising = {"guard stops and collisions", Combined("guard_stops", "collisions", std::plus())},
       .second = {"misses (shadow)", QuantityOf("missed")},
       .second_rises = true,
       .along_factors = false,
       .context = {{"detected (shadow)", QuantityOf("detected")},
                   {"detected at once (shadow)", QuantityOf("detected_at_once")}}},
      {.causes = {kBudget},
       .rising = queue,
       .second = {"trips", QuantityOf("trips")},
       .context = load},
      {.causes = {kBudget},
       .rising = queue,
       .second = {"searches not discarded",
                  Combined("searches", "results_discarded", std::minus())},
       .context = load}};
}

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
std::vector<Contrast> BetweenLevels(const StudyRuns& study, std::span<const FactorAxis> axes,
                                    std::span<const size_t> strategies) {
  constexpr size_t kMostLevels = 6;
  std::vector<Contrast> contrasts;
  for (const FactorAxis& axis : axes) {
    if (!axis.aligned) continue;
    const Factor& factor = study.factors[axis.factor];
    for (const size_t strategy : strategies) {
      const auto side = [&](size_t point) {
        return Side{axis.settings_at[point], strategy,
                    study.conditions.front().runs.strategies[strategy],
                    std::format(" at {}={}", factor.name, factor.levels[axis.levels[point]])};
      };
      for (const size_t point : EvenlySpread(axis.settings_at.size(), kMostLevels)) {
        if (point > 0) contrasts.push_back({side(point), side(0), axis.factor});
      }
    }
  }
  return contrasts;
}

struct Hypothesis {
  const Rule* rule = nullptr;
  Contrast contrast;
  Cause cause = kWeights;
  double rise = 0;
  double holm_p = 1;
};

// The p-value of an intersection-union test: both differences must be clear, so the larger counts.
double Examine(Hypothesis& hypothesis, Sampling sampling) {
  const Rule& rule = *hypothesis.rule;
  Contrast& contrast = hypothesis.contrast;
  const Sample rising = contrast.On(rule.rising);
  const Sample second = contrast.On(rule.second);
  const double p = std::max(PValueOf(rising, sampling), PValueOf(second, sampling));
  if (p > kAlpha) return 1;
  const bool reversed = *MeanOf(rising) < 0;
  if (reversed) std::swap(contrast.subject, contrast.reference);
  if (((*MeanOf(second) > 0) != reversed) != rule.second_rises) return 1;
  const auto cause = std::ranges::find_if(
      rule.causes, [&](Cause c) { return Fits(c, contrast.subject, contrast.reference); });
  if (cause == rule.causes.end()) return 1;
  hypothesis.cause = *cause;
  hypothesis.rise = std::abs(*MeanOf(rising));
  return p;
}

// Tests every rule on every contrast, as one family.
std::vector<Hypothesis> Confirmed(std::span<const Rule> rules, std::span<const Contrast> contrasts,
                                  Sampling sampling) {
  std::vector<Hypothesis> hypotheses;
  std::vector<double> p_values;
  for (const Rule& rule : rules) {
    for (const Contrast& contrast : contrasts) {
      if (contrast.factor && !rule.along_factors) continue;
      p_values.push_back(Examine(hypotheses.emplace_back(Hypothesis{&rule, contrast}), sampling));
    }
  }
  const std::vector<double> corrected = HolmCorrected(p_values);
  for (size_t i = 0; i < hypotheses.size(); ++i) hypotheses[i].holm_p = corrected[i];
  std::erase_if(hypotheses,
                [](const Hypothesis& hypothesis) { return hypothesis.holm_p > kAlpha; });
  return hypotheses;
}

DiagnosedCase CaseOf(const Hypothesis& hypothesis) {
  const Side& subject = hypothesis.contrast.subject;
  const Side& reference = hypothesis.contrast.reference;
  DiagnosedCase found{subject.strategy, subject.name + subject.level,
                      reference.name + reference.level, hypothesis.holm_p};
  found.subject_in_words = subject.InWords();
  found.reference_in_words = reference.InWords();
  const auto add = [&](const Signal& signal, bool tested) {
    std::array<Grid, 2> grids = {subject.Of(signal), reference.Of(signal)};
    KeepCommon(grids);
    const Estimate difference = EstimateMean(Pool(Minus(grids[0], grids[1])).by_seed);
    if (!difference.mean) return;
    found.evidence.push_back({signal.name, tested, *MeanOf(Pool(grids[0]).by_seed),
                              *MeanOf(Pool(grids[1]).by_seed), difference});
  };
  add(hypothesis.rule->rising, true);
  add(hypothesis.rule->second, true);
  for (const Signal& signal : hypothesis.rule->context) add(signal, false);
  return found;
}

}  // namespace

std::vector<Diagnosis> Diagnose(const StudyRuns& study, std::span<const Setting> settings,
                                std::span<const FactorAxis> axes, std::span<const size_t> rivals,
                                size_t baseline, Sampling sampling) {
  const std::vector<Rule> rules = Rules();
  std::vector<Contrast> contrasts =
      BetweenStrategies(study.conditions.front().runs.strategies, settings, rivals, baseline);
  for (Contrast& contrast : BetweenLevels(study, axes, rivals))
    contrasts.push_back(std::move(contrast));
  std::vector<Hypothesis> confirmed = Confirmed(rules, contrasts, sampling);

  // The starkest first, and only one for each strategy and factor.
  std::ranges::stable_sort(
      confirmed, {}, [](const Hypothesis& s) { return std::tuple(s.cause, -s.rise, s.holm_p); });
  std::set<std::tuple<Cause, size_t, std::optional<size_t>>> told;
  std::vector<Diagnosis> diagnoses;
  for (const Hypothesis& hypothesis : confirmed) {
    const Cause cause = hypothesis.cause;
    if (!told.emplace(cause, hypothesis.contrast.subject.strategy, hypothesis.contrast.factor)
             .second)
      continue;
    if (diagnoses.empty() || diagnoses.back().code != Described(cause).code)
      diagnoses.push_back(Described(cause));
    diagnoses.back().cases.push_back(CaseOf(hypothesis));
  }
  return diagnoses;
}

}  // namespace foothold::reports
