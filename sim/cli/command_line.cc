#include "sim/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <format>
#include <functional>
#include <new>

#include "reports/text.h"
#include "runtime/core/spelling.h"
#include "scenarios/limits.h"
#include "sim/cli/commands.h"
#include "sim/experiment/build_info.h"
#include "sim/replay/errors.h"

namespace foothold::sim {
namespace {

// The command that the arguments chose.
using Action = std::function<Result<ExitStatus>(const Console&)>;

template <typename Arguments>
Arguments& Choose(CLI::App& command, Result<ExitStatus> (*run)(const Arguments&, const Console&),
                  Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  command.callback(
      [=, &chosen] { chosen = [=](const Console& console) { return run(*arguments, console); }; });
  return *arguments;
}

// CLI11 alone would read 010 as 8.
CLI::Validator WholeNumber(uint64_t least, uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    uint64_t value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc() || end != text.data() + text.size() || value < least ||
        value > most) {
      return std::format("expected a whole number from {} to {}, not '{}'", least, most, text);
    }
    text = std::to_string(value);
    return "";
  };
  return {check, ""};
}

void AddScenarioOptions(CLI::App& command, ScenarioArguments& arguments,
                        const std::string& seed_help) {
  command.add_option("SCENARIO", arguments.file, "A .txtpb, .json or .binpb file")
      ->required()
      ->type_name("");
  command.add_option("--seed", arguments.seed, seed_help)
      ->type_name("N")
      ->transform(WholeNumber(0, UINT64_MAX));
  command
      .add_option("--set", arguments.overrides,
                  "Change a field: --set 'crowds[0].count=50'. May be repeated")
      ->type_name("FIELD=VALUE")
      ->allow_extra_args(false);
}

