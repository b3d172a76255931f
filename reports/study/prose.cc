#include "reports/study/prose.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "reports/metric_listing.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostInHeadline = 3;

enum class Standing { kBetter, kWorse, kUnclear, kNotCompared };

Standing StandingOf(const StudyAnalysis& analysis, size_t strategy, Metric metric) {
  const Difference& lead = analysis.overall.Lead(strategy, metric);
  if (lead.estimate.count == 0) return Standing::kNotCompared;
  if (!lead.clear) return Standing::kUnclear;
  return IsGain(metric, lead.estimate.mean) ? Standing::kBetter : Standing::kWorse;
}

// The best first, and never the baseline.
std::vector<size_t> ThoseWith(const StudyAnalysis& analysis, Metric metric, Standing standing) {
  std::vector<size_t> strategies = analysis.order;
  std::erase_if(strategies, [&](size_t strategy) {
    return strategy == analysis.reference || StandingOf(analysis, strategy, metric) != standing;
  });
  return strategies;
}

std::string NamesOf(const StudyAnalysis& analysis, std::span<const size_t> strategies) {
  std::vector<std::string> names;
  names.reserve(strategies.size());
  for (const size_t strategy : strategies) names.push_back(analysis.Quoted(strategy));
  return SomeOf(names);
}

// "a is", "a and b are".
std::string NamesAre(const StudyAnalysis& analysis, std::span<const size_t> strategies) {
  return NamesOf(analysis, strategies) + (strategies.size() == 1 ? " is" : " are");
}

// Begins with a word of ours, in lower case.
std::string MainClause(const StudyAnalysis& analysis) {
  const std::string metric = MetricLabel(analysis.primary);
  const std::string baseline = analysis.Quoted(analysis.reference);
  const auto those = [&](Standing standing) {
    return ThoseWith(analysis, analysis.primary, standing);
  };
  if (analysis.order.size() == 1)
    return std::format("only {} was run, so there is nothing to compare", baseline);
  if (those(Standing::kNotCompared).size() + 1 == analysis.order.size())
    return std::format("no strategy can be compared with the baseline {} on {}", baseline, metric);
  if (analysis.seeds() == 1) return "one seed cannot show a clear difference: run more seeds";
  const std::vector<size_t> better = those(Standing::kBetter);
  if (!better.empty()) {
    const bool at_a_price = std::ranges::any_of(better, [&](size_t strategy) {
      return StandingOf(analysis, strategy, "arrival_rate") == Standing::kWorse;
    });
    const std::string who = better.size() <= kMostInHeadline
                                ? NamesAre(analysis, better)
                                : std::format("{} strategies, led by {}, are", better.size(),
                                              analysis.Quoted(better.front()));
    return std::format("on {}, {} clearly better than the baseline {}{}", metric, who, baseline,
                       at_a_price ? ", but not without fewer arrivals" : "");
  }
  if (those(Standing::kWorse).empty())
    return std::format("on {}, there is no clear difference from the baseline {}", metric,
                       baseline);
  return std::format("on {}, no strategy is clearly better than the baseline {}", metric, baseline);
}

std::string SweepHeadline(const StudyAnalysis& analysis) {
  const auto absent = std::ranges::count_if(analysis.failures,
                                            [](const Failure& f) { return !HasMetrics(f.status); });
  std::string text = MainClause(analysis) + ".";
  if (absent > 0)
    return std::format("With {} of {} runs failed or missing: {}", absent, analysis.planned_runs,
                       text);
  text[0] = absl::ascii_toupper(static_cast<unsigned char>(text[0]));
  return text;
}

// A strategy that flags nothing has no false alarms, so a win is told with what it costs.
void AddPrices(const StudyAnalysis& analysis, std::span<const size_t> winners,
               std::vector<std::string>& sentences) {
  std::map<std::vector<size_t>, std::vector<std::string>> metrics_by_losers;
  for (const Metric metric : kOutcomeColumns) {
    std::vector<size_t> losers(winners.begin(), winners.end());
    std::erase_if(losers,
                  [&](size_t s) { return StandingOf(analysis, s, metric) != Standing::kWorse; });
    if (!losers.empty() && metric != Metric("arrival_rate"))
      metrics_by_losers[losers].push_back(MetricLabel(metric));
  }
  std::vector<std::string> clauses;
  clauses.reserve(metrics_by_losers.size());
  for (const auto& [losers, labels] : metrics_by_losers)
    clauses.push_back(
        std::format("{} clearly worse on {}", NamesAre(analysis, losers), ListInWords(labels)));
  if (!clauses.empty()) sentences.push_back("But " + Join(clauses, "; ") + ".");
}

