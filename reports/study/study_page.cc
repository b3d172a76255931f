#include "reports/study/study_page.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <format>
#include <span>
#include <utility>
#include <vector>

#include "reports/html/map_picture.h"
#include "reports/html/page.h"
#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/study/method_section.h"
#include "reports/study/prose.h"
#include "reports/study/study_figures.h"
#include "reports/study/study_tables.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

std::string Note(std::string_view text) { return text.empty() ? "" : Element("p", text, "note"); }
std::string SideBySide(std::string_view html) {
  return html.empty() ? "" : Enclose("div", html, "figures");
}

std::string Direction(Metric metric) {
  return metric.info().better == Better::kHigher ? "Higher is better." : "Lower is better.";
}

// The first few paragraphs, and more of them folded away.
std::string FewThenMore(std::span<const std::string> paragraphs_html, size_t all) {
  constexpr size_t kMostUnfolded = 5;
  if (all <= kMostUnfolded) return Join(paragraphs_html, "");
  return Join(paragraphs_html.first(kMostUnfolded), "") +
         Folded(std::format("{} more", all - kMostUnfolded),
                Join(paragraphs_html.subspan(kMostUnfolded), "") +
                    Note(paragraphs_html.size() < all ? "summary.json lists the rest." : ""));
}

std::string Lead(const StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  const std::vector<std::string> finding = StudyFinding(analysis);
  std::string html =
      Note(analysis.comparison ? "Foothold comparison: " + study.name
                               : std::format("Foothold study: {}, with {} and {}", study.name,
                                             Counted(analysis.overall.settings, "condition"),
                                             Counted(analysis.seeds(), "seed"))) +
      Element("h1", finding[0]);
  if (finding.size() > 1) html += Element("p", Join(std::span(finding).subspan(1), " "), "lead");
  std::string description = study.description;
  std::ranges::replace(description, '\n', ' ');
  html += Note(description);
  if (!study.replay_page.empty())
    html += R"(<p><a href="replay.html">Watch two strategies side by side</a></p>)";
  return html;
}

std::string FailuresPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  constexpr size_t kMostListed = 200;
  if (analysis.failures.empty()) return "";
  std::vector<std::string> items;
  for (const Failure& failure :
       std::span(analysis.failures).first(std::min(kMostListed, analysis.failures.size()))) {
    const std::string run =
        std::format("{}, seed {}, {}{}", failure.RunName(), failure.seed,
                    StatusName(failure.status), failure.reasons.empty() ? "" : ": ");
    items.push_back(
        Enclose("p", Element("b", run) + Escaped(Abridged(Join(failure.reasons, "; "), 1000))));
  }
  return exhibits.AddTable("failures", FailureCounts(analysis)) +
         FewThenMore(items, analysis.failures.size());
}

std::string DifferencesPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  if (analysis.order.size() < 2) return "";
  const std::string reference = analysis.Quoted(analysis.reference);
  std::string figures;
  std::string work;
  std::vector<std::string> equal;
  for (const Metric metric : analysis.tested) {
    const auto is_equal = [&](size_t s) {
      return EqualOnEverySeed(analysis.overall.Lead(s, metric));
    };
    if (std::ranges::all_of(analysis.order, is_equal)) {
      equal.push_back(MetricLabel(metric));
      continue;
    }
    const ForestPlot plot = DifferencesPlot(analysis, metric);
    const bool aside = metric != analysis.primary && IsWorkColumn(metric);
    (aside ? work : figures) += exhibits.AddFigure(
        std::format("difference_{}", metric.info().name), Draw(plot),
        (metric == analysis.primary && !analysis.comparison ? "The primary metric. " : "") +
            Direction(metric) + GapsInPairs(analysis, metric) +
            (plot.rows.size() + 1 < analysis.order.size() ? " Only the best strategies are drawn."
                                                          : ""));
  }
  std::string html = Note(std::format(
      "Each strategy minus {}, seed by seed, with 95% intervals. A filled marker is a clear "
      "difference, after Holm's correction for all the pairs that were tested.",
      reference));
  if (!equal.empty())
    html += Element(
        "p", std::format("No clear difference in {}: all strategies are equal on every seed.",
                         ListInWords(equal)));
  html += SideBySide(figures);
  if (!work.empty()) html += Folded("Differences in work", SideBySide(work));
  return html + Folded("As a table", exhibits.AddTable("differences", AllDifferences(analysis)));
}

