#include "sim/replay/recording.h"

#include <algorithm>
#include <deque>
#include <format>
#include <utility>

#include "reports/format/text.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/embedded_files.h"

namespace foothold::sim {
namespace {

using replay::v1::Header;
using replay::v1::Piece;
using replay::v1::Record;

constexpr int kMostSubsystems = 256;

Status ReadHeader(RecordReader& reader, Recording& recording) {
  FOOTHOLD_ASSIGN_OR_RETURN(const Record record, reader.Next());
  const Header& header = recording.header = record.header();
  if (header.format_version() > kRecordingFormat) {
    return Error{
        "replay.newer", recording.file.string(),
        std::format("is newer than this program: {} wrote it in format {}, and this one "
                    "reads formats up to {}",
                    BuildInWords(header.build()), header.format_version(), kRecordingFormat)};
  }
  if (header.format_version() == 0 ||
      (header.kind() != Header::TRACE && header.kind() != Header::CHECKPOINT) ||
      header.subsystems().empty() || header.subsystems_size() > kMostSubsystems) {
    return reader.Damaged("its header is invalid");
  }
  const replay::v1::Options& options = header.options();
  recording.setup.files.working_folder =
      header.working_folder().empty() ? EmbeddedFolder().string() : header.working_folder();
  recording.setup.options = {options.seed(),
                             options.strategy(),
                             {options.shadows().begin(), options.shadows().end()},
                             !options.unscored()};
  return {};
}

// A kind that we do not know was added later, and may be left out.
void AddPiece(const Piece& piece, Recording& recording) {
  if (piece.kind() == Piece::SCENARIO) recording.scenario_text += piece.data();
  scenarios::FileBundle& bundle = recording.setup.files;
  if (piece.kind() == Piece::FILE)
    bundle.files[bundle.working_folder / piece.name()] += piece.data();
  if (piece.kind() != Piece::STATE) return;
  if (!recording.state) recording.state.emplace();
  *recording.state += piece.data();
}

std::optional<std::string> FaultInWhole(const Recording& recording, int64_t rows) {
  const Tick first = recording.header.first_ticks();
  const Tick last = recording.end.ticks();
  if (recording.scenario_text.empty()) return "it has no scenario";
  if (rows == 0 || rows != last - first + 1 || last > scenarios::kMostTicks)
    return "it does not have exactly one row of hashes for each tick";
  if (recording.is_checkpoint() && rows != 1) return "a checkpoint spans several ticks";
  if ((recording.is_checkpoint() || first > 0) && !recording.state) return "it has no state";
  return std::nullopt;
}

Result<scenarios::Scenario> ParseRecordedScenario(const Recording& recording,
                                                  std::span<const std::string> overrides) {
  return scenarios::ParseScenario(recording.scenario_text, scenarios::Format::kText,
                                  "the scenario in " + recording.file.string(),
                                  recording.header.scenario_folder(), overrides);
}

Result<scenarios::Scenario> ScenarioIn(const Recording& recording) {
  const auto scope = scenarios::BundleScope::Sealed(recording.setup.files);
  Result<scenarios::Scenario> scenario = ParseRecordedScenario(recording, {});
  if (scenario.ok() || HasThisSource(recording.header.build())) return scenario;
  // A later version's scenario may have fields that this one lacks.
  Error error = scenario.error();
  error.message += std::format(" (it was written by {}, which may be newer than this program)",
                               BuildInWords(recording.header.build()));
  return error;
}

}  // namespace

HashRow HashRowOf(const Simulation& simulation) {
  HashRow row = {simulation.ticks()};
  std::deque<Hasher> hashers;
  simulation.HashParts([&](std::string_view name) -> Hasher& {
    const auto known = std::ranges::find(row.subsystems, name);
    if (known != row.subsystems.end()) return hashers[known - row.subsystems.begin()];
    row.subsystems.emplace_back(name);
    return hashers.emplace_back();
  });
  for (const Hasher& hasher : hashers) row.hashes.push_back(hasher.value());
  return row;
}

std::vector<std::string> DifferingSubsystems(const HashRow& a, const HashRow& b) {
  std::vector<std::string> names;
  for (size_t i = 0; i < a.subsystems.size(); ++i) {
    const auto twin = std::ranges::find(b.subsystems, a.subsystems[i]);
    if (twin != b.subsystems.end() && a.hashes[i] != b.hashes[twin - b.subsystems.begin()])
      names.push_back(a.subsystems[i]);
  }
  return names;
}

std::string WhenReached(Tick ticks) {
  return ticks == 0 ? "before tick 0" : std::format("at tick {}", ticks - 1);
}

Result<std::unique_ptr<Recording>> DecodeRecording(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(RecordReader reader, RecordReader::Open(file));
  auto recording = std::make_unique<Recording>();
  recording->file = file;
  FOOTHOLD_RETURN_IF_ERROR(ReadHeader(reader, *recording));
  const int width = recording->header.subsystems_size();
  int64_t rows = 0;
  Record record;
  do {
    FOOTHOLD_ASSIGN_OR_RETURN(record, reader.Next());
    if (record.has_header()) return reader.Damaged("it has a second header");
    if (record.hashes().values_size() % width != 0)
      return reader.Damaged("a row of hashes is incomplete");
    rows += record.hashes().values_size() / width;
    AddPiece(record.piece(), *recording);
  } while (!record.has_end());
  recording->end = record.end();
  if (!reader.at_end()) return reader.Damaged("bytes follow its last record");
  if (const auto fault = FaultInWhole(*recording, rows)) return reader.Damaged(*fault);
  return recording;
}

Result<std::unique_ptr<Recording>> OpenRecording(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<Recording> recording, DecodeRecording(file));
  FOOTHOLD_ASSIGN_OR_RETURN(recording->setup.scenario, ScenarioIn(*recording));
  return recording;
}

