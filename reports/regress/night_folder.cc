#include "reports/regress/night_folder.h"

#include <array>
#include <format>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "reports/metric_listing.h"
#include "reports/run_output.h"
#include "reports/store/errors.h"
#include "reports/store/json_reader.h"
#include "reports/store/result_folder.h"
#include "reports/store/stored_text.h"
#include "reports/text.h"

namespace foothold::reports::regress {
namespace {

namespace fs = std::filesystem;

constexpr int kNightFormat = 1;
constexpr const char* kHistoryFile = "history.json";
constexpr int64_t kLargestCount = std::numeric_limits<int64_t>::max();

std::string_view PartName(Part part) {
  return std::array{"library", "fixed_seeds", "fresh_seeds",
                    "comparisons"}[static_cast<size_t>(part)];
}

// Requires that the values of Enum count from 0 to `last`.
template <typename Enum>
Enum ReadNamed(const JsonField& field, std::string_view (*name_of)(Enum), Enum last) {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(last); ++i)
    names.emplace_back(name_of(static_cast<Enum>(i)));
  return static_cast<Enum>(field.OneOf(names));
}

Answer ReadAnswer(const JsonField& field) { return ReadNamed(field, AnswerName, Answer::kFailed); }

uint64_t ReadHash(const JsonField& field) {
  const std::string text = field.Text();
  const uint64_t hash = NumberIn<uint64_t>(text, 16).value_or(0);
  if (HashText(hash) != text) field.Refuse("must be 16 hexadecimal digits");
  return hash;
}

template <typename Value, typename ToJson>
Json ObjectOf(const std::map<std::string, Value>& values, ToJson to_json) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[EscapeBytes(name)] = to_json(value);
  return object;
}

template <typename Read>
auto ReadObject(const JsonField& field, Read read) {
  std::map<std::string, std::invoke_result_t<Read, const JsonField&>> values;
  for (const std::string& key : field.Keys())
    values[UnescapeBytes(key)] = std::invoke(read, field[key]);
  return values;
}

template <typename Value, typename ToJson>
Json ListOf(const std::vector<Value>& values, ToJson to_json) {
  Json list = Json::array();
  for (const Value& value : values) list.push_back(to_json(value));
  return list;
}

template <typename Read>
auto ReadList(const JsonField& field, Read read) {
  std::vector<std::invoke_result_t<Read, const JsonField&>> values;
  for (const JsonField& item : field.Items()) values.push_back(read(item));
  return values;
}

Json DefinedMetrics(const MetricValues& values) {
  Json object = Json::object();
  for (const Metric metric : AllMetrics()) {
    if (values.Get(metric)) object[metric.info().name] = *values.Get(metric);
  }
  return object;
}

MetricValues ReadMetrics(const JsonField& field) {
  MetricValues values;
  for (const std::string& name : field.Keys()) {
    const std::optional<Metric> metric = Metric::Find(name);
    if (metric && field.Has(name)) values.Set(*metric, field[name].Number());
  }
  return values;
}

// Thousands of seeds have none of the keys that are left out when empty.
Json CaseToJson(const Case& item) {
  const RunResult& run = item.run;
  Json object = {{"part", PartName(item.part)},
                 {"name", StoredText(item.name)},
                 {"command", StoredText(item.command)},
                 {"input", HashText(item.input)},
                 {"status", StatusName(run.status)},
                 {"state_hash", HashText(run.state_hash)},
                 {"ticks", run.ticks}};
  if (!run.strategy.empty()) object["strategy"] = StoredText(run.strategy);
  if (!run.failures.empty()) object["failures"] = StoredTexts(run.failures);
  if (run.metrics != MetricValues()) object["metrics"] = DefinedMetrics(run.metrics);
  if (!run.shadow.empty()) object["shadow"] = ObjectOf(run.shadow, DefinedMetrics);
  if (!item.situations.empty()) object["situations"] = StoredTexts(item.situations);
  return object;
}

Case CaseFromJson(const JsonField& field) {
  Case item = {ReadNamed(field["part"], PartName, Part::kComparisons), field["name"].Text(),
               field["command"].Text(), ReadHash(field["input"])};
  if (item.name.empty() || item.name.find('/') != std::string::npos || item.name.starts_with('.'))
    field["name"].Refuse("must be a seed, or the name of a file");
  RunResult& run = item.run;
  run.status = ReadNamed(field["status"], StatusName, RunStatus::kMissing);
  run.state_hash = ReadHash(field["state_hash"]);
  run.ticks = field["ticks"].Whole(0, kLargestCount);
  if (field.Has("strategy")) run.strategy = field["strategy"].Text();
  if (field.Has("failures")) run.failures = field["failures"].Texts();
  if (field.Has("metrics")) run.metrics = ReadMetrics(field["metrics"]);
  if (field.Has("shadow")) run.shadow = ReadObject(field["shadow"], ReadMetrics);
  if (field.Has("situations")) item.situations = field["situations"].Texts();
  return item;
}

Json TimingToJson(const Timing& timing) {
  return {{"name", StoredText(timing.name)},
          {"command", StoredText(timing.command)},
          {"seconds", timing.seconds},
          {"problem", StoredText(timing.problem)}};
}

Timing TimingFromJson(const JsonField& field) {
  return {.name = field["name"].Text(),
          .command = field["command"].Text(),
          .seconds = field["seconds"].Numbers(),
          .problem = field["problem"].Text()};
}

