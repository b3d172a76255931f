// A scenario that a seed stands for.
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
  std::map<std::string, std::string> files;  // What it names, by name. They lie beside it.
  std::vector<std::string> features;         // Those that were switched on.
};

// Agents and bodies are placed by rough rules, so the engine may find that one does not fit. The
// next `attempt` then has the same features, and other places.
GeneratedScenario Generate(uint64_t seed, int attempt);

// Whether that is why the engine refused it, and there is still hope.
bool DeservesAnotherAttempt(const Error& refusal, int attempt);

std::vector<std::string_view> FeatureNames();

// Text format for people: short messages take one line. File names are made relative to `folder`.
std::string ScenarioText(const v1::Scenario& spec, const std::filesystem::path& folder = {});

// Writes it into `folder`, and returns the scenario's file. With `on_moved`, files there that it
// would change are moved aside. Without, they are replaced.
Result<std::filesystem::path> Write(const GeneratedScenario& generated,
                                    const std::filesystem::path& folder,
                                    const reports::OnMovedAside& on_moved = {});

// A generated scenario as `run` would load it. Its files are found, on this thread, for as long as
// it lives.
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
