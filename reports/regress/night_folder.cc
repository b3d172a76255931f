#include "reports/regress/night_folder.h"

#include <array>
#include <format>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "reports/format/run_output.h"
#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/errors.h"
#include "reports/store/inputs_json.h"
#include "reports/store/json_reader.h"
#include "reports/store/result_folder.h"
#include "reports/store/stored_text.h"

namespace foothold::reports::regress {
namespace {

namespace fs = std::filesystem;

constexpr int kNightFormat = 1;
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
Json StoredRun(const RunResult& run) {
  Json object = {{"status", StatusName(run.status)},
                 {"state_hash", HashText(run.state_hash)},
                 {"ticks", run.ticks}};
  if (run.seed != 0) object["seed"] = std::to_string(run.seed);
  if (!run.strategy.empty()) object["strategy"] = StoredText(run.strategy);
  if (!run.failures.empty()) object["failures"] = StoredTexts(run.failures);
  if (run.metrics != MetricValues()) object["metrics"] = DefinedMetrics(run.metrics);
  if (!run.shadow.empty()) object["shadow"] = ObjectOf(run.shadow, DefinedMetrics);
  if (!run.agents.empty())
    object["arrived"] =
        ObjectOf(run.agents, [](const AgentResult& agent) { return agent.arrived; });
  if (!run.breakdown.empty()) {
    object["breakdown"] = ObjectOf(
        run.breakdown, [](const auto& counts) { return ObjectOf(counts, std::identity()); });
  }
  return object;
}

std::map<std::string, int64_t> ReadCounts(const JsonField& field) {
  return ReadObject(field, [](const JsonField& count) { return count.Whole(0, kLargestCount); });
}

RunResult ReadStoredRun(const JsonField& field) {
  RunResult run = {.status = ReadNamed(field["status"], StatusName, RunStatus::kMissing),
                   .ticks = field["ticks"].Whole(0, kLargestCount),
                   .state_hash = ReadHash(field["state_hash"])};
  if (field.Has("seed")) run.seed = field["seed"].Seed();
  if (field.Has("strategy")) run.strategy = field["strategy"].Text();
  if (field.Has("failures")) run.failures = field["failures"].Texts();
  if (field.Has("metrics")) run.metrics = ReadMetrics(field["metrics"]);
  if (field.Has("shadow")) run.shadow = ReadObject(field["shadow"], ReadMetrics);
  if (field.Has("arrived")) {
    run.agents = ReadObject(field["arrived"],
                            [](const JsonField& arrived) { return AgentResult{arrived.Flag()}; });
  }
  if (field.Has("breakdown")) run.breakdown = ReadObject(field["breakdown"], ReadCounts);
  return run;
}

Json UnmetToJson(const UnmetExpectation& unmet) {
  return {{"code", StoredText(unmet.code)},
          {"value", StoredText(unmet.value)},
          {"message", StoredText(unmet.message)}};
}

UnmetExpectation UnmetFromJson(const JsonField& field) {
  return {field["code"].Text(), field["value"].Text(), field["message"].Text()};
}

Json CrowdFloorToJson(const CrowdFloor& floor) {
  return {{"area", floor.area}, {"level_area", floor.level_area}, {"confined", floor.confined}};
}

CrowdFloor CrowdFloorFromJson(const JsonField& field) {
  return {field["area"].Number(), field["level_area"].Number(), field["confined"].Flag()};
}

Json DetailsToJson(const DetailsBySeed& seeds) {
  Json list = Json::array();
  for (const auto& [seed, details] : seeds) {
    Json object = {{"seed", std::to_string(seed)},
                   {"named_trip_ticks", ObjectOf(details.named_trip_ticks, std::identity())},
                   {"crowds", ListOf(details.crowds, CrowdFloorToJson)}};
    if (details.crowd_trip_ticks) object["crowd_trip_ticks"] = *details.crowd_trip_ticks;
    list.push_back(std::move(object));
  }
  return list;
}

DetailsBySeed DetailsFromJson(const JsonField& list) {
  DetailsBySeed seeds;
  for (const JsonField& field : list.Items()) {
    RunDetails& details = seeds[field["seed"].Seed()];
    details.named_trip_ticks = ReadObject(field["named_trip_ticks"], &JsonField::Number);
    details.crowds = ReadList(field["crowds"], CrowdFloorFromJson);
    if (field.Has("crowd_trip_ticks"))
      details.crowd_trip_ticks = field["crowd_trip_ticks"].Number();
  }
  return seeds;
}

Json CaseToJson(const Case& item) {
  Json object = StoredRun(item.run);
  object.update({{"part", PartName(item.part)},
                 {"name", StoredText(item.name)},
                 {"command", StoredText(item.command)},
                 {"input", HashText(item.input)}});
  if (!item.situations.empty()) object["situations"] = StoredTexts(item.situations);
  if (!item.error_code.empty()) object["error_code"] = StoredText(item.error_code);
  if (!item.unmet.empty()) object["unmet"] = ListOf(item.unmet, UnmetToJson);
  if (!item.file.empty()) object["file"] = StoredText(item.file);
  if (!item.resolved_scenario.empty())
    object["resolved_scenario"] = StoredText(item.resolved_scenario);
  WriteInputs(item.inputs, object);
  if (!item.other_seeds.empty()) object["other_seeds"] = ListOf(item.other_seeds, StoredRun);
  if (!item.details.empty()) object["details"] = DetailsToJson(item.details);
  return object;
}

Case CaseFromJson(const JsonField& field) {
  Case item = {ReadNamed(field["part"], PartName, Part::kComparisons), field["name"].Text(),
               field["command"].Text(), ReadHash(field["input"]), ReadStoredRun(field)};
  // A comparison's name is also that of its folder.
  if (item.name.empty() || item.name.starts_with('.') ||
      (item.part != Part::kLibrary && item.name.find('/') != std::string::npos))
    field["name"].Refuse("must be a seed, or the name of a file");
  if (field.Has("situations")) item.situations = field["situations"].Texts();
  if (field.Has("error_code")) item.error_code = field["error_code"].Text();
  if (field.Has("unmet")) item.unmet = ReadList(field["unmet"], UnmetFromJson);
  if (field.Has("file")) item.file = field["file"].Text();
  if (field.Has("resolved_scenario")) item.resolved_scenario = field["resolved_scenario"].Text();
  item.inputs = ReadInputs(field);
  if (field.Has("other_seeds")) item.other_seeds = ReadList(field["other_seeds"], ReadStoredRun);
  if (field.Has("details")) item.details = DetailsFromJson(field["details"]);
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
  Night night = {.started = root["started"].Text(),
                 .build = {root["version"].Text(), root["commit"].Text(), root["compiler"].Text(),
                           root["mujoco_version"].Text(), root["platform"].Text()},
                 .machine = root["machine"].Text(),
                 .cases = ReadList(root["cases"], CaseFromJson),
                 .situations = ReadCounts(root["situations"]),
                 .timings = ReadList(root["timings"], TimingFromJson),
                 .benchmarks = ReadList(root["benchmarks"], TimingFromJson),
                 .checks = ReadList(root["checks"], CheckFromJson)};
  if (root.Has("source_digest")) night.source_digest = root["source_digest"].Text();
  if (root.Has("calibration")) night.calibration = root["calibration"].Numbers();
  if (root.Has("own_library")) night.own_library = root["own_library"].Flag();
  if (root.Has("not_scenarios")) night.not_scenarios = root["not_scenarios"].Texts();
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

fs::path FolderOfComparison(const std::string& name) { return fs::path(kComparisonsFolder) / name; }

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
                       {"own_library", night.own_library},
                       {"not_scenarios", StoredTexts(night.not_scenarios)},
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

Result<Night> ReadCasesOfNight(const fs::path& folder) {
  const fs::path file = folder / kNightFile;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadIfPresent(file));
  if (!text) return Error{std::string(kNoResults), folder.string(), "holds no night"};
  JsonDocument document(*text, file.string());
  document.RequireFormat(kNightFormat);
  Night night = NightFromJson(document.root());
  FOOTHOLD_RETURN_IF_ERROR(document.status());
  return night;
}

Result<Night> ReadNight(const fs::path& folder) {
  FOOTHOLD_ASSIGN_OR_RETURN(Night night, ReadCasesOfNight(folder));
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
