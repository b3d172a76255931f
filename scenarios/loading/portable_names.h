// File names that do not reveal where the user keeps a scenario. They are used in files that get
// shared: traces, checkpoints and manifests.
#ifndef FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_
#define FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "scenarios/scenario.h"

namespace foothold::scenarios {

// A file's portable name is its path relative to the scenario's folder. If that would reveal most
// of the absolute path, it is "outside/N/FILE" instead, where N numbers the file's folder.
class PortableNames {
 public:
  // Relative names, including `folder`, are relative to `working_folder`.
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

// The path of `file` relative to the absolute folder `base`. If the two share only the root, the
// absolute path of `file`.
std::filesystem::path NameFrom(const std::filesystem::path& base,
                               const std::filesystem::path& file);

// CanonicalText() for saving in the absolute `folder`: each file is named NameFrom(folder, file).
std::string TextForFolder(const Scenario& scenario, const std::filesystem::path& folder);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_PORTABLE_NAMES_H_