Json CheckToJson(const Check& check) {
  return {{"name", StoredText(check.name)},
          {"command", StoredText(check.command)},
          {"answer", AnswerName(check.answer)},
          {"detail", StoredText(check.detail)},
          {"log", StoredText(check.log)}};
}

Check CheckFromJson(const JsonField& field) {
  return {field["name"].Text(), field["command"].Text(), ReadAnswer(field["answer"]),
          field["detail"].Text(), field["log"].Text()};
}

Json PastNightToJson(const PastNight& past) {
  return {{"commit", StoredText(past.commit)},
          {"machine", StoredText(past.machine)},
          {"answers", ObjectOf(past.answers, AnswerName)},
          {"counts", ObjectOf(past.counts, std::identity())},
          {"seconds", ObjectOf(past.seconds, std::identity())}};
}

PastNight PastNightFromJson(const JsonField& field) {
  return {field["commit"].Text(), field["machine"].Text(), ReadObject(field["answers"], ReadAnswer),
          ReadObject(field["counts"], &JsonField::Number),
          ReadObject(field["seconds"], &JsonField::Number)};
}

Night NightFromJson(const JsonField& root) {
  Night night = {
      .started = root["started"].Text(),
      .build = {root["version"].Text(), root["commit"].Text(), root["compiler"].Text(),
                root["mujoco_version"].Text(), root["platform"].Text()},
      .machine = root["machine"].Text(),
      .cases = ReadList(root["cases"], CaseFromJson),
      .situations = ReadObject(
          root["situations"], [](const JsonField& seeds) { return seeds.Whole(0, kLargestCount); }),
      .timings = ReadList(root["timings"], TimingFromJson),
      .benchmarks = ReadList(root["benchmarks"], TimingFromJson),
      .checks = ReadList(root["checks"], CheckFromJson)};
  if (root.Has("source_digest")) night.source_digest = root["source_digest"].Text();
  if (root.Has("calibration")) night.calibration = root["calibration"].Numbers();
  std::set<std::pair<Part, std::string>> seen;
  for (const Case& item : night.cases) {
    if (!seen.emplace(item.part, item.name).second)
      root["cases"].Refuse("has '" + item.name + "' twice");
  }
  return night;
}

}  // namespace

bool HoldsNight(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / kNightFile, ignored);
}

fs::path FolderOfComparison(const std::string& name) { return fs::path("comparisons") / name; }

std::vector<OutputFile> NightFiles(const Night& night) {
  const Json object = {{"format", kNightFormat},
                       {"started", StoredText(night.started)},
                       {"version", StoredText(night.build.version)},
                       {"commit", StoredText(night.build.commit)},
                       {"compiler", StoredText(night.build.compiler)},
                       {"mujoco_version", StoredText(night.build.mujoco_version)},
                       {"platform", StoredText(night.build.platform)},
                       {"source_digest", StoredText(night.source_digest)},
                       {"machine", StoredText(night.machine)},
                       {"cases", ListOf(night.cases, CaseToJson)},
                       {"situations", ObjectOf(night.situations, std::identity())},
                       {"timings", ListOf(night.timings, TimingToJson)},
                       {"calibration", night.calibration},
                       {"benchmarks", ListOf(night.benchmarks, TimingToJson)},
                       {"checks", ListOf(night.checks, CheckToJson)}};
  const Json history = {{"format", kNightFormat},
                        {"nights", ObjectOf(night.history, PastNightToJson)}};
  return {{kHistoryFile, JsonText(history)}, {kNightFile, JsonText(object)}};
}

Result<Night> ReadNight(const fs::path& folder) {
  const fs::path file = folder / kNightFile;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadIfPresent(file));
  if (!text) return Error{std::string(kNoResults), folder.string(), "holds no night"};
  JsonDocument document(*text, file.string());
  document.RequireFormat(kNightFormat);
  Night night = NightFromJson(document.root());
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  FOOTHOLD_ASSIGN_OR_RETURN(night.history, ReadHistory(folder));
  for (Case& item : night.cases) {
    if (item.part != Part::kComparisons || item.run.status != RunStatus::kOk) continue;
    Result<StudyRuns> study = ReadResults(std::array{folder / FolderOfComparison(item.name)});
    if (!study.ok() && study.error().code != kNoResults) return study.error();
    // One from another build was left there by some other night.
    if (study.ok() && study->conditions.front().runs.manifest.commit == night.build.commit) {
      night.comparisons.emplace(item.name, *std::move(study));
    } else {
      item.run.status = RunStatus::kMissing;
    }
  }
  return night;
}

Result<History> ReadHistory(const fs::path& folder) {
  const fs::path file = folder / kHistoryFile;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadIfPresent(file));
  if (!text) return History();
  JsonDocument document(*text, file.string());
  document.RequireFormat(kNightFormat);
  History history = ReadObject(document.root()["nights"], PastNightFromJson);
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  return history;
}

Result<fs::path> SetHistoryAside(const fs::path& folder) {
  std::error_code cause;
  fs::path aside = folder / "history.damaged.json";
  for (int i = 2; fs::exists(aside, cause); ++i)
    aside = folder / std::format("history.damaged.{}.json", i);
  fs::rename(folder / kHistoryFile, aside, cause);
  if (cause) return Error{"output.unwritable", aside.string(), "cannot move the history there"};
  return aside;
}

std::string CaseText(const Case& item) { return CaseToJson(item).dump(); }

Result<Case> ReadCase(std::string_view text) {
  JsonDocument document(text, "a process's answer");
  Case item = CaseFromJson(document.root());
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  return item;
}

}  // namespace foothold::reports::regress