void AddCompare(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("compare", "Rank invalidation strategies on a scenario");
  CompareArguments& arguments = Choose(command, CompareCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The first seed (default: the scenario's)");
  command
      .add_option("--strategies", arguments.strategies,
                  "Which to compare (default: all that are practical)")
      ->type_name("A,B")
      ->allow_extra_args(false);
  command.add_option("--seeds", arguments.seeds, "How many seeds (default: 10)")
      ->type_name("N")
      ->transform(WholeNumber(1, 100000));
  command
      .add_option("--driver", arguments.driver,
                  "Drives the runs that score detection (default: none)")
      ->type_name("S");
  command.add_option("--rank-by", arguments.rank_by, "Rank by this metric first")
      ->type_name("METRIC");
  command.add_option("--jobs", arguments.jobs, "Runs at once (default: all cores)")
      ->type_name("N")
      ->transform(WholeNumber(1, 1024));
  command.add_option("--out", arguments.out, "Where to write the report (default: results/NAME)")
      ->type_name("DIR");
  command.add_flag("--time", arguments.time,
                   "Also measure CPU time, in extra runs without the oracle");
  command.footer("Example: foothold compare warehouse.txtpb --strategies chunk:size=8,corridor");
}

void AddRun(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("run", "Run a scenario once, and check its expectations");
  RunArguments& arguments = Choose(command, RunCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The seed (default: the scenario's)");
  command
      .add_option("--strategy", arguments.strategy, "Drives the agents (default: the scenario's)")
      ->type_name("S");
  command
      .add_option("--shadow", arguments.shadows,
                  "Strategies to score as well as the scenario's shadows")
      ->type_name("A,B")
      ->allow_extra_args(false);
  command.add_flag("--json", arguments.json, "Print the whole result as JSON");
  command.add_option("--trace", arguments.trace, "Write a trace, for replay, diff and explain")
      ->type_name("FILE");
  CLI::Option* save_at = command
                             .add_option("--save-at", arguments.save_at,
                                         "Take a checkpoint just before this tick, and go on")
                             ->type_name("TICK")
                             ->transform(WholeNumber(0, scenarios::kMostTicks));
  command.add_option("--save", arguments.save, "Where to write the checkpoint")
      ->type_name("FILE")
      ->needs(save_at);
  save_at->needs("--save");
  command
      .add_option("--resume", arguments.resume,
                  "Go on from a checkpoint. SCENARIO may then be left out")
      ->type_name("FILE");
  command.get_option("SCENARIO")->required(false);
  command.footer("Example: foothold run door.txtpb --strategy none --shadow world,cell");
}

void AddReplay(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("replay", "Run a trace again, and verify every tick");
  ReplayArguments& arguments = Choose(command, ReplayCommand, chosen);
  command.add_option("TRACE", arguments.file, "From 'foothold run --trace'")
      ->required()
      ->type_name("");
}

void AddDiff(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand(
      "diff", "Find the first tick, subsystem and field in which two runs differ");
  DiffArguments& arguments = Choose(command, DiffCommand, chosen);
  command.add_option("A", arguments.a, "A trace or a checkpoint")->required()->type_name("");
  command.add_option("B", arguments.b, "Another")->required()->type_name("");
}

void AddExplain(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("explain", "Say why an agent replanned, or did not");
  ExplainArguments& arguments = Choose(command, ExplainCommand, chosen);
  command.add_option("TRACE", arguments.file, "From 'foothold run --trace'")
      ->required()
      ->type_name("");
  command
      .add_option("--agent", arguments.agent,
                  "Its name. A crowd's are crowd0_0, crowd0_1 and so on")
      ->required()
      ->type_name("A");
  command
      .add_option("--tick", arguments.tick,
                  "The tick to explain (default: list those on which something happened)")
      ->type_name("T")
      ->transform(WholeNumber(0, scenarios::kMostTicks));
  command.add_flag("--json", arguments.json, "Print it as JSON");
  command.footer("Example: foothold explain door.trace --agent a --tick 60");
}

void AddMinutes(CLI::App& command, std::optional<double>& minutes, const std::string& help) {
  const auto check = [](const std::string& text) -> std::string {
    double value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool whole = problem == std::errc() && end == text.data() + text.size();
    return whole && value > 0 && value <= 1e6
               ? ""
               : std::format("expected a number above 0, and up to 1000000, not '{}'", text);
  };
  command.add_option("--minutes", minutes, help)->type_name("M")->check(check);
}

void AddSoak(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("soak", "Run generated scenarios, and check invariants on every tick");
  SoakArguments& arguments = Choose(command, SoakCommand, chosen);
  command
      .add_option("--seeds", arguments.seeds, "How many (default: 1000, or as --minutes allows)")
      ->type_name("N")
      ->transform(WholeNumber(1, INT64_MAX));
  command.add_option("--seed", arguments.first_seed, "The first seed (default: 0)")
      ->type_name("FIRST")
      ->transform(WholeNumber(0, UINT64_MAX));
  AddMinutes(command, arguments.minutes, "Begin no seed after this long");
  command.add_option("--jobs", arguments.jobs, "Runs at once (default: all cores)")
      ->type_name("N")
      ->transform(WholeNumber(1, 1024));
  command.add_option("--shard", arguments.shard, "Take every Nth seed. I is from 0 to N - 1")
      ->type_name("I/N");
  command
      .add_option("--out", arguments.out,
                  "Where to write the report and failing scenarios (default: these alone, in "
                  "results/soak)")
      ->type_name("DIR");
  command.add_flag("--json", arguments.json, "Print the whole report as JSON");
  command.footer("Example: foothold soak --seeds 10000");
}

void AddShrink(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("shrink", "Make a failing scenario small, and keep it failing");
  ShrinkArguments& arguments = Choose(command, ShrinkCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The run's seed or, without SCENARIO, a soak's");
  command.get_option("SCENARIO")->required(false);
  AddMinutes(command, arguments.minutes, "Settle for what it has after this long");
  command
      .add_option("--out", arguments.out,
                  "Where to write it (default: NAME.shrunk.txtpb, beside it)")
      ->type_name("FILE");
  command.footer("Example: foothold shrink --seed 4711");
}

void AddPlan(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("plan", "Solve a pathfinding benchmark, and check its lengths");
  PlanArguments& arguments = Choose(command, PlanCommand, chosen);
  command.add_option("SCEN", arguments.file, "A Moving AI or GPPC .scen file")
      ->required()
      ->type_name("");
  command.add_option("--map", arguments.map, "Its map (default: the one that it names, beside it)")
      ->type_name("FILE");
  command
      .add_option("--planner", arguments.planner, "See 'foothold list planners' (default: astar)")
      ->type_name("NAME");
  command.add_flag("--json", arguments.json, "Print every query's cost as JSON");
}

void AddCheck(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("check", "Validate a scenario, or any other file that Foothold reads");
  CheckArguments& arguments = Choose(command, CheckCommand, chosen);
  command
      .add_option("FILE", arguments.file,
                  "A scenario, .map, .scen, .patch, ROS .yaml, climbing .json, trace or checkpoint")
      ->required()
      ->type_name("");
  command.add_flag("--canonical", arguments.canonical,
                   "Print its canonical form, with every default");
  command.add_flag("--overlay", arguments.overlay, "Print an anchor graph's overlay as JSON")
      ->excludes("--canonical");
  command.add_option("--draw", arguments.draw, "Draw an anchor graph from the front, side and top")
      ->type_name("FILE.svg");
}

void AddBake(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("bake", "Turn ledges and ladders into an anchor graph");
  BakeArguments& arguments = Choose(command, BakeCommand, chosen);
  command.add_option("REQUEST", arguments.file, "A bake request's .json")
      ->required()
      ->type_name("");
  command.add_flag("--json", arguments.json,
                   "Print the graph as a string, with its hash and counts");
  command.footer("Example: foothold bake tower.json > tower_graph.json");
}

void AddList(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("list", "List the strategies, planners and metrics");
  ListArguments& arguments = Choose(command, ListCommand, chosen);
  command
      .add_option(
          "TOPIC", arguments.topic,
          "strategies, planners or metrics (default: all three); or climbing, the built-in profile")
      ->type_name("");
}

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

ExitStatus StatusFor(const Error& error) {
  if (error.code == kDiverged) return ExitStatus::kCheckFailed;
  return error.code == kNotComparable ? ExitStatus::kIncomplete : ExitStatus::kBadInput;
}

Result<ExitStatus> ParseAndRun(std::span<const std::string> arguments, const Console& console) {
  CLI::App app("Foothold compares strategies for noticing that a path has gone stale.", "foothold");
  app.set_version_flag("--version", VersionText);
  app.require_subcommand(1);
  Action chosen;
  for (const auto add : {AddCompare, AddRun, AddReplay, AddDiff, AddExplain, AddSoak, AddShrink,
                         AddPlan, AddCheck, AddBake, AddList})
    add(app, chosen);
  app.footer(
      "Exit status: 0 fine, 1 a check failed, 2 bad input or usage, 3 incomplete or not "
      "comparable.");
  if (arguments.empty()) {
    console.err << app.help();
    return ExitStatus::kBadInput;
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request, console.out, console.err);
    return ExitStatus::kFine;
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error);
  }
  return chosen(console);
}

}  // namespace

ExitStatus RunCommandLine(std::span<const std::string> arguments, const Console& console) {
  const auto fail = [&](ExitStatus status, const std::string& message) {
    console.err << "foothold: " << reports::Printable(message) << '\n';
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
