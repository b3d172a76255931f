#include "scenarios/scenario.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <utility>

#include "scenarios/generators/generate.h"
#include "scenarios/loading/climbing_inputs.h"
#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/document/override.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {

std::string DefaultName(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return IsUtf8(stem) ? stem : absl::CHexEscape(stem);
}

Error UnknownFormat(std::string where, const std::string& noun) {
  return {"file.unknown_format", std::move(where),
          "a " + noun + "'s name ends in .txtpb, .textproto, .pbtxt, .json or .binpb"};
}

Result<Scenario> LoadScenario(const std::filesystem::path& file,
                              std::span<const std::string> overrides) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  const std::optional<Format> format = FormatOf(file);
  if (!format) return UnknownFormat(file.string(), "scenario");
  return ParseScenario(bytes, *format, file.string(), file.parent_path(), overrides);
}

Result<Scenario> ParseScenario(std::string_view bytes, Format format, std::string_view name,
                               const std::filesystem::path& folder,
                               std::span<const std::string> overrides) {
  FOOTHOLD_ASSIGN_OR_RETURN(Scenario scenario, DecodeScenario(bytes, format, name, folder));
  const Document document{scenario.spec, scenario.places};
  RenameFiles(scenario.spec, [&](const std::string& file) { return (folder / file).string(); });
  for (const std::string& assignment : overrides) {
    FOOTHOLD_RETURN_IF_ERROR(ApplyOverride(assignment, document));
  }
  if (scenario.spec.name().empty()) scenario.spec.set_name(DefaultName(name));
  FOOTHOLD_RETURN_IF_ERROR(CompleteScenario(scenario));
  return scenario;
}

Result<Scenario> DecodeScenario(std::string_view bytes, Format format, std::string_view name,
                                const std::filesystem::path& folder) {
  Scenario scenario{.folder = folder, .places = Places(std::string(name))};
  FOOTHOLD_RETURN_IF_ERROR(Decode(bytes, format, {scenario.spec, scenario.places}));
  return scenario;
}

Status CompleteScenario(Scenario& scenario) {
  scenario.as_written = std::make_shared<const v1::Scenario>(scenario.spec);
  const Document document{scenario.spec, scenario.places};
  FOOTHOLD_RETURN_IF_ERROR(CheckFields(document));
  FOOTHOLD_RETURN_IF_ERROR(CheckFilesExist(document));
  FOOTHOLD_ASSIGN_OR_RETURN(ClimbingInputs climbing, LoadClimbing(scenario.spec, document));
  scenario.climbing = std::make_shared<const ClimbingInputs>(std::move(climbing));
  FillScenarioDefaults(scenario.spec);
  FOOTHOLD_RETURN_IF_ERROR(CheckConsistency(scenario.spec, document));
  FOOTHOLD_RETURN_IF_ERROR(CheckMotion(scenario.spec, document));
  FOOTHOLD_RETURN_IF_ERROR(CheckClimbingReferences(scenario.spec, *scenario.climbing, document));
  FOOTHOLD_RETURN_IF_ERROR(LoadMaps(scenario, document));
  FOOTHOLD_RETURN_IF_ERROR(LoadTracks(scenario, document));
  return LoadMeshes(scenario, document);
}

std::optional<GridMap> BuildGrid(const Scenario& scenario, uint64_t run_seed) {
  const v1::Grid& grid = scenario.spec.world().grid();
  if (grid.has_generate()) {
    const v1::Generator& generator = grid.generate();
    return Generate(generator, grid.cell_size(),
                    generator.has_seed() ? generator.seed() : run_seed);
  }
  if (!grid.has_open()) return scenario.drawn_grid;
  GridMap open{static_cast<int>(grid.open().columns()), static_cast<int>(grid.open().rows()),
               grid.cell_size()};
  open.cells.assign(static_cast<size_t>(open.columns) * open.rows, 1);
  return open;
}

const v1::Profile& ProfileNamed(const Scenario& scenario, std::string_view name) {
  static const v1::Profile kDefaults = [] {
    v1::Profile profile;
    FillProfileDefaults(profile);
    return profile;
  }();
  if (name.empty()) return kDefaults;
  const auto& profiles = scenario.spec.profiles();
  const auto found = std::ranges::find(profiles, name, &v1::Profile::name);
  FOOTHOLD_CHECK(found != profiles.end(), "a profile that is asked for exists");
  return *found;
}

std::string CanonicalText(const Scenario& scenario) {
  return ToCanonicalText(scenario.spec, scenario.folder);
}

}  // namespace foothold::scenarios
