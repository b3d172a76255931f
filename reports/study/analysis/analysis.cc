#include "reports/study/analysis/analysis.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "foothold/core/check.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

constexpr size_t kMostDrawn = 12;
// Up to so many contenders, or levels of a factor, every pair is tested.
constexpr size_t kMostPairedContenders = 50;
constexpr size_t kMostPairedLevels = 8;
// Past this many means, only the main metrics are summarised. runs.csv has the others.
constexpr size_t kMostMeans = 150'000;

void CheckShape(const ComparisonRuns& runs) {
  const auto is_full = [&](const auto& table) {
    return table.size() == runs.strategies.size() &&
           std::ranges::all_of(table,
                               [&](const auto& row) { return row.size() == runs.seeds.size(); });
  };
  FOOTHOLD_CHECK(!runs.strategies.empty() && !runs.seeds.empty(),
                 "a condition has a strategy and a seed");
  FOOTHOLD_CHECK(is_full(runs.closed_loop) && runs.shadow_runs.size() == runs.seeds.size(),
                 "every planned run has a slot");
  FOOTHOLD_CHECK((runs.cpu_seconds.empty() || is_full(runs.cpu_seconds)) &&
                     (runs.strategy_cpu_seconds.empty() || is_full(runs.strategy_cpu_seconds)),
                 "all runs are timed, or none");
  FOOTHOLD_CHECK(runs.notes.empty() || runs.notes.size() == runs.strategies.size(),
                 "all strategies have notes, or none");
}

// Whether there are several seeds, and all gave the very same runs.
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

std::vector<std::string> RemarksOn(std::span<const Setting> settings, size_t strategy) {
  std::set<std::string> remarks;
  for (const Setting& setting : settings) {
    const ComparisonRuns* runs = setting.runs[strategy];
    if (runs == nullptr || runs->notes.empty()) continue;
    const ContenderNotes& notes = runs->notes[strategy];
    remarks.insert(notes.differences.begin(), notes.differences.end());
    if (notes.work_is_lower_bound) remarks.insert("work is a lower bound");
  }
  return {remarks.begin(), remarks.end()};
}

void DescribeConditions(std::span<const Setting> settings, StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  std::set<double> prices;
  analysis.tick_rate_hz = analysis.first_runs().tick_rate_hz;
  for (const Condition& condition : study.conditions) {
    if (condition.runs.work_price) prices.insert(*condition.runs.work_price);
    if (condition.runs.tick_rate_hz != analysis.tick_rate_hz) analysis.tick_rate_hz.reset();
  }
  analysis.work_prices.assign(prices.begin(), prices.end());
  if (std::ranges::all_of(study.conditions, SeedsAreAlike, &Condition::runs))
    analysis.sampling = Sampling::kDeterministic;
  analysis.same_paths = std::ranges::all_of(settings, SharesShadowRuns);
  for (const Setting& setting : settings) {
    if (std::ranges::count(setting.runs, nullptr) > 0)
      analysis.dropped.push_back(SettingName(study, setting));
  }
  for (size_t strategy = 0; strategy < analysis.first_runs().strategies.size(); ++strategy)
    analysis.remarks.push_back(RemarksOn(settings, strategy));
}

std::vector<Metric> TestedMetrics(const StudyRuns& study, Metric primary) {
  constexpr auto kMain = std::to_array<Metric>(
      {"score", "efficiency", "work", "arrival_rate", "trips", "collisions", "guard_stops",
       "missed", "false_alarms", "revalidations", "expansions", "checks"});
  std::vector<Metric> metrics = {primary};
  for (const Metric metric : kMain) {
    const bool lacking = metric.info().group == MetricGroup::kScore && !AnyRunHas(study, metric);
    if (metric != primary && !lacking) metrics.push_back(metric);
  }
  return metrics;
}

