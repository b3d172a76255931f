// The commands that read traces and checkpoints.
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "reports/format/text.h"
#include "reports/store/output_folder.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/output_file.h"
#include "sim/cli/strategy_list.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/diff.h"
#include "sim/replay/explain/explainer.h"
#include "sim/replay/explain/explanation.h"
#include "sim/replay/page/replay_page.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {

namespace {

// Prints the verdict.
Result<ExitStatus> VerifyTrace(const Recording& trace, const Console& console) {
  const Status verdict = Replay(trace, ProgressBar(console, "ticks").listener());
  if (!verdict.ok() && verdict.error().code != kDiverged) return verdict.error();
  if (!verdict.ok()) {
    console.out << reports::Printable(verdict.error().ToString()) << '\n';
    return ExitStatus::kCheckFailed;
  }
  const replay::v1::End& end = trace.end;
  const std::string ticks = reports::Counted(end.ticks() - trace.header.first_ticks(), "tick");
  const bool hashed = HashesAlike(trace.header.build());
  std::string line = trace.file.string() +
                     (hashed ? ": the rerun matches on all "
                             : ": its hashes are of another version, and are not compared. The "
                               "rerun matches in lasting ") +
                     ticks + ", and ";
  if (end.has_failure()) {
    line += std::format("fails in the same way at tick {}: {}", end.ticks(), end.failure());
  } else if (end.has_audit_failure()) {
    line += "fails its audit in the same way: " + end.audit_failure();
  } else {
    line += "in its result" + (hashed ? "; state hash " + reports::HashText(end.hash()) : "");
  }
  console.out << reports::Printable(line) << '\n';
  return ExitStatus::kFine;
}

// In `replay a.trace --html b.trace`, the second trace would be taken for the page's name.
Result<std::filesystem::path> PageFile(const ReplayArguments& arguments) {
  std::filesystem::path file = *arguments.html;
  if (file.empty()) file = std::filesystem::path(arguments.file).replace_extension(".html");
  std::error_code ignored;
  if (file.extension() == ".trace" ||
      (std::filesystem::is_regular_file(file, ignored) && DecodeRecording(file).ok())) {
    return Error{"usage", "--html",
                 std::format("the page would replace the recording {}; a second trace goes before "
                             "--html",
                             file.string())};
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckMayReplace(file, OutputKind::kReplayPage, arguments.force));
  FOOTHOLD_RETURN_IF_ERROR(reports::CheckFileWritable(file));
  return file;
}

Result<ExitStatus> ReplayToPage(const Recording& trace, const ReplayArguments& arguments,
                                const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::filesystem::path file, PageFile(arguments));
  std::unique_ptr<Recording> other;
  if (arguments.other) {
    FOOTHOLD_ASSIGN_OR_RETURN(other, OpenRecording(*arguments.other));
  }
  if (arguments.against) {
    scenarios::FileBundle files = trace.setup.files;
    const auto scope = scenarios::BundleScope::Gathering(files);
    FOOTHOLD_RETURN_IF_ERROR(CheckContender(*arguments.against, trace.setup.scenario, "--against"));
  }
  TracePageRequest request = {other.get(), arguments.against, arguments.from, arguments.to,
                              arguments.agents};
  if (!other && !arguments.against && !arguments.alone) request.against = UsualRival(trace.setup);

  for (const Recording* side : {&trace, request.other}) {
    if (side == nullptr) continue;
    FOOTHOLD_ASSIGN_OR_RETURN(const ExitStatus verdict, VerifyTrace(*side, console));
    if (verdict != ExitStatus::kFine) return verdict;
  }
  FOOTHOLD_ASSIGN_OR_RETURN(std::string html,
                            TracePage(trace, request, ProgressBar(console, "ticks").listener()));
  const Status written = reports::WriteFile(file, std::move(html));
  if (!written.ok()) return LeftIncomplete(written.error(), console);
  console.err << "Page: " << reports::Printable(file.string()) << '\n';
  return ExitStatus::kFine;
}

}  // namespace

Result<ExitStatus> ReplayCommand(const ReplayArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> trace, OpenRecording(arguments.file));
  return arguments.html ? ReplayToPage(*trace, arguments, console) : VerifyTrace(*trace, console);
}

Result<ExitStatus> DiffCommand(const DiffArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> a, OpenRecording(arguments.a));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> b, OpenRecording(arguments.b));
  FOOTHOLD_ASSIGN_OR_RETURN(const Difference difference, Diff(*a, *b));
  console.out << DifferenceText(difference);
  return difference.kind == Difference::Kind::kNone ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

Result<ExitStatus> ExplainCommand(const ExplainArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> trace, OpenRecording(arguments.file));
  if (arguments.tick) {
    FOOTHOLD_ASSIGN_OR_RETURN(const Explanation explanation,
                              Explain(*trace, arguments.agent, *arguments.tick,
                                      ProgressBar(console, "ticks").listener()));
    console.out << (arguments.json ? ExplanationJson(explanation) : ExplanationText(explanation));
  } else {
    FOOTHOLD_ASSIGN_OR_RETURN(
        const AgentHistory history,
        HistoryOf(*trace, arguments.agent, ProgressBar(console, "ticks").listener()));
    console.out << (arguments.json ? HistoryJson(history) : HistoryText(history));
  }
  return ExitStatus::kFine;
}

}  // namespace foothold::sim
