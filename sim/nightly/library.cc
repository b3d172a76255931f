#include "sim/nightly/library.h"

#include <algorithm>
#include <format>
#include <set>
#include <system_error>

#include "reports/format/json.h"
#include "reports/regress/folders.h"
#include "reports/store/file_system.h"
#include "scenarios/loading/climbing_files.h"
#include "scenarios/loading/portable_names.h"
#include "scenarios/loading/study/study.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/schema/scenario.pb.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

// Other programs' JSON often has a name and a description, so those two prove nothing.
bool IsAnotherProgramsJson(const fs::path& file) {
  if (scenarios::FormatOf(file) != scenarios::Format::kJson) return false;
  const Result<std::string> text = scenarios::ReadText(file);
  if (!text.ok()) return false;
  const reports::Json root =
      reports::Json::parse(*text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (root.is_discarded()) return false;
  const google::protobuf::Descriptor& scenario = *v1::Scenario::descriptor();
  for (int i = 0; i < scenario.field_count(); ++i) {
    const std::string name(scenario.field(i)->name());
    if (name != "name" && name != "description" &&
        (root.contains(name) || root.contains(std::string(scenario.field(i)->json_name()))))
      return false;
  }
  return true;
}

// Null for a scenario.
const char* OtherKindOf(const fs::path& file) {
  if (scenarios::IsClimbingDocument(file)) return "a climbing document";
  if (scenarios::IsStudyFile(file)) return "a study";
  return IsAnotherProgramsJson(file) ? "JSON without a scenario's fields" : nullptr;
}

// `above` has the real names of the folders that lead here, since a link may lead back to one.
Status AddLibraryFolder(const fs::path& folder, const fs::path& place, std::set<fs::path> above,
                        Library& library) {
  std::error_code cause;
  if (!above.insert(fs::canonical(folder, cause)).second) return {};
  const std::set<std::string> names = reports::NamesIn(folder, &cause);
  if (cause)
    return Error{"usage", folder.string(),
                 reports::Cannot("read the folder", cause) + " (see --library)"};
  const bool holds_output = reports::regress::HoldsOutput(folder);
  for (const std::string& name : names) {
    const fs::path path = folder / name;
    if (name.starts_with('.')) continue;
    if (holds_output && reports::regress::IsNameOfOutput(folder, name)) continue;
    if (fs::is_directory(path, cause)) {
      FOOTHOLD_RETURN_IF_ERROR(AddLibraryFolder(path, place / name, above, library));
    } else if (!scenarios::FormatOf(path)) {
      continue;
    } else if (const char* const kind = OtherKindOf(path)) {
      library.not_scenarios.push_back(std::format("{} ({})", (place / name).string(), kind));
    } else {
      library.scenarios.push_back({place / path.stem(), path});
    }
  }
  return {};
}

}  // namespace

fs::path FromWorkingFolder(const fs::path& file) {
  return file.is_absolute() ? scenarios::NameFrom(fs::current_path(), file) : file;
}

Result<Library> FindLibrary(const fs::path& folder) {
  // Foothold's own library lies beside the schema, in a checkout and in an installation.
  Library library = {.is_own = reports::Exists(folder / ".." / "schema" / "scenario.proto") &&
                               reports::IsSameFile(folder, folder / ".." / "library")};
  FOOTHOLD_RETURN_IF_ERROR(AddLibraryFolder(folder, "", {}, library));
  if (library.scenarios.empty())
    return Error{"usage", folder.string(), "is not a folder with scenarios in it (see --library)"};
  std::ranges::stable_sort(library.scenarios, {}, &Library::Entry::name);
  const auto twin = std::ranges::adjacent_find(library.scenarios, {}, &Library::Entry::name);
  if (twin == library.scenarios.end()) return library;
  return Error{"usage", twin[1].file.string(),
               std::format("needs another name: this file and {} would both be reported as '{}'",
                           twin->file.string(), twin->name)};
}

}  // namespace foothold::sim
