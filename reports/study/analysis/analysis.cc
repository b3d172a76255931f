#include "reports/study/analysis/analysis.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "reports/metric_listing.h"
#include "runtime/core/check.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostDrawn = 12;
// Past this many means, only the main metrics are summarised. runs.csv has the others.
constexpr size_t kMostMeans = 150'000;

std::vector<Grid> GridsOf(std::span<const Setting> settings, const Quantity& quantity) {
  std::vector<Grid> grids(settings.front().runs.size());
  for (size_t strategy = 0; strategy < grids.size(); ++strategy)
    grids[strategy] = GridOf(settings, strategy, quantity);
  return grids;
}

PooledMean Averaged(const Pooled& pooled, bool is_share, IntervalMethod method) {
  return {Bounded(EstimateMean(pooled.by_seed, method), pooled.never_negative, is_share),
          pooled.coverage};
}

// Adds one metric to some slices. Their differences are one family of tests.
class Summariser {
 public:
  Summariser(const StudyAnalysis& analysis, Metric metric, bool tested)
      : analysis_(analysis), metric_(metric), tested_(tested) {}

  // `grids` is [strategy]. Returns what the means are taken from.
  std::vector<Sample> Add(std::vector<Grid> grids, Slice& slice) {
    MetricSummary& summary = slice.metrics.emplace_back(MetricSummary{metric_});
    // A pair needs only its own two runs, so it keeps some that the means cannot use.
    for (size_t strategy = 0; tested_ && strategy < grids.size(); ++strategy) {
      Pooled pooled = Pool(Minus(grids[strategy], grids[analysis_.reference]));
      summary.differences.push_back({.coverage = pooled.coverage});
      family_.push_back(std::move(pooled.by_seed));
    }
    slices_.push_back(&slice);
    KeepComparable(grids);
    std::vector<Sample> samples;
    for (const Grid& grid : grids) {
      Pooled pooled = Pool(grid);
      summary.means.push_back(Averaged(pooled, IsShare(metric_), analysis_.method));
      samples.push_back(std::move(pooled.by_seed));
    }
    return samples;
  }

  void Test() const {
    const std::vector<Difference> results = TestDifferences(family_, analysis_.method);
    auto result = results.begin();
    for (Slice* slice : slices_) {
      for (PooledDifference& pooled : slice->metrics.back().differences)
        pooled.difference = *result++;
    }
  }

 private:
  const StudyAnalysis& analysis_;
  Metric metric_;
  bool tested_;
  std::vector<Slice*> slices_;
  std::vector<Sample> family_;
};

Slice Overall(const StudyAnalysis& analysis, std::span<const Setting> settings,
              std::span<const Metric> metrics) {
  Slice slice{.settings = settings.size()};
  for (const Metric metric : metrics) {
    Summariser summariser(analysis, metric, std::ranges::count(analysis.tested, metric) > 0);
    summariser.Add(GridsOf(settings, QuantityOf(metric)), slice);
    summariser.Test();
  }
  return slice;
}

std::vector<std::optional<double>> PairedReferenceMeans(const StudyAnalysis& analysis,
                                                        std::span<const Setting> settings) {
  const std::vector<Grid> grids = GridsOf(settings, QuantityOf(analysis.primary));
  std::vector<std::optional<double>> means;
  means.reserve(grids.size());
  for (const Grid& grid : grids) {
    std::array<Grid, 2> pair = {grids[analysis.reference], grid};
    KeepCommon(pair);
    means.push_back(MeanOf(Pool(pair[0]).by_seed));
  }
  return means;
}

using FamilySettings = std::vector<std::vector<Setting>>;

FamilySettings ByFamily(std::span<const Setting> settings) {
  std::map<std::string, size_t> places;
  FamilySettings families;
  for (const Setting& setting : settings) {
    const size_t place = places.emplace(setting.example->family, places.size()).first->second;
    families.resize(places.size());
    families[place].push_back(setting);
  }
  return families;
}

std::vector<Slice> FamilySlices(const StudyAnalysis& analysis, const FamilySettings& families) {
  std::vector<Slice> slices;
  slices.reserve(families.size());
  for (const std::vector<Setting>& family : families)
    slices.push_back({family.front().example->family, family.size()});
  for (const Metric metric : analysis.detailed) {
    Summariser summariser(analysis, metric, metric == analysis.primary);
    for (size_t i = 0; i < families.size(); ++i)
      summariser.Add(GridsOf(families[i], QuantityOf(metric)), slices[i]);
    summariser.Test();
  }
  return slices;
}

