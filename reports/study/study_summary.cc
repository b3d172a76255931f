#include "reports/study/study_summary.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <map>
#include <string>
#include <utility>

#include "reports/json.h"
#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/study/prose.h"
#include "reports/summary.h"
#include "reports/tables/tidy.h"
#include "reports/text.h"

namespace foothold::reports {
namespace {

using Number = std::optional<double>;

Number Low(const Estimate& e) { return e.interval ? Number(e.interval->low) : std::nullopt; }
Number High(const Estimate& e) { return e.interval ? Number(e.interval->high) : std::nullopt; }
template <typename Integer>
Number Count(Integer count) {
  return static_cast<double>(count);
}

// `visit` takes what the slice is of, the factor's name if any, and the slice.
template <typename Visit>
void ForEachSlice(const StudyAnalysis& analysis, const Visit& visit) {
  visit("all", "", analysis.overall);
  for (const Slice& family : analysis.families) visit("family", "", family);
  for (const Curve& curve : analysis.curves) {
    for (const Slice& slice : curve.slices) visit("factor", analysis.FactorOf(curve).name, slice);
  }
}

TidyRows MeanRows(const StudyAnalysis& analysis) {
  TidyRows rows = {
      "scope", "factor",     "level", "strategy",     "metric",          "mean", "low", "high",
      "seeds", "conditions", "runs",  "planned_runs", "zero_event_bound"};
  std::map<int, double> bounds;
  const auto bound_of = [&](const PooledMean& mean) -> Number {
    if (mean.estimate.mean != 0.0) return std::nullopt;
    const auto [entry, is_new] = bounds.try_emplace(mean.coverage.fewest_seeds);
    if (is_new) entry->second = ZeroEventBound(entry->first);
    return entry->second;
  };
  ForEachSlice(analysis, [&](std::string_view scope, std::string_view factor, const Slice& slice) {
    for (const MetricSummary& summary : slice.metrics) {
      for (const size_t strategy : analysis.order) {
        const auto& [estimate, coverage] = summary.means[strategy];
        rows.Add({scope, factor, slice.label, analysis.Name(strategy), summary.metric.info().name,
                  estimate.mean, Low(estimate), High(estimate), Count(estimate.count),
                  Count(coverage.settings), Count(coverage.values),
                  Count(analysis.PlannedRunsIn(slice)), bound_of(summary.means[strategy])});
      }
    }
  });
  return rows;
}

TidyRows DifferenceRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"scope",        "factor", "level",  "strategy", "baseline",   "metric",
                   "difference",   "low",    "high",   "seeds",    "conditions", "runs",
                   "planned_runs", "p",      "holm_p", "clear",    "verdict"};
  ForEachSlice(analysis, [&](std::string_view scope, std::string_view factor, const Slice& slice) {
    for (const MetricSummary& summary : slice.metrics) {
      for (const size_t strategy : analysis.order) {
        if (summary.differences.empty() || strategy == analysis.reference) continue;
        const auto& [lead, coverage] = summary.differences[strategy];
        const Estimate& estimate = lead.estimate;
        const std::string_view verdict = !lead.clear                             ? "unclear"
                                         : IsGain(summary.metric, estimate.mean) ? "better"
                                                                                 : "worse";
        rows.Add({scope, factor, slice.label, analysis.Name(strategy),
                  analysis.Name(analysis.reference), summary.metric.info().name, estimate.mean,
                  Low(estimate), High(estimate), Count(estimate.count), Count(coverage.settings),
                  Count(coverage.values), Count(analysis.PlannedRunsIn(slice)),
                  Number(lead.significance.p), Number(lead.significance.holm_p), lead.clear,
                  verdict});
      }
    }
  });
  return rows;
}

TidyRows CrossoverRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"factor", "metric", "strategy", "rival", "better_at", "worse_at", "holm_p"};
  for (const Curve& curve : analysis.curves) {
    for (const Crossover& found : curve.crossovers) {
      rows.Add({analysis.FactorOf(curve).name, found.metric.info().name, analysis.Name(found.first),
                analysis.Name(found.second), curve.slices[found.from].label,
                curve.slices[found.to].label, Number(found.holm_p)});
    }
  }
  return rows;
}

TidyRows TuningRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"strategy", "factor", "level", "reason"};
  const std::vector<Factor>& factors = analysis.study->factors;
  for (const size_t strategy : analysis.order) {
    for (size_t i = 0; i < factors.size(); ++i) {
      if (!factors[i].tuned) continue;
      rows.Add({analysis.Name(strategy), factors[i].name,
                factors[i].levels[analysis.tuning.chosen[strategy][i]],
                analysis.tuning.reasons[strategy]});
    }
  }
  return rows;
}

TidyRows FailureRows(const StudyAnalysis& analysis) {
  TidyRows rows = {"condition", "strategy", "mode", "tuning", "seed", "status", "reason"};
  for (const Failure& failure : analysis.failures) {
    rows.Add({failure.condition, failure.strategy,
              std::string_view(failure.shadow ? "shadow" : "closed_loop"), failure.tuning,
              std::to_string(failure.seed), StatusName(failure.status),
              Join(failure.reasons, "; ")});
  }
  return rows;
}

