#include "reports/store/result_folder.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/json_files.h"
#include "reports/store/rows.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScenesFile = "scenes.json";
constexpr const char* kReplayFile = "replay.html";
constexpr double kNotTimed = -1;

// A folder on the disk or in memory.
struct StoredFolder {
  fs::path path;
  std::function<Result<std::optional<std::string>>(const std::string& name)> read;

  std::string PathOf(const std::string& name) const { return (path / name).string(); }
};

StoredFolder OnDisk(const fs::path& path) {
  return {path, [path](const std::string& name) { return ReadIfPresent(path / name); }};
}

RunResult MissingRun(const ComparisonRuns& runs, const std::string& strategy, uint64_t seed) {
  return {
      .scenario = runs.scenario, .strategy = strategy, .seed = seed, .status = RunStatus::kMissing};
}

void MakeSlots(ComparisonRuns& runs) {
  const auto missing_runs = [&](const std::string& strategy) {
    return Transformed(runs.seeds, [&](uint64_t seed) { return MissingRun(runs, strategy, seed); });
  };
  runs.shadow_runs = missing_runs(runs.driver);
  runs.closed_loop = Transformed(runs.strategies, missing_runs);
}

// A time of 0 would be a wrong number, so in a timed study a run without one is missing.
void DropUntimedRuns(ComparisonRuns& runs) {
  for (size_t strategy = 0; strategy < runs.cpu_seconds.size(); ++strategy) {
    for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
      RunResult& run = runs.closed_loop[strategy][seed];
      double& seconds = runs.cpu_seconds[strategy][seed];
      if (HasMetrics(run.status) && seconds == kNotTimed)
        run = MissingRun(runs, run.strategy, run.seed);
      if (!HasMetrics(run.status)) seconds = 0;
    }
  }
}

// The strategies' own times are known for all the finished runs, or for none.
void DropPartialStrategyTimes(ComparisonRuns& runs) {
  bool any_known = false;
  bool all_known = true;
  for (size_t strategy = 0; strategy < runs.strategy_cpu_seconds.size(); ++strategy) {
    for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
      double& seconds = runs.strategy_cpu_seconds[strategy][seed];
      if (!HasMetrics(runs.closed_loop[strategy][seed].status)) {
        seconds = 0;
      } else if (seconds == kNotTimed) {
        all_known = false;
      } else {
        any_known = true;
      }
    }
  }
  if (!any_known || !all_known) runs.strategy_cpu_seconds.clear();
}

std::vector<std::vector<double>> NoTimes(const ComparisonRuns& runs) {
  return {runs.strategies.size(), std::vector(runs.seeds.size(), kNotTimed)};
}

Status FillSlot(RunResult& slot, RunResult& run, const std::string& file, size_t line) {
  if (WasCutShort(run.status) && slot.status != RunStatus::kMissing) {
    // Of two attempts that were both cut short, the same one stands in either order.
    if (WasCutShort(slot.status) &&
        std::tie(run.status, run.failures) < std::tie(slot.status, slot.failures))
      slot = std::move(run);
  } else if (slot.status == RunStatus::kMissing || WasCutShort(slot.status)) {
    slot = std::move(run);
  } else if (slot.status != run.status || slot.state_hash != run.state_hash ||
             slot.ticks != run.ticks || slot.failures != run.failures ||
             slot.metrics != run.metrics || slot.shadow != run.shadow) {
    return Error{kNotComparable, std::format("{}:{}", file, line),
                 std::format("another folder has a different result for '{}' with '{}' on seed {}",
                             run.scenario, run.strategy, run.seed)};
  }
  return {};
}

class FolderMerger {
 public:
  FolderMerger() = default;
  // Begins with these runs, to which AddContents adds.
  explicit FolderMerger(StudyRuns study) : study_(std::move(study)) {
    for (Condition& condition : study_.conditions) {
      ReopenTimings(condition.runs);
      ReopenTimings(condition.tuning);
    }
  }

  Status Add(const StoredFolder& folder) {
    FOOTHOLD_RETURN_IF_ERROR(AddManifest(folder));
    return AddContents(folder);
  }