Curve CurveAlong(const StudyAnalysis& analysis, Ladder ladder) {
  Curve curve{std::move(ladder)};
  const std::vector<std::vector<Setting>>& rungs = curve.ladder.rungs;
  for (size_t i = 0; i < rungs.size(); ++i)
    curve.slices.push_back(
        {analysis.FactorOf(curve).levels[curve.ladder.levels[i]], rungs[i].size()});
  for (const Metric metric : analysis.detailed) {
    std::vector<std::vector<Grid>> grids;
    grids.reserve(rungs.size());
    for (const std::vector<Setting>& rung : rungs)
      KeepComparable(grids.emplace_back(GridsOf(rung, QuantityOf(metric))));
    if (!curve.ladder.aligned || !KeepSharedSettings(grids)) curve.unbalanced.push_back(metric);
    Summariser summariser(analysis, metric, metric == analysis.primary);
    std::vector<std::vector<Sample>> samples(rungs.size());
    for (size_t i = 0; i < rungs.size(); ++i)
      samples[i] = summariser.Add(std::move(grids[i]), curve.slices[i]);
    summariser.Test();
    for (const Crossover& crossover :
         FindCrossovers(metric, samples, analysis.drawn, analysis.method))
      curve.crossovers.push_back(crossover);
  }
  return curve;
}

std::vector<Estimate> CpuSeconds(std::span<const Setting> settings, IntervalMethod method) {
  std::vector<Grid> grids = GridsOf(settings, CpuSecondsOf);
  KeepComparable(grids);
  std::vector<Estimate> means;
  means.reserve(grids.size());
  for (const Grid& grid : grids) means.push_back(Averaged(Pool(grid), false, method).estimate);
  if (std::ranges::count(means, Estimate{}) == std::ssize(means)) means.clear();
  return means;
}

void CollectFailures(const StudyRuns& study, StudyAnalysis& analysis) {
  for (const Condition& condition : study.conditions) {
    const std::string name =
        study.kind == StudyRuns::Kind::kSweep ? ConditionName(study, condition) : "";
    for (const ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      analysis.planned_runs += CountRuns(*runs);
      for (Failure& failure : Failures(*runs)) {
        failure.condition = name;
        failure.tuning = runs == &condition.tuning;
        analysis.failures.push_back(std::move(failure));
      }
    }
  }
  SortFailures(analysis.failures);
}

void AnalyseComparison(const StudyRuns& study, StudyAnalysis& analysis) {
  const Comparison& comparison =
      analysis.comparison.emplace(Analyse(analysis.first_runs(), study.primary_metric));
  const auto coverage = [](const Estimate& estimate) {
    return Coverage{estimate.count > 0 ? 1U : 0U, static_cast<size_t>(estimate.count),
                    estimate.count};
  };
  analysis.method = comparison.method;
  analysis.reference = comparison.leader();
  analysis.cpu_seconds = comparison.cpu_seconds;
  for (const Place& place : comparison.ranking) analysis.order.push_back(place.strategy);
  analysis.drawn = analysis.Best(kMostDrawn);
  analysis.overall.settings = 1;
  for (const Metric metric : AllMetrics()) {
    MetricSummary& summary = analysis.overall.metrics.emplace_back(MetricSummary{metric});
    for (const std::vector<Estimate>& means : comparison.means)
      summary.means.push_back({means[metric.index()], coverage(means[metric.index()])});
  }
  for (const Criterion& criterion : comparison.criteria) {
    analysis.tested.push_back(criterion.metric);
    for (const std::vector<Difference>& row : criterion.differences) {
      const Difference& difference = row[analysis.reference];
      analysis.overall.metrics[criterion.metric.index()].differences.push_back(
          {difference, coverage(difference.estimate)});
    }
  }
}

// On the primary metric, and in a tie on the other tested ones.
std::vector<size_t> OrderByMeans(const StudyAnalysis& analysis, size_t strategies) {
  std::vector<std::vector<double>> badness(strategies);
  for (size_t strategy = 0; strategy < strategies; ++strategy) {
    const auto add = [&](Metric metric) {
      badness[strategy].push_back(Badness(metric, analysis.overall.Mean(strategy, metric).mean));
    };
    add(analysis.primary);
    std::ranges::for_each(analysis.tested, add);
  }
  std::vector<size_t> order(strategies);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return badness[a] < badness[b]; });
  return order;
}

