// The commands that read traces and checkpoints.
#include <format>
#include <memory>

#include "reports/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/progress_bar.h"
#include "sim/replay/diff.h"
#include "sim/replay/errors.h"
#include "sim/replay/explain/explain.h"
#include "sim/replay/explain/explanation_output.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {

Result<ExitStatus> ReplayCommand(const ReplayArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> trace, OpenRecording(arguments.file));
  const Status verdict = Replay(*trace, ProgressBar(console, "ticks").listener());
  if (!verdict.ok() && verdict.error().code != kDiverged) return verdict.error();
  if (!verdict.ok()) {
    console.out << reports::Printable(verdict.error().ToString()) << '\n';
    return ExitStatus::kCheckFailed;
  }
  const replay::v1::End& end = trace->end;
  std::string line =
      std::format("{}: the rerun matches on all {}, and ", arguments.file,
                  reports::Counted(end.ticks() - trace->header.first_ticks(), "tick"));
  if (end.has_failure()) {
    line += std::format("fails in the same way at tick {}: {}", end.ticks(), end.failure());
  } else if (end.has_audit_failure()) {
    line += "fails its audit in the same way: " + end.audit_failure();
  } else {
    line += "in its result; state hash " + reports::HashText(end.hash());
  }
  console.out << reports::Printable(line) << '\n';
  return ExitStatus::kFine;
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