  Status AddContents(const StoredFolder& folder) {
    for (const bool tuning : {false, true}) {
      FOOTHOLD_RETURN_IF_ERROR(AddRuns(folder, tuning));
      FOOTHOLD_RETURN_IF_ERROR(AddShadowRuns(folder, tuning));
      FOOTHOLD_RETURN_IF_ERROR(AddTimings(folder, tuning));
    }
    FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> scenes, folder.read(kScenesFile));
    if (scenes) FOOTHOLD_RETURN_IF_ERROR(ReadScenes(*scenes, folder.PathOf(kScenesFile), study_));
    if (!study_.replay_page.empty()) return {};
    FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> page, folder.read(kReplayFile));
    study_.replay_page = page.value_or("");
    return {};
  }

  StudyRuns Finish() && {
    for (Condition& condition : study_.conditions) {
      for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
        DropUntimedRuns(*runs);
        DropPartialStrategyTimes(*runs);
      }
    }
    study_.machine = machine_.value_or("");
    return std::move(study_);
  }

 private:
  void ReopenTimings(ComparisonRuns& runs) {
    if (!runs.cpu_seconds.empty() && runs.strategy_cpu_seconds.empty())
      runs.strategy_cpu_seconds = NoTimes(runs);
    for (size_t strategy = 0; strategy < runs.cpu_seconds.size(); ++strategy) {
      for (size_t seed = 0; seed < runs.seeds.size(); ++seed) {
        if (HasMetrics(runs.closed_loop[strategy][seed].status)) {
          machine_ = study_.machine;
        } else {
          runs.cpu_seconds[strategy][seed] = kNotTimed;
        }
      }
    }
  }

  Status AddManifest(const StoredFolder& folder) {
    const std::string path = folder.PathOf(kManifestFile);
    FOOTHOLD_ASSIGN_OR_RETURN(std::optional<std::string> text, folder.read(kManifestFile));
    if (!text) return Error{kBadResults, path, "there is no such file"};
    const bool first = study_.conditions.empty();
    if (!first && *text == first_manifest_) return {};
    FOOTHOLD_ASSIGN_OR_RETURN(StudyRuns plan, ReadManifest(*text, path));
    if (!first) {
      const std::vector<std::string> keys = ManifestDifferences(study_, plan);
      if (keys.empty()) return {};
      return Error{kNotComparable, path,
                   std::format("is from a different study or build than {}: they differ in {}",
                               first_path_, ListInWords(keys))};
    }
    study_ = std::move(plan);
    for (Condition& condition : study_.conditions) {
      MakeSlots(condition.runs);
      MakeSlots(condition.tuning);
    }
    first_manifest_ = std::move(*text);
    first_path_ = path;
    return {};
  }

  // A file that is not there has no rows.
  Status EachRow(const StoredFolder& folder, RowFile file,
                 const std::function<Status(StoredRow&)>& take) {
    FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, folder.read(file.name()));
    if (!text) return {};
    if (file.kind == RowKind::kTiming) {
      for (Condition& condition : study_.conditions) {
        ComparisonRuns& runs = file.of(condition);
        if (!runs.cpu_seconds.empty()) break;
        runs.cpu_seconds = runs.strategy_cpu_seconds = NoTimes(runs);
      }
    }
    return ReadRows(*text, folder.PathOf(file.name()), study_, file, take);
  }

  Status AddRuns(const StoredFolder& folder, bool tuning) {
    const RowFile file = {RowKind::kRun, tuning};
    const std::string path = folder.PathOf(file.name());
    return EachRow(folder, file, [&](StoredRow& row) {
      ComparisonRuns& runs = file.of(study_.conditions[row.condition]);
      return FillSlot(runs.closed_loop[row.strategy][row.seed], row.run, path, row.line);
    });
  }

  // A shadow run is a row of one file and several of another. Without all of them it is missing.
  Status AddShadowRuns(const StoredFolder& folder, bool tuning) {
    const RowFile drivers = {RowKind::kDriver, tuning};
    const RowFile shadows = {RowKind::kShadow, tuning};
    std::map<std::pair<size_t, size_t>, StoredRow> found;
    FOOTHOLD_RETURN_IF_ERROR(EachRow(folder, drivers, [&](StoredRow& row) {
      found[{row.condition, row.seed}] = std::move(row);
      return Status();
    }));
    FOOTHOLD_RETURN_IF_ERROR(EachRow(folder, shadows, [&](StoredRow& row) -> Status {
      const auto driver = found.find({row.condition, row.seed});
      if (driver == found.end()) return {};
      RunResult& run = driver->second.run;
      run.shadow[row.run.strategy] = row.run.metrics;
      if (run.status == row.run.status && run.state_hash == row.run.state_hash) return {};
      return Error{kBadResults, std::format("{}:{}", folder.PathOf(shadows.name()), row.line),
                   std::format("the status or hash is not that of the same run at {}:{}",
                               drivers.name(), driver->second.line)};
    }));
    const std::string path = folder.PathOf(drivers.name());
    for (auto& [place, row] : found) {
      ComparisonRuns& runs = drivers.of(study_.conditions[row.condition]);
      if (row.run.shadow.size() != runs.strategies.size()) continue;
      if (!HasMetrics(row.run.status)) row.run.shadow.clear();
      FOOTHOLD_RETURN_IF_ERROR(FillSlot(runs.shadow_runs[row.seed], row.run, path, row.line));
    }
    return {};
  }

  Status AddTimings(const StoredFolder& folder, bool tuning) {
    const RowFile file = {RowKind::kTiming, tuning};
    return EachRow(folder, file, [&](StoredRow& row) {
      ComparisonRuns& runs = file.of(study_.conditions[row.condition]);
      double& seconds = runs.cpu_seconds[row.strategy][row.seed];
      if (seconds != kNotTimed || WasCutShort(row.run.status)) return Status();
      if (HasMetrics(row.run.status)) seconds = row.cpu_seconds;
      runs.strategy_cpu_seconds[row.strategy][row.seed] =
          row.strategy_cpu_seconds.value_or(kNotTimed);
      machine_ = machine_.value_or(row.machine) == row.machine ? row.machine : "";
      return Status();
    });
  }

  StudyRuns study_;
  std::string first_manifest_;
  std::string first_path_;
  std::optional<std::string> machine_;
};

