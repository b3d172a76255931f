// The two kinds of .scen file, read without the files that they name.
#ifndef FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_
#define FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/core/result.h"
#include "scenarios/benchmark.h"
#include "scenarios/maps/map_file.h"

namespace foothold::scenarios {

struct ScenFile {
  bool is_dynamic = false;  // GPPC's version 2, not Moving AI's version 1.
  MapSize size;
  // The last component of the name of the map or, if dynamic, of the patch file.
  std::string companion;
  // Queries lie inside `size`. Of a placement, only the corner is known to.
  std::vector<BenchmarkCommand> commands;
  std::vector<int> buckets;  // One for each command.
};

Result<ScenFile> ReadScenFile(const std::filesystem::path& file);

std::string ScenFileText(const ScenFile& scen);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_
