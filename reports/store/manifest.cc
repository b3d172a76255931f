#include "reports/store/manifest.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "reports/store/inputs_json.h"
#include "reports/store/json_reader.h"
#include "reports/store/result_folder.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

Json ConditionToJson(const StudyRuns& study, const Condition& condition) {
  Json levels = Json::array();
  for (size_t factor = 0; factor < study.factors.size(); ++factor)
    levels.push_back(StoredText(study.factors[factor].levels[condition.levels[factor]]));
  Json object = {{"scenario", StoredText(condition.runs.scenario)},
                 {"rerun",
                  {{"scenario", StoredTexts(condition.rerun.scenario)},
                   {"strategies", StoredTexts(condition.rerun.strategies)},
                   {"driver", StoredText(condition.rerun.driver)}}},
                 {"scenario_description", StoredText(condition.runs.description)},
                 {"family", StoredText(condition.family)},
                 {"levels", levels},
                 {"resolved_scenario", StoredText(condition.runs.manifest.resolved_scenario)}};
  if (condition.runs.work_price) object["work_price"] = *condition.runs.work_price;
  if (condition.runs.tick_rate_hz) object["tick_rate_hz"] = *condition.runs.tick_rate_hz;
  for (const ContenderNotes& notes : condition.runs.notes) {
    object["notes"].push_back({{"differences", StoredTexts(notes.differences)},
                               {"work_is_lower_bound", notes.work_is_lower_bound}});
  }
  WriteInputs(condition.runs.manifest.inputs, object);
  return object;
}

Json ManifestToJson(const StudyRuns& study) {
  const Condition& first = study.conditions.front();
  const Manifest& build = first.runs.manifest;
  const bool compare = study.kind == StudyRuns::Kind::kCompare;
  Json object = {
      {"format", kResultFormat},
      {"kind", compare ? "compare" : "sweep"},
      {"name", StoredText(study.name)},
      {"description", StoredText(study.description)},
      {"resolved_study", StoredText(study.resolved_study)},
      {"factors", Json::array()},
      {"strategies", StoredTexts(first.runs.strategies)},
      {"baseline", StoredText(first.runs.strategies[study.baseline])},
      {"primary_metric", study.primary_metric ? Json(study.primary_metric->info().name) : Json()},
      {"shadow_driver", StoredText(first.runs.driver)},
      {"seeds", SeedsToJson(first.runs.seeds)},
      {"tuning_seeds", SeedsToJson(first.tuning.seeds)},
      {"version", StoredText(build.version)},
      {"commit", StoredText(build.commit)},
      {"source_digest", StoredText(study.source_digest)},
      {"compiler", StoredText(build.compiler)},
      {"mujoco_version", StoredText(build.mujoco_version)},
      {"platform", StoredText(build.platform)}};
  for (const Factor& factor : study.factors) {
    object["factors"].push_back({{"name", StoredText(factor.name)},
                                 {"levels", StoredTexts(factor.levels)},
                                 {"tuned", factor.tuned}});
    if (!factor.unit.empty()) object["factors"].back()["unit"] = StoredText(factor.unit);
  }
  if (compare) {
    object.update(ConditionToJson(study, first));
    object["ranked_by"].push_back(RankedMetric(study).info().name);
    return object;
  }
  for (const Condition& condition : study.conditions)
    object["conditions"].push_back(ConditionToJson(study, condition));
  return object;
}

template <typename Item>
std::vector<Item> Distinct(std::vector<Item> items, const JsonField& field, bool may_be_empty) {
  if (items.empty() && !may_be_empty) field.Refuse("must not be empty");
  if (std::set<Item>(items.begin(), items.end()).size() != items.size())
    field.Refuse("holds the same thing twice");
  return items;
}

std::vector<uint64_t> ReadSeeds(const JsonField& field, bool may_be_empty) {
  std::vector<uint64_t> seeds;
  for (const JsonField& item : field.Items()) seeds.push_back(item.Seed());
  return Distinct(std::move(seeds), field, may_be_empty);
}

std::vector<Factor> ReadFactors(const JsonField& field) {
  std::vector<Factor> factors;
  std::vector<std::string> names;
  for (const JsonField& item : field.Items()) {
    names.push_back(item["name"].Text());
    // A later release may give a metric the name of a stored factor. The factor keeps the column.
    if (IsResultColumn(names.back()) && !Metric::Find(names.back()))
      item["name"].Refuse("is the name of another column");
    factors.push_back({names.back(), Distinct(item["levels"].Texts(), item["levels"], false),
                       item["tuned"].Flag(), item.Has("unit") ? item["unit"].Text() : ""});
  }
  Distinct(std::move(names), field, true);
  return factors;
}

std::optional<Metric> ReadPrimaryMetric(const JsonField& field, StudyRuns::Kind kind) {
  if (field.IsNull() && kind == StudyRuns::Kind::kCompare) return std::nullopt;
  const std::optional<Metric> metric = Metric::Find(field.Text());
  if (metric && metric->info().better != Better::kNeither) return metric;
  field.Refuse("is no metric that this release can rank by");
  return std::nullopt;
}

