#include "scenarios/loading/portable_names.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <optional>
#include <system_error>

#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

// How many folders below the root two absolute paths have in common.
int SharedDepth(const fs::path& a, const fs::path& b) {
  const fs::path below_root = a.relative_path();
  const fs::path other = b.relative_path();
  const auto parted =
      std::mismatch(below_root.begin(), below_root.end(), other.begin(), other.end());
  return static_cast<int>(std::distance(below_root.begin(), parted.first));
}

// A file's path relative to the scenario's folder, if that is safe to share.
std::optional<std::string> PathFromScenario(const std::string& name, const fs::path& folder,
                                            const fs::path& working_folder) {
  const fs::path base = (working_folder / folder).lexically_normal();
  const fs::path file = (working_folder / name).lexically_normal();
  const int shared = SharedDepth(base, file);
  if (shared == 0) return std::nullopt;
  const std::string prefix = (folder / "").string();
  if (name.starts_with(prefix) && !name.substr(prefix.size()).starts_with('/'))
    return name.substr(prefix.size());  // As the scenario has it.
  // A path that goes up to "/home" would then go down through a user's name.
  const fs::path way = file.lexically_relative(base);
  if ((shared < 2 && *way.begin() == "..") || !IsUtf8(way.string())) return std::nullopt;
  return way.string();
}

}  // namespace

std::string PortableNames::Of(const std::string& name) {
  if (std::optional<std::string> way = PathFromScenario(name, folder_, working_folder_))
    return *way;
  const fs::path file = working_folder_ / name;
  const size_t number =
      outside_folders_.emplace(file.parent_path(), outside_folders_.size() + 1).first->second;
  return std::format("outside/{}/{}", number, file.filename().string());
}

PortableScenario MakePortable(const Scenario& scenario, const fs::path& working_folder) {
  PortableScenario portable;
  PortableNames names(scenario.folder, working_folder);
  v1::Scenario spec = scenario.spec;
  RenameFiles(spec, [&](const std::string& name) {
    return portable.original_names.emplace(names.Of(name), name).first->first;
  });
  portable.text = ToCanonicalText(spec, "");
  return portable;
}

fs::path NameFrom(const fs::path& base, const fs::path& file) {
  std::error_code error;
  const fs::path from = fs::weakly_canonical(base, error);
  // Resolve only the folder. If the file is a symlink, its maps are beside the link.
  const fs::path to = fs::weakly_canonical(fs::absolute(file, error).parent_path(), error);
  if (error || SharedDepth(from, to) == 0) return fs::absolute(file, error);
  return (to / file.filename()).lexically_relative(from);
}

std::string TextForFolder(const Scenario& scenario, const fs::path& folder) {
  v1::Scenario spec = scenario.spec;
  RenameFiles(spec, [&](const std::string& name) { return NameFrom(folder, name).string(); });
  return ToCanonicalText(spec, "");
}

}  // namespace foothold::scenarios
