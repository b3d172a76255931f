// Reads the files of an MJCF model for MuJoCo.
#ifndef FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_
#define FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_

#include <filesystem>
#include <string>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// Returns an .xml file as UTF-8, and any other unchanged. Refuses XML with too many bodies or
// geoms, which MuJoCo would take hours to read. Every other fault is left for MuJoCo to report.
Result<std::string> ReadModelFile(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_
