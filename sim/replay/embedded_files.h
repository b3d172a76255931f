// A scenario and its files as a trace or checkpoint holds them: under relative names, which do not
// say where the user keeps them.
#ifndef FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_
#define FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

// The name that replaces the scenario's folder. It differs from the working folder, to which a
// contender's file names are relative.
inline constexpr const char* kEmbeddedScenarioFolder = "scenario-folder";

struct EmbeddedFiles {
  std::string scenario_text;  // Its names start from kEmbeddedScenarioFolder.
  // By their names from the working folder. A name is absolute only where a contender or one of the
  // files spells it so, as a ROS map or an MJCF model may.
  std::map<std::string, std::string_view> files;
};

// Requires a complete setup, whose contents the result points into. Does not read the disk.
Result<EmbeddedFiles> EmbedFiles(const RunSetup& setup);

// The virtual working folder of a recording that is being read. MuJoCo needs it to be absolute, and
// deep enough for any "../" in a model.
std::filesystem::path EmbeddedFolder();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_
