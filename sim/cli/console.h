// What several commands print on stderr: messages, in which control characters are escaped, and the
// progress bar.
#ifndef FOOTHOLD_SIM_CLI_CONSOLE_H_
#define FOOTHOLD_SIM_CLI_CONSOLE_H_

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <format>
#include <span>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/format/text.h"
#include "reports/store/output_folder.h"
#include "sim/cli/command_line.h"
#include "sim/experiment/run.h"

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

// Draws on a console that shows progress, and wipes itself when it is destroyed.
class ProgressBar {
 public:
  // Both must outlive the bar. `unit` is plural: "runs".
  ProgressBar(const Console& console, std::string_view unit) : console_(console), unit_(unit) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // Valid while the bar is.
  Progress listener();
  // As listener(), but on a console that shows no progress it writes a line a minute, for a log.
  Progress logging_listener();

  // Writes a line in the bar's place.
  void Say(std::string_view line);

 private:
  using Clock = std::chrono::steady_clock;

  void Draw(int64_t done, int64_t total);

  const Console& console_;
  std::string_view unit_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point drawn_ = began_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_CONSOLE_H_
