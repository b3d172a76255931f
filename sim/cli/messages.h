// The messages that several commands print on stderr. Control characters in them are escaped.
#ifndef FOOTHOLD_SIM_CLI_MESSAGES_H_
#define FOOTHOLD_SIM_CLI_MESSAGES_H_

#include <cstdint>
#include <filesystem>
#include <format>
#include <span>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/format/text.h"
#include "reports/store/output_folder.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

// One line, after the program's name.
inline void PrintMessage(std::string_view message, const Console& console) {
  console.err << "foothold: " << reports::Printable(message) << '\n';
}

inline void PrintWarnings(std::span<const Error> warnings, const Console& console) {
  for (const Error& warning : warnings) PrintMessage("warning: " + warning.ToString(), console);
}

// Warns that some of a planner's work was done by A*.
inline void PrintFallbacks(std::string_view planner, int64_t fallbacks, int64_t searches,
                           const Console& console) {
  PrintMessage(std::format("{} fell back to astar in {} of {} searches (see docs/planners.md)",
                           planner, fallbacks, searches),
               console);
}

// For an error that is not caused by bad input, such as a full disk. Prints it, and gives the exit
// status.
inline ExitStatus LeftIncomplete(const Error& error, const Console& console) {
  PrintMessage(error.ToString(), console);
  return ExitStatus::kIncomplete;
}

inline reports::OnMovedAside PrintWhereMoved(const Console& console) {
  return [&console](const std::filesystem::path& aside) {
    PrintMessage("the earlier results were moved to " + aside.string(), console);
  };
}

inline void PointToReport(const std::filesystem::path& folder, const Console& console) {
  console.err << "\nReport: " << reports::Printable((folder / "report.html").string()) << '\n';
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_MESSAGES_H_
