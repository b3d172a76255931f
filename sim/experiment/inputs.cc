#include "sim/experiment/inputs.h"

#include <filesystem>
#include <map>
#include <string>

#include "foothold/core/hash.h"
#include "reports/regress/fields.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/portable_names.h"
#include "scenarios/loading/stages.h"
#include "sim/engine/contender.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {
namespace {

// People edit these by hand, so a finding should name the field or the line. Maps and meshes would
// only swell a manifest.
std::string TextWorthKeeping(const std::string& name, const std::string& bytes) {
  constexpr size_t kMostBytes = size_t{128} * 1024;
  const std::string extension = scenarios::LowerCaseExtension(name);
  const bool by_hand = extension == ".json" || extension == ".yaml" || extension == ".yml" ||
                       extension == ".xml" || extension == ".mjcf";
  if (!by_hand || bytes.size() > kMostBytes) return "";
  const Result<std::string> text = scenarios::DecodeText(bytes, name);
  return text.ok() ? *text : "";
}

}  // namespace

reports::Inputs InputsOf(const scenarios::Scenario& scenario, const scenarios::FileBundle& files) {
  using reports::regress::FieldsOfScenario;
  reports::Inputs inputs;
  const reports::regress::Fields written =
      FieldsOfScenario(scenarios::ToCanonicalText(*scenario.as_written, scenario.folder));
  for (const auto& [path, value] : FieldsOfScenario(CanonicalText(scenario))) {
    if (!written.contains(path)) inputs.defaults.push_back(path);
  }

  scenarios::PortableNames names(files.working_folder / scenario.folder, files.working_folder);
  std::map<std::string, const std::string*> by_name;
  for (const auto& [name, bytes] : files.files)
    by_name[std::filesystem::path(names.Of(name)).lexically_normal()] = &bytes;
  for (const auto& [name, bytes] : by_name)
    inputs.files.push_back({name, Hasher().Add(*bytes).value(), TextWorthKeeping(name, *bytes)});
  return inputs;
}

std::optional<reports::Inputs> GatherInputs(const scenarios::Scenario& scenario,
                                            std::span<const std::string> contenders) {
  std::error_code ignored;
  scenarios::FileBundle files = {std::filesystem::current_path(ignored)};
  const scenarios::BundleScope scope = scenarios::BundleScope::Gathering(files);
  scenarios::Scenario again = {
      .spec = *scenario.as_written, .folder = scenario.folder, .places = scenario.places};
  if (!CompleteScenario(again).ok()) return std::nullopt;
  // Only building the world finds the files that a model names.
  if (!again.spec.world().mjcf_file().empty() &&
      !Simulation::Create(again, {again.spec.seed(), "none"}).ok())
    return std::nullopt;
  for (const std::string& text : contenders) {
    const Result<Contender> contender = Contender::Read(text);
    if (!contender.ok() || !contender->ApplyTo(again).ok()) return std::nullopt;
  }
  return InputsOf(scenario, files);
}

}  // namespace foothold::sim
