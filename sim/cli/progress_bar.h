#ifndef FOOTHOLD_SIM_CLI_PROGRESS_BAR_H_
#define FOOTHOLD_SIM_CLI_PROGRESS_BAR_H_

#include <chrono>
#include <cstdint>
#include <string_view>

#include "sim/cli/command_line.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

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

#endif  // FOOTHOLD_SIM_CLI_PROGRESS_BAR_H_
