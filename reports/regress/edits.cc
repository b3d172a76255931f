#include "reports/regress/edits.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "reports/format/text.h"
#include "reports/regress/fields.h"

namespace foothold::reports::regress {
namespace {

constexpr size_t kWidestValue = 60;

// These label a run, watch it or rate it. `compare` and `sweep` also choose the seed and strategy.
bool CanChangeRuns(std::string_view path, bool compared) {
  const auto within = [&](std::string_view field) { return IsWithin(path, field); };
  return std::ranges::none_of(
             std::array{"name", "description", "expect", "audit", "scoring", "navigation.shadow"},
             within) &&
         !(compared && (within("seed") || within("navigation.strategy")));
}

// The names in one order that the other has too, since an item that came or went moves no other.
std::string OrderOfSharedItems(std::string_view order, std::string_view other) {
  const std::set<std::string_view> others = absl::StrSplit(other, '\n', absl::SkipEmpty());
  std::vector<std::string> names = absl::StrSplit(order, '\n', absl::SkipEmpty());
  std::erase_if(names, [&](const std::string& name) { return !others.contains(name); });
  return Join(names, ", ");
}

// A message that was added or removed stands for all its fields.
std::vector<Edit> DifferingFields(const std::string& file, const Fields& before,
                                  const Fields& now) {
  std::map<std::string_view, std::pair<std::string_view, std::string_view>> both;
  for (const auto& [path, value] : before) both[path].first = value;
  for (const auto& [path, value] : now) both[path].second = value;
  std::vector<Edit> edits;
  for (const auto& [path, values] : both) {
    const bool is_order =
        path.ends_with(kOrder) && (values.first.ends_with('\n') || values.second.ends_with('\n'));
    const std::string was =
        is_order ? OrderOfSharedItems(values.first, values.second) : std::string(values.first);
    const std::string is =
        is_order ? OrderOfSharedItems(values.second, values.first) : std::string(values.second);
    if (was == is || (!edits.empty() && IsWithin(path, edits.back().field))) continue;
    edits.push_back(
        {file, std::string(path), Abridged(was, kWidestValue), Abridged(is, kWidestValue)});
  }
  return edits;
}

// The lines between those that both texts begin with, and those that both end with.
Edit DifferingLines(const std::string& file, const std::string& before, const std::string& now) {
  const std::vector<std::string_view> old_lines = absl::StrSplit(before, '\n');
  const std::vector<std::string_view> new_lines = absl::StrSplit(now, '\n');
  const auto [old_first, new_first] = std::ranges::mismatch(old_lines, new_lines);
  const auto [old_last, new_last] =
      std::mismatch(old_lines.rbegin(), std::reverse_iterator(old_first), new_lines.rbegin(),
                    std::reverse_iterator(new_first));
  const auto shown = [](auto first, auto end) -> std::string {
    if (first == end) return "";
    return '"' + Abridged(absl::StripAsciiWhitespace(*first), 2 * kWidestValue) + '"' +
           (end - first > 1 ? " …" : "");
  };
  return {file, std::format("line {}", new_first - new_lines.begin() + 1),
          shown(old_first, old_last.base()), shown(new_first, new_last.base())};
}

std::vector<Edit> EditsOfFile(const std::string& file, const InputFile& before,
                              const InputFile& now) {
  if (before.digest == now.digest) return {};
  if (before.text.empty() || now.text.empty()) return {{file}};
  if (before.text == now.text) return {};  // Only its encoding or its line endings differ.
  const std::optional<Fields> old_fields = FieldsOfJson(before.text);
  const std::optional<Fields> new_fields = FieldsOfJson(now.text);
  if (old_fields && new_fields) return DifferingFields(file, *old_fields, *new_fields);
  return {DifferingLines(file, before.text, now.text)};
}

// A file that only one side reads shows as an edit of the field or the line that names it.
std::vector<Edit> EditsOfFiles(const ScenarioRecord& before, const ScenarioRecord& now) {
  std::vector<Edit> edits;
  if (!before.inputs || !now.inputs) return edits;
  const std::filesystem::path folder = std::filesystem::path(now.file).parent_path();
  for (const InputFile& file : now.inputs->files) {
    const auto old = std::ranges::find(before.inputs->files, file.name, &InputFile::name);
    if (old == before.inputs->files.end()) continue;
    for (Edit& edit : EditsOfFile((folder / file.name).lexically_normal(), *old, file))
      edits.push_back(std::move(edit));
  }
  return edits;
}

// An older release did not record its defaults, so all its fields count as written.
bool WasWritten(const std::string& path, const Fields& fields, const ScenarioRecord& scenario) {
  return fields.contains(path) &&
         !(scenario.inputs && std::ranges::count(scenario.inputs->defaults, path) != 0);
}

double TickRateOf(const Fields& fields) {
  const auto found = fields.find("tick_rate_hz");
  return found == fields.end() ? 0 : NumberIn<double>(found->second).value_or(0);
}

std::string EditInWords(const Edit& edit) {
  if (!edit.before.empty() && !edit.now.empty())
    return std::format("{} {} → {}", edit.field, edit.before, edit.now);
  const std::string& value = edit.now.empty() ? edit.before : edit.now;
  return std::format("{}{} {}", edit.field, value == kGroup ? "" : ' ' + value,
                     edit.now.empty() ? "removed" : "added");
}

}  // namespace

InputChanges FindInputChanges(const ScenarioRecord& before, const ScenarioRecord& now) {
  InputChanges changes = {.edits = EditsOfFiles(before, now)};
  changes.files_unknown = !before.inputs && now.inputs && !now.inputs->files.empty();
  const std::string file = now.file.empty() || now.overridden ? "the scenario" : now.file;
  std::vector<Edit> harmless;
  if (before.resolved.empty() || now.resolved.empty()) {
    if (before.digest != now.digest && before.digest != 0 && now.digest != 0)
      changes.edits.push_back({file});
  } else if (before.resolved != now.resolved) {
    const Fields old_fields = FieldsOfScenario(before.resolved);
    const Fields new_fields = FieldsOfScenario(now.resolved);
    for (Edit& edit : DifferingFields(file, old_fields, new_fields)) {
      if (WasWritten(edit.field, old_fields, before) || WasWritten(edit.field, new_fields, now)) {
        (CanChangeRuns(edit.field, now.compared) ? changes.edits : harmless).push_back(edit);
      } else if (!edit.before.empty() && !edit.now.empty()) {
        harmless.push_back({"the defaults", edit.field, edit.before, edit.now});
      }
    }
    if (TickRateOf(old_fields) > 0 && TickRateOf(new_fields) > 0)
      changes.tick_length_ratio = TickRateOf(old_fields) / TickRateOf(new_fields);
  }
  changes.edited = !changes.edits.empty();
  changes.edits.insert(changes.edits.end(), harmless.begin(), harmless.end());
  return changes;
}

std::string EditsInWords(std::span<const Edit> edits) {
  constexpr size_t kMostNamed = 5;
  std::string words;
  for (size_t i = 0; i < std::min(edits.size(), kMostNamed); ++i) {
    const bool same_file = i != 0 && edits[i].file == edits[i - 1].file;
    if (!same_file) words += (i == 0 ? "" : "; ") + edits[i].file;
    if (!edits[i].field.empty()) words += (same_file ? ", " : ": ") + EditInWords(edits[i]);
  }
  if (edits.size() > kMostNamed) words += ", and " + Counted(edits.size() - kMostNamed, "other");
  return words;
}

}  // namespace foothold::reports::regress
