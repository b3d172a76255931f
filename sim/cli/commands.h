// The commands, once their arguments are parsed. An error is bad input, unless its code is
// kDiverged or kNotComparable.
#ifndef FOOTHOLD_SIM_CLI_COMMANDS_H_
#define FOOTHOLD_SIM_CLI_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

struct ScenarioArguments {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<uint64_t> seed;
};

struct RunArguments {
  ScenarioArguments scenario;
  std::optional<std::string> strategy;
  std::vector<std::string> shadows;  // Each may be a list.
  std::optional<std::string> trace;
  std::optional<std::string> save;
  int64_t save_at = 0;
  std::optional<std::string> resume;  // The scenario's file may then be empty.
  bool force = false;
  bool json = false;
};
Result<ExitStatus> RunCommand(const RunArguments& arguments, const Console& console);

struct ReplayArguments {
  std::string file;
  std::optional<std::string> other;
  std::optional<std::string> html;  // Empty for the usual name.
  std::optional<std::string> against;
  bool alone = false;
  std::optional<int64_t> from;
  std::optional<int64_t> to;
  std::vector<std::string> agents;
  bool force = false;
};
Result<ExitStatus> ReplayCommand(const ReplayArguments& arguments, const Console& console);

struct DiffArguments {
  std::string a;
  std::string b;
};
Result<ExitStatus> DiffCommand(const DiffArguments& arguments, const Console& console);

struct ExplainArguments {
  std::string file;
  std::string agent;
  std::optional<int64_t> tick;
  bool json = false;
};
Result<ExitStatus> ExplainCommand(const ExplainArguments& arguments, const Console& console);

struct InspectArguments {
  ScenarioArguments scenario;
  std::vector<std::string> profiles;
  std::optional<int64_t> tick;
  std::optional<std::string> at;
  std::optional<std::string> html;
  std::optional<std::string> gltf;
  bool force = false;
  bool json = false;
};
Result<ExitStatus> InspectCommand(const InspectArguments& arguments, const Console& console);

struct CompareArguments {
  ScenarioArguments scenario;
  std::vector<std::string> strategies;  // Each may be a list.
  int seeds = 10;
  std::string driver = "none";
  std::optional<std::string> rank_by;
  std::optional<int> jobs;
  std::optional<std::string> out;
  bool time = false;
  bool force = false;
};
Result<ExitStatus> CompareCommand(const CompareArguments& arguments, const Console& console);

struct SweepArguments {
  std::string file;
  std::optional<std::string> out;
  std::optional<int> jobs;
  std::optional<std::string> shard;
  std::vector<std::string> reuse;
  bool retry = false;
  bool dry_run = false;
  bool force = false;
  bool slurm = false;
  std::optional<int> tasks;
  std::optional<int> throttle;
  std::vector<std::string> sbatch;
};
Result<ExitStatus> SweepCommand(const SweepArguments& arguments, const Console& console);

struct ReportArguments {
  std::vector<std::string> folders;
  std::optional<std::string> out;
  bool force = false;
};
Result<ExitStatus> ReportCommand(const ReportArguments& arguments, const Console& console);

struct SoakArguments {
  std::optional<uint64_t> seeds;
  uint64_t first_seed = 0;
  std::optional<double> minutes;
  std::optional<int> jobs;
  std::optional<std::string> shard;
  std::optional<std::string> out;
  bool force = false;
  bool json = false;
};
Result<ExitStatus> SoakCommand(const SoakArguments& arguments, const Console& console);

struct ShrinkArguments {
  ScenarioArguments scenario;  // Without a file, the seed names a generated soak scenario.
  std::optional<double> minutes;
  std::optional<std::string> out;
  bool force = false;
};
Result<ExitStatus> ShrinkCommand(const ShrinkArguments& arguments, const Console& console);

struct PlanArguments {
  std::string file;
  std::optional<std::string> map;
  std::string planner = "astar";
  bool json = false;
};
Result<ExitStatus> PlanCommand(const PlanArguments& arguments, const Console& console);

struct CheckArguments {
  std::string file;
  bool canonical = false;
  bool overlay = false;
  std::optional<std::string> draw;
  bool force = false;

  // The strategy to test. `file` is then a scenario, or empty.
  std::optional<std::string> strategy;
  std::optional<int> seeds;
  uint64_t first_seed = 0;
  bool allow_misses = false;
  std::optional<int> jobs;
};
Result<ExitStatus> CheckCommand(const CheckArguments& arguments, const Console& console);
Result<ExitStatus> CheckStrategyCommand(const CheckArguments& arguments, const Console& console);

struct BakeArguments {
  std::string file;
  bool json = false;
};
Result<ExitStatus> BakeCommand(const BakeArguments& arguments, const Console& console);

struct ListArguments {
  std::optional<std::string> topic;
};
Result<ExitStatus> ListCommand(const ListArguments& arguments, const Console& console);

// Shared by the commands that judge results against a baseline.
struct JudgingArguments {
  std::optional<double> work_percent;
  std::optional<double> time_percent;
  std::optional<double> trip_percent;
  bool json = false;
};

struct RegressArguments {
  std::string baseline;
  std::string current;
  std::optional<std::string> out;
  JudgingArguments judging;
};
Result<ExitStatus> RegressCommand(const RegressArguments& arguments, const Console& console);

// The soak of Foothold's own library. Any other library has none by default.
inline constexpr uint64_t kOwnFixedSeeds = 1000;
inline constexpr uint64_t kOwnFreshSeeds = 2000;

struct NightlyArguments {
  std::string out;
  std::optional<std::string> baseline;
  std::optional<std::string> history;
  std::optional<std::string> library;
  int library_seeds = 10;
  std::vector<std::string> comparisons;
  int comparison_seeds = 5;
  std::optional<uint64_t> fixed_seeds;
  std::optional<uint64_t> fresh_seeds;
  std::optional<uint64_t> first_fresh_seed;
  int repeats = 9;
  int time_limit_seconds = 300;
  std::optional<int> jobs;
  std::optional<std::string> checks;
  std::optional<std::string> benchmarks;
  bool judge_only = false;
  bool dry_run = false;
  JudgingArguments judging;
};
Result<ExitStatus> NightlyCommand(const NightlyArguments& arguments, const Console& console);

struct AcceptArguments {
  std::string results;
  std::string baseline;
};
Result<ExitStatus> AcceptCommand(const AcceptArguments& arguments, const Console& console);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_COMMANDS_H_