// A folder from a release that had no score has none of these.
void ReadScoring(const JsonField& field, ComparisonRuns& runs) {
  if (field.Has("work_price")) runs.work_price = field["work_price"].Number();
  if (runs.work_price.value_or(0) < 0) field["work_price"].Refuse("must not be negative");
  if (field.Has("tick_rate_hz")) runs.tick_rate_hz = field["tick_rate_hz"].Number();
  if (runs.tick_rate_hz.value_or(1) < 1) field["tick_rate_hz"].Refuse("must be at least 1");
  if (!field.Has("notes")) return;
  for (const JsonField& item : field["notes"].Items())
    runs.notes.push_back({item["differences"].Texts(), item["work_is_lower_bound"].Flag()});
  if (runs.notes.size() != runs.strategies.size())
    field["notes"].Refuse("must have one for each strategy");
}

// `blank` has what all conditions share.
Condition ReadCondition(const JsonField& field, const std::vector<Factor>& factors,
                        Condition blank) {
  blank.family = field["family"].Text();
  for (ComparisonRuns* runs : {&blank.runs, &blank.tuning}) {
    runs->scenario = field["scenario"].Text();
    runs->description = field["scenario_description"].Text();
    runs->manifest.resolved_scenario = field["resolved_scenario"].Text();
    ReadScoring(field, *runs);
    runs->manifest.inputs = ReadInputs(field);
  }
  if (field.Has("rerun")) {
    const JsonField rerun = field["rerun"];
    blank.rerun = {rerun["scenario"].Texts(), rerun["strategies"].Texts(), rerun["driver"].Text()};
    const size_t strategies = blank.rerun.strategies.size();
    if (strategies != 0 && strategies != blank.runs.strategies.size())
      rerun["strategies"].Refuse("must have one for each strategy, or none");
  }
  const std::vector<JsonField> levels = field["levels"].Items();
  if (levels.size() != factors.size()) field["levels"].Refuse("must have one for each factor");
  for (size_t i = 0; i < std::min(levels.size(), factors.size()); ++i)
    blank.levels.push_back(levels[i].OneOf(factors[i].levels));
  return blank;
}

Condition ReadWhatConditionsShare(const JsonField& root) {
  Condition blank;
  blank.runs = {.strategies = Distinct(root["strategies"].Texts(), root["strategies"], false),
                .driver = root["shadow_driver"].Text(),
                .manifest = {root["version"].Text(), root["commit"].Text(), root["compiler"].Text(),
                             root["mujoco_version"].Text(), root["platform"].Text()}};
  blank.tuning = blank.runs;
  blank.runs.seeds = ReadSeeds(root["seeds"], false);
  blank.tuning.seeds = ReadSeeds(root["tuning_seeds"], true);
  return blank;
}

}  // namespace

std::string ManifestText(const StudyRuns& study) { return JsonText(ManifestToJson(study)); }

Result<StudyRuns> ReadManifest(std::string_view text, const std::string& file) {
  JsonDocument document(text, file);
  document.RequireFormat(kResultFormat);
  const JsonField root = document.root();
  const bool compare = root["kind"].OneOf(std::vector<std::string>{"compare", "sweep"}) == 0;
  const Condition blank = ReadWhatConditionsShare(root);
  StudyRuns study = {.kind = compare ? StudyRuns::Kind::kCompare : StudyRuns::Kind::kSweep,
                     .name = root["name"].Text(),
                     .description = root["description"].Text(),
                     .resolved_study = root["resolved_study"].Text(),
                     .factors = ReadFactors(root["factors"]),
                     .baseline = root["baseline"].OneOf(blank.runs.strategies),
                     .source_digest = root["source_digest"].Text()};
  study.primary_metric = ReadPrimaryMetric(root["primary_metric"], study.kind);

  const std::vector<JsonField> conditions =
      compare ? std::vector<JsonField>{root} : root["conditions"].Items();
  const size_t seeds = blank.runs.seeds.size() + blank.tuning.seeds.size();
  if (conditions.empty()) root["conditions"].Refuse("must not be empty");
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  if (seeds * blank.runs.strategies.size() > kMostStoredRuns / conditions.size())
    root.Refuse(std::format("the plan is past the limit of {} runs", kMostStoredRuns));

  std::set<std::pair<std::string, std::vector<size_t>>> seen;
  for (const JsonField& field : conditions) {
    FOOTHOLD_RETURN_IF_ERROR(document.status());
    const Condition& condition =
        study.conditions.emplace_back(ReadCondition(field, study.factors, blank));
    if (!seen.emplace(condition.runs.scenario, condition.levels).second)
      field.Refuse("has the scenario and levels of an earlier condition");
  }
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  return study;
}

std::vector<std::string> ManifestDifferences(const StudyRuns& a, const StudyRuns& b) {
  Json ours = ManifestToJson(a);
  ours.erase("rerun");      // A compare is the same one by whatever path its scenario was named.
  ours.erase("ranked_by");  // It follows from the runs, which a plan lacks.
  const Json theirs = ManifestToJson(b);
  std::vector<std::string> keys;
  for (auto item = ours.begin(); item != ours.end(); ++item) {
    if (theirs.contains(item.key()) && theirs.at(item.key()) != *item) keys.push_back(item.key());
  }
  return keys;
}

}  // namespace foothold::reports