// Pairs of indices below `count`, the lower first: all those below `most`, and each index with the
// first, with `special` and with the next.
std::set<std::pair<size_t, size_t>> PairsToTest(size_t count, size_t most, size_t special = 0) {
  std::set<std::pair<size_t, size_t>> pairs;
  for (size_t b = 1; b < count; ++b) {
    for (size_t a = 0; a < (b < most ? b : 1); ++a) pairs.emplace(a, b);
    pairs.emplace(b - 1, b);
    if (b != special) pairs.emplace(std::min(b, special), std::max(b, special));
  }
  return pairs;
}

// [strategy]
std::vector<Grid> GridsOf(std::span<const Setting> settings, const Quantity& quantity) {
  std::vector<Grid> grids(settings.front().runs.size());
  for (size_t strategy = 0; strategy < grids.size(); ++strategy)
    grids[strategy] = GridOf(settings, strategy, quantity);
  return grids;
}

PooledMean Averaged(const Grid& grid, const Interval& range) {
  const Pooled pooled = Pool(grid);
  return {Within(EstimateMean(pooled.by_seed), range), pooled.coverage};
}

void TestPairs(Metric metric, std::span<const Grid> grids, StudyAnalysis& analysis) {
  const std::vector<Pooled> family = Transformed(analysis.pairs, [&](const auto& pair) {
    const auto [better, worse] = pair.first;
    return Pool(Minus(grids[analysis.order[worse]], grids[analysis.order[better]]));
  });
  auto pair = analysis.pairs.begin();
  for (const PooledDifference& tested :
       TestPooled(family, RangeOfDifferences(metric), analysis.sampling))
    (pair++)->second.push_back(tested);
}

void SummariseOverall(std::span<const Setting> settings, StudyAnalysis& analysis) {
  const size_t strategies = analysis.order.size();
  for (const auto& places :
       PairsToTest(strategies, kMostPairedContenders, analysis.PlaceOf(analysis.reference)))
    analysis.pairs.try_emplace(places);
  for (const Metric metric : analysis.tested)
    TestPairs(metric, GridsOf(settings, QuantityOf(metric)), analysis);
  analysis.overall.settings = settings.size();
  for (const Metric metric : AllMetrics()) {
    MetricSummary& summary = analysis.overall.metrics.emplace_back(MetricSummary{metric});
    for (const Grid& grid : GridsOf(settings, QuantityOf(metric)))
      summary.means.push_back(Averaged(grid, RangeOf(metric)));
    if (std::ranges::count(analysis.tested, metric) == 0) continue;
    for (size_t strategy = 0; strategy < strategies; ++strategy)
      summary.differences.push_back(analysis.Between(strategy, analysis.reference, metric));
  }
}

// [strategy][slice]
using SlicedGrids = std::vector<std::vector<Grid>>;

SlicedGrids GridsBySlice(std::span<const std::vector<Setting>> slices, Metric metric) {
  SlicedGrids grids(slices.front().front().runs.size());
  for (size_t strategy = 0; strategy < grids.size(); ++strategy) {
    for (const std::vector<Setting>& settings : slices)
      grids[strategy].push_back(GridOf(settings, strategy, QuantityOf(metric)));
  }
  return grids;
}

// Adds one metric to the slices. Their differences on the primary metric are one family of tests.
void Summarise(const StudyAnalysis& analysis, Metric metric, const SlicedGrids& grids,
               std::span<Slice> slices) {
  std::vector<Pooled> family;
  for (size_t i = 0; i < slices.size(); ++i) {
    MetricSummary& summary = slices[i].metrics.emplace_back(MetricSummary{metric});
    for (size_t strategy = 0; strategy < grids.size(); ++strategy) {
      summary.means.push_back(Averaged(grids[strategy][i], RangeOf(metric)));
      if (metric == analysis.primary && strategy != analysis.reference)
        family.push_back(Pool(Minus(grids[strategy][i], grids[analysis.reference][i])));
    }
  }
  if (metric != analysis.primary) return;
  const std::vector<PooledDifference> tested =
      TestPooled(family, RangeOfDifferences(metric), analysis.sampling);
  auto next = tested.begin();
  for (Slice& slice : slices) {
    for (size_t strategy = 0; strategy < grids.size(); ++strategy)
      slice.metrics.back().differences.push_back(strategy == analysis.reference ? PooledDifference{}
                                                                                : *next++);
  }
}

