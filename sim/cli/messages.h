// What several commands say on stderr. Any text is safe in it.
#ifndef FOOTHOLD_SIM_CLI_MESSAGES_H_
#define FOOTHOLD_SIM_CLI_MESSAGES_H_

#include <filesystem>
#include <string_view>

#include "reports/text.h"
#include "runtime/core/result.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

// One line, after the program's name.
inline void PrintMessage(std::string_view message, const Console& console) {
  console.err << "foothold: " << reports::Printable(message) << '\n';
}

// For an error that is no bad input, such as a full disk. Prints it, and gives the exit status.
inline ExitStatus LeftIncomplete(const Error& error, const Console& console) {
  PrintMessage(error.ToString(), console);
  return ExitStatus::kIncomplete;
}

inline void PointToReport(const std::filesystem::path& folder, const Console& console) {
  console.err << "\nReport: " << reports::Printable((folder / "report.html").string()) << '\n';
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_MESSAGES_H_
