#include "sim/replay/embedded_files.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "scenarios/loading/portable_names.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEmbeddedRoot = "/foothold-recording";

// Finds the file of the original setup that a name in the imaginary folder stands for.
class OriginalFiles {
 public:
  OriginalFiles(const scenarios::FileBundle& bundle, const scenarios::PortableScenario& portable)
      : bundle_(bundle), folders_{{EmbeddedFolder(), bundle.working_folder}} {
    for (const auto& [name, original] : portable.original_names) {
      folders_.emplace((EmbeddedFolder() / kEmbeddedScenarioFolder / name).parent_path(),
                       (bundle.working_folder / original).parent_path());
    }
  }

  // Null if there is none.
  const std::string* Find(const fs::path& file) const {
    if (!file.native().starts_with(kEmbeddedRoot)) return bundle_.Find(file);
    // A name starts from the working folder, or from the folder of a file that the scenario names.
    // The nearest is tried first.
    std::vector<std::pair<fs::path, fs::path>> ways;
    for (const auto& [imaginary, original] : folders_) {
      const std::string prefix = (imaginary / "").string();
      ways.emplace_back(
          file.native().starts_with(prefix)
              ? fs::path(file.native().substr(prefix.size()))
              : file.lexically_normal().lexically_relative(imaginary.lexically_normal()),
          original);
    }
    std::ranges::stable_sort(ways, {}, [](const auto& way) {
      return std::distance(way.first.begin(), way.first.end());
    });
    for (const auto& [way, original] : ways) {
      if (const std::string* bytes = bundle_.Find(original / way)) return bytes;
    }
    return nullptr;
  }

 private:
  const scenarios::FileBundle& bundle_;
  std::map<fs::path, fs::path> folders_;  // From the imaginary to the original.
};

std::string StoredName(const fs::path& file) {
  const std::string prefix = (EmbeddedFolder() / "").string();
  if (file.native().starts_with(prefix)) return file.native().substr(prefix.size());
  if (!file.native().starts_with(kEmbeddedRoot)) return file;
  return file.lexically_relative(EmbeddedFolder());
}

}  // namespace

// Only the loaders know how one file names another. So the scenario is loaded again under its
// portable names, and each file is stored under the name by which it is then asked for.
Result<EmbeddedFiles> EmbedFiles(const RunSetup& setup) {
  const scenarios::PortableScenario portable =
      scenarios::MakePortable(setup.scenario, setup.files.working_folder);
  EmbeddedFiles embedded = {portable.text};
  if (setup.files.files.empty()) return embedded;

  const OriginalFiles originals(setup.files, portable);
  std::set<const std::string*> found;
  scenarios::FileBundle gathered = {EmbeddedFolder()};
  const auto scope =
      scenarios::BundleScope::Gathering(gathered, [&](const fs::path& name) -> Result<std::string> {
        const fs::path file = gathered.working_folder / name;
        const std::string* bytes = originals.Find(file);
        if (bytes == nullptr) return Error{"file.missing", name.string(), "was not recorded"};
        found.insert(bytes);
        embedded.files.emplace(StoredName(file), *bytes);
        return *bytes;
      });
  FOOTHOLD_ASSIGN_OR_RETURN(
      const scenarios::Scenario scenario,
      scenarios::ParseScenario(portable.text, scenarios::Format::kText, "the recorded scenario",
                               kEmbeddedScenarioFolder));
  // Only starting the run finds the files that a model or a contender names.
  if (found.size() < setup.files.files.size())
    FOOTHOLD_RETURN_IF_ERROR(Simulation::Create(scenario, setup.options));
  return embedded;
}

fs::path EmbeddedFolder() {
  constexpr int kDepth = 16;
  fs::path folder = kEmbeddedRoot;
  for (int i = 0; i < kDepth; ++i) folder /= "_";
  return folder;
}

}  // namespace foothold::sim
