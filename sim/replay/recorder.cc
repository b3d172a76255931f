#include "sim/replay/recorder.h"

#include <format>
#include <string>
#include <string_view>
#include <utility>

#include "reports/model/metric_listing.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/hash_row.h"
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

}  // namespace

TraceRecorder::TraceRecorder(std::unique_ptr<RecordWriter> file, const RunSetup& setup,
                             const EmbeddedFiles& embedded, const Simulation& simulation,
                             bool resumed)
    : file_(std::move(file)), simulation_(simulation) {
  FOOTHOLD_CHECK(resumed || simulation.ticks() == 0,
                 "a trace begins with the run, or with a state");
  WriteBeginning(*file_, Header::TRACE, setup, embedded, simulation, resumed);
  AddRow(simulation, block_);
}

void TraceRecorder::AddTick() {
  if (simulation_.failure()) return;
  if (block_.hashes().values_size() >= kHashesInABlock) file_->Write(std::exchange(block_, {}));
  AddRow(simulation_, block_);
}

Status TraceRecorder::Publish(const std::optional<Violation>& violation) {
  file_->Write(block_);
  *block_.mutable_end() = EndOf(simulation_);
  if (violation) block_.mutable_end()->set_audit_failure(violation->ToString());
  file_->Write(block_);
  return file_->Publish();
}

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

}  // namespace foothold::sim
