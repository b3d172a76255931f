// Runs scenarios to learn whether and how they fail: one, or those of many seeds. docs/soak.md is
// the guide.
#ifndef FOOTHOLD_SIM_SOAK_SOAK_H_
#define FOOTHOLD_SIM_SOAK_SOAK_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "scenarios/scenario.h"
#include "sim/experiment/run.h"
#include "sim/soak/generated_scenario.h"

namespace foothold::sim {

struct Failure {
  // Equal for two runs that fail in the same way. It is an invariant's name, the text of one of the
  // engine's own checks, or the `value` of an expectation.
  std::string kind;
  std::string message;  // As `run` prints it.
};

struct Trial {
  std::optional<Failure> failure;  // The first failure, if any.
  Tick ticks = 0;
  uint64_t hash = 0;
  std::set<std::string, std::less<>> situations;  // Empty without an audit.
};

// Runs the scenario as `run` does, except that an audited scenario without expectations stops as
// soon as it is calm. Returns an error for bad input.
Result<Trial> Try(const scenarios::Scenario& scenario);

// The same, loading exactly the text and files that Write() would write.
Result<Trial> Try(const GeneratedScenario& generated);

using Generator = std::function<GeneratedScenario(uint64_t seed, int attempt)>;

struct SeedRun {
  GeneratedScenario generated;  // The first attempt that fits its world.
  Trial trial;                  // If the engine refuses it for another reason, that is a failure.
};
SeedRun RunSeed(uint64_t seed, const Generator& generate = Generate);

// Where a seed's scenario is written.
std::filesystem::path FolderOfSeed(const std::filesystem::path& out, uint64_t seed);

struct SoakOptions {
  uint64_t first_seed = 0;
  uint64_t seeds = 1;  // The total over all shards. The range must not overflow.
  // This shard runs the seeds whose offset from `first_seed`, modulo `shards`, equals `shard`.
  uint64_t shard = 0;
  uint64_t shards = 1;
  int jobs = 1;
  std::filesystem::path out;
  // Called before each seed, from any thread. The seeds that are run never have a gap.
  std::function<bool()> out_of_time;
  Generator generate = Generate;
  // Called with each seed, on the thread that is about to run it.
  std::function<void(uint64_t seed)> on_seed;
  reports::OnMovedAside on_moved;  // Passed to Write(). Called by one thread at a time.
};

struct SoakReport {
  struct FailedSeed {
    uint64_t seed = 0;
    Failure failure;
    std::filesystem::path file;  // The scenario, on which `run` fails in the same way.
  };
  struct Tally {
    uint64_t seeds = 0;
    std::optional<uint64_t> first_seed;
  };
  using Tallies = std::map<std::string, Tally, std::less<>>;

  uint64_t seeds = 0;  // How many seeds were run.
  std::optional<uint64_t> first_seed;
  std::optional<uint64_t> last_seed;
  int64_t ticks = 0;
  uint64_t digest = 0;  // The sum over all runs' final hashes, so the digests of shards add up.
  std::vector<FailedSeed> failures;  // By seed.
  Tallies features;                  // Every feature, used or not.
  Tallies situations;                // Every rare situation, reached or not.

  std::vector<std::string> NeverReached() const;
};

// Writes each failing scenario below `options.out`. Returns an error if such a write fails.
Result<SoakReport> Soak(const SoakOptions& options, const Progress& progress = {});

std::string SoakText(const SoakReport& report);
std::string SoakJson(const SoakReport& report);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_SOAK_H_
