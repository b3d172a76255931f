// The commands that judge results against a baseline.
#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <random>
#include <set>
#include <utility>

#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/regress/folders.h"
#include "reports/regress/judge_folder.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"
#include "reports/regress/outside_results.h"
#include "reports/regress/slowdown.h"
#include "reports/store/file_system.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/experiment/parallel.h"
#include "sim/experiment/shipped.h"
#include "sim/nightly/nightly.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
namespace regress = reports::regress;

// Between them they have churn, floors, moving bodies and links.
constexpr std::array kComparedByDefault = {"warehouse", "building", "falling_crates",
                                           "ledge_breaks"};

regress::Tolerances TolerancesOf(const JudgingArguments& arguments) {
  regress::Tolerances tolerances;
  if (arguments.work_percent) tolerances.work = *arguments.work_percent / 100;
  if (arguments.time_percent) tolerances.time = *arguments.time_percent / 100;
  if (arguments.trip_percent) tolerances.trips = *arguments.trip_percent / 100;
  return tolerances;
}

ExitStatus PrintJudgement(const regress::Judgement& judgement, bool json, const Console& console) {
  console.out << (json ? JudgementJson(judgement) : JudgementText(judgement));
  if (judgement.answer() == regress::Answer::kPassed) return ExitStatus::kFine;
  return judgement.answer() == regress::Answer::kFailed ? ExitStatus::kCheckFailed
                                                        : ExitStatus::kIncomplete;
}

bool SameFolder(const fs::path& a, const fs::path& b) {
  return reports::RealPath(a / ".") == reports::RealPath(b / ".");
}

// Prints it, and writes its reports if there is a folder for them. `night` may be null.
ExitStatus PrintAndWrite(const regress::Judgement& judgement, const regress::Night* night,
                         const std::optional<std::string>& out, bool json, const Console& console) {
  const ExitStatus status = PrintJudgement(judgement, json, console);
  if (!out) return status;
  const Status written = reports::WriteFiles(*out, JudgementFiles(judgement, night));
  return written.ok() ? status : LeftIncomplete(written.error(), console);
}

// That of the current directory, or else the program's own.
fs::path DefaultLibrary() {
  const fs::path library = "scenarios/library";
  std::error_code ignored;
  return fs::is_directory(library, ignored) ? library : ShippedScenarios() / "library";
}

// A comparison is known by the stem of its file, from night to night.
Status CheckComparedFiles(const std::vector<fs::path>& files) {
  std::set<fs::path> stems;
  for (const fs::path& file : files) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
      return Error{"usage", file.string(), "there is no such file"};
    if (file.filename().string().starts_with('.') || !stems.insert(file.stem()).second)
      return Error{
          "usage", file.string(),
          "needs a name that no other --compare file has, and that does not begin with a dot"};
  }
  return {};
}

// Far from the fixed seeds, and small enough for any program that reads the number.
uint64_t DrawFreshSeed() {
  std::random_device device;
  return (uint64_t{1} << 32) + (uint64_t{device()} << 16);
}

Result<NightOptions> ReadNightOptions(const NightlyArguments& arguments) {
  const fs::path folder = arguments.library ? fs::path(*arguments.library) : DefaultLibrary();
  if (SameFolder(folder, arguments.out))
    return Error{"usage", "--out", "is the library; choose a subfolder, or another folder"};
  FOOTHOLD_ASSIGN_OR_RETURN(const Library library, FindLibrary(folder));
  NightOptions options = {
      .out = arguments.out,
      .library = library,
      .library_seeds = arguments.library_seeds,
      .comparisons = {arguments.comparisons.begin(), arguments.comparisons.end()},
      .comparison_seeds = arguments.comparison_seeds,
      .fixed_seeds = arguments.fixed_seeds.value_or(library.is_own ? kOwnFixedSeeds : 0),
      .fresh_seeds = arguments.fresh_seeds.value_or(library.is_own ? kOwnFreshSeeds : 0),
      .first_fresh_seed = arguments.first_fresh_seed.value_or(DrawFreshSeed()),
      .repeats = arguments.repeats,
      .jobs = arguments.jobs.value_or(AvailableCores()),
      .time_limit_seconds = static_cast<double>(arguments.time_limit_seconds)};
  if (options.fresh_seeds != 0 && options.fresh_seeds - 1 > UINT64_MAX - options.first_fresh_seed)
    return Error{"usage", "--fresh-seeds", "would run past the largest seed"};
  if (options.repeats != 0 && std::cmp_less(options.repeats, regress::kLeastTimings)) {
    return Error{"usage", "--repeats",
                 std::format("must be at least {} to measure noise, or 0 to skip the timings",
                             regress::kLeastTimings)};
  }
  for (const auto& [name, file] : library.scenarios) {
    if (library.is_own && arguments.comparisons.empty() &&
        std::ranges::count(kComparedByDefault, name) != 0)
      options.comparisons.push_back(file);
  }
  if (options.comparison_seeds == 0) options.comparisons.clear();
  FOOTHOLD_RETURN_IF_ERROR(CheckComparedFiles(options.comparisons));
  return options;
}

