#include "reports/findings.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "reports/metric_listing.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

std::vector<std::string> CriterionLabels(const Comparison& comparison) {
  std::vector<std::string> labels;
  labels.reserve(comparison.criteria.size());
  for (const Criterion& criterion : comparison.criteria)
    labels.push_back(MetricLabel(criterion.metric));
  return labels;
}

std::vector<std::string> NamesAtRank(const Comparison& comparison, size_t rank) {
  std::vector<std::string> names;
  for (const Place& place : comparison.ranking) {
    if (std::cmp_equal(place.rank, rank))
      names.push_back(QuotedName(comparison.runs.strategies[place.strategy]));
  }
  return names;
}

std::string Headline(const Comparison& comparison) {
  const size_t strategies = comparison.ranking.size();
  const size_t seeds = comparison.runs.seeds.size();
  const std::vector<std::string> first = NamesAtRank(comparison, 1);
  if (comparison.Mean(comparison.leader(), "trips").count == 0) {
    return "No strategy finished a run of its own, so there is no winner.";
  }
  if (strategies == 1)
    return std::format("Only {} was run, so there is nothing to rank.", first[0]);
  if (seeds == 1)
    return "One seed cannot show a clear difference between strategies: run more seeds.";
  if (first.size() == strategies) {
    return std::format("Over {} seeds, the {} strategies show no clear difference in any of {}.",
                       seeds, strategies, ListInWords(CriterionLabels(comparison)));
  }
  if (first.size() == 1) {
    return std::format("{} ranks first of {} strategies over {} seeds.", first[0], strategies,
                       seeds);
  }
  return std::format(
      "{} share first place of {} strategies, with no clear difference between them over {} seeds.",
      ListInWords(first), strategies, seeds);
}

std::optional<std::string> RunnersUp(const Comparison& comparison) {
  const size_t ahead = NamesAtRank(comparison, 1).size();
  if (ahead == comparison.ranking.size() || comparison.runs.seeds.size() == 1) return std::nullopt;
  const std::vector<std::string> names = NamesAtRank(comparison, ahead + 1);
  const std::vector<Setback>& setbacks = comparison.ranking[ahead].setbacks;
  return std::format("Next {} {}{}.", names.size() == 1 ? "is" : "are", ListInWords(names),
                     setbacks.empty() ? "" : ", behind on " + SetbackLabel(setbacks.front()));
}

}  // namespace

std::vector<Metric> WorkColumns(const Comparison& comparison) {
  std::vector<Metric> metrics(kWorkColumns.begin(), kWorkColumns.end());
  const Metric first = comparison.criteria.front().metric;
  if (std::ranges::count(kOutcomeColumns, first) + std::ranges::count(metrics, first) == 0) {
    metrics.push_back(first);
  }
  return metrics;
}

std::string QuotedName(std::string_view strategy) { return std::format("'{}'", strategy); }

std::vector<std::string> Finding(const Comparison& comparison) {
  std::vector<std::string> sentences = {Headline(comparison)};
  if (const auto next = RunnersUp(comparison)) sentences.push_back(*next);
  for (std::string& sentence :
       AbsenceSentences(Failures(comparison.runs), CountRuns(comparison.runs)))
    sentences.push_back(std::move(sentence));
  const auto all_zero = [&](Metric metric) {
    return std::ranges::all_of(comparison.ranking, [&](const Place& place) {
      return comparison.Mean(place.strategy, metric).mean == 0.0;
    });
  };
  if (all_zero("trips")) sentences.emplace_back("No agent finished a trip.");
  if (all_zero("invalidations")) {
    sentences.emplace_back(
        "No path became invalid in the shadow runs, so there was nothing to detect or miss.");
  }
  return sentences;
}

std::string Failure::RunName() const {
  const char* kind = shadow   ? (tuning ? " (shadow run, tuning)" : " (shadow run)")
                     : tuning ? " (tuning)"
                              : "";
  return QuotedName(strategy) + kind + (condition.empty() ? "" : " in " + condition);
}

std::vector<Failure> Failures(const ComparisonRuns& runs) {
  std::vector<Failure> failures;
  const auto collect = [&](const std::vector<RunResult>& row, const std::string& strategy,
                           bool shadow) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i].status == RunStatus::kOk) continue;
      failures.push_back({strategy, shadow, runs.seeds[i], row[i].status, row[i].failures});
    }
  };
  for (size_t i = 0; i < runs.closed_loop.size(); ++i)
    collect(runs.closed_loop[i], runs.strategies[i], false);
  collect(runs.shadow_runs, runs.driver, true);
  SortFailures(failures);
  return failures;
}

void SortFailures(std::vector<Failure>& failures) {
  std::ranges::stable_sort(failures, {}, [](const Failure& failure) {
    return std::pair(HasMetrics(failure.status), !HasFailed(failure.status));
  });
}

size_t CountRuns(const ComparisonRuns& runs) {
  return (runs.strategies.size() + 1) * runs.seeds.size();
}

