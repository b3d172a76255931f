// What the declarations of the commands share. Only this folder includes CLI11.
#ifndef FOOTHOLD_SIM_CLI_SYNTAX_OPTIONS_H_
#define FOOTHOLD_SIM_CLI_SYNTAX_OPTIONS_H_

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sim/cli/command_line.h"
#include "sim/cli/commands.h"

namespace foothold::sim {

// A command with its parsed arguments.
using Action = std::function<Result<ExitStatus>(const Console&)>;

// Each declares some commands. The command that the user gives sets `chosen`.
void AddExperimentCommands(CLI::App& app, Action& chosen);
void AddNightlyCommands(CLI::App& app, Action& chosen);
void AddDebuggingCommands(CLI::App& app, Action& chosen);
void AddFileCommands(CLI::App& app, Action& chosen);

// Declares a subcommand, and gives it with the arguments that `run` will get if it is chosen.
template <typename Arguments>
std::pair<CLI::App&, Arguments&> AddCommand(CLI::App& app, const char* name, const char* help,
                                            Result<ExitStatus> (*run)(const Arguments&,
                                                                      const Console&),
                                            Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback(
      [=, &chosen] { chosen = [=](const Console& console) { return run(*arguments, console); }; });
  return {command, *arguments};
}

// A positional argument that is required.
template <typename T>
CLI::Option* AddArgument(CLI::App& command, const char* name, T& value, const std::string& help) {
  return command.add_option(name, value, help)->required()->type_name("");
}

// An option that takes one word each time it is given. The help shows that word as `value_name`.
template <typename T>
CLI::Option* AddOption(CLI::App& command, const char* name, const char* value_name, T& value,
                       const std::string& help) {
  return command.add_option(name, value, help)->type_name(value_name)->allow_extra_args(false);
}

// Accepts a decimal number in this range. CLI11 alone would read 010 as 8.
CLI::Validator WholeNumber(uint64_t least, uint64_t most);
template <typename T>
CLI::Option* AddNumber(CLI::App& command, const char* name, const char* value_name, T& value,
                       uint64_t least, uint64_t most, const std::string& help) {
  return AddOption(command, name, value_name, value, help)->transform(WholeNumber(least, most));
}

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