// A night replaces the last one of its series. Any other night is moved aside. Its trends go on
// only if it ran some of the same scenarios.
Result<std::optional<fs::path>> KeepOtherNight(const NightOptions& options,
                                               const Console& console) {
  if (!regress::HoldsNight(options.out)) return std::optional<fs::path>();
  const regress::Night plan = PlanNight(options);
  const Result<regress::Night> earlier = regress::ReadCasesOfNight(options.out);
  if (earlier.ok() && regress::Supersedes(plan, *earlier)) return std::optional<fs::path>();
  FOOTHOLD_ASSIGN_OR_RETURN(const fs::path aside, regress::MoveNightAside(options.out));
  PrintMessage(std::format("the last night in {} {}, so it was moved to {}", options.out.string(),
                           earlier.ok() ? "has runs that this one does not repeat" : "is damaged",
                           aside.string()),
               console);
  const auto is_shared = [&](const regress::Case& item) {
    return item.part == regress::Part::kLibrary &&
           std::ranges::count(plan.cases, item.name, &regress::Case::name) != 0;
  };
  const bool goes_on = !earlier.ok() || std::ranges::any_of(earlier->cases, is_shared);
  return goes_on ? std::optional(aside) : std::nullopt;
}

void WarnOfHistory(const Error& error, const std::string& remedy, const Console& console) {
  PrintMessage("warning: " + error.ToString() + "; " + remedy, console);
}

// Adds what came from outside to a night, and writes it with its reports.
class NightPublisher {
 public:
  explicit NightPublisher(const NightlyArguments& arguments)
      : arguments_(arguments),
        baseline_(arguments.baseline
                      ? regress::ReadAnyResults(FromWorkingFolder(*arguments.baseline))
                      : Error{reports::kNoResults, "", "none was given with --baseline"}) {}

  // Before the first night is written over it. Trends are not worth a night, so a history that
  // cannot be read is left out. `last_night` is where that night was moved to, if it was.
  Status GatherHistory(const std::optional<fs::path>& last_night, const Console& console) {
    if (const Status own = AddHistory(arguments_.out); !own.ok()) {
      FOOTHOLD_ASSIGN_OR_RETURN(const fs::path aside, regress::SetHistoryAside(arguments_.out));
      WarnOfHistory(own.error(), "it is set aside as " + aside.string(), console);
    }
    for (const auto& folder : {last_night, std::optional<fs::path>(arguments_.history)}) {
      if (const Status other = folder ? AddHistory(*folder) : Status(); !other.ok())
        WarnOfHistory(other.error(), "its nights are left out", console);
    }
    const auto* const night = baseline_.ok() ? std::get_if<regress::Night>(&*baseline_) : nullptr;
    if (night != nullptr) history_.insert(night->history.begin(), night->history.end());
    return {};
  }

  Result<regress::Judgement> Publish(regress::Night night) const {
    night.history = history_;
    if (arguments_.checks)
      night.checks = regress::ReadChecks(FromWorkingFolder(*arguments_.checks));
    if (arguments_.benchmarks)
      night.benchmarks = regress::ReadBenchmarks(FromWorkingFolder(*arguments_.benchmarks));
    return PublishNight(baseline_, std::move(night), TolerancesOf(arguments_.judging),
                        arguments_.out);
  }

  regress::Judgement JudgeNoNight(const Error& why) const {
    return regress::JudgeAbsentResults(baseline_, why);
  }

 private:
  Status AddHistory(const fs::path& folder) {
    FOOTHOLD_ASSIGN_OR_RETURN(regress::History more, regress::ReadHistory(folder));
    history_.merge(more);
    return {};
  }

  const NightlyArguments& arguments_;
  Result<regress::Results> baseline_;
  regress::History history_;
};

Result<regress::Night> RunWithProgress(const NightOptions& options, const NightPublisher& publisher,
                                       const Console& console) {
  std::optional<ProgressBar> bar;
  const auto save = [&](const regress::Night& night) -> Status {
    FOOTHOLD_RETURN_IF_ERROR(publisher.Publish(night));
    return {};
  };
  const auto begin = [&](std::string_view part) {
    bar.reset();
    console.err << "Running the " << part << '\n';
    return bar.emplace(console, "runs").listener();
  };
  return RunNight(options, {save, begin});
}

}  // namespace

