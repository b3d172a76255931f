#include "sim/replay/recorder.h"

#include <format>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/file_system.h"
#include "sim/experiment/run.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/recording.h"

namespace foothold::sim {
namespace {

using replay::v1::Header;
using replay::v1::Piece;
using replay::v1::Record;

constexpr size_t kPieceBytes = 1 << 20;
constexpr int kHashesInABlock = 4096;

void WritePieces(RecordWriter& file, Piece::Kind kind, std::string_view name,
                 std::string_view data) {
  Record record;
  record.mutable_piece()->set_kind(kind);
  record.mutable_piece()->set_name(name);
  for (size_t at = 0; at == 0 || at < data.size(); at += kPieceBytes) {
    record.mutable_piece()->set_data(data.substr(at, kPieceBytes));
    file.Write(record);
  }
}

// Everything up to the first row of hashes.
void WriteBeginning(RecordWriter& file, Header::Kind kind, const RunSetup& setup,
                    const EmbeddedFiles& embedded, const Simulation& simulation, bool with_state) {
  Record record;
  Header& header = *record.mutable_header();
  header.set_format_version(kRecordingFormat);
  header.set_kind(kind);
  *header.mutable_build() = ThisBuildIdentity();
  replay::v1::Options& options = *header.mutable_options();
  options.set_seed(setup.options.seed);
  options.set_strategy(setup.options.strategy);
  for (const std::string& shadow : setup.options.shadows) options.add_shadows(shadow);
  options.set_unscored(!setup.options.scored);
  header.set_scenario_folder(kEmbeddedScenarioFolder);
  for (const std::string& name : HashRowOf(simulation).subsystems) header.add_subsystems(name);
  header.set_first_ticks(simulation.ticks());
  header.set_first_hash(simulation.hash());
  file.Write(record);

  WritePieces(file, Piece::SCENARIO, "", embedded.scenario_text);
  for (const auto& [name, bytes] : embedded.files) WritePieces(file, Piece::FILE, name, bytes);
  if (with_state) WritePieces(file, Piece::STATE, "", SaveState(simulation));
}

void AddRow(const Simulation& simulation, Record& block) {
  for (const uint64_t hash : HashRowOf(simulation).hashes) block.mutable_hashes()->add_values(hash);
}

void AddResults(const std::string& prefix, const reports::MetricValues& values,
                replay::v1::End& end) {
  for (const reports::Metric metric : reports::AllMetrics()) {
    if (!values.Get(metric)) continue;
    replay::v1::End::Value& value = *end.add_results();
    value.set_name(std::format("{}.{}", prefix, metric.info().name));
    value.set_number(*values.Get(metric));
  }
}

// Records a run, and does not change it.
class TraceRecorder {
 public:
  // `embedded` must be of `setup`, and `simulation` outlive the recorder. With `resumed`, the trace
  // begins with the run's state as it is now. Otherwise the run must not have stepped.
  TraceRecorder(std::unique_ptr<RecordWriter> file, const RunSetup& setup,
                const EmbeddedFiles& embedded, const Simulation& simulation, bool resumed)
      : file_(std::move(file)), simulation_(simulation) {
    FOOTHOLD_CHECK(resumed || simulation.ticks() == 0,
                   "a trace begins with the run, or with a state");
    WriteBeginning(*file_, Header::TRACE, setup, embedded, simulation, resumed);
    AddRow(simulation, block_);
  }

  // After each Step().
  void AddTick() {
    if (simulation_.failure()) return;
    if (block_.hashes().values_size() >= kHashesInABlock) file_->Write(std::exchange(block_, {}));
    AddRow(simulation_, block_);
  }

  // Once the run is finished.
  Status Publish(const std::optional<Violation>& violation) {
    file_->Write(block_);
    *block_.mutable_end() = EndOf(simulation_);
    if (violation) block_.mutable_end()->set_audit_failure(violation->ToString());
    file_->Write(block_);
    return file_->Publish();
  }

 private:
  std::unique_ptr<RecordWriter> file_;
  const Simulation& simulation_;
  Record block_;
};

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

Status WriteCheckpoint(RecordWriter& file, const RunSetup& setup, const EmbeddedFiles& embedded,
                       const Simulation& simulation) {
  WriteBeginning(file, Header::CHECKPOINT, setup, embedded, simulation, /*with_state=*/true);
  Record record;
  AddRow(simulation, record);
  file.Write(record);
  record.mutable_end()->set_ticks(simulation.ticks());
  record.mutable_end()->set_hash(simulation.hash());
  file.Write(record);
  return file.Publish();
}

replay::v1::End EndOf(const Simulation& simulation) {
  replay::v1::End end;
  end.set_ticks(simulation.ticks());
  end.set_hash(simulation.hash());
  if (simulation.failure()) end.set_failure(*simulation.failure());
  const reports::RunResult result = simulation.Report();
  AddResults("metrics", result.metrics, end);
  for (const auto& [name, values] : result.shadow) AddResults("shadow." + name, values, end);
  return end;
}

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
