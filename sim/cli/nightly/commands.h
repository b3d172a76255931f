// The commands that judge results against a baseline.
#ifndef FOOTHOLD_SIM_CLI_NIGHTLY_COMMANDS_H_
#define FOOTHOLD_SIM_CLI_NIGHTLY_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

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

#endif  // FOOTHOLD_SIM_CLI_NIGHTLY_COMMANDS_H_
