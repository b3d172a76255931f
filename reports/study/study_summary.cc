#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <map>
#include <string>
#include <utility>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/study/csv_tables.h"
#include "reports/study/prose.h"
#include "reports/study/report.h"

namespace foothold::reports {
namespace {

const char* ModeName(bool shadow) { return shadow ? "shadow" : "closed_loop"; }

Json FailuresToJson(const StudyAnalysis& analysis) {
  Json list = Json::array();
  for (const Failure& failure : analysis.failures) {
    list.push_back({{"strategy", failure.strategy},
                    {"mode", ModeName(failure.shadow)},
                    {"seed", std::to_string(failure.seed)},
                    {"status", StatusName(failure.status)},
                    {"reasons", failure.reasons}});
  }
  return list;
}

Json EstimateToJson(const Estimate& estimate, const Coverage& coverage) {
  return {{"runs", coverage.values},
          {"mean", NumberOrNull(estimate.mean)},
          {"low", NumberOrNull(estimate.low())},
          {"high", NumberOrNull(estimate.high())}};
}

// Why a contender is behind the nearest one of a better rank. Empty for the first rank.
Json BehindToJson(const StudyAnalysis& analysis, const Place& place) {
  const auto first_of_rank = static_cast<size_t>(place.rank - 1);
  if (first_of_rank == 0) return Json::array();
  const Gap gap = analysis.GapAbove(first_of_rank);
  const Json behind = {
      {"cause", gap == Gap::kFailedRuns  ? "failed_runs"
                : gap == Gap::kUndefined ? "undefined"
                : gap == Gap::kClear     ? "clearly_worse"
                                         : "unclear"},
      {"metric", gap == Gap::kFailedRuns ? Json() : Json(analysis.primary.info().name)},
      {"rival", analysis.Name(analysis.order[first_of_rank - 1])}};
  return Json::array({behind});
}

Json PlaceToJson(const StudyAnalysis& analysis, const Place& place) {
  Json object = {{"rank", place.rank},
                 {"strategy", analysis.Name(place.strategy)},
                 {"failed_runs", place.failed_runs},
                 {"notes", analysis.remarks[place.strategy]},
                 {"behind", BehindToJson(analysis, place)}};
  for (const Metric metric : {Metric("score"), Metric("efficiency"), Metric("work")})
    object[metric.info().name] = NumberOrNull(analysis.overall.Mean(place.strategy, metric).mean);
  for (const MetricSummary& summary : analysis.overall.metrics) {
    const auto& [estimate, coverage] = summary.means[place.strategy];
    Json& entry = object["metrics"][summary.metric.info().name] =
        EstimateToJson(estimate, coverage);
    entry["mode"] = ModeName(IsDetectionMetric(summary.metric));
    if (estimate.mean == 0.0) entry["zero_event_bound"] = ZeroEventBound(coverage.fewest_seeds);
  }
  return object;
}

Json PairsToJson(const StudyAnalysis& analysis) {
  Json list = Json::array();
  for (size_t i = 0; i < analysis.tested.size(); ++i) {
    for (const auto& [places, differences] : analysis.pairs) {
      const std::string& ahead = analysis.Name(analysis.order[places.first]);
      const std::string& behind = analysis.Name(analysis.order[places.second]);
      const auto& [lead, coverage] = differences[i];
      const bool gain = IsGain(analysis.tested[i], lead.estimate.mean);
      list.push_back({{"metric", analysis.tested[i].info().name},
                      {"strategy", behind},
                      {"baseline", ahead},
                      {"difference", EstimateToJson(lead.estimate, coverage)},
                      {"p", lead.p},
                      {"holm_p", lead.holm_p},
                      {"clear", lead.clear()},
                      {"better", lead.clear() ? Json(gain ? behind : ahead) : Json()}});
    }
  }
  return list;
}

Json PriceRangesToJson(const StudyAnalysis& analysis) {
  Json list = Json::array();
  for (const PriceRange& range : analysis.prices.ranges) {
    Json entry = {{"from", range.from}, {"to", range.to}};
    for (const size_t winner : range.winners) entry["strategies"].push_back(analysis.Name(winner));
    list.push_back(std::move(entry));
  }
  return list;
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
      for (const Measurement& evidence : found.evidence) {
        entry["evidence"].push_back({{"quantity", evidence.quantity},
                                     {"tested", evidence.tested},
                                     {"subject", evidence.subject},
                                     {"reference", evidence.reference},
                                     {"difference", NumberOrNull(evidence.difference.mean)},
                                     {"low", NumberOrNull(evidence.difference.low())},
                                     {"high", NumberOrNull(evidence.difference.high())}});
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
    factors.push_back({{"name", factor.name},
                       {"levels", factor.levels},
                       {"tuned", factor.tuned},
                       {"unit", factor.unit}});
  for (const Curve& curve : analysis.curves) {
    Json& factor = factors[curve.axis.factor];
    factor["conditions_left_out"] = curve.axis.left_out;
    factor["unbalanced_metrics"] =
        Transformed(curve.unbalanced, [](Metric m) { return m.info().name; });
  }
  return {{"study", study.name},
          {"baseline", analysis.Name(analysis.reference)},
          {"primary_metric", analysis.primary.info().name},
          {"strategies", analysis.first_runs().strategies},
          {"tuning_seeds", SeedsToJson(study.conditions.front().tuning.seeds)},
          {"factors", factors},
          {"planned_runs", analysis.planned_runs}};
}

Json SummaryToJson(const StudyAnalysis& analysis) {
  const std::vector<double>& prices = analysis.work_prices;
  Json summary = {{"finding", Join(StudyFinding(analysis), " ")},
                  {"notes", StudyNotes(analysis)},
                  {"ranked_by", Json::array({analysis.primary.info().name})},
                  {"work_price", prices.size() == 1 ? Json(prices.front()) : Json()},
                  {"winners_by_price", PriceRangesToJson(analysis)},
                  {"pairs", PairsToJson(analysis)},
                  {"shadow_driver", analysis.first_runs().driver},
                  {"seeds", SeedsToJson(analysis.first_runs().seeds)},
                  {"diagnoses", DiagnosesToJson(analysis)},
                  {"fronts", FrontsToJson(analysis)},
                  {"intervals", "student"}};
  for (const Place& place : analysis.ranking)
    summary["ranking"].push_back(PlaceToJson(analysis, place));
  summary.update(analysis.is_sweep() ? SweepToJson(analysis)
                                     : Json{{"scenario", analysis.first_runs().scenario},
                                            {"failures", FailuresToJson(analysis)}});
  return summary;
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
  for (const CsvTable& table : CsvTablesOf(analysis)) {
    const std::string name(table.name);
    const TidyRows rows = table.rows(analysis);
    files.push_back({"tables/" + name + ".csv", rows.csv()});
    if (table.in_summary) members[name] = rows.JsonArray();
  }
  files.push_back({"summary.json", DocumentOf(SummaryToJson(analysis), std::move(members))});
  return files;
}

}  // namespace foothold::reports