std::vector<std::string> ResultFileNames() {
  std::vector<std::string> names = {"report.html", "summary.json", kScenesFile, kReplayFile};
  for (const RowFile file : kRowFiles) names.push_back(file.name());
  names.emplace_back(kManifestFile);
  return names;
}

// A shard that has not finished has no manifest, and its runs are missing.
Result<std::vector<fs::path>> FoldersWithResults(const fs::path& folder) {
  std::error_code cause;
  std::vector<fs::path> found = FolderAndShards(folder, &cause);
  if (cause) {
    const bool absent = cause == std::errc::no_such_file_or_directory;
    return Error{std::string(absent ? kNoResults : kBadResults), folder.string(),
                 Cannot("read the folder", cause)};
  }
  std::erase_if(found, [&](const fs::path& path) {
    return fs::status(path / kManifestFile, cause).type() == fs::file_type::not_found;
  });
  if (!found.empty()) return found;
  return Error{kNoResults, folder.string(),
               "holds no results: neither it nor a shard in it has a manifest.json"};
}

}  // namespace

bool IsResultColumn(std::string_view name) {
  constexpr auto kColumns = std::to_array<std::string_view>(
      {"scenario", "strategy", "seed", "status", "state_hash", "family", "driver", "ticks",
       "failures", "cpu_seconds", "machine", kStrategyCpuColumn});
  return Metric::Find(name) || std::ranges::find(kColumns, name) != kColumns.end();
}

std::vector<OutputFile> ResultFiles(const StudyRuns& study) {
  std::vector<OutputFile> files = {{"figures/"}, {"tables/"}};
  for (const RowFile file : kRowFiles) files.push_back({file.name(), WriteRows(study, file)});
  files.push_back({kScenesFile, ScenesText(study)});
  files.push_back(
      {kReplayFile, study.replay_page.empty() ? std::nullopt : std::optional(study.replay_page)});
  // Last, since it marks a new folder as one that holds results.
  files.push_back({kManifestFile, ManifestText(study)});
  return files;
}

Result<StudyRuns> ReadResults(std::span<const fs::path> folders) {
  if (folders.empty()) return Error{kBadResults, "", "no result folder is named"};
  FolderMerger merger;
  for (const fs::path& folder : folders) {
    FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<fs::path> found, FoldersWithResults(folder));
    for (const fs::path& path : found) {
      FOOTHOLD_RETURN_IF_ERROR(merger.Add(OnDisk(path)));
    }
  }
  return std::move(merger).Finish();
}

Result<StudyRuns> WithStoredRuns(StudyRuns study, const fs::path& folder) {
  if (!HasManifest(folder)) return study;
  FolderMerger merger(std::move(study));
  FOOTHOLD_RETURN_IF_ERROR(merger.AddContents(OnDisk(folder)));
  return std::move(merger).Finish();
}

bool IsResultFile(std::string_view name) { return std::ranges::count(ResultFileNames(), name) > 0; }

Status RemoveResults(const fs::path& folder) {
  std::vector<OutputFile> removals = {{"figures/"}, {"tables/"}};
  for (std::string& name : ResultFileNames()) removals.push_back({std::move(name)});
  FOOTHOLD_RETURN_IF_ERROR(WriteFiles(folder, removals));
  for (const char* name : {"figures", "tables"}) rmdir((folder / name).c_str());  // If it is empty.
  return {};
}

Result<StudyRuns> DecodeResults(std::span<const OutputFile> files) {
  const auto read = [&](const std::string& name) -> Result<std::optional<std::string>> {
    const auto file = std::ranges::find(files, name, &OutputFile::name);
    return file == files.end() ? std::nullopt : file->content;
  };
  FolderMerger merger;
  FOOTHOLD_RETURN_IF_ERROR(merger.Add({"", read}));
  return std::move(merger).Finish();
}

}  // namespace foothold::reports