Json DiagnosesToJson(const StudyAnalysis& analysis) {
  Json list = Json::array();
  for (const Diagnosis& diagnosis : analysis.diagnoses) {
    Json object = {{"code", diagnosis.code},
                   {"symptom", diagnosis.symptom},
                   {"cause", diagnosis.cause},
                   {"advice", diagnosis.advice}};
    for (const DiagnosedCase& found : diagnosis.cases) {
      Json entry = {{"strategy", analysis.Name(found.strategy)},
                    {"subject", found.subject},
                    {"reference", found.reference},
                    {"holm_p", found.holm_p}};
      for (const Evidence& evidence : found.evidence) {
        entry["evidence"].push_back({{"quantity", evidence.quantity},
                                     {"tested", evidence.tested},
                                     {"subject", evidence.subject},
                                     {"reference", evidence.reference},
                                     {"difference", NumberOrNull(evidence.difference.mean)},
                                     {"low", NumberOrNull(Low(evidence.difference))},
                                     {"high", NumberOrNull(High(evidence.difference))}});
      }
      object["cases"].push_back(std::move(entry));
    }
    list.push_back(std::move(object));
  }
  return list;
}

Json FrontsToJson(const StudyAnalysis& analysis) {
  Json fronts;
  for (const Metric cost : kFrontCosts) {
    const std::vector<bool> on_front =
        ParetoFront(MeansOf(analysis.overall, cost), MeansOf(analysis.overall, "missed"));
    Json& names = fronts[cost.info().name] = Json::array();
    for (const size_t strategy : analysis.order) {
      if (on_front[strategy]) names.push_back(analysis.Name(strategy));
    }
  }
  return fronts;
}

Json SweepToJson(const StudyAnalysis& analysis) {
  const StudyRuns& study = *analysis.study;
  Json factors = Json::array();
  for (const Factor& factor : study.factors)
    factors.push_back({{"name", factor.name}, {"levels", factor.levels}, {"tuned", factor.tuned}});
  for (const Curve& curve : analysis.curves) {
    Json& factor = factors[curve.ladder.factor];
    factor["conditions_left_out"] = curve.ladder.left_out;
    Json& unbalanced = factor["unbalanced_metrics"] = Json::array();
    for (const Metric metric : curve.unbalanced) unbalanced.push_back(metric.info().name);
  }
  return {{"study", study.name},
          {"finding", Join(StudyFinding(analysis), " ")},
          {"notes", StudyNotes(analysis)},
          {"baseline", analysis.Name(analysis.reference)},
          {"primary_metric", analysis.primary.info().name},
          {"strategies", analysis.first_runs().strategies},
          {"shadow_driver", analysis.first_runs().driver},
          {"seeds", SeedsToJson(analysis.first_runs().seeds)},
          {"tuning_seeds", SeedsToJson(study.conditions.front().tuning.seeds)},
          {"factors", factors},
          {"planned_runs", analysis.planned_runs}};
}

// As JsonText gives it, but with the failures first. The `members` are text already.
std::string DocumentOf(const Json& object, std::map<std::string, std::string> members) {
  for (const auto& item : object.items()) {
    std::string text = JsonText(item.value());
    text.pop_back();
    members[item.key()] = absl::StrReplaceAll(text, {{"\n", "\n  "}});
  }
  std::string document = "{\n  \"failures\": " + members["failures"];
  for (const auto& [key, text] : members) {
    if (key != "failures") absl::StrAppend(&document, ",\n  \"", key, "\": ", text);
  }
  document += "\n}\n";
  return document;
}

}  // namespace

std::vector<OutputFile> SummaryFiles(const StudyAnalysis& analysis) {
  std::vector<OutputFile> files;
  std::map<std::string, std::string> members;
  const auto add = [&](const std::string& name, const TidyRows& rows) {
    files.push_back({"tables/" + name + ".csv", rows.csv()});
    if (!analysis.comparison) members[name] = rows.JsonArray();  // A comparison has its own keys.
  };
  add("means", MeanRows(analysis));
  add("differences", DifferenceRows(analysis));
  if (!analysis.comparison) {
    add("crossovers", CrossoverRows(analysis));
    add("tuning", TuningRows(analysis));
    add("failures", FailureRows(analysis));
  }
  Json summary =
      analysis.comparison ? ComparisonToJson(*analysis.comparison) : SweepToJson(analysis);
  summary["diagnoses"] = DiagnosesToJson(analysis);
  summary["fronts"] = FrontsToJson(analysis);
  summary["intervals"] = analysis.method == IntervalMethod::kBootstrap ? "bootstrap" : "skewness";
  files.push_back({"summary.json", DocumentOf(summary, std::move(members))});
  return files;
}

}  // namespace foothold::reports
