// Names for a scenario's files that say nothing of where the user keeps them, for what is shared:
// traces, checkpoints and manifests.
#ifndef FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_
#define FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "scenarios/scenario.h"

namespace foothold::scenarios {

// A file's portable name is its way from the scenario's folder. Where that way would spell out most
// of an absolute name, it is "outside/N/" and the file's own name, with one N for each folder.
class PortableNames {
 public:
  // Relative names, that of the scenario's `folder` included, start from `working_folder`.
  PortableNames(std::filesystem::path folder, std::filesystem::path working_folder)
      : folder_(std::move(folder)), working_folder_(std::move(working_folder)) {}

  // Outside folders are numbered in the order in which they are first asked for.
  std::string Of(const std::string& name);

 private:
  std::filesystem::path folder_;
  std::filesystem::path working_folder_;
  std::map<std::filesystem::path, size_t> outside_folders_;
};

struct PortableScenario {
  std::string text;  // As CanonicalText() gives it, but with the portable names.
  // For each portable name, the name that the loaded scenario has.
  std::map<std::string, std::string> original_names;
};

PortableScenario MakePortable(const Scenario& scenario,
                              const std::filesystem::path& working_folder);

// A name by which `file` is found from the folder `base`, which is absolute. It is relative, unless
// the two share no folder, so that the way would spell out the absolute name anyway.
std::filesystem::path NameFrom(const std::filesystem::path& base,
                               const std::filesystem::path& file);

// As CanonicalText() gives it, for saving in the absolute `folder`: each name is NameFrom() there.
std::string TextForFolder(const Scenario& scenario, const std::filesystem::path& folder);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_
