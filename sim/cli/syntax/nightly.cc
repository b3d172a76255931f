#include <format>

#include "reports/format/text.h"
#include "sim/cli/commands.h"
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
  AddOption(command, "--work-budget", "PERCENT", arguments.work_percent,
            "How far a run's counts of work may rise (default: 0)")
      ->check(CheckPercentage);
  AddOption(command, "--time-tolerance", "PERCENT", arguments.time_percent,
            "How far a time may rise, beyond its noise (default: 20)")
      ->check(CheckPercentage);
  AddOption(command, "--trip-tolerance", "PERCENT", arguments.trip_percent,
            "How much longer trips may get in an edited scenario (default: 5)")
      ->check(CheckPercentage);
  command.add_flag("--json", arguments.json, "Print the verdicts as JSON");
}

template <typename Number>
void AddCount(CLI::App& command, const char* name, Number& number, uint64_t most,
              const std::string& help) {
  AddNumber(command, name, "N", number, 0, most,
            std::format("{} (default: {}; 0 for none)", help, number));
}

void AddSoakCount(CLI::App& command, const char* name, std::optional<uint64_t>& count,
                  uint64_t own_default, const std::string& help) {
  AddNumber(command, name, "N", count, 0, 50000,
            std::format("{} (default: 0, or {} for Foothold's library)", help, own_default));
}

void AddNightsParts(CLI::App& command, NightlyArguments& arguments) {
  AddOption(command, "--library", "DIR", arguments.library,
            "The scenarios, in any subfolder (default: scenarios/library)");
  AddNumber(command, "--seeds", "N", arguments.library_seeds, 1, 1000,
            std::format("Seeds of each scenario, to measure its noise (default: {})",
                        arguments.library_seeds));
  AddOption(command, "--compare", "SCENARIO", arguments.comparisons,
            "Compare the strategies on this. May be repeated (default: none, or four of "
            "Foothold's library)");
  AddCount(command, "--compare-seeds", arguments.comparison_seeds, 1000, "Seeds of a comparison");
  AddSoakCount(command, "--fixed-seeds", arguments.fixed_seeds, kOwnFixedSeeds,
               "Soak seeds, from 0");
  AddSoakCount(command, "--fresh-seeds", arguments.fresh_seeds, kOwnFreshSeeds, "New soak seeds");
  AddNumber(command, "--fresh-seed", "FIRST", arguments.first_fresh_seed, 0, UINT64_MAX,
            "The first fresh seed (default: random)");
  AddCount(command, "--repeats", arguments.repeats, 1000, "Timings of each scenario");
  AddCount(command, "--time-limit", arguments.time_limit_seconds, 1000000,
           "Seconds for a run, or a whole comparison");
}

void AddNightly(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "nightly", "Run the regression suite, and judge it", NightlyCommand, chosen);
  AddOption(command, "--out", "DIR", arguments.out, "Where to write the night and its reports")
      ->required();
  AddOption(command, "--baseline", "DIR", arguments.baseline,
            "An accepted night. Without one, the verdict is never green");
  AddOption(command, "--history", "DIR", arguments.history,
            "Another night, whose trends this one continues")
      ->check(CLI::ExistingDirectory);
  AddNightsParts(command, arguments);
  AddJobs(command, arguments.jobs);
  AddOption(command, "--checks", "CSV", arguments.checks,
            "Include the results of checks that other programs ran");
  AddOption(command, "--benchmarks", "JSON", arguments.benchmarks,
            "Include Google Benchmark's output");
  command.add_flag("--judge-only", arguments.judge_only,
                   "Run nothing: judge the night in --out again");
  command.add_flag("--dry-run", arguments.dry_run, "Check the arguments, and change nothing");
  AddJudging(command, arguments.judging);
  command.footer(
      "Example: foothold nightly --library levels --out results/tonight --baseline "
      "results/baseline");
}

void AddRegress(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "regress", "Judge results against a baseline", RegressCommand, chosen);
  AddArgument(command, "BASELINE", arguments.baseline, "A folder of compare, sweep or nightly");
  AddArgument(command, "CURRENT", arguments.current, "A later folder of the same command");
  AddOption(command, "--out", "DIR", arguments.out,
            "Also write HTML, Markdown, JSON and JUnit there");
  AddJudging(command, arguments.judging);
}

void AddAccept(CLI::App& app, Action& chosen) {
  auto [command, arguments] =
      AddCommand(app, "accept", "Make results the baseline, unless they are broken or incomplete",
                 AcceptCommand, chosen);
  AddArgument(command, "RESULTS", arguments.results, "A folder of compare, sweep or nightly");
  AddOption(command, "--baseline", "DIR", arguments.baseline,
            "A new or empty folder, or a baseline to replace")
      ->required();
}

}  // namespace

void AddNightlyCommands(CLI::App& app, Action& chosen) {
  AddNightly(app, chosen);
  AddRegress(app, chosen);
  AddAccept(app, chosen);
}

}  // namespace foothold::sim