std::string FrontFigure(const StudyAnalysis& analysis, const std::string& name,
                        const std::string& title, std::span<const Estimate> costs,
                        Exhibits& exhibits) {
  const ScatterPlot plot = FrontPlot(analysis, title, costs);
  std::vector<std::string> front;
  for (const ScatterPlot::Point& point : plot.points) {
    if (point.on_front) front.push_back(QuotedName(point.name));
  }
  if (front.empty()) return "";
  return exhibits.AddFigure("front_" + name, Draw(plot),
                            std::format("On the front: {}.", SomeOf(front)));
}

std::string FrontPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  std::string figures;
  for (const Metric cost : kFrontCosts)
    figures += FrontFigure(analysis, std::string(cost.info().name), MetricLabel(cost),
                           MeansOf(analysis.overall, cost), exhibits);
  std::string html = Note(
      "The lower left corner is best. Filled markers form the Pareto front: no other strategy has "
      "as low a mean on both axes and a lower one on either. Where the 95% bars overlap, more "
      "seeds may change it.");
  html += SideBySide(figures) + exhibits.AddTable("work", WorkMeans(analysis));
  if (analysis.cpu_seconds.empty()) return html;
  const std::string figure =
      FrontFigure(analysis, "time", "CPU seconds", analysis.cpu_seconds, exhibits);
  return html + Element("h3", "Time") +
         SideBySide(figure + Enclose("div", exhibits.AddTable("time", TimeMeans(analysis))));
}

// The one value of all the points that the plot has, or absent if they differ.
std::optional<std::string> FlatValue(const LinePlot& plot, Metric metric) {
  std::optional<double> value;
  for (const Series& series : plot.series) {
    for (const Estimate& point : series.points) {
      if (!point.mean) continue;
      if (value && !EqualButForRounding(*value, *point.mean)) return std::nullopt;
      value = point.mean;
    }
  }
  return value ? MetricText(metric, value) : "undefined";
}

std::string CurveIntroduction(const StudyAnalysis& analysis, const Curve& curve) {
  std::vector<std::string> sentences;
  sentences.reserve(curve.crossovers.size());
  for (const Crossover& crossover : curve.crossovers)
    sentences.push_back(Enclose(
        "p", Element("b", "Crossover. ") + Escaped(CrossoverSentence(analysis, curve, crossover))));
  std::string note =
      sentences.empty() && analysis.order.size() > 1
          ? "No two strategies clearly change places. Curves that cross may need more seeds. "
          : "";
  if (analysis.FactorOf(curve).tuned)
    note += "Rings mark the levels that tuning chose, on other seeds than these. ";
  if (curve.slices.size() > kMostLevelsDrawn)
    note += std::format("Only {} of {} levels are drawn. ", kMostLevelsDrawn, curve.slices.size());
  return Element("h3", analysis.FactorOf(curve).name) + FewThenMore(sentences, sentences.size()) +
         Note(absl::StripAsciiWhitespace(note + LimitsOfCurve(analysis, curve)));
}

std::string CurvePart(const StudyAnalysis& analysis, const Curve& curve, Exhibits& exhibits) {
  const Factor& factor = analysis.FactorOf(curve);
  const std::string stem = "factor_" + NumberedName(curve.ladder.factor, factor.name);
  std::string shown;
  std::string folded;
  std::vector<std::string> flat;
  for (const Metric metric : analysis.detailed) {
    const LinePlot plot = MeansPlot(analysis, curve, metric);
    if (const std::optional<std::string> value = FlatValue(plot, metric)) {
      flat.push_back(std::format("{} ({})", MetricLabel(metric), *value));
      continue;
    }
    const bool leads = metric == analysis.primary || metric == Metric("arrival_rate");
    const std::string caption = Direction(metric) + GapsInCurve(analysis, curve, metric);
    (leads ? shown : folded) +=
        exhibits.AddFigure(std::format("{}_{}", stem, metric.info().name), Draw(plot), caption);
    if (metric != analysis.primary || analysis.order.size() == 1) continue;
    shown += exhibits.AddFigure(stem + "_difference", Draw(LeadsPlot(analysis, curve)),
                                std::format("Each strategy minus {}, seed by seed. {}",
                                            analysis.Quoted(analysis.reference), caption));
  }
  Table table = PrimaryBySlice(analysis, factor.name, curve.slices);
  table.caption += LimitsOfCurve(analysis, curve) + GapsInCurve(analysis, curve, analysis.primary);
  return CurveIntroduction(analysis, curve) + SideBySide(shown) +
         Note(flat.empty()
                  ? ""
                  : "The same for all strategies at every level: " + ListInWords(flat) + ".") +
         (folded.empty() ? "" : Folded("Other metrics", SideBySide(folded))) +
         Folded("As a table", exhibits.AddTable(stem, table));
}

