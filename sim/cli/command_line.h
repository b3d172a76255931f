#ifndef FOOTHOLD_SIM_CLI_COMMAND_LINE_H_
#define FOOTHOLD_SIM_CLI_COMMAND_LINE_H_

#include <ostream>
#include <span>
#include <string>
#include <vector>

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

struct OptionListing {
  std::string command;
  std::string name;        // "--out".
  std::string value_name;  // As the help shows it: "DIR".
};

// Each command's options that take a value, so that a test can cover them all.
std::vector<OptionListing> ListOptions();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_COMMAND_LINE_H_
