#include "reports/html/comparison_page.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "reports/figures/scatter_plot.h"
#include "reports/findings.h"
#include "reports/html/map_picture.h"
#include "reports/html/page.h"
#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/text.h"
#include "runtime/core/math.h"

namespace foothold::reports {
namespace {

std::string Lead(const Comparison& comparison) {
  const std::vector<std::string> finding = Finding(comparison);
  std::string html = Element("p", "Foothold comparison: " + comparison.runs.scenario, "note") +
                     Element("h1", finding[0]);
  if (finding.size() > 1) html += Element("p", Join(std::span(finding).subspan(1), " "), "lead");
  std::string description = comparison.runs.description;
  std::ranges::replace(description, '\n', ' ');
  if (!description.empty()) html += Element("p", description, "note");
  return Enclose("header", html) + '\n';
}

std::string FailureList(const Comparison& comparison) {
  constexpr size_t kMostUnfolded = 5;
  const std::vector<Failure> failures = Failures(comparison);
  std::string first;
  std::string rest;
  for (size_t i = 0; i < failures.size(); ++i) {
    const Failure& failure = failures[i];
    const std::string run = std::format("{}, seed {}, {}: ", failure.RunName(), failure.seed,
                                        StatusName(failure.status));
    (i < kMostUnfolded ? first : rest) +=
        Enclose("p", Element("b", run) + Escaped(Join(failure.reasons, "; ")));
  }
  if (rest.empty()) return first;
  return first + Folded(std::format("{} more", failures.size() - kMostUnfolded), rest);
}

// The mean, with its interval below unless that is a single point.
template <typename Format>
std::string EstimateCell(const Estimate& estimate, const Format& format) {
  std::string html = Escaped(format(estimate.mean));
  if (const auto& interval = estimate.interval; interval && interval->low < interval->high) {
    html += Element("small", format(interval->low) + "–" + format(interval->high));
  }
  return Enclose("td", html);
}

std::string MetricCell(const Comparison& comparison, size_t strategy, Metric metric) {
  return EstimateCell(comparison.Mean(strategy, metric),
                      [&](std::optional<double> value) { return MetricText(metric, value); });
}

std::string NameCell(const Comparison& comparison, const Place& place) {
  const std::vector<std::string>& names = comparison.runs.strategies;
  std::string html =
      Element("span", std::to_string(place.rank), "rank") + Escaped(names[place.strategy]);
  for (const Setback& setback : place.setbacks) {
    html += Element("small",
                    std::format("behind {} on {}", names[setback.rival], SetbackLabel(setback)));
  }
  return Enclose("th", html);
}

std::string RankingTable(const Comparison& comparison) {
  std::vector<Metric> metrics = WorkColumns(comparison);
  metrics.insert(metrics.begin(), kOutcomeColumns.begin(), kOutcomeColumns.end());
  const bool timed = !comparison.cpu_seconds.empty();
  std::string headings = Element("th", "rank and strategy");
  for (const Metric metric : metrics) headings += Element("th", MetricLabel(metric));
  if (timed) headings += Element("th", "CPU s");

  std::string rows;
  for (const Place& place : comparison.ranking) {
    std::string cells = NameCell(comparison, place);
    for (const Metric metric : metrics) cells += MetricCell(comparison, place.strategy, metric);
    if (timed) cells += EstimateCell(comparison.cpu_seconds[place.strategy], ShortNumber);
    rows += Enclose("tr", cells, place.rank == 1 ? "first" : "") + '\n';
  }
  return ScrollingTable(headings, rows) +
         Element("p",
                 Method(comparison) +
                     " Strategies that share a rank show no clear difference. The small figures "
                     "are 95% intervals.",
                 "note");
}

std::string DetectionPlot(const Comparison& comparison) {
  std::vector<ScatterPlot::Point> points;
  for (const Place& place : comparison.ranking) {
    const ScatterPlot::Point point{comparison.runs.strategies[place.strategy], place.strategy,
                                   comparison.Mean(place.strategy, "false_alarms"),
                                   comparison.Mean(place.strategy, "missed"), place.rank == 1};
    if (point.x.mean && point.y.mean) points.push_back(point);
  }
  if (points.empty()) return "";
  return Enclose("figure",
                 Draw(ScatterPlot{"false alarms per run", "misses per run", points}).Inline() +
                     Element("figcaption",
                             "The lower left corner is best. Filled points rank first, and bars "
                             "are 95% intervals. Both scales are logarithmic away from 0."));
}

// From -reach to +reach.
struct DifferenceScale {
  double reach = 0;
  bool logarithmic = false;

