#include "sim/cli/nightly/commands.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <random>
#include <set>
#include <utility>

#include "reports/regress/folders.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"
#include "reports/regress/outside_results.h"
#include "reports/regress/results.h"
#include "reports/regress/slowdown.h"
#include "reports/shell.h"
#include "reports/store/errors.h"
#include "reports/text.h"
#include "sim/cli/messages.h"
#include "sim/cli/progress_bar.h"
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
  return tolerances;
}

ExitStatus Pronounce(const regress::Judgement& judgement, bool json, const Console& console) {
  console.out << (json ? JudgementJson(judgement) : JudgementText(judgement));
  if (judgement.answer() == regress::Answer::kPassed) return ExitStatus::kFine;
  return judgement.answer() == regress::Answer::kFailed ? ExitStatus::kCheckFailed
                                                        : ExitStatus::kIncomplete;
}

bool SameFolder(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(a / "x", ignored), ignored) ==
         fs::weakly_canonical(fs::absolute(b / "x", ignored), ignored);
}

// Prints it, and writes its reports if there is a folder for them. `night` may be null.
ExitStatus Deliver(const regress::Judgement& judgement, const regress::Night* night,
                   const std::optional<std::string>& out, bool json, const Console& console) {
  const ExitStatus status = Pronounce(judgement, json, console);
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

Result<std::vector<fs::path>> ScenariosOfLibrary(const fs::path& folder) {
  const std::set<fs::path> extensions = {".txtpb", ".textproto", ".pbtxt", ".json", ".binpb"};
  std::vector<fs::path> files;
  std::error_code cause;
  for (fs::directory_iterator entry(folder, cause), end; !cause && entry != end;
       entry.increment(cause)) {
    const fs::path& file = entry->path();
    if (extensions.contains(file.extension()) && !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  if (cause || files.empty())
    return Error{"usage", folder.string(), "is not a folder with scenarios in it (see --library)"};
  std::ranges::sort(files);
  return files;
}

// A case is known by the stem of its file, from night to night.
Status CheckCaseFiles(const std::vector<fs::path>& files) {
  std::set<fs::path> stems;
  for (const fs::path& file : files) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
      return Error{"usage", file.string(), "there is no such file"};
    if (file.filename().string().starts_with('.') || !stems.insert(file.stem()).second)
      return Error{"usage", file.string(),
                   "needs a name that no other has, and that begins with no dot"};
  }
  return {};
}

// Far from the fixed seeds, and small enough for any program that reads the number.
uint64_t DrawFreshSeed() {
  std::random_device device;
  return (uint64_t{1} << 32) + (uint64_t{device()} << 16);
}

Result<NightOptions> ReadNightOptions(const NightlyArguments& arguments) {
  NightOptions options = {
      .out = arguments.out,
      .comparisons = {arguments.comparisons.begin(), arguments.comparisons.end()},
      .comparison_seeds = arguments.comparison_seeds,
      .fixed_seeds = arguments.fixed_seeds,
      .fresh_seeds = arguments.fresh_seeds,
      .first_fresh_seed = arguments.first_fresh_seed.value_or(DrawFreshSeed()),
      .repeats = arguments.repeats,
      .jobs = arguments.jobs.value_or(AvailableCores()),
      .time_limit_seconds = static_cast<double>(arguments.time_limit_seconds)};
  if (options.fresh_seeds != 0 && options.fresh_seeds - 1 > UINT64_MAX - options.first_fresh_seed)
    return Error{"usage", "--fresh-seeds", "would run past the largest seed"};
  if (options.repeats != 0 && std::cmp_less(options.repeats, regress::kLeastTimings)) {
    return Error{
        "usage", "--repeats",
        std::format("it takes {} to measure noise; 0 times nothing", regress::kLeastTimings)};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(
      options.library,
      ScenariosOfLibrary(arguments.library ? fs::path(*arguments.library) : DefaultLibrary()));
  for (const fs::path& file : options.library) {
    if (arguments.comparisons.empty() &&
        std::ranges::count(kComparedByDefault, file.stem().string()) != 0)
      options.comparisons.push_back(file);
  }
  if (options.comparison_seeds == 0) options.comparisons.clear();
  FOOTHOLD_RETURN_IF_ERROR(CheckCaseFiles(options.library));
  FOOTHOLD_RETURN_IF_ERROR(CheckCaseFiles(options.comparisons));
  return options;
}

void WarnOfHistory(const Error& error, const std::string& remedy, const Console& console) {
  PrintMessage("warning: " + error.ToString() + "; " + remedy, console);
}

// Adds what came from outside to a night, and writes it with its reports.
class NightEditor {
 public:
  explicit NightEditor(const NightlyArguments& arguments)
      : arguments_(arguments),
        baseline_(arguments.baseline ? regress::ReadAnyResults(*arguments.baseline)
                                     : Error{std::string(reports::kNoResults), "",
                                             "none was given with --baseline"}) {}

  // Before the first night is written over it. Trends are not worth a night, so a history that
  // cannot be read is left out.
  Status GatherHistory(const Console& console) {
    if (const Status own = AddHistory(arguments_.out); !own.ok()) {
      FOOTHOLD_ASSIGN_OR_RETURN(const fs::path aside, regress::SetHistoryAside(arguments_.out));
      WarnOfHistory(own.error(), "it is set aside as " + aside.string(), console);
    }
    if (const Status other = arguments_.history ? AddHistory(*arguments_.history) : Status();
        !other.ok())
      WarnOfHistory(other.error(), "its nights are left out", console);
    const auto* const night = baseline_.ok() ? std::get_if<regress::Night>(&*baseline_) : nullptr;
    if (night != nullptr) history_.insert(night->history.begin(), night->history.end());
    return {};
  }

  Result<regress::Judgement> Publish(regress::Night night) const {
    night.history = history_;
    if (arguments_.checks) night.checks = regress::ReadChecks(*arguments_.checks);
    if (arguments_.benchmarks) night.benchmarks = regress::ReadBenchmarks(*arguments_.benchmarks);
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

Result<regress::Night> RunWithProgress(const NightOptions& options, const NightEditor& editor,
                                       const Console& console) {
  std::optional<ProgressBar> bar;
  const auto save = [&](const regress::Night& night) -> Status {
    FOOTHOLD_RETURN_IF_ERROR(editor.Publish(night));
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
  const Result<regress::Results> baseline = regress::ReadAnyResults(arguments.baseline);
  if (!baseline.ok() && baseline.error().code != reports::kNoResults) return baseline.error();
  const Result<regress::Results> current = regress::ReadAnyResults(arguments.current);
  if (!current.ok() && current.error().code != reports::kNoResults) return current.error();

  const regress::Judgement judgement =
      current.ok() ? JudgeResults(baseline, *current, TolerancesOf(arguments.judging))
                   : regress::JudgeAbsentResults(baseline, current.error());
  return Deliver(judgement, current.ok() ? std::get_if<regress::Night>(&*current) : nullptr,
                 arguments.out, arguments.judging.json, console);
}

Result<ExitStatus> NightlyCommand(const NightlyArguments& arguments, const Console& console) {
  const fs::path out = arguments.out;
  if (arguments.baseline && SameFolder(out, *arguments.baseline))
    return Error{"usage", "--out", "is the baseline, which only 'foothold accept' may change"};
  FOOTHOLD_RETURN_IF_ERROR(regress::CheckFolderForReports(out));
  if (!arguments.dry_run) FOOTHOLD_RETURN_IF_ERROR(regress::RemoveReports(out));
  NightOptions options;
  if (!arguments.judge_only) {
    FOOTHOLD_ASSIGN_OR_RETURN(options, ReadNightOptions(arguments));
  }
  FOOTHOLD_RETURN_IF_ERROR(
      reports::RehearseWriting(out, std::vector<reports::OutputFile>{{regress::kNightFile, "\n"}}));
  if (arguments.dry_run) return ExitStatus::kFine;
  NightEditor editor(arguments);
  FOOTHOLD_RETURN_IF_ERROR(editor.GatherHistory(console));

  Result<regress::Night> night =
      arguments.judge_only ? regress::ReadNight(out) : RunWithProgress(options, editor, console);
  if (!night.ok() && arguments.judge_only && night.error().code == reports::kNoResults) {
    return Deliver(editor.JudgeNoNight(night.error()), nullptr, arguments.out,
                   arguments.judging.json, console);
  }
  if (!night.ok() && night.error().code == reports::kBadResults) return night.error();
  if (!night.ok()) return LeftIncomplete(night.error(), console);
  const Result<regress::Judgement> judgement = editor.Publish(*std::move(night));
  if (!judgement.ok()) return LeftIncomplete(judgement.error(), console);
  const ExitStatus status = Pronounce(*judgement, arguments.judging.json, console);
  PointToReport(out, console);
  if (status == ExitStatus::kFine) return status;
  const std::vector<std::string> accept = {"foothold", "accept",
                                           reports::FileArgument(arguments.out), "--baseline",
                                           arguments.baseline.value_or("DIR")};
  console.err << "If nothing is broken, and what differs is meant: "
              << reports::Printable(reports::ShellWords(accept)) << '\n';
  return status;
}

Result<ExitStatus> AcceptCommand(const AcceptArguments& arguments, const Console& console) {
  if (SameFolder(arguments.results, arguments.baseline))
    return Error{"usage", "--baseline", "must be another folder than the results"};
  FOOTHOLD_ASSIGN_OR_RETURN(const regress::Results results,
                            regress::ReadAnyResults(arguments.results));
  FOOTHOLD_ASSIGN_OR_RETURN(const regress::Judgement judgement,
                            regress::Accept(results, arguments.baseline));
  if (judgement.answer() == regress::Answer::kPassed) {
    console.out << reports::Printable(std::format("The baseline in {} is now {}.",
                                                  arguments.baseline, judgement.current))
                << '\n';
    return ExitStatus::kFine;
  }
  const ExitStatus status = Pronounce(judgement, /*json=*/false, console);
  PrintMessage("results that are broken or incomplete cannot be a baseline; it is unchanged",
               console);
  return status;
}

}  // namespace foothold::sim
