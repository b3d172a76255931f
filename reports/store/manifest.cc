#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <utility>

#include "reports/format/transformed.h"
#include "reports/store/json_files.h"
#include "reports/store/result_folder.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {

template <typename Item>
static void RequireDistinct(const JsonField& json, const std::vector<Item>& items) {
  json.Require(std::set<Item>(items.begin(), items.end()).size() == items.size(),
               "holds the same value twice");
}

// A list of at least one value, and no value twice.
template <typename Item>
static void MapSet(const JsonField& json, std::vector<Item>& items) {
  MapJson(json, items);
  json.Require(!items.empty(), "must not be empty");
  RequireDistinct(json, items);
}

static void MapJson(const JsonField& json, InputFile& file) {
  json.Field("name", file.name).Hash("digest", file.digest).Optional("text", file.text);
}

void MapJson(const JsonField& json, Inputs& inputs) {
  json.Field("defaults", inputs.defaults).Field("files", inputs.files);
}

void MapBuild(const JsonField& json, Manifest& build) {
  json.Field("version", build.version)
      .Field("commit", build.commit)
      .Field("compiler", build.compiler)
      .Field("mujoco_version", build.mujoco_version)
      .Field("platform", build.platform)
      .Added("hash_version", build.hash_version);
}

static void MapJson(const JsonField& json, Factor& factor) {
  json.Field("name", factor.name).Field("tuned", factor.tuned).Optional("unit", factor.unit);
  // A later release may give a metric the name of a stored factor. The factor keeps the column.
  json["name"].Require(!IsResultColumn(factor.name) || Metric::Find(factor.name),
                       "is the name of another column");
  MapSet(json["levels"], factor.levels);
}

static void MapJson(const JsonField& json, ContenderNotes& notes) {
  json.Field("differences", notes.differences)
      .Field("work_is_lower_bound", notes.work_is_lower_bound);
}

static void MapJson(const JsonField& json, RerunArguments& rerun) {
  json.Field("scenario", rerun.scenario)
      .Field("strategies", rerun.strategies)
      .Field("driver", rerun.driver);
}

// Null for a `compare` without --rank-by.
static void MapPrimaryMetric(const JsonField& json, StudyRuns& study) {
  if (!json.reading()) {
    if (study.primary_metric) json.value() = study.primary_metric->info().name;
  } else if (!json.value().is_null() || study.kind == StudyRuns::Kind::kSweep) {
    study.primary_metric = Metric::Find(json.As<std::string>());
    json.Require(study.primary_metric && study.primary_metric->info().better != Better::kNeither,
                 "is not a metric that this release can rank by");
  }
}

// When reading, `condition` must already hold the values that all conditions share.
static void MapCondition(const JsonField& json, const std::vector<Factor>& factors,
                         Condition& condition) {
  ComparisonRuns& runs = condition.runs;
  json.Field("family", condition.family)
      .Field("scenario", runs.scenario)
      .Field("scenario_description", runs.description)
      .Field("resolved_scenario", runs.manifest.resolved_scenario)
      .Optional("work_price", runs.work_price)
      .Optional("tick_rate_hz", runs.tick_rate_hz)
      .Optional("notes", runs.notes)
      .Optional("inputs", runs.manifest.inputs)
      .Added("rerun", condition.rerun);
  const std::vector<JsonField> levels = json["levels"].Items(factors.size());
  if (json.reading()) condition.levels.resize(factors.size());
  json["levels"].Require(levels.size() == factors.size(), "must have an item for each factor");
  for (size_t i = 0; i < std::min(levels.size(), factors.size()); ++i)
    levels[i].OneOf(condition.levels[i], factors[i].levels);
  if (!json.reading()) return;

  if (runs.work_price) json["work_price"].Require(*runs.work_price >= 0, "must not be negative");
  if (runs.tick_rate_hz)
    json["tick_rate_hz"].Require(*runs.tick_rate_hz >= 1, "must be at least 1");
  const size_t strategies = runs.strategies.size();
  if (json.Has("notes"))
    json["notes"].Require(runs.notes.size() == strategies, "must have an item for each strategy");
  if (!condition.rerun.strategies.empty()) {
    json["rerun"]["strategies"].Require(condition.rerun.strategies.size() == strategies,
                                        "must be empty, or have an item for each strategy");
  }
  std::vector<uint64_t> tuning_seeds = std::move(condition.tuning.seeds);
  condition.tuning = runs;
  condition.tuning.seeds = std::move(tuning_seeds);
}

