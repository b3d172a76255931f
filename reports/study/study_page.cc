#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <format>
#include <span>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/html/map_picture.h"
#include "reports/html/page.h"
#include "reports/model/metric_listing.h"
#include "reports/study/csv_tables.h"
#include "reports/study/prose.h"
#include "reports/study/report.h"
#include "reports/study/study_figures.h"
#include "reports/study/study_tables.h"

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
      Note(!analysis.is_sweep() ? std::format("Foothold comparison: {}, with {}", study.name,
                                              Counted(analysis.seeds(), "seed"))
                                : std::format("Foothold study: {}, with {} and {}", study.name,
                                              Counted(analysis.overall.settings, "condition"),
                                              Counted(analysis.seeds(), "seed"))) +
      Element("h1", finding[0]);
  if (finding.size() > 1) html += Element("p", Join(std::span(finding).subspan(1), " "), "lead");
  html += Note(absl::StrReplaceAll(study.description, {{"\n", " "}}));
  if (!study.replay_page.empty())
    html += R"(<p><a href="replay.html">Watch two contenders side by side</a></p>)";
  return html;
}

std::string FailuresPart(const StudyAnalysis& analysis, Attachments& attachments) {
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
  return attachments.AddTable("failures", FailureCounts(analysis)) +
         FewThenMore(items, analysis.failures.size());
}

std::string PricesPart(const StudyAnalysis& analysis, Attachments& attachments) {
  const std::string sentence = PriceSentence(analysis);
  if (sentence.empty()) return "";
  const PricePlot plot = WinnersByPricePlot(analysis);
  return Element("p", sentence) +
         attachments.AddFigure(
             "price", Draw(plot),
             std::format("Closed-loop runs, scored again at each price.{} It compares means, "
                         "without a test.",
                         plot.ranked_price ? " The upright line is the scenario's price." : ""));
}

std::string DifferenceFigure(const StudyAnalysis& analysis, Metric metric,
                             Attachments& attachments) {
  const ForestPlot plot = DifferencesPlot(analysis, metric);
  const bool starred =
      std::ranges::count(plot.rows, kStarredVerdict, &ForestPlot::Row::verdict) > 0;
  return attachments.AddFigure(
      std::format("difference_{}", metric.info().name), Draw(plot),
      Direction(metric) + GapsInPairs(analysis, metric) +
          (plot.rows.size() + 1 < analysis.order.size() ? " Only the best contenders are drawn."
                                                        : "") +
          (starred ? std::format(" {}", kStarNote) : ""));
}

bool IsPartOfScore(Metric metric) { return metric.info().group == MetricGroup::kScore; }

std::string DifferencesPart(const StudyAnalysis& analysis, Attachments& attachments) {
  if (analysis.order.size() < 2) return "";
  std::string figures;
  std::string others;
  std::string tables =
      attachments.AddTable("differences", DifferenceTable(analysis, analysis.primary));
  std::vector<std::string> equal;
  for (const Metric metric : analysis.tested) {
    const auto is_equal = [&](size_t s) {
      return EqualOnEverySeed(analysis.overall.Lead(s, metric));
    };
    if (std::ranges::all_of(analysis.order, is_equal)) {
      equal.push_back(analysis.Display(metric).Label());
      continue;
    }
    const bool leads = metric == analysis.primary || IsPartOfScore(metric) ||
                       metric == Metric("arrival_rate") || metric == Metric("collisions");
    (leads ? figures : others) += DifferenceFigure(analysis, metric, attachments);
    if (metric != analysis.primary)
      tables += attachments.AddTable(std::format("differences_{}", metric.info().name),
                                     DifferenceTable(analysis, metric));
  }
  std::string html = Note(std::format(
      "Each contender minus {}, seed by seed, with 95% intervals. A filled marker is a clear "
      "difference, after Holm's correction for {} of contenders. tables/pairs.csv has them all.",
      analysis.Quoted(analysis.reference), Counted(analysis.pairs.size(), "pair")));
  if (!equal.empty())
    html += Element(
        "p", std::format("All contenders are equal on every seed in {}.", ListInWords(equal)));
  html += SideBySide(figures);
  if (!others.empty()) html += Folded("Other metrics", SideBySide(others));
  return html + Folded("As tables", tables);
}

