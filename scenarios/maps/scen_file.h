// The two kinds of .scen file, read without the files that they name.
#ifndef FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_
#define FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/maps/benchmark.h"
#include "scenarios/maps/map_file.h"

namespace foothold::scenarios {

struct ScenFile {
  bool is_dynamic = false;  // GPPC's version 2, not Moving AI's version 1.
  // Moving AI's version 0 states no size. `size` is then the smallest that holds every query.
  bool states_size = true;
  MapSize size;
  // The name of the map or, if dynamic, of the patch file, with its folders and '/' between them.
  std::string companion;
  // Queries lie inside `size`. For a patch placement, only the corner has been checked.
  std::vector<BenchmarkCommand> commands;
  std::vector<int> buckets;  // One for each command.

  bool Suits(MapSize map) const {
    return states_size ? map == size : map.columns >= size.columns && map.rows >= size.rows;
  }
  // "3 x 2 cells", or "at least 3 x 2 cells".
  std::string SizeInWords() const;
};

// Finds the map or patch file that `scen` names. The name is often a path on the author's machine,
// so both the whole path and the folder of `file` are tried. If neither exists, returns the one
// that is usual for the format.
std::filesystem::path PlaceOfCompanion(const std::filesystem::path& file, const ScenFile& scen);

Result<ScenFile> ReadScenFile(const std::filesystem::path& file);

std::string ScenFileText(const ScenFile& scen);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_
