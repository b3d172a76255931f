// Guards the options that write one file, so that a slip of the hand loses no other kind of file.
#ifndef FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_
#define FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_

#include <filesystem>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::sim {

enum class OutputKind { kTrace, kCheckpoint, kReplayPage, kShrunkScenario, kOverlayDrawing };

// The line by which a scenario that `shrink` wrote is known.
inline constexpr std::string_view kShrunkScenarioMark = "# Written by foothold shrink.\n";

// Passes a file that is absent or empty, or that its contents show to be of this kind and that is
// no part of a result folder. With `force` it passes any file outside a baseline. An error is bad
// usage.
Status CheckMayReplace(const std::filesystem::path& file, OutputKind kind, bool force);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_OUTPUT_FILE_H_