std::vector<std::vector<Setting>> ByFamily(std::span<const Setting> settings) {
  std::map<std::string, size_t> places;
  std::vector<std::vector<Setting>> families;
  for (const Setting& setting : settings) {
    const size_t place = places.emplace(setting.example->family, places.size()).first->second;
    families.resize(places.size());
    families[place].push_back(setting);
  }
  return families;
}

std::vector<Slice> FamilySlices(const StudyAnalysis& analysis,
                                std::span<const std::vector<Setting>> families) {
  std::vector<Slice> slices = Transformed(families, [](const std::vector<Setting>& family) {
    return Slice{family.front().example->family, family.size()};
  });
  for (const Metric metric : analysis.detailed)
    Summarise(analysis, metric, GridsBySlice(families, metric), slices);
  return slices;
}

// All strategies' differences between the levels are one family of tests.
void AddLevelDifferences(const StudyAnalysis& analysis, Metric metric, const SlicedGrids& grids,
                         Curve& curve) {
  const auto pairs = PairsToTest(curve.slices.size(), kMostPairedLevels);
  size_t next = curve.level_differences.size();
  std::vector<Pooled> family;
  for (const size_t strategy : analysis.order) {
    for (const auto& [from, to] : pairs) {
      curve.level_differences.push_back({metric, strategy, from, to});
      family.push_back(Pool(Minus(grids[strategy][to], grids[strategy][from])));
    }
  }
  for (const PooledDifference& tested :
       TestPooled(family, RangeOfDifferences(metric), analysis.sampling))
    curve.level_differences[next++].paired = tested;
}

Curve CurveAlong(const StudyAnalysis& analysis, FactorAxis axis) {
  Curve curve{std::move(axis)};
  const std::vector<std::vector<Setting>>& points = curve.axis.settings_at;
  for (size_t i = 0; i < points.size(); ++i)
    curve.slices.push_back(
        {analysis.FactorOf(curve).levels[curve.axis.levels[i]], points[i].size()});
  for (const Metric metric : analysis.detailed) {
    SlicedGrids grids = GridsBySlice(points, metric);
    const bool pairs_levels =
        metric == analysis.primary || metric == Metric("efficiency") || metric == Metric("work");
    if (curve.axis.aligned && pairs_levels) AddLevelDifferences(analysis, metric, grids, curve);
    bool balanced = curve.axis.aligned;
    for (std::vector<Grid>& own : grids) {
      if (curve.axis.aligned && !KeepSharedSettings(own)) balanced = false;
    }
    if (!balanced) curve.unbalanced.push_back(metric);
    Summarise(analysis, metric, grids, curve.slices);
    for (const Crossover& found : FindCrossovers(metric, grids, analysis.drawn, analysis.sampling))
      curve.crossovers.push_back(found);
  }
  return curve;
}

void SummariseParts(std::span<const Setting> settings, std::span<const FactorAxis> axes,
                    StudyAnalysis& analysis) {
  const std::vector<std::vector<Setting>> families = ByFamily(settings);
  size_t slices = families.size();
  for (const FactorAxis& axis : axes) slices += axis.settings_at.size();
  analysis.detailed = analysis.tested;
  if (slices * analysis.order.size() * analysis.detailed.size() > kMostMeans) {
    std::erase_if(analysis.detailed,
                  [&](Metric m) { return m != analysis.primary && m != Metric("arrival_rate"); });
  }
  if (analysis.is_sweep()) analysis.families = FamilySlices(analysis, families);
  for (const FactorAxis& axis : axes) analysis.curves.push_back(CurveAlong(analysis, axis));
  analysis.local_winners = FindLocalWinners(*analysis.study, settings, analysis.primary,
                                            analysis.leader(), analysis.sampling);
}