// The strategies, seeds and build are the same for all conditions, and are stored once.
static void MapSharedValues(const JsonField& json, Condition& condition) {
  MapSet(json["strategies"], condition.runs.strategies);
  MapSet(json["seeds"], condition.runs.seeds);
  json.Field("shadow_driver", condition.runs.driver).Field("tuning_seeds", condition.tuning.seeds);
  RequireDistinct(json["tuning_seeds"], condition.tuning.seeds);
  MapBuild(json, condition.runs.manifest);
}

static void MapJson(const JsonField& json, StudyRuns& study) {
  Condition blank;
  Condition& shared = json.reading() ? blank : study.conditions.front();
  json.Format(kResultFormat)["kind"].OneOf(study.kind, std::array{"compare", "sweep"});
  MapSharedValues(json, shared);
  json.Field("name", study.name)
      .Field("description", study.description)
      .Field("resolved_study", study.resolved_study)
      .Field("factors", study.factors)
      .Field("source_digest", study.source_digest);
  RequireDistinct(json["factors"], Transformed(study.factors, &Factor::name));
  json["baseline"].OneOf(study.baseline, shared.runs.strategies);
  MapPrimaryMetric(json["primary_metric"], study);

  // The single condition of a `compare` has its keys at the top of the file.
  const bool compare = study.kind == StudyRuns::Kind::kCompare;
  if (compare && !json.reading())
    json.value()["ranked_by"].push_back(RankedMetric(study).info().name);
  const std::vector<JsonField> items =
      compare ? std::vector<JsonField>{json} : json["conditions"].Items(study.conditions.size());
  if (!compare && !json["conditions"].Require(!items.empty(), "must not be empty")) return;
  const size_t seeds = shared.runs.seeds.size() + shared.tuning.seeds.size();
  json.Require(seeds * shared.runs.strategies.size() <= kMostStoredRuns / items.size(),
               std::format("the plan is past the limit of {} runs", kMostStoredRuns));

  std::set<std::pair<std::string, std::vector<size_t>>> seen;
  for (size_t i = 0; i < items.size() && !json.failed(); ++i) {
    Condition& condition =
        json.reading() ? study.conditions.emplace_back(blank) : study.conditions[i];
    MapCondition(items[i], study.factors, condition);
    items[i].Require(seen.emplace(condition.runs.scenario, condition.levels).second,
                     "has the scenario and levels of an earlier condition");
  }
}

std::string ManifestText(const StudyRuns& study) { return JsonText(ToStoredJson(study)); }

Result<StudyRuns> ReadManifest(std::string_view text, const std::string& file) {
  return FromStoredJson<StudyRuns>(text, file);
}

std::vector<std::string> ManifestDifferences(const StudyRuns& a, const StudyRuns& b) {
  Json ours = ToStoredJson(a);
  ours.erase("rerun");      // A compare is the same one by whatever path its scenario was named.
  ours.erase("ranked_by");  // It follows from the runs, which a plan lacks.
  const Json theirs = ToStoredJson(b);
  std::vector<std::string> keys;
  for (auto item = ours.begin(); item != ours.end(); ++item) {
    if (theirs.contains(item.key()) && theirs.at(item.key()) != *item) keys.push_back(item.key());
  }
  return keys;
}

}  // namespace foothold::reports
