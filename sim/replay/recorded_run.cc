#include "sim/replay/recorded_run.h"

#include <format>
#include <memory>
#include <utility>

#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "sim/experiment/runner.h"
#include "sim/replay/recorder.h"

namespace foothold::sim {
namespace {

Status CheckSaveTick(const RunSetup& setup, const Simulation& simulation, Tick save_at) {
  const Tick most = setup.scenario.spec.max_ticks();
  if (save_at >= simulation.ticks() && save_at <= most) return {};
  return Error{
      "usage", "--save-at",
      std::format("expected a tick from {} to {}, where this run begins and must end, not {}",
                  simulation.ticks(), most, save_at)};
}

// Null for no name.
Result<std::unique_ptr<RecordWriter>> OpenOutput(const std::optional<std::filesystem::path>& file,
                                                 const RunSetup& setup) {
  if (!file) return std::unique_ptr<RecordWriter>();
  for (const auto& [input, bytes] : setup.files.files) {
    if (reports::IsSameFile(*file, input))
      return Error{"usage", file->string(), "is one of the scenario's files, and would be lost"};
  }
  return RecordWriter::Open(*file);
}

}  // namespace

Result<RecordedRun> RunAndRecord(const RunSetup& setup, Simulation& simulation,
                                 const RecordingPlan& plan, const Progress& progress) {
  if (plan.checkpoint) FOOTHOLD_RETURN_IF_ERROR(CheckSaveTick(setup, simulation, plan.save_at));
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<RecordWriter> checkpoint,
                            OpenOutput(plan.checkpoint, setup));
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<RecordWriter> trace_file,
                            OpenOutput(plan.trace, setup));
  EmbeddedFiles embedded;
  if (checkpoint || trace_file) {
    FOOTHOLD_ASSIGN_OR_RETURN(embedded, EmbedFiles(setup));
  }
  std::optional<TraceRecorder> trace;
  if (trace_file) trace.emplace(std::move(trace_file), setup, embedded, simulation, plan.resumed);

  Runner runner(simulation);
  if (!plan.resumed) runner.AuditIfAsked();

  RecordedRun run;
  const auto note = [&](const Status& written) {
    if (!written.ok()) run.unwritten.push_back(written.error());
  };
  while (true) {
    if (checkpoint && simulation.ticks() == plan.save_at)
      note(WriteCheckpoint(*std::exchange(checkpoint, nullptr), setup, embedded, simulation));
    if (runner.over()) break;
    runner.Step();
    if (trace) trace->AddTick();
    if (progress) progress(simulation.ticks(), setup.scenario.spec.max_ticks());
  }
  run.result = runner.Conclude();
  if (trace) note(trace->Publish(runner.findings().violation));
  if (checkpoint) {
    note(Error{"replay.not_saved", plan.checkpoint->string(),
               std::format("was not written: the run ended after {}, before tick {}",
                           reports::Counted(simulation.ticks(), "tick"), plan.save_at)});
  }
  return run;
}

}  // namespace foothold::sim
