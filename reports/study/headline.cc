#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <span>
#include <utility>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"
#include "reports/study/analysis/values.h"
#include "reports/study/prose.h"

namespace foothold::reports {
namespace {

using Sentences = std::vector<std::string>;

// "0.029 (95% interval 0.02 to 0.04)".
std::string SizeWithInterval(const MetricDisplay& display, const Estimate& difference) {
  const Estimate shown = display.Difference(difference);
  const std::string size = ShortNumber(shown.mean) + display.DifferenceSuffix();
  if (!shown.interval) return size + " (one seed gives no interval)";
  return std::format("{} (95% interval {} to {})", size, ShortNumber(shown.interval->low),
                     ShortNumber(shown.interval->high));
}

// The same for the first of two contenders' lead, which is positive whichever way is better.
std::string MarginText(const StudyAnalysis& analysis, const Estimate& difference) {
  const double sign = analysis.primary.info().better == Better::kHigher ? 1 : -1;
  return SizeWithInterval(analysis.Display(analysis.primary), Scaled(difference, sign));
}

// "0.9050", "12.5 s".
std::string LeadersMean(const StudyAnalysis& analysis) {
  const MetricDisplay display = analysis.Display(analysis.primary);
  return display.MeanText(analysis.overall.Mean(analysis.leader(), analysis.primary).mean) +
         display.MeanSuffix();
}

std::string PriceClause(const StudyAnalysis& analysis) {
  const std::vector<double>& prices = analysis.work_prices;
  if (analysis.primary != Metric("score") || prices.empty()) return "";
  if (prices.size() == 1) return " at a work price of " + ExactNumber(prices.front());
  return std::format(" averaged over work prices from {} to {}", ExactNumber(prices.front()),
                     ExactNumber(prices.back()));
}

// `place` is that of the best contender that does not rank first.
std::string RunnerUpClause(const StudyAnalysis& analysis, size_t place) {
  const size_t rival = analysis.order[place];
  const std::string ahead = ", ahead of " + NameWithRemarks(analysis, rival);
  const Gap gap = analysis.GapAbove(place);
  if (gap == Gap::kFailedRuns) return ahead + ", which has more failed runs";
  if (gap == Gap::kUndefined) return ahead + ", which has no value";
  const Difference lead = analysis.Between(analysis.leader(), rival, analysis.primary).difference;
  if (!lead.estimate.mean) return ahead + ", with no seed in common";
  const char* doubt = lead.clear()      ? ""
                      : lead.p > kAlpha ? ", which is no clear difference"
                                        : ", which is not clear after correcting for all the pairs";
  return std::format("{} by {}{}", ahead, MarginText(analysis, lead.estimate), doubt);
}

// Begins with a quoted name, or with a word of ours in lower case.
std::string MainClause(const StudyAnalysis& analysis) {
  const std::string metric = analysis.Display(analysis.primary).Label();
  if (!HasMeans(analysis.overall, "trips") && !AnyRunHas(*analysis.study, analysis.primary))
    return "no contender finished a run of its own, so there is no winner";
  if (!HasMeans(analysis.overall, analysis.primary))
    return std::format("no run has a value for {}, so there is no winner", metric);
  std::vector<std::string> first;
  for (const Place& place : analysis.ranking) {
    if (place.rank == 1) first.push_back(NameWithRemarks(analysis, place.strategy));
  }
  const size_t count = analysis.ranking.size();
  const std::string result =
      std::format("on {}, with {}{}", metric, LeadersMean(analysis), PriceClause(analysis));
  if (count == 1) return std::format("only {} was run, and is judged {}", first[0], result);
  if (first.size() == count) return std::format("all {} contenders tie {}", count, result);
  return std::format("{} {} of {} contenders {}{}", SomeOf(first),
                     first.size() == 1 ? "ranks first" : "share first place", count, result,
                     RunnerUpClause(analysis, first.size()));
}

std::string Headline(const StudyAnalysis& analysis) {
  const auto absent = std::ranges::count_if(analysis.failures,
                                            [](const Failure& f) { return !HasMetrics(f.status); });
  std::string text = MainClause(analysis) + ".";
  if (absent > 0)
    return std::format("With {} of {} runs failed or missing, {}", absent, analysis.planned_runs,
                       text);
  text[0] = absl::ascii_toupper(static_cast<unsigned char>(text[0]));
  return text;
}

void AddLimitsOfRanking(const StudyAnalysis& analysis, Sentences& sentences) {
  if (analysis.primary != analysis.study->primary_metric.value_or(Metric("score"))) {
    if (SomeFinishedWithinWarmUp(*analysis.study)) {
      sentences.emplace_back(
          "Some contenders finished within the warm-up and have no score, so trips are ranked "
          "instead. Lower warmup_ticks to rank by score.");
    } else if (AnyRunHas(*analysis.study, "time_spent")) {
      sentences.emplace_back(
          "No agent spent time on a trip, so the score is undefined and trips are ranked instead.");
    } else {
      sentences.emplace_back(
          "These runs are from a release that had no score, so trips are ranked instead.");
    }
  }
  if (std::ranges::any_of(analysis.failures, HasFailed, &Failure::status)) {
    sentences.emplace_back(
        RanksByFailuresFirst(analysis.primary)
            ? "A failed run has no value, so contenders with fewer failed runs rank higher."
            : "A failed run scores 0, and is left out of the other metrics.");
  }
  if (!analysis.dropped.empty()) {
    const auto names =
        Transformed(analysis.dropped, [](const auto& name) { return "(" + name + ")"; });
    sentences.push_back(std::format(
        "A contender's means leave out the conditions where its tuned level is excluded: {}.",
        SomeOf(names)));
  }
  if (!analysis.same_paths)
    sentences.emplace_back(
        "Tuning chose levels with different shadow runs, so the strategies did not all judge the "
        "same paths.");
}

bool IsClearLoss(Metric metric, const Difference& difference) {
  return difference.clear() && !IsGain(metric, difference.estimate.mean);
}

// A strategy that flags nothing has no false alarms, so a win is told with its drawbacks.
void AddDrawbacks(const StudyAnalysis& analysis, Sentences& sentences) {
  constexpr auto kDrawbacks = std::to_array<Metric>(
      {"score", "efficiency", "work", "arrival_rate", "trips", "collisions", "missed"});
  const auto next =
      std::ranges::find_if(analysis.ranking, [](const Place& p) { return p.rank > 1; });
  if (next == analysis.ranking.end()) return;
  std::vector<size_t> rivals = {next->strategy};
  if (analysis.reference != next->strategy) rivals.push_back(analysis.reference);
  for (const size_t rival : rivals) {
    std::vector<std::string> labels;
    for (const Metric metric : analysis.tested) {
      if (std::ranges::count(kDrawbacks, metric) > 0 &&
          IsClearLoss(metric, analysis.Between(analysis.leader(), rival, metric).difference))
        labels.push_back(analysis.Display(metric).Label());
    }
    if (labels.empty()) continue;
    sentences.push_back(std::format("{} is clearly worse than {} on {}.",
                                    analysis.Quoted(analysis.leader()), analysis.Quoted(rival),
                                    ListInWords(labels)));
  }
}

void AddStandingsToBaseline(const StudyAnalysis& analysis, Sentences& sentences) {
  std::vector<std::string> better;
  std::vector<std::string> worse;
  for (const size_t strategy : analysis.order) {
    const Difference& lead = analysis.overall.Lead(strategy, analysis.primary);
    if (lead.clear())
      (IsClearLoss(analysis.primary, lead) ? worse : better).push_back(analysis.Quoted(strategy));
  }
  std::vector<std::string> clauses;
  for (const auto& [names, word] : {std::pair(&better, "better"), std::pair(&worse, "worse")}) {
    if (!names->empty())
      clauses.push_back(
          std::format("{} {} clearly {}", SomeOf(*names), names->size() == 1 ? "is" : "are", word));
  }
  sentences.push_back(
      std::format("Against the baseline {}, {}.", analysis.Quoted(analysis.reference),
                  clauses.empty() ? "no contender differs clearly" : Join(clauses, ", and ")));
}

// The leader's largest clear difference between two levels of the factor.
void AddEffectOfFactor(const StudyAnalysis& analysis, const Curve& curve, Sentences& sentences) {
  const LevelDifference* largest = nullptr;
  const auto size = [](const LevelDifference& d) {
    return std::abs(*d.paired.difference.estimate.mean);
  };
  for (const LevelDifference& candidate : curve.level_differences) {
    if (candidate.metric == analysis.primary && candidate.strategy == analysis.leader() &&
        candidate.paired.difference.clear() && (!largest || size(candidate) > size(*largest)))
      largest = &candidate;
  }
  const std::string& factor = analysis.FactorOf(curve).name;
  if (largest == nullptr) {
    if (!curve.level_differences.empty())
      sentences.push_back(std::format("The levels of {} show no clear difference.", factor));
    return;
  }
  const Estimate& estimate = largest->paired.difference.estimate;
  const bool gain = IsGain(analysis.primary, estimate.mean);
  sentences.push_back(std::format("It is better at {0}={1} than at {0}={2}, by {3}.", factor,
                                  curve.slices[gain ? largest->to : largest->from].label,
                                  curve.slices[gain ? largest->from : largest->to].label,
                                  MarginText(analysis, Scaled(estimate, gain ? 1 : -1))));
}

void AddFactors(const StudyAnalysis& analysis, Sentences& sentences) {
  std::vector<std::string> crossed;
  for (const Curve& curve : analysis.curves) {
    // With no rival, the levels are what the study compares.
    if (analysis.order.size() == 1) AddEffectOfFactor(analysis, curve, sentences);
    if (std::ranges::count(curve.crossovers, analysis.primary, &Crossover::metric) > 0)
      crossed.push_back(analysis.FactorOf(curve).name);
  }
  if (!crossed.empty())
    sentences.push_back(std::format("Some contenders change places with {}.", SomeOf(crossed)));
  if (const std::vector<const LocalWinner*> upsets = ClearUpsets(analysis); !upsets.empty())
    sentences.push_back("The winner changes with a combination of factors. " +
                        UpsetSentence(analysis, *upsets.front()));
}

}  // namespace

std::vector<std::string> StudyFinding(const StudyAnalysis& analysis) {
  Sentences sentences = {Headline(analysis)};
  AddLimitsOfRanking(analysis, sentences);
  AddDrawbacks(analysis, sentences);
  if (analysis.is_sweep() && analysis.order.size() > 1) AddStandingsToBaseline(analysis, sentences);
  if (std::string prices = PriceSentence(analysis); !prices.empty())
    sentences.push_back(std::move(prices));
  AddFactors(analysis, sentences);
  if (IsZeroForAll(analysis.overall, "trips")) sentences.emplace_back("No agent finished a trip.");
  if (IsZeroForAll(analysis.overall, "invalidations"))
    sentences.emplace_back(
        "No path became invalid in the shadow runs, so there was nothing to detect or miss.");
  return sentences;
}

std::string PriceSentence(const StudyAnalysis& analysis) {
  if (analysis.order.size() < 2 || analysis.prices.ranges.empty()) return "";
  std::vector<std::string> clauses;
  for (const PriceRange& range : analysis.prices.ranges) {
    const std::vector<std::string> names = Transformed(
        range.winners, [&](size_t winner) { return NameWithRemarks(analysis, winner); });
    clauses.push_back(std::format("{} from {}", SomeOf(names), PriceRangeText(range)));
  }
  return std::format(
      "By work price (the agent-seconds that a second of work is worth), the best mean score goes "
      "to {}.",
      Join(clauses, ", then "));
}

std::string CrossoverSentence(const StudyAnalysis& analysis, const Curve& curve,
                              const Crossover& crossover) {
  return std::format(
      "On {0}, {1} is clearly better than {2} at {3}={4}, and clearly worse at {3}={5}.",
      analysis.Display(crossover.metric).Label(), analysis.Quoted(crossover.first),
      analysis.Quoted(crossover.second), analysis.FactorOf(curve).name,
      curve.slices[crossover.from].label, curve.slices[crossover.to].label);
}

std::vector<const LocalWinner*> ClearUpsets(const StudyAnalysis& analysis) {
  std::vector<const LocalWinner*> upsets;
  for (const LocalWinner& winner : analysis.local_winners) {
    const Difference& lead = winner.lead.difference;
    if (lead.clear() && IsGain(analysis.primary, lead.estimate.mean)) upsets.push_back(&winner);
  }
  std::ranges::stable_sort(upsets, {}, [&](const LocalWinner* winner) {
    return std::pair(winner->factors,
                     Badness(analysis.primary, winner->lead.difference.estimate.mean));
  });
  return upsets;
}

std::string UpsetSentence(const StudyAnalysis& analysis, const LocalWinner& winner) {
  return std::format("At {}, {} ranks first, ahead of {} by {}.", winner.combination,
                     NameWithRemarks(analysis, winner.strategy), analysis.Quoted(analysis.leader()),
                     MarginText(analysis, winner.lead.difference.estimate));
}

}  // namespace foothold::reports