std::string WorkPart(const StudyAnalysis& analysis, Attachments& attachments) {
  std::string html = attachments.AddTable("work", WorkTable(analysis));
  if (HasMeans(analysis.overall, "work"))
    html += attachments.AddTable("work_counts", WorkCounts(analysis));
  if (analysis.cpu_seconds.empty()) return html;
  return html + Element("h3", "Measured time") + attachments.AddTable("time", TimeTable(analysis));
}

std::string FrontFigure(const StudyAnalysis& analysis, const std::string& name,
                        const std::string& x_title, std::span<const Estimate> costs,
                        Attachments& attachments) {
  const ScatterPlot plot = FrontPlot(analysis, x_title, costs);
  std::vector<std::string> front;
  for (const ScatterPlot::Point& point : plot.points) {
    if (point.on_front) front.push_back(NameWithRemarks(analysis, point.style));
  }
  if (front.empty()) return "";
  return attachments.AddFigure("front_" + name, Draw(plot),
                               std::format("On the front: {}.", SomeOf(front)));
}

std::string FrontPart(const StudyAnalysis& analysis, Attachments& attachments) {
  constexpr size_t kMostUnfolded = 2;
  std::vector<std::string> figures;
  for (const Metric cost : kFrontCosts) {
    const MetricDisplay display = analysis.Display(cost);
    std::vector<Estimate> means = MeansOf(analysis.overall, cost);
    for (Estimate& mean : means) mean = display.Mean(mean);
    figures.push_back(FrontFigure(
        analysis, std::string(cost.info().name),
        display.Title() + (IsDetectionMetric(cost) ? " per shadow run" : " per closed-loop run"),
        means, attachments));
  }
  if (!analysis.cpu_seconds.empty())
    figures.push_back(FrontFigure(analysis, "time", "CPU seconds per closed-loop run",
                                  analysis.cpu_seconds, attachments));
  std::erase(figures, "");
  if (figures.empty()) return "";
  const size_t shown = std::min(figures.size(), kMostUnfolded);
  const std::string rest = SideBySide(Join(std::span(figures).subspan(shown), ""));
  return Note(
             "The lower left corner is best. Filled markers form the Pareto front: no other "
             "contender has as low a mean on both axes and a lower one on either. Where the 95% "
             "bars overlap, more seeds may change it. Contenders in one frame lie on one point.") +
         SideBySide(Join(std::span(figures).first(shown), "")) +
         (rest.empty() ? "" : Folded("Other costs", rest));
}

// The one value of all the points that the plot has, or absent if they differ.
std::optional<std::string> FlatValue(const LinePlot& plot) {
  std::optional<double> value;
  for (const Series& series : plot.series) {
    for (const Estimate& point : series.points) {
      if (!point.mean) continue;
      if (value && !EqualButForRounding(*value, *point.mean)) return std::nullopt;
      value = point.mean;
    }
  }
  if (!value) return "undefined";
  return plot.shares ? Percent(value) : ShortNumber(value);
}

std::string CurveIntroduction(const StudyAnalysis& analysis, const Curve& curve) {
  const auto sentences = Transformed(curve.crossovers, [&](const Crossover& crossover) {
    return Enclose(
        "p", Element("b", "Crossover. ") + Escaped(CrossoverSentence(analysis, curve, crossover)));
  });
  std::string note =
      sentences.empty() && analysis.order.size() > 1
          ? "No two contenders clearly change places. Curves that cross may need more seeds. "
          : "";
  if (analysis.FactorOf(curve).tuned)
    note += "Rings mark the levels that tuning chose, on other seeds than these. ";
  if (curve.slices.size() > kMostLevelsDrawn)
    note += std::format("Only {} of {} levels are drawn. ", kMostLevelsDrawn, curve.slices.size());
  return Element("h3", FactorTitle(analysis.FactorOf(curve))) +
         FewThenMore(sentences, sentences.size()) +
         Note(absl::StripAsciiWhitespace(note + LimitsOfCurve(analysis, curve)));
}