std::string SizeOfLead(const StudyAnalysis& analysis, size_t strategy) {
  const Metric metric = analysis.primary;
  const auto& [lead, coverage] = analysis.overall.Find(metric)->differences[strategy];
  const bool all_runs = coverage.values == analysis.PlannedRunsIn(analysis.overall);
  return std::format("With {} the difference is {} {}, from the baseline's {}{}.",
                     analysis.Quoted(strategy), DifferenceText(metric, lead.estimate.mean),
                     DifferenceIntervalText(metric, lead.estimate),
                     MetricText(metric, analysis.paired_reference_means[strategy]),
                     all_runs ? "" : " in the same pairs of runs");
}

void AddLimitsOfTuning(const StudyAnalysis& analysis, std::vector<std::string>& sentences) {
  if (!analysis.dropped.empty()) {
    std::vector<std::string> names;
    names.reserve(analysis.dropped.size());
    for (const std::string& name : analysis.dropped) names.push_back("(" + name + ")");
    sentences.push_back(
        std::format("This leaves out {} where a level that tuning chose is excluded: {}.",
                    Counted(names.size(), "condition"), SomeOf(names)));
  }
  if (!analysis.same_paths)
    sentences.emplace_back(
        "Tuning chose levels with different shadow runs, so the strategies did not all judge the "
        "same paths.");
}

void AddStandings(const StudyAnalysis& analysis, std::vector<std::string>& sentences) {
  const Metric metric = analysis.primary;
  const auto those = [&](Standing standing) { return ThoseWith(analysis, metric, standing); };
  if (const auto fewer = ThoseWith(analysis, "arrival_rate", Standing::kWorse); !fewer.empty())
    sentences.push_back(
        std::format("Agents arrive clearly less often with {}.", NamesOf(analysis, fewer)));
  const std::vector<size_t> better = those(Standing::kBetter);
  const std::vector<size_t> worse = those(Standing::kWorse);
  if (!better.empty()) {
    sentences.push_back(SizeOfLead(analysis, better.front()));
    if (better.size() > kMostInHeadline)
      sentences.push_back(
          std::format("Also better: {}.", NamesOf(analysis, std::span(better).subspan(1))));
    AddPrices(analysis, better, sentences);
  }
  if (!worse.empty())
    sentences.push_back(
        std::format("On {}, {} clearly worse.", MetricLabel(metric), NamesAre(analysis, worse)));
  if (const auto level = those(Standing::kUnclear);
      !level.empty() && !(better.empty() && worse.empty()))
    sentences.push_back(std::format("No clear difference: {}.", NamesOf(analysis, level)));
  if (const auto absent = those(Standing::kNotCompared); !absent.empty())
    sentences.push_back(std::format("No runs to compare: {}.", NamesOf(analysis, absent)));
}

bool IsZeroForAll(const Slice& slice, Metric metric) {
  const MetricSummary* summary = slice.Find(metric);
  return summary != nullptr && std::ranges::all_of(summary->means, [](const PooledMean& mean) {
           return mean.estimate.mean == 0.0;
         });
}

std::string DesignParagraph(const StudyAnalysis& analysis) {
  return std::format(
      "The unit is the seed.{} Detection and checks are from shadow runs driven by {}{}. All else "
      "is from runs that each strategy drove itself.{}",
      analysis.comparison ? ""
                          : " Values are averaged over the conditions within each seed, and every "
                            "condition has the same weight.",
      QuotedName(analysis.first_runs().driver),
      analysis.same_paths ? ", in which all strategies judge the same paths"
                          : " at each strategy's tuned levels, so the paths that they judge differ",
      analysis.comparison ? ""
                          : " Counts of runs are counts of rows: a run that serves several "
                            "conditions, or both modes, is made once and counted for each.");
}

