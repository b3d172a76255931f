// Guards the options that write one file, so that a mistyped name does not overwrite a file of
// another kind.
#ifndef FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_
#define FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_

#include <filesystem>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::sim {

enum class OutputKind {
  kTrace,
  kCheckpoint,
  kReplayPage,
  kShrunkScenario,
  kOverlayDrawing,
  kLevelPage,
  kLevelModel
};

// This line marks a scenario that `shrink` wrote.
inline constexpr std::string_view kShrunkScenarioMark = "# Written by foothold shrink.\n";

// Accepts a file that is absent or empty, or whose contents are of this kind and that is not part
// of a result folder. With `force` it accepts any file outside a baseline. An error is bad usage.
Status CheckMayReplace(const std::filesystem::path& file, OutputKind kind, bool force);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_