std::string CurvesPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  if (analysis.curves.empty()) return "";
  std::string html = Note(
      "Means per run over the other factors and the scenarios, with 95% intervals. Markers are set "
      "slightly apart sideways, so that equal values show." +
      std::string(analysis.drawn.size() < analysis.order.size()
                      ? " Only the baseline and the best strategies are drawn."
                      : ""));
  for (const Curve& curve : analysis.curves) html += CurvePart(analysis, curve, exhibits);
  return html;
}

std::string FamiliesPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  constexpr size_t kMostTabled = 30;
  if (analysis.families.size() < 2) return "";
  std::string html =
      exhibits.AddTable("families", PrimaryBySlice(analysis, "family", analysis.families));
  for (size_t i = 0; i < std::min(analysis.families.size(), kMostTabled); ++i) {
    const Slice& family = analysis.families[i];
    html += Folded(family.label, exhibits.AddTable("family_" + NumberedName(i, family.label),
                                                   FamilyMeans(analysis, family)));
  }
  return html + Note(analysis.families.size() > kMostTabled
                         ? "tables/means.csv has the other families."
                         : "");
}

std::string DiagnosesPart(const StudyAnalysis& analysis, Exhibits& exhibits) {
  if (analysis.diagnoses.empty()) {
    return Element(
        "p",
        "No symptom shows clearly. The report looks for shorter but costlier paths, for "
        "running into closed doors, and for completions that fall while the queue grows.");
  }
  std::string html;
  for (const Diagnosis& diagnosis : analysis.diagnoses) {
    html +=
        Element("h3", diagnosis.symptom) +
        Element("p", std::format("The likely cause is {}. {}", diagnosis.cause, diagnosis.advice));
    html += exhibits.AddTable(std::format("diagnosis_{}", diagnosis.code), EvidenceFor(diagnosis));
  }
  return html;
}

std::string MetricsPart(const StudyAnalysis& analysis) {
  std::string html;
  for (const std::vector<Metric>& group : MetricsByGroup()) {
    const Table table = MetricMeans(analysis, group);
    if (table.rows.empty()) continue;
    html += Folded(std::format("{}, from the {} runs", GroupTitle(group[0].info().group),
                               IsShadowMetric(group[0]) ? "shadow" : "closed-loop"),
                   TableHtml(table, "metrics"));
  }
  return html;
}

std::string NotesPart(const StudyAnalysis& analysis) {
  std::string html;
  for (const std::string& note : StudyNotes(analysis)) html += Note(note);
  return html;
}

}  // namespace

std::string StudyPage(const StudyAnalysis& analysis, Exhibits& exhibits) {
  std::string contents;
  std::string body;
  const auto add = [&](std::string_view id, std::string_view title, const std::string& html) {
    if (html.empty()) return;
    contents += std::format(R"(<a href="#{}">{}</a> )", id, title);
    body += std::format(R"(<div id="{}">{}</div>)", id,
                        Section(title, html, id == "failures" ? "alert" : ""));
  };
  add("failures", "Failures and missing runs", FailuresPart(analysis, exhibits));
  add("results", analysis.comparison ? "Ranking" : "Results",
      exhibits.AddTable("results", OutcomeMeans(analysis)));
  add("differences", "Paired differences", DifferencesPart(analysis, exhibits));
  body += NotesPart(analysis);
  add("front", "Misses against work", FrontPart(analysis, exhibits));
  add("factors", "Factors", CurvesPart(analysis, exhibits));
  add("families", "Families", FamiliesPart(analysis, exhibits));
  if (!analysis.tuning.reasons.empty())
    add("tuning", "Tuning", exhibits.AddTable("tuning", TunedLevels(analysis)));
  add("diagnoses", "Diagnoses", DiagnosesPart(analysis, exhibits));
  if (analysis.comparison) add("map", "The map", MapPicture(analysis.first_runs().scene));
  add("metrics", "All metrics", MetricsPart(analysis));
  add("method", "Method and manifest", MethodAndManifest(analysis));
  return Page(
      analysis.study->name + (analysis.comparison ? ": Foothold comparison" : ": Foothold study"),
      Enclose("header", Lead(analysis) + Enclose("nav", contents)) + '\n' + body);
}

}  // namespace foothold::reports