std::string TestsParagraph(const StudyAnalysis& analysis) {
  return std::format(
      "Intervals are 95% {} intervals, never narrower than Student's. Differences are paired by "
      "{}seed and given the two-sided t-test, "
      "with a standard deviation of at least 0.5 if all are whole numbers, or the sign test if "
      "they are one constant fraction. "
      "A lead on all of n ≥ 8 seeds, never under a fifth of its median, is unbroken and has p ≤ "
      "2^-n. "
      "A difference is clear if p ≤ 0.05 after Holm's correction for {}, and its interval leaves "
      "out 0 or the lead is unbroken. "
      "The correction counts identical sets of differences once, skips those that are all 0, and "
      "does not span metrics.{} "
      "\"No clear difference\" does not show that two strategies are equal.",
      analysis.method == IntervalMethod::kBootstrap ? "studentised bootstrap"
                                                    : "skewness-corrected",
      analysis.comparison ? "" : "condition and ",
      analysis.comparison ? "all pairs of strategies"
                          : "the strategies (and a table's families or levels)",
      analysis.comparison ? ""
                          : " Where a condition lacks seeds, the one with the fewest sets the "
                            "degrees of freedom, and no lead is unbroken.");
}

}  // namespace

std::vector<std::string> StudyFinding(const StudyAnalysis& analysis) {
  if (analysis.comparison) return Finding(*analysis.comparison);
  std::vector<std::string> sentences = AbsenceSentences(analysis.failures, analysis.planned_runs);
  sentences.insert(sentences.begin(), SweepHeadline(analysis));
  AddLimitsOfTuning(analysis, sentences);
  AddStandings(analysis, sentences);
  std::vector<std::string> crossed;
  for (const Curve& curve : analysis.curves) {
    if (std::ranges::count(curve.crossovers, analysis.primary, &Crossover::metric) > 0)
      crossed.push_back(analysis.FactorOf(curve).name);
  }
  if (!crossed.empty())
    sentences.push_back(std::format("Which strategy is better depends on {}.", SomeOf(crossed)));
  if (IsZeroForAll(analysis.overall, "trips")) sentences.emplace_back("No agent finished a trip.");
  if (IsZeroForAll(analysis.overall, "invalidations"))
    sentences.emplace_back("No path became invalid, so there was nothing to detect or miss.");
  return sentences;
}

std::vector<std::string> StudyNotes(const StudyAnalysis& analysis) {
  if (analysis.comparison) return Footnotes(*analysis.comparison);
  std::set<std::string> marks;
  for (const Metric metric : analysis.tested) {
    for (const size_t strategy : analysis.order)
      marks.insert(VerdictOn(metric, analysis.overall.Lead(strategy, metric)).footnote);
  }
  for (const Slice& family : analysis.families) {
    for (const size_t strategy : analysis.order)
      marks.insert(VerdictOn(analysis.primary, family.Lead(strategy, analysis.primary)).footnote);
  }
  marks.erase("");
  std::vector<std::string> notes(marks.begin(), marks.end());
  std::set<int> seeds_without_event;
  for (const Metric metric : {Metric("collisions"), Metric("missed")}) {
    for (const PooledMean& mean : analysis.overall.Find(metric)->means) {
      if (mean.estimate.mean == 0.0) seeds_without_event.insert(mean.coverage.fewest_seeds);
    }
  }
  if (std::ranges::all_of(analysis.study->conditions, SeedsAreAlike, &Condition::runs)) {
    notes.emplace_back(kAlikeSeedsNote);
  } else if (!seeds_without_event.empty()) {
    notes.push_back(ZeroCountNote(*seeds_without_event.begin(), "seed"));
  }
  if (analysis.primary == Metric("mean_ticks_to_arrive") &&
      !IsZeroForAll(analysis.overall, "unfinished_trips"))
    notes.emplace_back(
        "An unfinished trip counts with the ticks that it had, so times to arrive are lower "
        "bounds.");
  return notes;
}

std::vector<std::string> StudyMethod(const StudyAnalysis& analysis) {
  std::vector<std::string> paragraphs = {DesignParagraph(analysis), TestsParagraph(analysis)};
  if (!analysis.comparison && analysis.detailed.size() < analysis.tested.size()) {
    paragraphs.emplace_back(
        "The study is so large that levels and families are summarised on the arrival rate "
        "and the primary metric alone. runs.csv and shadow.csv have every value.");
  }
  return paragraphs;
}