Result<RunSetup> SetupWithOverrides(const Recording& recording,
                                    std::span<const std::string> overrides) {
  RunSetup setup = {.files = recording.setup.files, .options = recording.setup.options};
  const auto scope = scenarios::BundleScope::Gathering(setup.files);
  FOOTHOLD_ASSIGN_OR_RETURN(setup.scenario, ParseRecordedScenario(recording, overrides));
  return setup;
}

std::string Summary(const Recording& recording) {
  const RunSetup& setup = recording.setup;
  const Tick first = recording.header.first_ticks();
  std::string span = "after " + reports::Counted(first, "tick");
  if (!recording.is_checkpoint()) {
    span = reports::Counted(recording.end.ticks() - first, "tick");
    if (first > 0) span += std::format(" from tick {}", first);
    if (recording.end.has_failure() || recording.end.has_audit_failure()) span += " and a failure";
  }
  return std::format("{} of scenario {}, seed {}, strategy {}: {}; written by {} on {}",
                     recording.kind(), scenarios::Quoted(setup.scenario.spec.name()),
                     setup.options.seed, setup.options.strategy, span,
                     BuildInWords(recording.header.build()),
                     recording.header.build().platform_fingerprint());
}

Result<RecordedRows> RecordedRows::Open(const Recording& recording) {
  FOOTHOLD_ASSIGN_OR_RETURN(RecordReader reader, RecordReader::Open(recording.file));
  RecordedRows rows(recording, std::move(reader));
  const auto& names = recording.header.subsystems();
  rows.row_ = {Tick{recording.header.first_ticks()} - 1, {names.begin(), names.end()}};
  FOOTHOLD_RETURN_IF_ERROR(rows.Advance());
  return rows;
}

Status RecordedRows::Advance() {
  const int width = recording_->header.subsystems_size();
  while (next_value_ + width > block_.hashes().values_size()) {
    FOOTHOLD_ASSIGN_OR_RETURN(block_, reader_.Next());
    next_value_ = 0;
  }
  const auto first = block_.hashes().values().begin() + next_value_;
  row_.hashes.assign(first, first + width);
  next_value_ += width;
  ++row_.ticks;
  return {};
}

}  // namespace foothold::sim
