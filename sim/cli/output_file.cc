#include "sim/cli/output_file.h"

#include <array>
#include <format>
#include <string>
#include <system_error>

#include "reports/inspect/level_page.h"
#include "reports/regress/folders.h"
#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/result_folder.h"
#include "reports/view3d/gltf.h"
#include "sim/cli/drawing/overlay_drawing.h"
#include "sim/replay/record_stream.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

// In the order of OutputKind.
constexpr std::array kOutputKindNames = {"trace",
                                         "checkpoint",
                                         "replay page",
                                         "scenario that shrink wrote",
                                         "drawing of an anchor graph",
                                         "page that inspect wrote",
                                         "model that inspect wrote"};

// By the header alone, so that one that is truncated or newer can be replaced too.
bool IsRecordingOfKind(const fs::path& file, replay::v1::Header::Kind kind) {
  Result<RecordReader> reader = RecordReader::Open(file);
  if (!reader.ok()) return false;
  const Result<replay::v1::Record> first = reader->Next();
  return first.ok() && first->header().kind() == kind;
}

bool HoldsText(const fs::path& file, std::string_view text) {
  return reports::ContentsOrEmpty(file).find(text) != std::string::npos;
}

bool IsOfKind(const fs::path& file, OutputKind kind) {
  switch (kind) {
    case OutputKind::kTrace:
      return IsRecordingOfKind(file, replay::v1::Header::TRACE);
    case OutputKind::kCheckpoint:
      return IsRecordingOfKind(file, replay::v1::Header::CHECKPOINT);
    case OutputKind::kReplayPage:
      return HoldsText(file, R"(<script id="tape" type="application/octet-stream">)");
    case OutputKind::kShrunkScenario:
      return HoldsText(file, kShrunkScenarioMark);
    case OutputKind::kOverlayDrawing:
      return HoldsText(file, OverlayStyle());
    case OutputKind::kLevelPage:
      return HoldsText(file, reports::kLevelPageMark);
    case OutputKind::kLevelModel:
      return HoldsText(file, std::format(R"("generator":"{}")", reports::kGltfGenerator));
  }
  return false;
}

}  // namespace

Status CheckMayReplace(const fs::path& file, OutputKind kind, bool force) {
  std::error_code ignored;
  // The writer refuses a folder, with the cause.
  if (!fs::is_regular_file(file, ignored) || fs::is_empty(file, ignored)) return {};
  FOOTHOLD_RETURN_IF_ERROR(reports::regress::CheckIsNoBaseline(file));
  if (force) return {};
  const auto refusal = [&](std::string_view cause) {
    return Error{"usage", file.string(),
                 std::format("{}, and would be lost; give another name, or --force", cause)};
  };
  if (reports::IsResultFile(file.filename().string()) && reports::HasManifest(file.parent_path()))
    return refusal("is part of a result folder");
  if (IsOfKind(file, kind)) return {};
  return refusal(std::format("is not a {}", kOutputKindNames.at(static_cast<size_t>(kind))));
}

}  // namespace foothold::sim
