#include "reports/regress/night_folder.h"

#include <array>
#include <format>
#include <set>
#include <utility>

#include "reports/model/metric_listing.h"
#include "reports/store/file_system.h"
#include "reports/store/json_files.h"
#include "reports/store/result_folder.h"

namespace foothold::reports {

// Only the metrics that are defined. A metric that this release does not know is skipped.
static void MapJson(const JsonField& json, MetricValues& values) {
  if (!json.reading()) json.value() = Json::object();
  json.Require(json.value().is_object(), "must be an object");
  for (const Metric metric : AllMetrics()) {
    std::optional<double> value = values.Get(metric);
    json.Optional(metric.info().name, value);
    if (json.reading() && value) values.Set(metric, *value);
  }
}

static void MapJson(const JsonField& json, AgentResult& agent) { MapJson(json, agent.arrived); }

// A night has thousands of soak seeds, which need none of the optional keys.
static void MapJson(const JsonField& json, RunResult& run) {
  json["status"].OneOf(run.status, kStatusNames);
  json.Field("ticks", run.ticks)
      .Hash("state_hash", run.state_hash)
      .Optional("seed", run.seed)
      .Optional("strategy", run.strategy)
      .Optional("failures", run.failures)
      .Optional("metrics", run.metrics)
      .Optional("shadow", run.shadow)
      .Optional("arrived", run.agents)
      .Optional("breakdown", run.breakdown);
}

static void MapJson(const JsonField& json, UnmetExpectation& unmet) {
  json.Field("code", unmet.code).Field("value", unmet.value).Field("message", unmet.message);
}

}  // namespace foothold::reports

namespace foothold::reports::regress {

namespace fs = std::filesystem;

constexpr int kNightFormat = 1;
constexpr std::array kPartNames = {"library", "fixed_seeds", "fresh_seeds", "comparisons"};

static void MapJson(const JsonField& json, Answer& answer) { json.OneOf(answer, kAnswerNames); }

static void MapJson(const JsonField& json, CrowdFloor& floor) {
  json.Field("area", floor.area)
      .Field("level_area", floor.level_area)
      .Field("confined", floor.confined);
}

static void MapJson(const JsonField& json, std::pair<uint64_t, RunDetails>& of_seed) {
  auto& [seed, details] = of_seed;
  json.Field("seed", seed)
      .Field("named_trip_ticks", details.named_trip_ticks)
      .Field("crowds", details.crowds)
      .Optional("crowd_trip_ticks", details.crowd_trip_ticks);
}

static void MapJson(const JsonField& json, DetailsBySeed& seeds) {
  std::vector<std::pair<uint64_t, RunDetails>> list(seeds.begin(), seeds.end());
  MapJson(json, list);
  if (json.reading()) seeds.insert(list.begin(), list.end());
}

static void MapJson(const JsonField& json, Case& item) {
  json["part"].OneOf(item.part, kPartNames);
  json.Field("name", item.name)
      .Field("command", item.command)
      .Hash("input", item.input)
      .Optional("situations", item.situations)
      .Optional("error_code", item.error_code)
      .Optional("unmet", item.unmet)
      .Optional("file", item.file)
      .Optional("resolved_scenario", item.resolved_scenario)
      .Optional("inputs", item.inputs)
      .Optional("other_seeds", item.other_seeds)
      .Optional("details", item.details);
  MapJson(json, item.run);
  // A comparison's name is also the name of its folder.
  json["name"].Require(!item.name.empty() && !item.name.starts_with('.') &&
                           (item.part == Part::kLibrary || item.name.find('/') == item.name.npos),
                       "must be a seed, or the name of a file");
}

static void MapJson(const JsonField& json, Timing& timing) {
  json.Field("name", timing.name)
      .Field("command", timing.command)
      .Field("seconds", timing.seconds)
      .Field("problem", timing.problem);
}

static void MapJson(const JsonField& json, Check& check) {
  json.Field("name", check.name)
      .Field("command", check.command)
      .Field("answer", check.answer)
      .Field("detail", check.detail)
      .Field("log", check.log);
}

static void MapJson(const JsonField& json, PastNight& past) {
  json.Field("commit", past.commit)
      .Field("machine", past.machine)
      .Field("answers", past.answers)
      .Field("counts", past.counts)
      .Field("seconds", past.seconds);
}

// The whole of history.json.
static void MapJson(const JsonField& json, History& history) {
  MapJson<PastNight>(json.Format(kNightFormat)["nights"], history);
}

// The whole of night.json.
static void MapJson(const JsonField& json, Night& night) {
  json.Format(kNightFormat)
      .Field("started", night.started)
      .Field("machine", night.machine)
      .Field("cases", night.cases)
      .Field("situations", night.situations)
      .Field("timings", night.timings)
      .Field("benchmarks", night.benchmarks)
      .Field("checks", night.checks)
      .Added("source_digest", night.source_digest)
      .Added("calibration", night.calibration)
      .Added("own_library", night.own_library)
      .Added("not_scenarios", night.not_scenarios);
  MapBuild(json, night.build);
  std::set<std::pair<Part, std::string>> seen;
  for (const Case& item : night.cases)
    json["cases"].Require(seen.emplace(item.part, item.name).second,
                          "has '" + item.name + "' twice");
}

bool HoldsNight(const fs::path& folder) { return Exists(folder / kNightFile); }

fs::path FolderOfComparison(const std::string& name) { return fs::path(kComparisonsFolder) / name; }

std::vector<OutputFile> NightFiles(const Night& night) {
  return {{kHistoryFile, JsonText(ToStoredJson(night.history))},
          {kNightFile, JsonText(ToStoredJson(night))}};
}

Result<Night> ReadCasesOfNight(const fs::path& folder) {
  const fs::path file = folder / kNightFile;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadIfPresent(file));
  if (!text) return Error{kNoResults, folder.string(), "holds no results of 'foothold nightly'"};
  return FromStoredJson<Night>(*text, file.string());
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
  return text ? FromStoredJson<History>(*text, file.string()) : History();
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

std::string CaseText(const Case& item) { return ToStoredJson(item).dump(); }

Result<Case> ReadCase(std::string_view text) {
  return FromStoredJson<Case>(text, "the reply of a child process");
}

}  // namespace foothold::reports::regress