  double Stretched(double size) const { return logarithmic ? Log(1 + size) : size; }
  // In [-1, 1].
  double At(double value) const {
    return value == 0 ? 0 : std::copysign(Stretched(std::abs(value)) / Stretched(reach), value);
  }
};

// Linear, unless a clear difference would then seem to sit on 0.
DifferenceScale ScaleFor(const Criterion& criterion, size_t leader) {
  constexpr double kLeastVisible = 0.02;
  double reach = 0;
  double least_clear = kInfinity;
  for (const std::vector<Difference>& row : criterion.differences) {
    const Estimate& estimate = row[leader].estimate;
    const double size = std::abs(estimate.mean.value_or(0));
    const Interval interval = estimate.interval.value_or(Interval{});
    reach = std::max({reach, size, -interval.low, interval.high});
    if (row[leader].clear) least_clear = std::min(least_clear, size);
  }
  return {reach, least_clear < kLeastVisible * reach};
}

std::string DifferenceBar(const Estimate& estimate, const DifferenceScale& scale) {
  const auto at = [&](double value) { return std::format("{:.1f}%", 50 + 48 * scale.At(value)); };
  std::string svg = R"(<line class="zero" x1="50%" x2="50%" y1="-25%" y2="125%"/>)";
  if (const auto& interval = estimate.interval) {
    svg += std::format(R"(<line x1="{}" x2="{}" y1="50%" y2="50%"/>)", at(interval->low),
                       at(interval->high));
  }
  if (estimate.mean)
    svg += std::format(R"(<circle cx="{}" cy="50%" r="3.5"/>)", at(*estimate.mean));
  return R"(<svg aria-hidden="true">)" + svg + "</svg>";
}

std::string DifferencesOn(const Comparison& comparison, const Criterion& criterion) {
  const size_t leader = comparison.leader();
  const DifferenceScale scale = ScaleFor(criterion, leader);
  const std::string hint = std::format(
      "{} is better{}", criterion.metric.info().better == Better::kHigher ? "higher" : "lower",
      scale.logarithmic ? ", logarithmic scale" : "");
  std::string html =
      Enclose("h3", Escaped(MetricLabel(criterion.metric)) + " " + Element("small", hint));
  std::vector<std::string> equal;
  for (const Place& place : std::span(comparison.ranking).subspan(1)) {
    const std::string& name = comparison.runs.strategies[place.strategy];
    const Difference& difference = criterion.differences[place.strategy][leader];
    if (EqualOnEverySeed(difference)) {
      equal.push_back(name);
      continue;
    }
    html += Enclose("div",
                    Element("b", name) +
                        Enclose("span", SignedNumber(difference.estimate.mean) + " " +
                                            Element("small", DifferenceInterval(difference))) +
                        DifferenceBar(difference.estimate, scale) +
                        Element("em", VerdictOn(criterion, place.strategy, leader).text),
                    !difference.clear                           ? "pair"
                    : criterion.Favours(place.strategy, leader) ? "pair better"
                                                                : "pair worse") +
            '\n';
  }
  if (equal.empty()) return html;
  return html +
         Element("p", "No clear difference, being equal on every seed: " + ListInWords(equal) + ".",
                 "note");
}

std::string Differences(const Comparison& comparison) {
  if (comparison.ranking.size() < 2) return "";
  std::string html =
      Element("p",
              std::format("Each strategy minus {}, seed by seed, with 95% intervals. The upright "
                          "line is 0. Verdicts are corrected for all the pairs (Holm).",
                          comparison.runs.strategies[comparison.leader()]),
              "note");
  for (const Criterion& criterion : comparison.criteria)
    html += DifferencesOn(comparison, criterion);
  return html;
}

std::string Notes(const Comparison& comparison) {
  std::string html;
  for (const std::string& note : Footnotes(comparison)) html += Element("p", note, "note");
  return html;
}

std::string MetricTables(const Comparison& comparison) {
  std::string headings = Element("th", "metric");
  for (const Place& place : comparison.ranking)
    headings += Element("th", comparison.runs.strategies[place.strategy]);
  std::string html;
  for (const std::vector<Metric>& group : MetricsByGroup()) {
    std::string rows;
    for (const Metric metric : group) {
      const MetricInfo& info = metric.info();
      std::string meaning(info.meaning);
      std::erase(meaning, '`');
      std::string cells = Enclose(
          "th", Escaped(info.name) + Element("small", std::format("{} ({})", meaning, info.unit)));
      for (const Place& place : comparison.ranking)
        cells += MetricCell(comparison, place.strategy, metric);
      rows += Enclose("tr", cells) + '\n';
    }
    html += Folded(std::format("{}, from the {} runs", GroupTitle(group[0].info().group),
                               IsShadowMetric(group[0]) ? "shadow" : "closed-loop"),
                   ScrollingTable(headings, rows, "metrics"));
  }
  return html;
}

std::string ManifestTable(const ComparisonRuns& runs) {
  const Manifest& manifest = runs.manifest;
  std::vector<std::string> seeds;
  seeds.reserve(runs.seeds.size());
  for (const uint64_t seed : runs.seeds) seeds.push_back(std::to_string(seed));
  const auto row = [](std::string_view name, std::string_view value) {
    return Enclose("tr", Element("th", name) + Element("td", value));
  };
  std::string scenario;
  for (const auto line : std::views::split(manifest.resolved_scenario, '\n')) {
    scenario += Escaped({line.begin(), line.end()}) + '\n';
  }
  return ScrollingTable("",
                        row("Foothold", manifest.version) + row("commit", manifest.commit) +
                            row("compiler", manifest.compiler) +
                            row("MuJoCo", manifest.mujoco_version) +
                            row("platform", manifest.platform) + row("seeds", Join(seeds, ", ")),
                        "plain") +
         Folded("The resolved scenario", Enclose("pre", scenario));
}

}  // namespace

std::string ComparisonPage(const Comparison& comparison) {
  const std::string figures = Section("The map", MapPicture(comparison.runs.scene)) +
                              Section("Misses against false alarms", DetectionPlot(comparison));
  return Page(comparison.runs.scenario + ": Foothold comparison",
              Lead(comparison) + Section("Failures", FailureList(comparison), "alert") +
                  Section("Ranking", RankingTable(comparison)) +
                  Enclose("div", figures, "figures") +
                  Section("Paired differences", Differences(comparison)) + Notes(comparison) +
                  Section("All metrics", MetricTables(comparison)) +
                  Section("Manifest", ManifestTable(comparison.runs)));
}

}  // namespace foothold::reports