std::string CurvePart(const StudyAnalysis& analysis, const Curve& curve, Attachments& attachments) {
  const Factor& factor = analysis.FactorOf(curve);
  const std::string stem = "factor_" + NumberedName(curve.axis.factor, factor.name);
  std::string shown;
  std::string folded;
  std::vector<std::string> flat;
  for (const Metric metric : analysis.detailed) {
    const LinePlot plot = MeansPlot(analysis, curve, metric);
    if (const std::optional<std::string> value = FlatValue(plot)) {
      flat.push_back(std::format("{} is {}", plot.y_title, *value));
      continue;
    }
    const bool leads = metric == analysis.primary || metric == Metric("arrival_rate");
    const std::string caption = Direction(metric) + GapsInCurve(analysis, curve, metric);
    (leads ? shown : folded) +=
        attachments.AddFigure(std::format("{}_{}", stem, metric.info().name), Draw(plot), caption);
    if (metric != analysis.primary || analysis.order.size() == 1) continue;
    shown += attachments.AddFigure(stem + "_difference", Draw(LeadsPlot(analysis, curve)),
                                   std::format("Each contender minus {}, seed by seed. {}",
                                               analysis.Quoted(analysis.reference), caption));
  }
  Table table = PrimaryBySlice(analysis, FactorTitle(factor), curve.slices);
  table.caption += LimitsOfCurve(analysis, curve) + GapsInCurve(analysis, curve, analysis.primary);
  const std::string levels =
      curve.level_differences.empty()
          ? ""
          : attachments.AddTable(stem + "_levels", LevelDifferences(analysis, curve));
  return CurveIntroduction(analysis, curve) + SideBySide(shown) + levels +
         Note(flat.empty() ? "" : "For all contenders at every level, " + ListInWords(flat) + ".") +
         (folded.empty() ? "" : Folded("Other metrics", SideBySide(folded))) +
         Folded("The means as a table", attachments.AddTable(stem, table));
}

std::string CurvesPart(const StudyAnalysis& analysis, Attachments& attachments) {
  if (analysis.curves.empty()) return "";
  std::string html = Note(
      "Means per run over the other factors and the scenarios, with 95% intervals. Markers are set "
      "slightly apart sideways, so that equal values show." +
      std::string(analysis.drawn.size() < analysis.order.size()
                      ? " Only the baseline and the best contenders are drawn."
                      : ""));
  for (const Curve& curve : analysis.curves) html += CurvePart(analysis, curve, attachments);
  return html;
}

std::string CombinationsPart(const StudyAnalysis& analysis, Attachments& attachments) {
  if (analysis.local_winners.empty()) return "";
  const std::string leader = analysis.Quoted(analysis.leader());
  const Table table = OtherWinners(analysis);
  if (table.rows.empty())
    return Element("p", std::format("{} ranks first at every combination of factors.", leader));
  const std::vector<const LocalWinner*> upsets = ClearUpsets(analysis);
  return Element("p", upsets.empty()
                          ? std::format("Others rank first at some combinations of factors, but "
                                        "none is clearly better than {} there.",
                                        leader)
                          : UpsetSentence(analysis, *upsets.front())) +
         attachments.AddTable("winners", table);
}

std::string FamiliesPart(const StudyAnalysis& analysis, Attachments& attachments) {
  constexpr size_t kMostTabled = 30;
  if (analysis.families.size() < 2) return "";
  std::string html =
      attachments.AddTable("families", PrimaryBySlice(analysis, "family", analysis.families));
  for (size_t i = 0; i < std::min(analysis.families.size(), kMostTabled); ++i) {
    const Slice& family = analysis.families[i];
    html += Folded(family.label, attachments.AddTable("family_" + NumberedName(i, family.label),
                                                      FamilyMeans(analysis, family)));
  }
  return html + Note(analysis.families.size() > kMostTabled
                         ? "tables/means.csv has the other families."
                         : "");
}

