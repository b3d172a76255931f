#ifndef FOOTHOLD_SIM_CLI_COMMAND_LINE_H_
#define FOOTHOLD_SIM_CLI_COMMAND_LINE_H_

#include <ostream>
#include <span>
#include <string>

namespace foothold::sim {

enum class ExitStatus {
  kFine = 0,
  kCheckFailed = 1,  // An expectation or invariant. The result is still printed.
  kBadInput = 2,
  kIncomplete = 3,
};

struct Console {
  std::ostream& out;  // Results.
  std::ostream& err;  // Progress and messages.
  bool shows_progress = false;
};

// The whole program. `arguments` leaves out its name.
ExitStatus RunCommandLine(std::span<const std::string> arguments, const Console& console);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_COMMAND_LINE_H_
