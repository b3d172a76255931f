// A scenario and its files as a trace or checkpoint holds them: under relative names, which do not
// say where the user keeps them.
#ifndef FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_
#define FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "runtime/core/result.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {

struct EmbeddedFiles {
  std::string scenario_text;
  // By their names from the scenario's folder. A name is absolute only where one of the files
  // itself spells it so, as a ROS map or an MJCF model may.
  std::map<std::string, std::string_view> files;
};

// Requires a complete setup, whose contents the result points into. Does not read the disk.
Result<EmbeddedFiles> EmbedFiles(const RunSetup& setup);

// The imaginary folder that those names start from when they are read. MuJoCo needs an absolute
// one, and deep enough for any "../" in a model.
std::filesystem::path EmbeddedFolder();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EMBEDDED_FILES_H_