std::vector<Estimate> MeanSeconds(std::span<const Setting> settings, const Quantity& seconds) {
  std::vector<Estimate> means;
  for (const Grid& grid : GridsOf(settings, seconds))
    means.push_back(Averaged(grid, {0, kInfinity}).estimate);
  if (std::ranges::count(means, Estimate{}) == std::ssize(means)) means.clear();
  return means;
}

}  // namespace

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

size_t StudyAnalysis::PlaceOf(size_t strategy) const {
  return static_cast<size_t>(std::ranges::find(order, strategy) - order.begin());
}

PooledDifference StudyAnalysis::Between(size_t a, size_t b, Metric metric) const {
  if (a == b) {
    const PooledMean& own = overall.Find(metric)->means[a];
    return {{Scaled(own.estimate, 0)}, own.coverage};
  }
  const size_t place_a = PlaceOf(a);
  const size_t place_b = PlaceOf(b);
  const auto index = static_cast<size_t>(std::ranges::find(tested, metric) - tested.begin());
  PooledDifference pair = pairs.at(std::minmax(place_a, place_b)).at(index);
  if (place_a < place_b) pair.difference.estimate = Scaled(pair.difference.estimate, -1);
  return pair;
}

Gap StudyAnalysis::GapAbove(size_t place) const {
  if (place == 0) return Gap::kNone;
  const Place& own = ranking[place];
  const Place& above = ranking[place - 1];
  if (own.rank == above.rank) return Gap::kTie;
  if (RanksByFailuresFirst(primary) && own.failed_runs > above.failed_runs) return Gap::kFailedRuns;
  if (!overall.Mean(own.strategy, primary).mean) return Gap::kUndefined;
  const Difference lead = Between(above.strategy, own.strategy, primary).difference;
  return lead.clear() && IsGain(primary, lead.estimate.mean) ? Gap::kClear : Gap::kUnclear;
}

StudyAnalysis AnalyseStudy(const StudyRuns& study) {
  FOOTHOLD_CHECK(
      !study.conditions.empty() && study.baseline < study.conditions.front().runs.strategies.size(),
      "a study has a condition and a baseline");
  for (const Condition& condition : study.conditions) CheckShape(condition.runs);
  StudyAnalysis analysis{.study = &study,
                         .primary = RankedMetric(study),
                         .planned_runs = CountPlannedRuns(study),
                         .failures = Failures(study)};
  analysis.tuning = Tune(study, analysis.primary);
  const std::vector<Setting> settings = AllSettings(study, analysis.tuning.chosen);
  std::vector<FactorAxis> axes;
  for (size_t factor = 0; factor < study.factors.size(); ++factor) {
    FactorAxis axis = AxisOf(study, analysis.tuning.chosen, factor);
    if (axis.settings_at.size() > 1) axes.push_back(std::move(axis));
  }
  DescribeConditions(settings, analysis);

  analysis.ranking = Rank(settings, analysis.primary);
  analysis.order = Transformed(analysis.ranking, &Place::strategy);
  analysis.reference = analysis.is_sweep() ? study.baseline : analysis.leader();
  analysis.drawn = analysis.Best(kMostDrawn);

  analysis.tested = TestedMetrics(study, analysis.primary);
  SummariseOverall(settings, analysis);
  SummariseParts(settings, axes, analysis);
  analysis.cpu_seconds = MeanSeconds(settings, CpuSecondsOf);
  analysis.strategy_cpu_seconds = MeanSeconds(settings, StrategyCpuSecondsOf);
  if (AnyRunHas(study, "score")) analysis.prices = AnalysePrices(settings);
  analysis.diagnoses =
      Diagnose(study, settings, axes, analysis.drawn, analysis.reference, analysis.sampling);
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
  return Transformed(slice.Find(metric)->means, &PooledMean::estimate);
}

bool HasMeans(const Slice& slice, Metric metric) {
  return std::ranges::any_of(slice.Find(metric)->means,
                             [](const PooledMean& mean) { return mean.estimate.count > 0; });
}

}  // namespace foothold::reports
