// Generates a scenario from a seed.
#ifndef FOOTHOLD_SIM_SOAK_GENERATED_SCENARIO_H_
#define FOOTHOLD_SIM_SOAK_GENERATED_SCENARIO_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/store/output_folder.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

struct GeneratedScenario {
  v1::Scenario spec;
  std::map<std::string, std::string> files;  // The files that `spec` refers to, by name.
  std::vector<std::string> features;         // The features that this seed enabled.
};

// Agents and bodies are placed by rough rules, so the engine may find that one does not fit. The
// next `attempt` has the same features, but different positions.
GeneratedScenario Generate(uint64_t seed, int attempt);

// Whether the engine refused the scenario because something did not fit, and attempts remain.
bool DeservesAnotherAttempt(const Error& refusal, int attempt);

std::vector<std::string_view> FeatureNames();

// Text format for people: short messages take one line. File names are made relative to `folder`.
std::string ScenarioText(const v1::Scenario& spec, const std::filesystem::path& folder = {});

// Writes the scenario and its files into `folder`, and returns the scenario's path. Existing files
// that would change are moved aside if `on_moved` is set, and are otherwise replaced.
Result<std::filesystem::path> Write(const GeneratedScenario& generated,
                                    const std::filesystem::path& folder,
                                    const reports::OnMovedAside& on_moved = {});

// A generated scenario, loaded as `run` would load it. While this object exists, reads of the
// scenario's files on this thread are served from memory.
class LoadedScenario {
 public:
  explicit LoadedScenario(const GeneratedScenario& generated);

  const Result<scenarios::Scenario>& scenario() const { return scenario_; }

 private:
  scenarios::FileBundle bundle_;
  scenarios::BundleScope scope_;
  Result<scenarios::Scenario> scenario_;
};

// "foothold run FILE", quoted for a shell if need be.
std::string CommandFor(std::string_view verb, const std::filesystem::path& file);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_GENERATED_SCENARIO_H_
