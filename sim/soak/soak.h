// Runs the scenarios of many seeds. docs/soak.md is the guide.
#ifndef FOOTHOLD_SIM_SOAK_SOAK_H_
#define FOOTHOLD_SIM_SOAK_SOAK_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/experiment/run.h"
#include "sim/soak/generated_scenario.h"
#include "sim/soak/trial.h"

namespace foothold::sim {

using Generator = std::function<GeneratedScenario(uint64_t seed, int attempt)>;

struct SeedRun {
  GeneratedScenario generated;  // The first attempt that fits its world.
  Trial trial;                  // To be refused for any other reason is a failure too.
};
SeedRun RunSeed(uint64_t seed, const Generator& generate = Generate);

// Where a seed's scenario is written.
std::filesystem::path FolderOfSeed(const std::filesystem::path& out, uint64_t seed);

struct SoakOptions {
  uint64_t first_seed = 0;
  uint64_t seeds = 1;  // Of all shards together. They must not run past the largest seed.
  // A shard takes every `shards`th of them, from the `shard`th on, counting from 0.
  uint64_t shard = 0;
  uint64_t shards = 1;
  int jobs = 1;
  std::filesystem::path out;
  // Asked before each seed, from any thread. Every seed before one that was run is run too.
  std::function<bool()> out_of_time;
  Generator generate = Generate;
  // Told of each seed, on the thread that is about to run it.
  std::function<void(uint64_t seed)> on_seed;
  reports::OnMovedAside on_moved;  // For writing a failing scenario. One thread calls it at a time.
};

struct SoakReport {
  struct FailedSeed {
    uint64_t seed = 0;
    Failure failure;
    std::filesystem::path file;  // `run` fails on it in the same way.
  };
  struct Tally {
    uint64_t seeds = 0;
    std::optional<uint64_t> first_seed;
  };
  using Tallies = std::map<std::string, Tally, std::less<>>;

  uint64_t seeds = 0;  // That were run.
  std::optional<uint64_t> first_seed;
  std::optional<uint64_t> last_seed;
  int64_t ticks = 0;
  uint64_t digest = 0;  // Of every seed's last hash. Those of shards add up to that of the whole.
  std::vector<FailedSeed> failures;  // By seed.
  Tallies features;                  // Each of them, used or not.
  Tallies situations;                // Each in the catalogue, reached or not.

  std::vector<std::string> NeverReached() const;
};

// Writes each failing scenario below `out`. An error is that one could not be written.
Result<SoakReport> Soak(const SoakOptions& options, const Progress& progress = {});

std::string SoakText(const SoakReport& report);
std::string SoakJson(const SoakReport& report);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_SOAK_H_
