#include "sim/cli/command_line.h"

#include <format>
#include <new>
#include <vector>

#include "runtime/core/spelling.h"
#include "sim/cli/console.h"
#include "sim/cli/syntax/options.h"
#include "sim/experiment/build_info.h"
#include "sim/plugins/plugin.h"
#include "sim/replay/record_stream.h"

namespace foothold::sim {
namespace {

// From the words of a command line to the command that they ask for, and its exit status.
std::string VersionText() {
  const reports::Manifest build = ThisBuild();
  return std::format("foothold {} (commit {}, MuJoCo {}, {}, {})", build.version, build.commit,
                     build.mujoco_version, build.compiler, build.platform);
}

// CLI11's message, unless a misspelt command or option explains the failure better.
Error UsageError(CLI::App& app, const CLI::ParseError& error) {
  CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const std::string name = &command == &app ? "foothold" : "foothold " + command.get_name();
  std::string message = error.what();
  if (const std::vector<std::string> unknown = app.remaining(true); !unknown.empty()) {
    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
    const std::string word = unknown.front().substr(0, unknown.front().find('='));
    const char* kind = word.starts_with('-') ? "unknown option"
                       : &command == &app    ? "unknown command"
                                             : "unexpected argument";
    message = std::format("{} '{}'{}", kind, word, DidYouMean(word, known));
  }
  return {"usage", "", std::format("{} (see '{} --help')", message, name)};
}

// Before the command or after it, for those that name or run strategies.
void AddPluginOption(CLI::App& app, std::vector<std::string>& plugins) {
  const auto add_to = [&](CLI::App& command) {
    command.add_option("--plugin", "Load strategies of your own. May be repeated")
        ->type_name("FILE.so")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&](const std::string& file) { plugins.push_back(file); });
  };
  add_to(app);
  for (CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() != "plan" && command->get_name() != "bake") add_to(*command);
  }
}

void AddCommands(CLI::App& app, Action& chosen) {
  AddExperimentCommands(app, chosen);
  AddNightlyCommands(app, chosen);
  AddDebuggingCommands(app, chosen);
  AddFileCommands(app, chosen);
}

ExitStatus StatusFor(const Error& error) {
  if (error.code == kDiverged) return ExitStatus::kCheckFailed;
  return error.code == kNotComparable ? ExitStatus::kIncomplete : ExitStatus::kBadInput;
}

Result<ExitStatus> ParseAndRun(std::span<const std::string> arguments, const Console& console) {
  CLI::App app("Foothold compares strategies for noticing that a path has gone stale.", "foothold");
  app.set_version_flag("--version", VersionText);
  app.require_subcommand(1);
  Action chosen;
  AddCommands(app, chosen);
  std::vector<std::string> plugins;
  AddPluginOption(app, plugins);
  app.footer(
      "Exit status: 0 fine, 1 a check failed, 2 bad input or usage, 3 incomplete or not "
      "comparable.");
  if (arguments.empty()) {
    console.err << app.help();
    return ExitStatus::kBadInput;
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version, console.out, console.out);
    return ExitStatus::kFine;
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const ExternalStrategies externals, LoadPlugins(plugins));
  return chosen(console);
}

}  // namespace

std::vector<OptionListing> ListOptions() {
  CLI::App app;
  Action chosen;
  AddCommands(app, chosen);
  std::vector<OptionListing> listings;
  for (const CLI::App* command : app.get_subcommands({})) {
    for (const CLI::Option* option : command->get_options()) {
      if (!option->nonpositional() || option->get_items_expected_max() == 0) continue;
      const std::string value = option->get_type_name();  // A validator adds ":" and its own name.
      listings.push_back(
          {command->get_name(), option->get_name(), value.substr(0, value.find(':'))});
    }
  }
  return listings;
}

ExitStatus RunCommandLine(std::span<const std::string> arguments, const Console& console) {
  const auto fail = [&](ExitStatus status, const std::string& message) {
    PrintMessage(message, console);
    return status;
  };
  try {
    const Result<ExitStatus> status = ParseAndRun(arguments, console);
    if (!status.ok()) return fail(StatusFor(status.error()), status.error().ToString());
    return console.out.flush()
               ? *status
               : fail(ExitStatus::kIncomplete, "could not write to standard output");
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::kIncomplete, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitStatus::kCheckFailed, error.what());
  }
}

}  // namespace foothold::sim
