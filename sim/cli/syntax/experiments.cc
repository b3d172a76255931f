#include "scenarios/schema/limits.h"
#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

void AddCompare(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("compare", "Rank invalidation strategies on a scenario");
  CompareArguments& arguments = Choose(command, CompareCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The first seed (default: the scenario's)");
  command
      .add_option("--strategies", arguments.strategies,
                  "The contenders: strategies, each with any parameters and fields of navigation "
                  "(default: all strategies that are practical)")
      ->type_name("A,B")
      ->allow_extra_args(false);
  command.add_option("--seeds", arguments.seeds, "How many seeds (default: 10)")
      ->type_name("N")
      ->transform(WholeNumber(1, 100000));
  command
      .add_option("--driver", arguments.driver,
                  "Drives the runs that score detection (default: none)")
      ->type_name("S");
  command.add_option("--rank-by", arguments.rank_by, "Rank by this metric, in place of the score")
      ->type_name("METRIC");
  AddJobs(command, arguments.jobs);
  command.add_option("--out", arguments.out, "Where to write the report (default: results/NAME)")
      ->type_name("DIR");
  AddForce(command, arguments.force, "earlier results, instead of moving them aside");
  command.add_flag("--time", arguments.time,
                   "Also measure CPU time, in extra runs without the oracle");
  command.footer(
      "Example: foothold compare warehouse --strategies chunk:size=8,corridor:planner=jps");
}

void AddRun(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("run", "Run a scenario once, and check its expectations");
  RunArguments& arguments = Choose(command, RunCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The seed (default: the scenario's)");
  command
      .add_option("--strategy", arguments.strategy,
                  "The strategy or contender that drives the agents (default: the scenario's)")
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
  AddForce(command, arguments.force, "a file of another kind with the trace or checkpoint");
  command.get_option("SCENARIO")->required(false);
  command.footer("Example: foothold run door.txtpb --strategy none --shadow world,cell");
}

void AddSweep(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("sweep", "Run a study: scenarios x factors x seeds");
  SweepArguments& arguments = Choose(command, SweepCommand, chosen);
  command
      .add_option("STUDY", arguments.file,
                  "A .txtpb, .json or .binpb file, or the name of one that is shipped")
      ->transform(ShippedName("studies"))
      ->required()
      ->type_name("");
  command.add_option("--out", arguments.out, "Where to work and report (default: results/NAME)")
      ->type_name("DIR");
  AddJobs(command, arguments.jobs);
  command.add_flag("--dry-run", arguments.dry_run, "Check every condition, and print the plan");
  command.add_flag("--retry", arguments.retry, "Run again what crashed or timed out before");
  command
      .add_option("--reuse", arguments.reuse, "Take the runs that another study's folder has too")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("--shard", arguments.shard, "Run part I of N, from 0, in DIR/shard_I_of_N")
      ->type_name("I/N");
  AddForce(command, arguments.force, "the results of another study or program in DIR")
      ->excludes("--shard", "--dry-run", "--reuse");
  CLI::Option* slurm =
      command
          .add_flag("--slurm", arguments.slurm, "Submit the shards as a job array, wait, and merge")
          ->excludes("--shard");
  command.add_option("--tasks", arguments.tasks, "The size of the array (default: 16)")
      ->type_name("N")
      ->transform(WholeNumber(1, 100000))
      ->needs(slurm);
  command
      .add_option("--throttle", arguments.throttle, "The most tasks at once (default: no limit)")
      ->type_name("N")
      ->transform(WholeNumber(1, 100000))
      ->needs(slurm);
  command
      .add_option("--sbatch", arguments.sbatch,
                  "For sbatch: --sbatch=--time=2:00:00. May be repeated")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
  command.footer(
      "The same command goes on from where it was stopped.\n"
      "Example: foothold sweep scenarios/studies/tiny.txtpb");
}

void AddReport(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("report", "Merge result folders, and make their tables and pages again");
  ReportArguments& arguments = Choose(command, ReportCommand, chosen);
  command.add_option("DIR", arguments.folders, "Of a compare, a sweep or a shard")
      ->required()
      ->type_name("");
  command
      .add_option("--out", arguments.out,
                  "Where to write (default: DIR, or the folder that holds the shards)")
      ->type_name("DIR");
  AddForce(command, arguments.force, "the results of another study in --out")->needs("--out");
  command.footer("Example: foothold report results/tiny");
}

}  // namespace

void AddExperimentCommands(CLI::App& app, Action& chosen) {
  AddCompare(app, chosen);
  AddRun(app, chosen);
  AddSweep(app, chosen);
  AddReport(app, chosen);
}

}  // namespace foothold::sim
