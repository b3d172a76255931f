#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <format>
#include <functional>

#include "reports/format/text.h"
#include "reports/regress/folders.h"
#include "reports/store/file_system.h"
#include "reports/store/output_folder.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/output_file.h"
#include "sim/experiment/parallel.h"
#include "sim/soak/shrink.h"
#include "sim/soak/soak.h"
#include "sim/sweep/sweep.h"

namespace foothold::sim {
namespace {

constexpr const char* kSoakFolder = "results/soak";
constexpr int64_t kDefaultSoakSeeds = 1000;

std::function<bool()> Deadline(std::optional<double> minutes) {
  if (!minutes) return {};
  return [minutes, began = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() >=
           60 * *minutes;
  };
}

// While one exists, a crash says which seed its thread was running before it ends the process.
class CrashNotice {
 public:
  CrashNotice() {
    for (size_t i = 0; i < kSignals.size(); ++i)
      earlier_.at(i) = std::signal(kSignals.at(i), Report);
  }
  ~CrashNotice() {
    for (size_t i = 0; i < kSignals.size(); ++i)
      static_cast<void>(std::signal(kSignals.at(i), earlier_.at(i)));
  }
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;

  static void Prepare(uint64_t seed) {
    Text() =
        std::format("foothold: seed {0} crashed\n  foothold soak --seed {0} --seeds 1\n", seed);
  }

 private:
  static constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

  static std::string& Text() {
    thread_local std::string text;
    return text;
  }
  static void Report(int signal) {
    static_cast<void>(write(STDERR_FILENO, Text().data(), Text().size()));
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }

  std::array<void (*)(int), kSignals.size()> earlier_{};
};

// Writes the seed's scenario, since the small one may still need its documents.
Result<std::filesystem::path> FileToShrink(const ShrinkArguments& arguments,
                                           const Console& console) {
  const auto& [file, overrides, seed] = arguments.scenario;
  if (!file.empty()) return std::filesystem::path(file);
  if (!seed) return Error{"usage", "", "give SCENARIO or --seed (see 'foothold shrink --help')"};
  const std::filesystem::path folder =
      arguments.out ? std::filesystem::path(*arguments.out).parent_path() : kSoakFolder;
  return Write(RunSeed(*seed).generated, FolderOfSeed(folder, *seed),
               arguments.force ? nullptr : PrintWhereMoved(console));
}

}  // namespace

Result<ExitStatus> SoakCommand(const SoakArguments& arguments, const Console& console) {
  SoakOptions options = {.first_seed = arguments.first_seed,
                         .jobs = arguments.jobs.value_or(AvailableCores()),
                         .out = arguments.out.value_or(kSoakFolder),
                         .out_of_time = Deadline(arguments.minutes),
                         .on_seed = CrashNotice::Prepare,
                         .on_moved = arguments.force ? nullptr : PrintWhereMoved(console)};
  const uint64_t later_seeds = UINT64_MAX - options.first_seed;
  if (arguments.seeds && *arguments.seeds - 1 > later_seeds)
    return Error{"usage", "--seeds", "would run past the largest seed"};
  options.seeds = arguments.seeds.value_or(
      std::min<uint64_t>(arguments.minutes ? INT64_MAX : kDefaultSoakSeeds - 1, later_seeds) + 1);
  FOOTHOLD_ASSIGN_OR_RETURN(const Shard shard, ReadShard(arguments.shard.value_or("0/1")));
  options.shard = shard.index;
  options.shards = shard.count;
  std::vector<reports::OutputFile> summary = {
      {arguments.shard ? std::format("soak_{}_of_{}.json", options.shard, options.shards)
                       : "soak.json",
       ""}};
  FOOTHOLD_RETURN_IF_ERROR(reports::regress::CheckIsNoBaseline(options.out));
  FOOTHOLD_RETURN_IF_ERROR(reports::CheckWritable(options.out, summary));

  const CrashNotice notice;
  const bool endless = arguments.minutes && !arguments.seeds;
  FOOTHOLD_ASSIGN_OR_RETURN(
      const SoakReport report,
      Soak(options, endless ? Progress() : ProgressBar(console, "seeds").listener()));
  summary.front().content = SoakJson(report);
  console.out << (arguments.json ? *summary.front().content : SoakText(report));
  if (arguments.out) {
    const Status written =
        arguments.force ? reports::WriteFiles(options.out, summary)
                        : reports::WriteFilesKeepingEarlier(options.out, summary, options.on_moved);
    if (!written.ok()) return LeftIncomplete(written.error(), console);
  }
  return report.failures.empty() ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

Result<ExitStatus> ShrinkCommand(const ShrinkArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::filesystem::path file, FileToShrink(arguments, console));
  FOOTHOLD_ASSIGN_OR_RETURN(scenarios::Scenario scenario,
                            scenarios::LoadScenario(file, arguments.scenario.overrides));
  scenario.spec.set_seed(arguments.scenario.seed.value_or(scenario.spec.seed()));
  const std::filesystem::path out =
      arguments.out.value_or(std::filesystem::path(file).replace_extension(".shrunk.txtpb"));
  if (reports::IsSameFile(out, file)) return Error{"usage", "--out", "names the scenario's file"};
  if (scenarios::FormatOf(out) != scenarios::Format::kText)
    return Error{"usage", "--out", "must end in .txtpb"};
  FOOTHOLD_RETURN_IF_ERROR(CheckMayReplace(out, OutputKind::kShrunkScenario, arguments.force));
  FOOTHOLD_RETURN_IF_ERROR(reports::CheckFileWritable(out));

  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<Shrunk> shrunk,
                            Shrink(scenario, Deadline(arguments.minutes)));
  if (!shrunk)
    return Error{"shrink.passes", file.string(), "does not fail, so there is nothing to shrink"};
  const std::string message = reports::Printable(shrunk->failure.message);
  const std::filesystem::path folder = out.has_parent_path() ? out.parent_path() : ".";
  const std::string text =
      std::format("# {}\n{}{}", message, kShrunkScenarioMark, ScenarioText(shrunk->spec, folder));
  FOOTHOLD_RETURN_IF_ERROR(reports::WriteFile(out, text));
  console.out << text << "\n"
              << (shrunk->complete ? "Shrunk in " : "Time ran out after ")
              << reports::Counted(shrunk->runs, "run") << ". To see it fail:\n  "
              << reports::Printable(CommandFor("run", out)) << "\n";
  return ExitStatus::kFine;
}

}  // namespace foothold::sim
