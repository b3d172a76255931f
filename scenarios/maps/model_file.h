// The files of an MJCF model, on their way to MuJoCo.
#ifndef FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_
#define FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_

#include <filesystem>
#include <string>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// Gives an .xml file as UTF-8, and any other as it is. Refuses XML with too many bodies or geoms,
// which MuJoCo would take hours to read. Every other fault is left for MuJoCo to report.
Result<std::string> ReadModelFile(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_MODEL_FILE_H_
