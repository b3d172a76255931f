// Pathfinding benchmarks: Moving AI .scen (version 1) and GPPC dynamic .scen (version 2).
#ifndef FOOTHOLD_SCENARIOS_MAPS_BENCHMARK_H_
#define FOOTHOLD_SCENARIOS_MAPS_BENCHMARK_H_

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/maps/grid_map.h"

namespace foothold::scenarios {

// Overwrites a rectangle of the map with a patch. The patch lies entirely inside the map.
struct PatchPlacement {
  int patch = 0;    // An index into Benchmark::patches.
  GridCell corner;  // Where the patch's cell (0, 0) goes.
  int line = 0;     // In its file, from 1.
};

using BenchmarkCommand = std::variant<Query, PatchPlacement>;

struct Benchmark {
  GridMap map;  // Before the first command. Cells are 1 m, and all floor costs 1.
  std::vector<GridMap> patches;
  std::vector<BenchmarkCommand> commands;  // In file order.
};

// Without `map_file`, a version 1 file uses the map that its queries name, and a version
// 2 file starts as all floor. The map must have the size that the file states.
Result<Benchmark> LoadBenchmark(const std::filesystem::path& scen_file,
                                const std::optional<std::filesystem::path>& map_file = {});

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_BENCHMARK_H_
