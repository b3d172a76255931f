// Names for a scenario's files that say nothing of where the user keeps them, for what is shared:
// traces, checkpoints and manifests.
#ifndef FOOTHOLD_SCENARIOS_PORTABLE_NAMES_H_
#define FOOTHOLD_SCENARIOS_PORTABLE_NAMES_H_

#include <filesystem>
#include <map>
#include <string>

#include "scenarios/scenario.h"

namespace foothold::scenarios {

struct PortableScenario {
  std::string text;  // As CanonicalText() gives it, but with the portable names.
  // For each portable name, the name that the loaded scenario has.
  std::map<std::string, std::string> original_names;
};

// A file's portable name is its way from the scenario's folder. Where that way would spell out most
// of an absolute name, it is "outside/N/" and the file's own name, with one N for each folder.
// `working_folder` is what the scenario's relative names start from.
PortableScenario MakePortable(const Scenario& scenario,
                              const std::filesystem::path& working_folder);

// A name by which `file` is found from the folder `base`, which is absolute. It is relative, unless
// the two share no folder, so that the way would spell out the absolute name anyway.
std::filesystem::path NameFrom(const std::filesystem::path& base,
                               const std::filesystem::path& file);

// As CanonicalText() gives it, for saving in the absolute `folder`: each name is NameFrom() there.
std::string TextForFolder(const Scenario& scenario, const std::filesystem::path& folder);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_PORTABLE_NAMES_H_
