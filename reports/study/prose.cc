#include "reports/study/prose.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

std::string DesignParagraph(const StudyAnalysis& analysis) {
  return std::format(
      "The unit is the seed.{} Detection is from shadow runs driven by {}{}. Outcome and work are "
      "from closed-loop runs, which each contender drove itself.{}",
      analysis.is_sweep() ? " Values are averaged over the conditions within each seed, and every "
                            "condition has the same weight."
                          : "",
      QuotedName(analysis.first_runs().driver),
      analysis.same_paths ? ", in which all strategies judge the same paths"
                          : " at each strategy's tuned levels, so the paths that they judge differ",
      analysis.is_sweep() ? " Counts of runs are counts of rows: a run that serves several "
                            "conditions, or both modes, is made once and counted for each."
                          : "");
}

std::string RankingParagraph(const StudyAnalysis& analysis) {
  const std::string rule =
      RanksByFailuresFirst(analysis.primary)
          ? std::format(
                "Contenders are ranked by their number of failed runs, and then by mean {}.",
                analysis.Display(analysis.primary).Label())
          : "Contenders are ranked by mean score. A run's score is the progress of its safe trips, "
            "in seconds at full speed on the cheapest route, over the time spent plus the work "
            "price times the seconds of work. A failed run scores 0. Efficiency is all progress "
            "over the time spent.";
  return rule + " No contender's mean depends on its rivals, and no test changes the order.";
}

std::string TestsParagraph(const StudyAnalysis& analysis) {
  return std::format(
      "Intervals are Student's, at 95%, cut to the metric's range. Differences are paired by seed "
      "and given the two-sided t-test, or the exact sign test if they are the same on every seed. "
      "A difference is clear if p ≤ 0.05 after Holm's correction for the {} of contenders{}. The "
      "correction does not span metrics, and does not widen the intervals.{} \"No clear "
      "difference\" does not show that two contenders are equal.",
      Counted(analysis.pairs.size(), "pair"),
      analysis.is_sweep() ? ", or for all the cells of a table by level or family" : "",
      analysis.is_sweep()
          ? " Where a condition lacks seeds, the standard error is the jackknife's, "
            "and the condition with the fewest sets the degrees of freedom."
          : "");
}

std::string RemarksInBrackets(const StudyAnalysis& analysis, size_t strategy) {
  const std::vector<std::string> remarks = RemarksBesideName(analysis, strategy);
  return remarks.empty() ? "" : " (" + Join(remarks, ", ") + ")";
}

}  // namespace

std::string VerdictOn(Metric metric, const Difference& difference) {
  const std::optional<Interval>& interval = difference.estimate.interval;
  if (difference.estimate.count == 0) return "no seed to compare on";
  if (!interval) return "too few seeds";
  if (EqualOnEverySeed(difference)) return "equal on every seed";
  if (difference.clear())
    return IsGain(metric, difference.estimate.mean) ? "clearly better" : "clearly worse";
  return interval->Holds(0) ? "no clear difference" : std::string(kStarredVerdict);
}

bool EqualOnEverySeed(const Difference& difference) {
  return difference.estimate.interval == Interval{0, 0};
}

bool IsZeroForAll(const Slice& slice, Metric metric) {
  return std::ranges::all_of(slice.Find(metric)->means,
                             [](const PooledMean& mean) { return mean.estimate.mean == 0.0; });
}

std::vector<std::string> StudyNotes(const StudyAnalysis& analysis) {
  std::vector<std::string> notes;
  std::set<int> seeds_without_event;
  for (const Metric metric : {Metric("collisions"), Metric("missed")}) {
    for (const PooledMean& mean : analysis.overall.Find(metric)->means) {
      if (mean.estimate.mean == 0.0) seeds_without_event.insert(mean.coverage.fewest_seeds);
    }
  }
  if (analysis.sampling == Sampling::kDeterministic) {
    notes.emplace_back(
        "Every seed gave the very same runs: nothing in this scenario is drawn at random. The "
        "differences are exact for this one case, and more seeds are no more evidence.");
  } else if (!seeds_without_event.empty()) {
    const int seeds = *seeds_without_event.begin();
    notes.push_back(std::format(
        "A count of 0 is not a rate of 0: what {} never showed may still happen on up to {} of "
        "seeds (95% confidence).",
        Counted(static_cast<size_t>(seeds), "seed"), Percent(ZeroEventBound(seeds))));
  }
  if (analysis.primary == Metric("mean_ticks_to_arrive") &&
      !IsZeroForAll(analysis.overall, "unfinished_trips"))
    notes.emplace_back(
        "An unfinished trip counts with the time that it had, so times to arrive are lower "
        "bounds.");
  return notes;
}

