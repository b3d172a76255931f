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
  // Moving AI's version 0 states no size. `size` is then the least that holds every query.
  bool states_size = true;
  MapSize size;
  // The name of the map or, if dynamic, of the patch file, with its folders and '/' between them.
  std::string companion;
  // Queries lie inside `size`. Of a placement, only the corner is known to.
  std::vector<BenchmarkCommand> commands;
  std::vector<int> buckets;  // One for each command.

  bool Suits(MapSize map) const {
    return states_size ? map == size : map.columns >= size.columns && map.rows >= size.rows;
  }
  // "3 x 2 cells", or "at least 3 x 2 cells".
  std::string SizeInWords() const;
};

// Where the companion of `file` is. Files often name theirs by a path on the author's machine, so
// it is looked for both by its whole name and beside `file`. If it is in neither place, the
// likelier.
std::filesystem::path PlaceOfCompanion(const std::filesystem::path& file, const ScenFile& scen);

Result<ScenFile> ReadScenFile(const std::filesystem::path& file);

std::string ScenFileText(const ScenFile& scen);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_SCEN_FILE_H_
