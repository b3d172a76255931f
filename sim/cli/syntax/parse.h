// From the words of a command line to the command that they ask for.
#ifndef FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_
#define FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

using Action = std::function<Result<ExitStatus>(const Console&)>;

// Asking for help or the version is an action too. An error is bad usage.
Result<Action> ParseCommandLine(std::span<const std::string> arguments);

struct OptionListing {
  std::string command;
  std::string name;        // "--out".
  std::string value_name;  // As the help shows it: "DIR".
};

// Each command's options that take a value, so that a test can cover them all.
std::vector<OptionListing> ListOptions();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_
