#include "scenarios/schema/limits.h"
#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

void AddCompare(CLI::App& app, Action& chosen) {
  auto [command, arguments] = AddCommand(
      app, "compare", "Rank invalidation strategies on a scenario", CompareCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The first seed (default: the scenario's)");
  AddOption(command, "--strategies", "A,B", arguments.strategies,
            "The contenders: strategies, each with any parameters and fields of navigation "
            "(default: all strategies that are practical)");
  AddNumber(command, "--seeds", "N", arguments.seeds, 1, 100000, "How many seeds (default: 10)");
  AddOption(command, "--driver", "S", arguments.driver,
            "Drives the runs that score detection (default: none)");
  AddOption(command, "--rank-by", "METRIC", arguments.rank_by,
            "Rank by this metric, in place of the score");
  AddJobs(command, arguments.jobs);
  AddOption(command, "--out", "DIR", arguments.out,
            "Where to write the report (default: results/NAME)");
  AddForce(command, arguments.force, "earlier results, instead of moving them aside");
  command.add_flag("--time", arguments.time,
                   "Also measure CPU time, in extra runs without the oracle");
  command.footer(
      "Example: foothold compare warehouse --strategies chunk:size=8,corridor:planner=jps");
}

void AddRun(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "run", "Run a scenario once, and check its expectations", RunCommand, chosen);
  AddScenarioOptions(command, arguments.scenario, "The seed (default: the scenario's)");
  AddOption(command, "--strategy", "S", arguments.strategy,
            "The strategy or contender that drives the agents (default: the scenario's)");
  AddOption(command, "--shadow", "A,B", arguments.shadows,
            "Strategies to score as well as the scenario's shadows");
  command.add_flag("--json", arguments.json, "Print the whole result as JSON");
  AddOption(command, "--trace", "FILE", arguments.trace,
            "Write a trace, for replay, diff and explain");
  CLI::Option* save_at =
      AddNumber(command, "--save-at", "TICK", arguments.save_at, 0, scenarios::kMostTicks,
                "Take a checkpoint just before this tick, and go on");
  AddOption(command, "--save", "FILE", arguments.save, "Where to write the checkpoint")
      ->needs(save_at);
  save_at->needs("--save");
  AddOption(command, "--resume", "FILE", arguments.resume,
            "Go on from a checkpoint. SCENARIO may then be left out");
  AddForce(command, arguments.force, "a file of another kind with the trace or checkpoint");
  command.get_option("SCENARIO")->required(false);
  command.footer("Example: foothold run door.txtpb --strategy none --shadow world,cell");
}

void AddSweep(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "sweep", "Run a study: scenarios x factors x seeds", SweepCommand, chosen);
  AddArgument(command, "STUDY", arguments.file,
              "A .txtpb, .json or .binpb file, or the name of one that is shipped")
      ->transform(ShippedName("studies"));
  AddOption(command, "--out", "DIR", arguments.out,
            "Where to work and report (default: results/NAME)");
  AddJobs(command, arguments.jobs);
  command.add_flag("--dry-run", arguments.dry_run, "Check every condition, and print the plan");
  command.add_flag("--retry", arguments.retry, "Run again what crashed or timed out before");
  AddOption(command, "--reuse", "DIR", arguments.reuse,
            "Take the runs that another study's folder has too");
  AddOption(command, "--shard", "I/N", arguments.shard,
            "Run part I of N, from 0, in DIR/shard_I_of_N");
  AddForce(command, arguments.force, "the results of another study or program in DIR")
      ->excludes("--shard", "--dry-run", "--reuse");
  CLI::Option* slurm =
      command
          .add_flag("--slurm", arguments.slurm, "Submit the shards as a job array, wait, and merge")
          ->excludes("--shard");
  AddNumber(command, "--tasks", "N", arguments.tasks, 1, 100000,
            "The size of the array (default: 16)")
      ->needs(slurm);
  AddNumber(command, "--throttle", "N", arguments.throttle, 1, 100000,
            "The most tasks at once (default: no limit)")
      ->needs(slurm);
  AddOption(command, "--sbatch", "OPTION", arguments.sbatch,
            "For sbatch: --sbatch=--time=2:00:00. May be repeated")
      ->needs(slurm);
  command.footer(
      "The same command goes on from where it was stopped.\n"
      "Example: foothold sweep scenarios/studies/tiny.txtpb");
}

void AddReport(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "report", "Merge result folders, and make their tables and pages again",
                 ReportCommand, chosen);
  AddArgument(command, "DIR", arguments.folders,
              "The result folder of a compare, a sweep or a shard");
  AddOption(command, "--out", "DIR", arguments.out,
            "Where to write (default: DIR, or the folder that holds the shards)");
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