std::string DiagnosesPart(const StudyAnalysis& analysis, Attachments& attachments) {
  if (analysis.diagnoses.empty()) {
    return Element(
        "p",
        "No symptom shows clearly. The report looks for shorter but costlier paths, for hazards "
        "missed by a strategy that flags others, and for completions that fall while the queue "
        "grows.");
  }
  std::string html;
  for (const Diagnosis& diagnosis : analysis.diagnoses) {
    html +=
        Element("h3", diagnosis.symptom) +
        Element("p", std::format("The likely cause is {}. {}", diagnosis.cause, diagnosis.advice));
    html +=
        attachments.AddTable(std::format("diagnosis_{}", diagnosis.code), EvidenceFor(diagnosis));
  }
  return html;
}

std::string MetricsPart(const StudyAnalysis& analysis) {
  std::string html;
  for (const std::vector<Metric>& group : MetricsByGroup()) {
    const Table table = MetricMeans(analysis, group);
    html += Folded(std::format("{}, from the {} runs", GroupTitle(group[0].info().group),
                               IsDetectionMetric(group[0]) ? "shadow" : "closed-loop"),
                   TableHtml(table, "metrics"));
  }
  return html;
}

std::string NotesPart(const StudyAnalysis& analysis) {
  std::string html;
  for (const std::string& note : StudyNotes(analysis)) html += Note(note);
  return html;
}

std::string DataPart(const StudyAnalysis& analysis) {
  const auto row = [](std::string_view file, std::string_view contents) {
    return Enclose("tr", Enclose("th", std::format(R"(<a href="{0}">{0}</a>)", file)) +
                             Element("td", contents));
  };
  std::string rows = row("runs.csv", "Every closed-loop run") +
                     row("shadow.csv", "Every strategy in every shadow run");
  if (!analysis.first_runs().cpu_seconds.empty()) rows += row("timings.csv", "Measured times");
  for (const CsvTable& table : CsvTablesOf(analysis))
    rows += row(std::format("tables/{}.csv", table.name), table.contents);
  rows += row("summary.json", "The ranking and the statistics, for programs") +
          row("manifest.json", "What is needed to make the runs again");
  return Note("These files keep each metric's own unit: ticks, microseconds and fractions.") +
         ScrollingTable("", rows, "plain");
}

}  // namespace

std::string StudyPage(const StudyAnalysis& analysis, Attachments& attachments) {
  std::string contents;
  std::string body;
  const auto add = [&](std::string_view id, std::string_view title, const std::string& html) {
    if (html.empty()) return;
    contents += std::format(R"(<a href="#{}">{}</a> )", id, title);
    body += std::format(R"(<div id="{}">{}</div>)", id,
                        Section(title, html, id == "failures" ? "alert" : ""));
  };
  add("failures", "Failures and missing runs", FailuresPart(analysis, attachments));
  add("results", "Ranking",
      attachments.AddTable("results", RankingTable(analysis, Intervals::kShown)) +
          NotesPart(analysis));
  add("price", "The price of work", PricesPart(analysis, attachments));
  add("differences", "Paired differences", DifferencesPart(analysis, attachments));
  add("work", "Work, in closed-loop runs", WorkPart(analysis, attachments));
  add("detection", "Detection, in shadow runs",
      attachments.AddTable("detection", DetectionTable(analysis, Intervals::kShown)));
  add("front", "Shadow misses against closed-loop work", FrontPart(analysis, attachments));
  add("factors", "Factors", CurvesPart(analysis, attachments));
  add("combinations", "Combinations of factors", CombinationsPart(analysis, attachments));
  add("families", "Families", FamiliesPart(analysis, attachments));
  if (!analysis.tuning.reasons.empty())
    add("tuning", "Tuning", attachments.AddTable("tuning", TunedLevels(analysis)));
  add("diagnoses", "Diagnoses", DiagnosesPart(analysis, attachments));
  if (!analysis.is_sweep()) add("map", "The map", MapPicture(analysis.first_runs().scene));
  add("metrics", "All metrics", MetricsPart(analysis));
  add("data", "Data files", DataPart(analysis));
  add("method", "Method and manifest", MethodAndManifest(analysis));
  return Page(
      analysis.study->name + (analysis.is_sweep() ? ": Foothold study" : ": Foothold comparison"),
      Enclose("header", Lead(analysis) + Enclose("nav", contents)) + '\n' + body);
}

}  // namespace foothold::reports