bool SeedsAreAlike(const ComparisonRuns& runs) {
  const auto alike = [](const std::vector<RunResult>& seeds) {
    return std::ranges::all_of(seeds, [&](const RunResult& run) {
      return HasMetrics(run.status) && run.state_hash == seeds.front().state_hash &&
             run.metrics == seeds.front().metrics;
    });
  };
  return runs.seeds.size() > 1 && alike(runs.shadow_runs) &&
         std::ranges::all_of(runs.closed_loop, alike);
}

std::vector<std::string> AbsenceSentences(std::span<const Failure> failures, size_t planned_runs) {
  std::vector<std::string> sentences;
  if (const auto failed = std::ranges::count_if(failures, HasFailed, &Failure::status);
      failed > 0) {
    sentences.push_back(std::format("{} of {} runs failed and {} left out of the statistics.",
                                    failed, planned_runs, failed == 1 ? "is" : "are"));
  }
  if (const auto missing = std::ranges::count(failures, RunStatus::kMissing, &Failure::status);
      missing > 0) {
    sentences.push_back(std::format("{} of {} runs {} missing.", missing, planned_runs,
                                    missing == 1 ? "is" : "are"));
  }
  return sentences;
}

std::string ZeroCountNote(int count, std::string_view unit) {
  return std::format(
      "A count of 0 is not a rate of 0: what {} never showed may still happen in up "
      "to {} of {}s (95% confidence).",
      Counted(static_cast<size_t>(count), unit), Percent(ZeroEventBound(count)), unit);
}

std::string Method(const Comparison& comparison) {
  return std::format(
      "Means per run over {}, ranked by {}. Misses, false alarms and checks are from shadow runs "
      "driven by {}, in which all strategies judge the same paths.",
      Counted(comparison.runs.seeds.size(), "seed"), Join(CriterionLabels(comparison), ", then "),
      QuotedName(comparison.runs.driver));
}

std::string SetbackLabel(const Setback& setback) {
  if (setback.cause == Setback::Cause::kFailedRuns) return "failed runs";
  return MetricLabel(*setback.metric) +
         (setback.cause == Setback::Cause::kUndefined ? " (undefined)" : "");
}

Verdict VerdictOn(Metric metric, const Difference& difference) {
  const std::optional<Interval>& interval = difference.estimate.interval;
  if (difference.estimate.count == 0) return {"no seed to compare on"};
  if (!interval) return {"no clear difference: one seed"};
  if (!difference.clear) {
    if (interval->Holds(0)) return {"no clear difference"};
    return {
        "no clear difference*",
        "* The interval leaves out 0, but it is for this pair alone. Allowing for the number of "
        "pairs and seeds, chance could still explain the difference."};
  }
  const std::string text =
      IsGain(metric, difference.estimate.mean) ? "clearly better" : "clearly worse";
  if (!interval->Holds(0)) return {text};
  return {text + "**",
          "** The same strategy is ahead on every seed. The interval takes in 0 only because the "
          "size of its lead varies widely."};
}

std::vector<std::string> Footnotes(const Comparison& comparison) {
  std::set<std::string> marks;
  std::set<int> runs_without_event;
  for (const Place& place : comparison.ranking) {
    for (const Criterion& criterion : comparison.criteria) {
      marks.insert(
          VerdictOn(criterion.metric, criterion.differences[place.strategy][comparison.leader()])
              .footnote);
    }
    for (const Metric metric : {Metric("collisions"), Metric("missed")}) {
      const Estimate& estimate = comparison.Mean(place.strategy, metric);
      if (estimate.mean == 0.0) runs_without_event.insert(estimate.count);
    }
  }
  marks.erase("");
  std::vector<std::string> notes(marks.begin(), marks.end());
  if (SeedsAreAlike(comparison.runs)) {
    notes.emplace_back(kAlikeSeedsNote);
  } else if (!runs_without_event.empty()) {
    notes.push_back(ZeroCountNote(*runs_without_event.begin(), "run"));
  }
  return notes;
}

bool EqualOnEverySeed(const Difference& difference) {
  return difference.estimate.interval == Interval{0, 0};
}

std::string SignedNumber(std::optional<double> value) {
  return (value > 0.0 ? "+" : "") + ShortNumber(value);
}

std::string IntervalText(const std::optional<Interval>& interval) {
  if (!interval) return "";
  return std::format("[{}, {}]", SignedNumber(interval->low), SignedNumber(interval->high));
}

Estimate ShownDifference(Metric metric, Estimate difference) {
  if (!IsShare(metric)) return difference;
  if (difference.mean) *difference.mean *= 100;
  if (auto& interval = difference.interval) interval = {interval->low * 100, interval->high * 100};
  return difference;
}

std::string DifferenceText(Metric metric, std::optional<double> value) {
  return SignedNumber(ShownDifference(metric, {.mean = value}).mean) +
         (value && IsShare(metric) ? " points" : "");
}

std::string DifferenceIntervalText(Metric metric, const Estimate& difference) {
  return IntervalText(ShownDifference(metric, difference).interval);
}

}  // namespace foothold::reports
