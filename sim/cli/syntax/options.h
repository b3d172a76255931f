// What the declarations of the commands share. Only this folder includes CLI11.
#ifndef FOOTHOLD_SIM_CLI_SYNTAX_OPTIONS_H_
#define FOOTHOLD_SIM_CLI_SYNTAX_OPTIONS_H_

#include <CLI/CLI.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "sim/cli/commands.h"
#include "sim/cli/syntax/parse.h"

namespace foothold::sim {

// Each declares some commands. The one that is given sets `chosen`.
void AddExperimentCommands(CLI::App& app, Action& chosen);
void AddNightlyCommands(CLI::App& app, Action& chosen);
void AddDebuggingCommands(CLI::App& app, Action& chosen);
void AddFileCommands(CLI::App& app, Action& chosen);

// The arguments that `run` will get if `command` is given.
template <typename Arguments>
Arguments& Choose(CLI::App& command, Result<ExitStatus> (*run)(const Arguments&, const Console&),
                  Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  command.callback(
      [=, &chosen] { chosen = [=](const Console& console) { return run(*arguments, console); }; });
  return *arguments;
}

// CLI11 alone would read 010 as 8.
CLI::Validator WholeNumber(uint64_t least, uint64_t most);

// Turns the name of one of the files that come with the program, in that folder, into its path.
CLI::Validator ShippedName(const std::string& folder);

void AddScenarioOptions(CLI::App& command, ScenarioArguments& arguments,
                        const std::string& seed_help);
void AddMinutes(CLI::App& command, std::optional<double>& minutes, const std::string& help);
void AddJobs(CLI::App& command, std::optional<int>& jobs);
// For every command that writes. `what` completes "Replace ...".
CLI::Option* AddForce(CLI::App& command, bool& force, const std::string& what);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_SYNTAX_OPTIONS_H_
