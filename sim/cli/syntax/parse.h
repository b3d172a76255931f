// From the words of a command line to the command that they ask for.
#ifndef FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_
#define FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_

#include <functional>
#include <span>
#include <string>

#include "runtime/core/result.h"
#include "sim/cli/command_line.h"

namespace foothold::sim {

using Action = std::function<Result<ExitStatus>(const Console&)>;

// Asking for help or the version is an action too. An error is bad usage.
Result<Action> ParseCommandLine(std::span<const std::string> arguments);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_SYNTAX_PARSE_H_
