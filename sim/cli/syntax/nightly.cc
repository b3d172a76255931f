#include <format>

#include "reports/format/text.h"
#include "sim/cli/nightly/commands.h"
#include "sim/cli/syntax/options.h"

namespace foothold::sim {
namespace {

std::string CheckPercentage(const std::string& text) {
  const std::optional<double> value = reports::NumberIn<double>(text);
  return value && *value >= 0 && *value <= 1e6
             ? ""
             : std::format("expected a number from 0 to 1000000, not '{}'", text);
}

void AddJudging(CLI::App& command, JudgingArguments& arguments) {
  command
      .add_option("--work-budget", arguments.work_percent,
                  "How far a run's counts of work may rise (default: 0)")
      ->type_name("PERCENT")
      ->check(CheckPercentage);
  command
      .add_option("--time-tolerance", arguments.time_percent,
                  "How far a time may rise, beyond its noise (default: 20)")
      ->type_name("PERCENT")
      ->check(CheckPercentage);
  command
      .add_option("--trip-tolerance", arguments.trip_percent,
                  "How much longer trips may get in an edited scenario (default: 5)")
      ->type_name("PERCENT")
      ->check(CheckPercentage);
  command.add_flag("--json", arguments.json, "Print the verdicts as JSON");
}

template <typename Number>
void AddCount(CLI::App& command, const std::string& name, Number& number, uint64_t most,
              const std::string& help) {
  command.add_option(name, number, std::format("{} (default: {}; 0 for none)", help, number))
      ->type_name("N")
      ->transform(WholeNumber(0, most));
}

void AddSoakCount(CLI::App& command, const std::string& name, std::optional<uint64_t>& count,
                  uint64_t own_default, const std::string& help) {
  command
      .add_option(name, count,
                  std::format("{} (default: 0, or {} for Foothold's library)", help, own_default))
      ->type_name("N")
      ->transform(WholeNumber(0, 50000));
}

void AddNightsParts(CLI::App& command, NightlyArguments& arguments) {
  command
      .add_option("--library", arguments.library,
                  "The scenarios, in any subfolder (default: scenarios/library)")
      ->type_name("DIR");
  command
      .add_option("--seeds", arguments.library_seeds,
                  std::format("Seeds of each scenario, to measure its noise (default: {})",
                              arguments.library_seeds))
      ->type_name("N")
      ->transform(WholeNumber(1, 1000));
  command
      .add_option("--compare", arguments.comparisons,
                  "Compare the strategies on this. May be repeated (default: none, or four of "
                  "Foothold's library)")
      ->type_name("SCENARIO")
      ->allow_extra_args(false);
  AddCount(command, "--compare-seeds", arguments.comparison_seeds, 1000, "Seeds of a comparison");
  AddSoakCount(command, "--fixed-seeds", arguments.fixed_seeds, kOwnFixedSeeds,
               "Soak seeds, from 0");
  AddSoakCount(command, "--fresh-seeds", arguments.fresh_seeds, kOwnFreshSeeds, "New soak seeds");
  command
      .add_option("--fresh-seed", arguments.first_fresh_seed,
                  "The first of those (default: random)")
      ->type_name("FIRST")
      ->transform(WholeNumber(0, UINT64_MAX));
  AddCount(command, "--repeats", arguments.repeats, 1000, "Timings of each scenario");
  AddCount(command, "--time-limit", arguments.time_limit_seconds, 1000000,
           "Seconds for a run, or a whole comparison");
}

void AddNightly(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("nightly", "Run the regression suite, and judge it");
  NightlyArguments& arguments = Choose(command, NightlyCommand, chosen);
  command.add_option("--out", arguments.out, "Where to write the night and its reports")
      ->required()
      ->type_name("DIR");
  command
      .add_option("--baseline", arguments.baseline, "An accepted night. Without one, none is green")
      ->type_name("DIR");
  command.add_option("--history", arguments.history, "Another night, whose trends to carry on")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory);
  AddNightsParts(command, arguments);
  AddJobs(command, arguments.jobs);
  command.add_option("--checks", arguments.checks, "Fold in what other programs found")
      ->type_name("CSV");
  command.add_option("--benchmarks", arguments.benchmarks, "Fold in Google Benchmark's output")
      ->type_name("JSON");
  command.add_flag("--judge-only", arguments.judge_only,
                   "Run nothing: judge the night in --out again");
  command.add_flag("--dry-run", arguments.dry_run, "Check the arguments, and change nothing");
  AddJudging(command, arguments.judging);
  command.footer(
      "Example: foothold nightly --library levels --out results/tonight --baseline "
      "results/baseline");
}

void AddRegress(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("regress", "Judge results against a baseline");
  RegressArguments& arguments = Choose(command, RegressCommand, chosen);
  command.add_option("BASELINE", arguments.baseline, "A folder of compare, sweep or nightly")
      ->required()
      ->type_name("");
  command.add_option("CURRENT", arguments.current, "A later one of the same")
      ->required()
      ->type_name("");
  command.add_option("--out", arguments.out, "Also write HTML, Markdown, JSON and JUnit there")
      ->type_name("DIR");
  AddJudging(command, arguments.judging);
}

void AddAccept(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand(
      "accept", "Make results the baseline, unless they are broken or incomplete");
  AcceptArguments& arguments = Choose(command, AcceptCommand, chosen);
  command.add_option("RESULTS", arguments.results, "A folder of compare, sweep or nightly")
      ->required()
      ->type_name("");
  command
      .add_option("--baseline", arguments.baseline,
                  "A new or empty folder, or a baseline to replace")
      ->required()
      ->type_name("DIR");
}

}  // namespace

void AddNightlyCommands(CLI::App& app, Action& chosen) {
  AddNightly(app, chosen);
  AddRegress(app, chosen);
  AddAccept(app, chosen);
}

}  // namespace foothold::sim
