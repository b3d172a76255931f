#include "scenarios/schema/limits.h"
#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

void AddReplay(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "replay", "Run a trace again, and verify every tick", ReplayCommand, chosen);
  AddArgument(command, "TRACE", arguments.file, "From 'foothold run --trace'");
  CLI::Option* other =
      command.add_option("OTHER", arguments.other, "A trace for the page's other side")
          ->type_name("");
  CLI::Option* html =
      command
          .add_option_function<std::string>(
              "--html", [&page = arguments.html](const std::string& file) { page = file; },
              "Also write a page that plays it (default: TRACE, ending in .html)")
          ->type_name("[FILE]")
          ->expected(0, 1);
  other->needs(html);
  CLI::Option* against =
      AddOption(
          command, "--against", "S", arguments.against,
          "The strategy on the other side (default: corridor, or none if TRACE used corridor)")
          ->needs(html)
          ->excludes(other);
  command.add_flag("--alone", arguments.alone, "Leave out the other side")
      ->needs(html)
      ->excludes(other, against);
  AddNumber(command, "--from", "T", arguments.from, 0, scenarios::kMostTicks,
            "The page's first tick")
      ->needs(html);
  AddNumber(command, "--to", "T", arguments.to, 0, scenarios::kMostTicks, "The page's last tick")
      ->needs(html);
  AddOption(command, "--agent", "A", arguments.agents,
            "Show this agent, and not all. May be repeated")
      ->needs(html);
  AddForce(command, arguments.force, "a file that is not a replay page")->needs(html);
  command.footer("Example: foothold replay door.trace --html --against centerline");
}

void AddDiff(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "diff", "Find the first tick, subsystem and field in which two runs differ",
                 DiffCommand, chosen);
  AddArgument(command, "A", arguments.a, "A trace or a checkpoint");
  AddArgument(command, "B", arguments.b, "The trace or checkpoint to compare with A");
}

void AddExplain(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "explain", "Say why an agent replanned, or did not", ExplainCommand, chosen);
  AddArgument(command, "TRACE", arguments.file, "From 'foothold run --trace'");
  AddOption(command, "--agent", "A", arguments.agent,
            "The agent's name. A crowd's agents are crowd0_0, crowd0_1 and so on")
      ->required();
  AddNumber(command, "--tick", "T", arguments.tick, 0, scenarios::kMostTicks,
            "The tick to explain (default: list those on which something happened)");
  command.add_flag("--json", arguments.json, "Print it as JSON");
  command.footer("Example: foothold explain door.trace --agent a --tick 60");
}

void AddInspect(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "inspect", "Say what each profile can reach and climb, and why not",
                 InspectCommand, chosen);
  AddScenarioOptions(command, arguments.scenario,
                     "For a generated world (default: the scenario's)");
  AddOption(command, "--profile", "NAME", arguments.profiles, "Only this profile. May be repeated");
  AddNumber(command, "--tick", "T", arguments.tick, 0, scenarios::kMostTicks,
            "Run to the end of this tick first");
  CLI::Option* at = AddOption(command, "--at", "X,Y,Z", arguments.at,
                              "Print the links and refusals near this point");
  command.add_flag("--json", arguments.json, "Print everything as JSON")->excludes(at);
  AddOption(command, "--html", "FILE", arguments.html, "Write a page that shows it in 3D");
  AddOption(command, "--gltf", "FILE", arguments.gltf, "Write it as .gltf or .glb, for Blender");
  AddForce(command, arguments.force, "a file that inspect did not write");
  command.footer("Example: foothold inspect building --html building.html");
}

void AddSoak(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "soak", "Run generated scenarios, and check invariants on every tick",
                 SoakCommand, chosen);
  AddNumber(command, "--seeds", "N", arguments.seeds, 1, INT64_MAX,
            "How many (default: 1000, or as --minutes allows)");
  AddNumber(command, "--seed", "FIRST", arguments.first_seed, 0, UINT64_MAX,
            "The first seed (default: 0)");
  AddMinutes(command, arguments.minutes, "Start no new seed after this long");
  AddJobs(command, arguments.jobs);
  AddOption(command, "--shard", "I/N", arguments.shard,
            "Take every Nth seed. I is from 0 to N - 1");
  AddOption(command, "--out", "DIR", arguments.out,
            "Where to write the report and failing scenarios (default: only failing scenarios, in "
            "results/soak)");
  command.add_flag("--json", arguments.json, "Print the whole report as JSON");
  AddForce(command, arguments.force, "earlier results, instead of moving them aside");
  command.footer("Example: foothold soak --seeds 10000");
}

void AddShrink(CLI::App& app, Action& chosen) {
  auto [command, arguments] = AddCommand(
      app, "shrink", "Make a failing scenario small, and keep it failing", ShrinkCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The run's seed or, without SCENARIO, a soak's");
  command.get_option("SCENARIO")->required(false);
  AddMinutes(command, arguments.minutes, "Stop after this long, with the smallest scenario so far");
  AddOption(command, "--out", "FILE", arguments.out,
            "Where to write it (default: NAME.shrunk.txtpb, beside it)");
  AddForce(command, arguments.force, "a file that shrink did not write");
  command.footer("Example: foothold shrink --seed 4711");
}

}  // namespace

void AddDebuggingCommands(CLI::App& app, Action& chosen) {
  AddReplay(app, chosen);
  AddDiff(app, chosen);
  AddExplain(app, chosen);
  AddInspect(app, chosen);
  AddSoak(app, chosen);
  AddShrink(app, chosen);
}

}  // namespace foothold::sim
