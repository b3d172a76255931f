#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

void AddPlan(CLI::App& app, Action& chosen) {
  auto [command, arguments] = AddCommand(
      app, "plan", "Solve a pathfinding benchmark, and check its lengths", PlanCommand, chosen);
  AddArgument(command, "SCEN", arguments.file, "A Moving AI or GPPC .scen file");
  AddOption(command, "--map", "FILE", arguments.map,
            "The map (default: the one that SCEN names, in SCEN's folder)");
  AddOption(command, "--planner", "NAME", arguments.planner,
            "See 'foothold list planners' (default: astar)");
  command.add_flag("--json", arguments.json, "Print every query's cost as JSON");
}

void AddCheck(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "check", "Validate any file that Foothold reads, or test a strategy",
                 CheckCommand, chosen);
  command
      .add_option("FILE", arguments.file,
                  "A scenario, .map, .scen, .patch, ROS .yaml, climbing .json, trace or checkpoint")
      ->transform(ShippedName("library"))
      ->type_name("");
  command.add_flag("--canonical", arguments.canonical,
                   "Print its canonical form, with every default");
  command.add_flag("--overlay", arguments.overlay, "Print an anchor graph's overlay as JSON")
      ->excludes("--canonical");
  AddOption(command, "--draw", "FILE.svg", arguments.draw,
            "Draw an anchor graph from the front, side and top");
  AddForce(command, arguments.force, "a file that is not such a drawing")->needs("--draw");
  CLI::Option* strategy =
      AddOption(command, "--strategy", "S", arguments.strategy,
                "Test it for determinism, restoring and misses, on FILE or generated scenarios")
          ->excludes("--canonical", "--overlay", "--draw");
  AddNumber(command, "--seeds", "N", arguments.seeds, 1, 1000000,
            "How many (default: 100, or 3 of FILE)")
      ->needs(strategy);
  AddNumber(command, "--seed", "FIRST", arguments.first_seed, 0, INT64_MAX,
            "The first seed (default: 0)")
      ->needs(strategy);
  command.add_flag("--allow-misses", arguments.allow_misses, "Report misses, but do not fail")
      ->needs(strategy);
  AddJobs(command, arguments.jobs);
  command.footer("Example: foothold check --plugin build/horizon.so --strategy horizon");
}

void AddBake(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "bake", "Turn ledges and ladders into an anchor graph", BakeCommand, chosen);
  AddArgument(command, "REQUEST", arguments.file, "A bake request's .json");
  command.add_flag("--json", arguments.json,
                   "Print the graph as a string, with its hash and counts");
  command.footer("Example: foothold bake tower.json > tower_graph.json");
}

void AddList(CLI::App& app, Action& chosen) {
  auto [command, arguments] = AddCommand(
      app, "list", "List the strategies, planners, metrics or scenarios", ListCommand, chosen);
  command
      .add_option("TOPIC", arguments.topic,
                  "strategies, planners or metrics (default: all three); scenarios; or climbing, "
                  "the built-in profile")
      ->type_name("");
}

}  // namespace

void AddFileCommands(CLI::App& app, Action& chosen) {
  AddPlan(app, chosen);
  AddCheck(app, chosen);
  AddBake(app, chosen);
  AddList(app, chosen);
}

}  // namespace foothold::sim