std::vector<std::string> StudyMethod(const StudyAnalysis& analysis) {
  std::vector<std::string> paragraphs = {DesignParagraph(analysis), RankingParagraph(analysis),
                                         TestsParagraph(analysis)};
  if (analysis.detailed.size() < analysis.tested.size()) {
    paragraphs.emplace_back(
        "The study is so large that levels and families are summarised on the arrival rate "
        "and the primary metric alone. runs.csv and shadow.csv have every value.");
  }
  return paragraphs;
}

std::string GapsInMeans(const StudyAnalysis& analysis, const Slice& slice,
                        std::span<const Metric> metrics) {
  const size_t planned = analysis.PlannedRunsIn(slice);
  std::map<std::string, std::vector<std::string>> metrics_by_gap;
  for (const Metric metric : metrics) {
    std::vector<std::string> gaps;
    for (const size_t strategy : analysis.order) {
      const size_t used = slice.Find(metric)->means[strategy].coverage.values;
      if (used > 0 && used < planned)
        gaps.push_back(std::format("{} for {}", used, analysis.Quoted(strategy)));
    }
    if (!gaps.empty()) metrics_by_gap[SomeOf(gaps)].push_back(analysis.Display(metric).Label());
  }
  std::string text;
  for (const auto& [gap, labels] : metrics_by_gap)
    text += std::format(" For {}, of {} runs only those with a value count: {}.",
                        ListInWords(labels), planned, gap);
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
    for (const PooledMean& mean : slice.Find(metric)->means) {
      planned += analysis.PlannedRunsIn(slice);
      used += mean.coverage.values;
    }
  }
  std::string text;
  if (std::ranges::count(curve.unbalanced, metric) > 0) {
    text +=
        " Unbalanced: the levels have no condition in common, so compare contenders at one level, "
        "and not one level with another.";
  }
  if (used < planned)
    text += std::format(" Values are absent, so it rests on {} of {} runs.", used, planned);
  return text;
}

std::string LimitsOfCurve(const StudyAnalysis& analysis, const Curve& curve) {
  std::string text;
  for (const size_t factor : curve.axis.linked)
    text += std::format(" The factor {} changes with {}.", analysis.study->factors[factor].name,
                        analysis.FactorOf(curve).name);
  if (curve.axis.left_out > 0) {
    text += std::format(
        " To compare like with like, this leaves out {} that the study excludes at some level.",
        Counted(curve.axis.left_out, "condition"));
  }
  return text;
}

std::string DiagnosisSentence(const Diagnosis& diagnosis) {
  const auto subjects = Transformed(diagnosis.cases, &DiagnosedCase::subject_in_words);
  return std::format("{} ({}): the likely cause is {}.", diagnosis.symptom, SomeOf(subjects),
                     diagnosis.cause);
}

std::vector<std::string> RemarksBesideName(const StudyAnalysis& analysis, size_t strategy) {
  const std::vector<std::string> parts = absl::StrSplit(analysis.Name(strategy), ':');
  std::vector<std::string> remarks = analysis.remarks[strategy];
  for (const std::string& part : parts) std::erase(remarks, part);
  return remarks;
}

std::string NameWithRemarks(const StudyAnalysis& analysis, size_t strategy) {
  return analysis.Quoted(strategy) + RemarksInBrackets(analysis, strategy);
}

std::string LabelWithRemarks(const StudyAnalysis& analysis, size_t strategy) {
  return analysis.Name(strategy) + RemarksInBrackets(analysis, strategy);
}

std::string FactorTitle(const Factor& factor) {
  return factor.unit.empty() ? factor.name : std::format("{} ({})", factor.name, factor.unit);
}

std::string PriceRangeText(const PriceRange& range) {
  const auto text = [](double price) {
    if (price < 999.5) return ShortNumber(price);
    std::string digits = std::format("{:.0f}", price);
    return digits.insert(digits.size() - 3, ",");
  };
  return text(range.from) + " to " + text(range.to);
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
