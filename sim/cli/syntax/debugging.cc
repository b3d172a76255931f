#include "scenarios/schema/limits.h"
#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

void AddReplay(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("replay", "Run a trace again, and verify every tick");
  ReplayArguments& arguments = Choose(command, ReplayCommand, chosen);
  command.add_option("TRACE", arguments.file, "From 'foothold run --trace'")
      ->required()
      ->type_name("");
  CLI::Option* other =
      command.add_option("OTHER", arguments.other, "A trace for the page's other side")
          ->type_name("");
  CLI::Option* html = command
                          .add_option_function<std::string>(
                              "--html", [&](const std::string& file) { arguments.html = file; },
                              "Also write a page that plays it (default: TRACE, ending in .html)")
                          ->type_name("[FILE]")
                          ->expected(0, 1);
  other->needs(html);
  CLI::Option* against =
      command
          .add_option("--against", arguments.against,
                      "The strategy on the other side (default: corridor, or none beside that)")
          ->type_name("S")
          ->needs(html)
          ->excludes(other);
  command.add_flag("--alone", arguments.alone, "Leave out the other side")
      ->needs(html)
      ->excludes(other, against);
  command.add_option("--from", arguments.from, "The page's first tick")
      ->type_name("T")
      ->transform(WholeNumber(0, scenarios::kMostTicks))
      ->needs(html);
  command.add_option("--to", arguments.to, "Its last tick")
      ->type_name("T")
      ->transform(WholeNumber(0, scenarios::kMostTicks))
      ->needs(html);
  command.add_option("--agent", arguments.agents, "Show this agent, and not all. May be repeated")
      ->type_name("A")
      ->allow_extra_args(false)
      ->needs(html);
  AddForce(command, arguments.force, "a file that is no replay page")->needs(html);
  command.footer("Example: foothold replay door.trace --html --against centerline");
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
  AddJobs(command, arguments.jobs);
  command.add_option("--shard", arguments.shard, "Take every Nth seed. I is from 0 to N - 1")
      ->type_name("I/N");
  command
      .add_option("--out", arguments.out,
                  "Where to write the report and failing scenarios (default: these alone, in "
                  "results/soak)")
      ->type_name("DIR");
  command.add_flag("--json", arguments.json, "Print the whole report as JSON");
  AddForce(command, arguments.force, "earlier results, instead of moving them aside");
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
  AddForce(command, arguments.force, "a file that shrink did not write");
  command.footer("Example: foothold shrink --seed 4711");
}

}  // namespace

void AddDebuggingCommands(CLI::App& app, Action& chosen) {
  AddReplay(app, chosen);
  AddDiff(app, chosen);
  AddExplain(app, chosen);
  AddSoak(app, chosen);
  AddShrink(app, chosen);
}

}  // namespace foothold::sim