Result<ExitStatus> RegressCommand(const RegressArguments& arguments, const Console& console) {
  if (arguments.out) {
    FOOTHOLD_RETURN_IF_ERROR(regress::CheckFolderForReports(*arguments.out));
    if (regress::HoldsNight(*arguments.out))
      return Error{"usage", *arguments.out, "holds a night, whose report would be lost"};
    FOOTHOLD_RETURN_IF_ERROR(regress::RemoveReports(*arguments.out));
  }
  const Result<regress::Results> baseline =
      regress::ReadAnyResults(FromWorkingFolder(arguments.baseline));
  if (!baseline.ok() && baseline.error().code != reports::kNoResults) return baseline.error();
  const Result<regress::Results> current =
      regress::ReadAnyResults(FromWorkingFolder(arguments.current));
  if (!current.ok() && current.error().code != reports::kNoResults) return current.error();

  const regress::Judgement judgement =
      current.ok() ? JudgeResults(baseline, *current, TolerancesOf(arguments.judging))
                   : regress::JudgeAbsentResults(baseline, current.error());
  return PrintAndWrite(judgement, current.ok() ? std::get_if<regress::Night>(&*current) : nullptr,
                       arguments.out, arguments.judging.json, console);
}

Result<ExitStatus> NightlyCommand(const NightlyArguments& arguments, const Console& console) {
  const fs::path out = arguments.out;
  if (arguments.baseline && SameFolder(out, *arguments.baseline))
    return Error{"usage", "--out", "is the baseline, which only 'foothold accept' may change"};
  FOOTHOLD_RETURN_IF_ERROR(regress::CheckFolderForReports(out));
  const Result<NightOptions> options =
      arguments.judge_only ? NightOptions() : ReadNightOptions(arguments);
  const Status ready = options.ok()
                           ? reports::CheckWritable(
                                 out, std::vector<reports::OutputFile>{{regress::kNightFile, "\n"}})
                           : options.error();
  if (arguments.dry_run) return ready.ok() ? Result(ExitStatus::kFine) : ready.error();
  std::optional<fs::path> last_night;
  if (ready.ok() && !arguments.judge_only) {
    FOOTHOLD_ASSIGN_OR_RETURN(last_night, KeepOtherNight(*options, console));
  }
  FOOTHOLD_RETURN_IF_ERROR(regress::RemoveReports(out));
  FOOTHOLD_RETURN_IF_ERROR(ready);
  NightPublisher publisher(arguments);
  FOOTHOLD_RETURN_IF_ERROR(publisher.GatherHistory(last_night, console));

  Result<regress::Night> night = arguments.judge_only
                                     ? regress::ReadNight(FromWorkingFolder(out))
                                     : RunWithProgress(*options, publisher, console);
  if (!night.ok() && arguments.judge_only && night.error().code == reports::kNoResults) {
    return PrintAndWrite(publisher.JudgeNoNight(night.error()), nullptr, arguments.out,
                         arguments.judging.json, console);
  }
  if (!night.ok() && night.error().code == reports::kBadResults) return night.error();
  if (!night.ok()) return LeftIncomplete(night.error(), console);
  const Result<regress::Judgement> judgement = publisher.Publish(*std::move(night));
  if (!judgement.ok()) return LeftIncomplete(judgement.error(), console);
  const ExitStatus status = PrintJudgement(*judgement, arguments.judging.json, console);
  PointToReport(out, console);
  if (status == ExitStatus::kFine) return status;
  const std::vector<std::string> accept = {"foothold", "accept",
                                           reports::FileArgument(arguments.out), "--baseline",
                                           arguments.baseline.value_or("DIR")};
  console.err << "If nothing is broken and the differences are intended: "
              << reports::Printable(reports::ShellWords(accept)) << '\n';
  return status;
}

Result<ExitStatus> AcceptCommand(const AcceptArguments& arguments, const Console& console) {
  if (SameFolder(arguments.results, arguments.baseline))
    return Error{"usage", "--baseline", "must be a different folder from the results"};
  FOOTHOLD_ASSIGN_OR_RETURN(const regress::Results results,
                            regress::ReadAnyResults(arguments.results));
  FOOTHOLD_RETURN_IF_ERROR(regress::CheckFolderForBaseline(arguments.baseline));
  const auto on_moved = [&](const fs::path& aside) {
    PrintMessage(
        "the old baseline has runs or columns that these results do not repeat, so it was moved "
        "to " +
            aside.string(),
        console);
  };
  // With the folder checked, what can still fail is the writing, as on a full disk.
  const Result<regress::Judgement> accepted =
      regress::Accept(results, arguments.results, arguments.baseline, on_moved);
  if (!accepted.ok()) return LeftIncomplete(accepted.error(), console);
  const regress::Judgement& judgement = *accepted;
  if (judgement.answer() == regress::Answer::kPassed) {
    console.out << reports::Printable(std::format("The baseline in {} is now {}.",
                                                  arguments.baseline, judgement.current))
                << '\n';
    return ExitStatus::kFine;
  }
  const ExitStatus status = PrintJudgement(judgement, /*json=*/false, console);
  PrintMessage(
      "results that are broken or incomplete cannot be a baseline; the baseline is unchanged",
      console);
  return status;
}

}  // namespace foothold::sim
