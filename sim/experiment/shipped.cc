#include "sim/experiment/shipped.h"

#include <dlfcn.h>
#include <link.h>

#include "reports/format/shell.h"
#include "reports/store/file_system.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/portable_names.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {
namespace {

// The program, or the Python module.
std::filesystem::path FileOfThisCode() {
  Dl_info symbol = {};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<const void*>(&FileOfThisCode), &symbol,
          reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_library = object != nullptr && *object->l_name != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_library ? object->l_name : "/proc/self/exe", ignored);
}

}  // namespace

std::filesystem::path ShippedScenarios() {
  constexpr int kDeepest = 4;  // As in build/release/python/foothold.
  std::filesystem::path above = FileOfThisCode().parent_path();
  for (int level = 0; level < kDeepest; ++level) {
    above = above.parent_path();
    for (const char* folder : {"share/foothold/scenarios", "scenarios"}) {
      if (reports::Exists(above / folder / "schema" / "scenario.proto")) return above / folder;
    }
  }
  return "scenarios";
}

std::vector<std::filesystem::path> ShippedFiles(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name : reports::NamesIn(folder)) {
    if ((folder / name).extension() == ".txtpb") files.push_back(folder / name);
  }
  return files;
}

Result<std::filesystem::path> FileOrShipped(const std::string& name,
                                            const std::filesystem::path& folder) {
  std::error_code ignored;
  if (name.empty() || name.find_first_of("./") != std::string::npos ||
      std::filesystem::is_regular_file(name, ignored))
    return std::filesystem::path(name);
  std::vector<std::string> stems;
  for (const std::filesystem::path& file : ShippedFiles(folder)) {
    if (file.stem() == name) return file;
    stems.push_back(file.stem().string());
  }
  return Error{"file.not_found", "",
               "'" + name + "' is not a file, nor the name of one in " + folder.string() +
                   DidYouMean(name, stems)};
}

std::string NameToShare(const std::filesystem::path& file) {
  if (file.is_relative()) return file;
  const Result<std::filesystem::path> named =
      FileOrShipped(file.stem(), ShippedScenarios() / "library");
  if (named.ok() && *named == file) return file.stem();
  return scenarios::NameFrom(std::filesystem::current_path(), file);
}

std::vector<std::string> ScenarioWords(const std::filesystem::path& file,
                                       std::span<const std::string> overrides) {
  std::vector<std::string> words = {reports::FileArgument(NameToShare(file))};
  for (const std::string& setting : overrides) words.insert(words.end(), {"--set", setting});
  for (const std::string& word : PluginArguments()) words.push_back(word);
  return words;
}

}  // namespace foothold::sim
