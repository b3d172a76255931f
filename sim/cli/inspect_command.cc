#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <cmath>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "reports/inspect/level_output.h"
#include "reports/inspect/level_page.h"
#include "reports/store/file_system.h"
#include "reports/store/output_folder.h"
#include "reports/view3d/gltf.h"
#include "scenarios/scenario.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/output_file.h"
#include "sim/inspect/inspect_level.h"

namespace foothold::sim {
namespace {

Result<Vec3> ReadPlace(const std::string& text) {
  const Error refusal = {"usage", "--at", std::format("expected X,Y,Z in metres, not '{}'", text)};
  std::vector<double> numbers;
  for (const std::string_view word : absl::StrSplit(text, ',')) {
    const std::optional<double> number =
        reports::NumberIn<double>(absl::StripAsciiWhitespace(word));
    if (!number || !std::isfinite(*number)) return refusal;
    numbers.push_back(*number);
  }
  if (numbers.size() != 3) return refusal;
  return Vec3{numbers[0], numbers[1], numbers[2]};
}

Status CheckInspectOutput(const std::optional<std::string>& file, OutputKind kind,
                          const InspectArguments& arguments) {
  if (!file) return {};
  if (reports::RealPath(*file) == reports::RealPath(arguments.scenario.file))
    return Error{"usage", *file, "is the scenario's file"};
  FOOTHOLD_RETURN_IF_ERROR(CheckMayReplace(*file, kind, arguments.force));
  return reports::CheckFileWritable(*file);
}

Status CheckInspectOutputs(const InspectArguments& arguments) {
  const auto& [html, gltf] = std::tie(arguments.html, arguments.gltf);
  if (gltf) {
    const std::string extension = scenarios::LowerCaseExtension(*gltf);
    if (extension != ".gltf" && extension != ".glb")
      return Error{"usage", *gltf, "--gltf needs a name that ends in .gltf or .glb"};
  }
  if (html && gltf && reports::RealPath(*html) == reports::RealPath(*gltf))
    return Error{"usage", "--html", "names the same file as --gltf"};
  FOOTHOLD_RETURN_IF_ERROR(CheckInspectOutput(html, OutputKind::kLevelPage, arguments));
  return CheckInspectOutput(gltf, OutputKind::kLevelModel, arguments);
}

Status WriteInspectOutputs(const InspectedLevel& level, const InspectArguments& arguments,
                           const Console& console) {
  if (arguments.html) {
    FOOTHOLD_RETURN_IF_ERROR(
        reports::WriteFile(*arguments.html, LevelPage(level.report, level.model)));
    console.err << "Page: " << reports::Printable(*arguments.html) << '\n';
  }
  if (arguments.gltf) {
    const bool binary = scenarios::LowerCaseExtension(*arguments.gltf) == ".glb";
    FOOTHOLD_RETURN_IF_ERROR(reports::WriteFile(
        *arguments.gltf, binary ? GltfBinary(level.model) : GltfText(level.model)));
    console.err << "Model: " << reports::Printable(*arguments.gltf) << '\n';
  }
  return {};
}

}  // namespace

Result<ExitStatus> InspectCommand(const InspectArguments& arguments, const Console& console) {
  std::optional<Vec3> at;
  if (arguments.at) {
    FOOTHOLD_ASSIGN_OR_RETURN(at, ReadPlace(*arguments.at));
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckInspectOutputs(arguments));
  FOOTHOLD_ASSIGN_OR_RETURN(
      const scenarios::Scenario scenario,
      scenarios::LoadScenario(arguments.scenario.file, arguments.scenario.overrides));
  FOOTHOLD_ASSIGN_OR_RETURN(
      const InspectedLevel level,
      InspectLevel(scenario, {.seed = arguments.scenario.seed.value_or(scenario.spec.seed()),
                              .profiles = arguments.profiles,
                              .tick = arguments.tick,
                              .draw = arguments.html || arguments.gltf}));
  console.out << (arguments.json ? LevelJson(level.report)
                  : at           ? LevelTextAt(level.report, *at)
                                 : LevelText(level.report));
  for (const std::string& note : level.report.notes) PrintMessage(note, console);
  const Status written = WriteInspectOutputs(level, arguments, console);
  return written.ok() ? ExitStatus::kFine : LeftIncomplete(written.error(), console);
}

}  // namespace foothold::sim
