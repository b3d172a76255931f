#include "sim/replay/run_setup.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <format>
#include <set>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "scenarios/loading/document/rules.h"

namespace foothold::sim {
namespace {

using scenarios::BundleScope;

v1::Scenario WithContentsForNames(const RunSetup& setup) {
  const BundleScope scope = BundleScope::Sealed(setup.files);
  v1::Scenario spec = setup.scenario.spec;
  scenarios::RenameFiles(spec, [&](const std::string& name) {
    const Result<const std::string*> bytes = scope.Find(name);
    return "contents " + reports::HashText(bytes.ok() ? Hasher().Add(**bytes).value() : 0);
  });
  return spec;
}

std::optional<std::string> ScenarioDisagreement(const RunSetup& a, const RunSetup& b) {
  constexpr size_t kWidest = 160;
  std::string report;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&report);
    if (differencer.Compare(WithContentsForNames(a), WithContentsForNames(b))) return std::nullopt;
  }
  const auto others = std::ranges::count(report, '\n') - 1;
  return std::format("the scenario differs ({}{})",
                     reports::Abridged(report.substr(0, report.find('\n')), kWidest),
                     others > 0 ? ", and " + reports::Counted(others, "more field") : "");
}

// For the files that other files name.
std::optional<std::string> FileDisagreement(const RunSetup& a, const RunSetup& b) {
  std::set<std::string_view> known;
  for (const auto& [name, bytes] : a.files.files) known.insert(bytes);
  for (const auto& [name, bytes] : b.files.files) {
    if (!known.contains(bytes)) return name + " has other contents";
  }
  return std::nullopt;
}

std::string ShadowsInWords(const RunOptions& options) {
  const std::set<std::string> names(options.shadows.begin(), options.shadows.end());
  return "{" + reports::Join(std::vector(names.begin(), names.end()), ", ") + "}";
}

}  // namespace

Result<RunSetup> LoadSetup(const std::filesystem::path& file,
                           std::span<const std::string> overrides) {
  RunSetup setup = {{std::filesystem::current_path()}};
  {
    const BundleScope scope = BundleScope::Gathering(setup.files);
    FOOTHOLD_ASSIGN_OR_RETURN(setup.scenario, scenarios::LoadScenario(file, overrides));
  }
  // The resolved scenario stands for its file.
  setup.files.files.erase((setup.files.working_folder / file).string());
  setup.options = RunOptions::Of(setup.scenario.spec);
  return setup;
}

Result<std::unique_ptr<Simulation>> StartAndComplete(RunSetup& setup) {
  const BundleScope scope = BundleScope::Gathering(setup.files);
  return Simulation::Create(setup.scenario, setup.options);
}

Result<std::unique_ptr<Simulation>> StartRun(const RunSetup& setup) {
  const BundleScope scope = BundleScope::Sealed(setup.files);
  return Simulation::Create(setup.scenario, setup.options);
}

Result<std::unique_ptr<Simulation>> RestoreRun(const RunSetup& setup, std::string_view state) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<Simulation> simulation, StartRun(setup));
  try {
    Archive archive(state);
    simulation->Persist(archive);
    FOOTHOLD_RETURN_IF_ERROR(archive.Finish());
  } catch (const InvariantViolation& violation) {
    return Error{"state.damaged", "", violation.what()};
  }
  return simulation;
}

std::optional<std::string> Disagreement(const RunSetup& a, const RunSetup& b) {
  std::vector<std::string> found;
  if (const auto scenario = ScenarioDisagreement(a, b)) {
    found.push_back(*scenario);
  } else if (const auto file = FileDisagreement(a, b)) {
    found.push_back(*file);
  }
  if (a.options.seed != b.options.seed)
    found.push_back(std::format("the seed is {}, not {}", b.options.seed, a.options.seed));
  if (a.options.strategy != b.options.strategy) {
    found.push_back(
        std::format("the strategy is '{}', not '{}'", b.options.strategy, a.options.strategy));
  }
  if (ShadowsInWords(a.options) != ShadowsInWords(b.options)) {
    found.push_back(std::format("the shadows are {}, not {}", ShadowsInWords(b.options),
                                ShadowsInWords(a.options)));
  }
  return found.empty() ? std::nullopt : std::optional(reports::Join(found, "; "));
}

}  // namespace foothold::sim
