#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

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
      *app.add_subcommand("check", "Validate any file that Foothold reads, or test a strategy");
  CheckArguments& arguments = Choose(command, CheckCommand, chosen);
  command
      .add_option("FILE", arguments.file,
                  "A scenario, .map, .scen, .patch, ROS .yaml, climbing .json, trace or checkpoint")
      ->transform(ShippedName("library"))
      ->type_name("");
  command.add_flag("--canonical", arguments.canonical,
                   "Print its canonical form, with every default");
  command.add_flag("--overlay", arguments.overlay, "Print an anchor graph's overlay as JSON")
      ->excludes("--canonical");
  command.add_option("--draw", arguments.draw, "Draw an anchor graph from the front, side and top")
      ->type_name("FILE.svg");
  AddForce(command, arguments.force, "a file that is no such drawing")->needs("--draw");
  CLI::Option* strategy =
      command
          .add_option(
              "--strategy", arguments.strategy,
              "Test it for determinism, restoring and misses, on FILE or generated scenarios")
          ->type_name("S")
          ->excludes("--canonical", "--overlay", "--draw");
  command.add_option("--seeds", arguments.seeds, "How many (default: 100, or 3 of FILE)")
      ->type_name("N")
      ->transform(WholeNumber(1, 1000000))
      ->needs(strategy);
  command.add_option("--seed", arguments.first_seed, "The first seed (default: 0)")
      ->type_name("FIRST")
      ->transform(WholeNumber(0, INT64_MAX))
      ->needs(strategy);
  command.add_flag("--allow-misses", arguments.allow_misses, "Report misses, but do not fail")
      ->needs(strategy);
  AddJobs(command, arguments.jobs);
  command.footer("Example: foothold check --plugin build/horizon.so --strategy horizon");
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
  CLI::App& command =
      *app.add_subcommand("list", "List the strategies, planners, metrics or scenarios");
  ListArguments& arguments = Choose(command, ListCommand, chosen);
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
