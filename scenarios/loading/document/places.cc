#include "scenarios/loading/document/places.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <format>

namespace foothold::scenarios {
namespace {

// The path of what holds this field or item. Empty at the top.
std::string_view Around(std::string_view path) {
  const size_t cut = path.find_last_of(".[");
  return path.substr(0, cut == std::string_view::npos ? 0 : cut);
}

template <typename Map>
void EraseFieldAndParts(Map& origins, const std::string& path) {
  origins.erase(path);
  for (const std::string& prefix : {path + '.', path + '['}) {
    auto part = origins.lower_bound(prefix);
    while (part != origins.end() && part->first.starts_with(prefix)) part = origins.erase(part);
  }
}

}  // namespace

std::string Places::Of(std::string_view path) const {
  for (std::string_view part = path; !part.empty(); part = Around(part)) {
    if (const auto set = overrides_.find(part); set != overrides_.end()) {
      return part == path ? set->second : std::format("{}: {}", set->second, path);
    }
    if (const auto line = lines_.find(part); line != lines_.end())
      return AtLine(line->second, path);
  }
  return AtLine(0, path);
}

std::string Places::AtLine(int line, std::string_view path) const {
  const std::string place = line > 0 ? std::format("{}:{}", file_, line) : file_;
  return path.empty() ? place : std::format("{}: {}", place, path);
}

void Places::RecordLine(const std::string& path, int line) { lines_.try_emplace(path, line); }

void Places::RecordOverride(const std::string& path, std::string_view assignment) {
  EraseFieldAndParts(lines_, path);
  EraseFieldAndParts(overrides_, path);
  overrides_[path] = std::format("--set {}", assignment);
}

std::string FieldPath(std::string_view parent, std::string_view field) {
  return parent.empty() ? std::string(field) : absl::StrCat(parent, ".", field);
}

std::string ItemPath(std::string_view list, int index) {
  return absl::StrCat(list, "[", index, "]");
}

std::string EntryPath(std::string_view map, std::string_view key) {
  return std::format("{}[\"{}\"]", map, absl::Utf8SafeCEscape(key));
}

}  // namespace foothold::scenarios