std::string GapsInMeans(const StudyAnalysis& analysis, const Slice& slice,
                        std::span<const Metric> metrics) {
  if (analysis.comparison) return "";
  const size_t planned = analysis.PlannedRunsIn(slice);
  std::map<std::string, std::vector<std::string>> metrics_by_gap;
  for (const Metric metric : metrics) {
    const Coverage coverage = slice.Find(metric)->Common();
    std::vector<size_t> without = analysis.order;
    std::erase_if(without,
                  [&](size_t strategy) { return slice.Mean(strategy, metric).mean.has_value(); });
    std::vector<std::string> gaps;
    if (coverage.values == 0) {
      gaps.emplace_back("there is no run on which the strategies all have a value");
    } else if (coverage.values < planned) {
      gaps.push_back(std::format(
          "means are over the {} of {} runs on which the strategies all have a value, in {} of {}",
          coverage.values, planned, coverage.settings, Counted(slice.settings, "condition")));
    }
    if (coverage.values > 0 && !without.empty())
      gaps.push_back(NamesAre(analysis, without) + " left out, with too few values");
    if (!gaps.empty()) metrics_by_gap[Join(gaps, "; ")].push_back(MetricLabel(metric));
  }
  std::string text;
  for (const auto& [gap, labels] : metrics_by_gap)
    text += std::format(" For {}, {}.", ListInWords(labels), gap);
  return text;
}

std::string GapsInPairs(const StudyAnalysis& analysis, Metric metric) {
  const size_t planned = analysis.PlannedRunsIn(analysis.overall);
  std::vector<std::string> pairs;
  for (const size_t strategy : analysis.order) {
    const size_t used = analysis.overall.Find(metric)->differences[strategy].coverage.values;
    if (strategy != analysis.reference && used < planned)
      pairs.push_back(std::format("{} for {}", used, analysis.Quoted(strategy)));
  }
  if (pairs.empty()) return "";
  return std::format(" Of {} pairs of runs, only those with both values count: {}.", planned,
                     SomeOf(pairs));
}

std::string GapsInCurve(const StudyAnalysis& analysis, const Curve& curve, Metric metric) {
  size_t planned = 0;
  size_t used = 0;
  for (const Slice& slice : curve.slices) {
    planned += analysis.PlannedRunsIn(slice);
    used += slice.Find(metric)->Common().values;
  }
  std::string text;
  if (std::ranges::count(curve.unbalanced, metric) > 0) {
    text +=
        " Unbalanced: the levels have no condition in common, so compare strategies at one level, "
        "and not one level with another.";
  }
  if (used < planned)
    text += std::format(" Values are absent, so it rests on {} of each strategy's {} runs.", used,
                        planned);
  return text;
}

std::string LimitsOfCurve(const StudyAnalysis& analysis, const Curve& curve) {
  std::string text;
  for (const size_t factor : curve.ladder.linked)
    text += std::format(" The factor {} changes with {}.", analysis.study->factors[factor].name,
                        analysis.FactorOf(curve).name);
  if (curve.ladder.left_out > 0) {
    text += std::format(
        " To compare like with like, this leaves out {} that the study excludes at some level.",
        Counted(curve.ladder.left_out, "condition"));
  }
  return text;
}

std::string CrossoverSentence(const StudyAnalysis& analysis, const Curve& curve,
                              const Crossover& crossover) {
  return std::format(
      "On {0}, {1} is clearly better than {2} at {3}={4}, and clearly worse at {3}={5}.",
      MetricLabel(crossover.metric), analysis.Quoted(crossover.first),
      analysis.Quoted(crossover.second), analysis.FactorOf(curve).name,
      curve.slices[crossover.from].label, curve.slices[crossover.to].label);
}

std::string DiagnosisSentence(const Diagnosis& diagnosis) {
  std::vector<std::string> subjects;
  subjects.reserve(diagnosis.cases.size());
  for (const DiagnosedCase& found : diagnosis.cases) subjects.push_back(found.subject_in_words);
  return std::format("{} ({}): the likely cause is {}.", diagnosis.symptom, SomeOf(subjects),
                     diagnosis.cause);
}

std::string SomeOf(std::vector<std::string> names) {
  constexpr size_t kMostNamed = 8;
  if (const size_t count = names.size(); count > kMostNamed) {
    names.resize(kMostNamed - 2);
    names.push_back(std::format("{} more", count - names.size()));
  }
  return ListInWords(names);
}

}  // namespace foothold::reports