void AnalyseSweep(std::span<const Setting> settings, std::span<const Ladder> ladders,
                  StudyAnalysis& analysis) {
  const size_t strategies = analysis.first_runs().strategies.size();
  const FamilySettings families = ByFamily(settings);
  size_t slices = families.size();
  for (const Ladder& ladder : ladders) slices += ladder.rungs.size();
  analysis.reference = analysis.study->baseline;
  analysis.detailed = analysis.tested = MainMetrics(analysis.primary);
  if (slices * strategies * analysis.detailed.size() > kMostMeans) {
    std::erase_if(analysis.detailed,
                  [&](Metric m) { return m != analysis.primary && m != Metric("arrival_rate"); });
  }
  const std::vector<Metric> metrics =
      strategies * kMetrics.size() > kMostMeans ? analysis.tested : AllMetrics();
  analysis.method = AffordableMethod(strategies * (metrics.size() + analysis.tested.size() +
                                                   slices * (analysis.detailed.size() + 1)),
                                     analysis.seeds());

  analysis.overall = Overall(analysis, settings, metrics);
  analysis.paired_reference_means = PairedReferenceMeans(analysis, settings);
  analysis.same_paths = std::ranges::all_of(settings, SharesShadowRuns);
  for (const Setting& setting : settings) {
    if (std::ranges::count(setting.runs, nullptr) > 0)
      analysis.dropped.push_back(SettingName(*analysis.study, setting));
  }
  analysis.cpu_seconds = CpuSeconds(settings, analysis.method);
  analysis.order = OrderByMeans(analysis, strategies);
  analysis.drawn = analysis.Best(kMostDrawn);
  analysis.families = FamilySlices(analysis, families);
  for (const Ladder& ladder : ladders) analysis.curves.push_back(CurveAlong(analysis, ladder));
}

}  // namespace

std::vector<Metric> MainMetrics(Metric primary) {
  std::vector<Metric> metrics = {"arrival_rate"};
  const auto add = [&](Metric metric) {
    if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
  };
  add(primary);
  std::ranges::for_each(kOutcomeColumns, add);
  std::ranges::for_each(kWorkColumns, add);
  return metrics;
}

Coverage MetricSummary::Common() const {
  return std::ranges::max(means, {}, [](const PooledMean& mean) { return mean.coverage.values; })
      .coverage;
}

const MetricSummary* Slice::Find(Metric metric) const {
  const auto found = std::ranges::find(metrics, metric, &MetricSummary::metric);
  return found == metrics.end() ? nullptr : &*found;
}

std::vector<size_t> StudyAnalysis::Best(size_t most) const {
  std::vector<size_t> best = order;
  best.resize(std::min(most, best.size()));
  if (std::ranges::count(best, reference) == 0) best.back() = reference;
  return best;
}

StudyAnalysis AnalyseStudy(const StudyRuns& study) {
  FOOTHOLD_CHECK(
      !study.conditions.empty() && study.baseline < study.conditions.front().runs.strategies.size(),
      "a study has a condition and a baseline");
  StudyAnalysis analysis{.study = &study,
                         .primary = study.primary_metric.value_or(Metric("trips"))};
  CollectFailures(study, analysis);
  analysis.tuning = Tune(study, analysis.primary);
  const std::vector<Setting> settings = AllSettings(study, analysis.tuning.chosen);
  std::vector<Ladder> ladders;
  for (size_t factor = 0; factor < study.factors.size(); ++factor) {
    Ladder ladder = LadderOf(study, analysis.tuning.chosen, factor);
    if (ladder.rungs.size() > 1) ladders.push_back(std::move(ladder));
  }
  if (study.kind == StudyRuns::Kind::kCompare) {
    AnalyseComparison(study, analysis);
  } else {
    AnalyseSweep(settings, ladders, analysis);
  }
  analysis.diagnoses =
      Diagnose(study, settings, ladders, analysis.drawn, analysis.reference, analysis.method);
  return analysis;
}

std::vector<bool> ParetoFront(std::span<const Estimate> x, std::span<const Estimate> y) {
  std::vector<std::tuple<double, double, size_t>> points;
  for (size_t i = 0; i < x.size(); ++i) {
    if (x[i].mean && y[i].mean) points.emplace_back(*x[i].mean, *y[i].mean, i);
  }
  std::ranges::sort(points);
  std::vector<bool> on_front(x.size());
  std::pair<double, double> last = {kInfinity, kInfinity};
  for (const auto& [left, low, strategy] : points) {
    if (low >= last.second && std::pair(left, low) != last) continue;
    on_front[strategy] = true;
    last = {left, low};
  }
  return on_front;
}

std::vector<Estimate> MeansOf(const Slice& slice, Metric metric) {
  std::vector<Estimate> means;
  for (const PooledMean& mean : slice.Find(metric)->means) means.push_back(mean.estimate);
  return means;
}

}  // namespace foothold::reports
