// The results of a run and of a comparison, before any statistics.
#ifndef FOOTHOLD_REPORTS_MODEL_RECORDS_H_
#define FOOTHOLD_REPORTS_MODEL_RECORDS_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/vec.h"
#include "reports/model/metrics.h"

namespace foothold::reports {

enum class RunStatus {
  kOk,
  kExpectationFailed,  // It ran to its end, and its metrics count.
  kFailed,             // An invariant broke, or MuJoCo complained. It has no metrics.
  kCrashed,            // Its process died.
  kTimedOut,           // It was ended at the study's time limit.
  kMissing,            // It is planned, and no folder holds it. It is never written as a row.
};

// How result files spell each RunStatus.
inline constexpr std::array kStatusNames = {"ok",      "expectation_failed", "failed",
                                            "crashed", "timed_out",          "missing"};
constexpr std::string_view StatusName(RunStatus status) {
  return kStatusNames.at(static_cast<size_t>(status));
}

constexpr bool HasMetrics(RunStatus status) {
  return status == RunStatus::kOk || status == RunStatus::kExpectationFailed;
}

struct AgentResult {
  bool arrived = false;
  Vec3 position;
  double distance = 0;
  double cost = 0;
  std::string phase = "idle";
  std::string terminal_code;
  std::vector<std::string> actions;
  std::vector<std::string> events;
  // The codes of the script's steps that were refused, in order.
  std::vector<std::string> refusals;
  // JSON documents that the script asked for, by the names that it gave.
  std::map<std::string, std::string> inspections;
  std::map<std::string, std::string> snapshots;
  // Why it had no path at the end: "start", "goal", "no_way" or "fell". Otherwise empty.
  std::string no_path;
  bool jammed = false;  // At the end it had a path, but could not get past other agents.
};

struct RunResult {
  std::string scenario;
  std::string strategy;  // The driver, as it was written.
  uint64_t seed = 0;
  RunStatus status = RunStatus::kOk;
  std::vector<std::string> failures;  // Why the status is not kOk.
  int64_t ticks = 0;
  uint64_t state_hash = 0;
  MetricValues metrics;
  // By the strategy as it was written. Only the groups kDetection and kStrategyCost apply.
  std::map<std::string, MetricValues> shadow;
  std::map<std::string, AgentResult> agents;
  // By a climbing metric's name, its count for each action's id or each code. No row stores it.
  std::map<std::string, std::map<std::string, int64_t>> breakdown;
};

// A run seen from above, for a picture. Rows run along +Y.
struct Scene {
  enum class Cell : uint8_t { kFloor, kCostly, kWall, kObstacle };

  int columns = 0;
  int rows = 0;
  double cell_size = 1;
  Vec2 origin;
  bool y_up = false;  // Which way to draw it: ROS maps have +Y up, text maps have it down.
  int64_t tick = 0;
  std::vector<Cell> cells;  // Row by row. kObstacle is blocked now, and was not at the start.
  std::vector<std::vector<Vec2>> paths;  // Each agent's position, then what is left of its path.
};

// A file that a run read, in enough detail to tell later what was edited.
struct InputFile {
  std::string name;  // Relative to the scenario's folder.
  uint64_t digest = 0;
  std::string text;  // Of a small JSON, YAML or XML file. Empty for any other.

  bool operator==(const InputFile&) const = default;
};

// The inputs that a resolved scenario's text does not show.
struct Inputs {
  std::vector<std::string> defaults;  // The paths of the fields that the program filled in.
  std::vector<InputFile> files;       // Every file that a run reads, sorted by name.

  bool operator==(const Inputs&) const = default;
};

// What is needed to get the same numbers again.
struct Manifest {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string mujoco_version;
  std::string platform;
  int64_t hash_version = 1;       // State hashes are comparable only if this is the same.
  std::string resolved_scenario;  // Protobuf text, with every default filled in.
  std::optional<Inputs> inputs;   // Absent for a folder from a release that did not record them.
};

// What a report must say of a contender wherever it is ranked.
struct ContenderNotes {
  // How its guard or budgets differ from the scenario's, each as "no_guard=true".
  std::vector<std::string> differences;
  // Its strategy is written in Python, and nothing checks the work that it declares.
  bool work_is_lower_bound = false;

  bool operator==(const ContenderNotes&) const = default;
};

// The runs of one `compare`.
struct ComparisonRuns {
  std::string scenario;
  std::string description;
  std::vector<std::string> strategies;  // As they were written, without repeats.
  std::vector<uint64_t> seeds;
  std::vector<std::vector<RunResult>> closed_loop;  // [strategy][seed]
  std::string driver;                               // Of the shadow runs.
  std::vector<RunResult> shadow_runs;               // [seed], with every strategy in `shadow`.
  // [strategy][seed]: CPU seconds of the same run without the oracle. Empty unless asked for.
  std::vector<std::vector<double>> cpu_seconds;
  // [strategy][seed]: the part of `cpu_seconds` spent in the strategy's own code. Empty if unknown.
  std::vector<std::vector<double>> strategy_cpu_seconds;
  std::vector<ContenderNotes> notes;  // [strategy]. Empty if no strategy has notes.
  // From the scenario. Both are absent in a folder from a release that had no score.
  std::optional<double> work_price;
  std::optional<double> tick_rate_hz;
  Scene scene;  // Of the first seed's shadow run. It may have no cells.
  Manifest manifest;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_RECORDS_H_
