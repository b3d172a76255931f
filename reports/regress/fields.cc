#include "reports/regress/fields.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <format>
#include <vector>

#include "reports/format/json.h"

namespace foothold::reports::regress {
namespace {

constexpr size_t kDeepestField = 32;

// Text format does not show that a field with one item is a list. A test holds this to the schema.
constexpr auto kScenarioLists = std::to_array<std::string_view>(
    {"agents", "anchor_graphs", "approved", "bodies",           "clips", "costs",
     "crowds", "document",      "events",   "expect",           "kinds", "meshes",
     "movers", "notifies",      "profiles", "restore_at_ticks", "root",  "rows",
     "shadow", "steps",         "stops",    "waypoints"});

struct TextField {
  std::string_view key;
  std::string_view value;  // kGroup for a message.
  std::vector<TextField> fields;
};

TextField ParseScenarioText(std::string_view text) {
  TextField root;
  std::vector<TextField*> open = {&root};
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    const size_t colon = line.find(": ");
    if (colon != std::string_view::npos) {
      open.back()->fields.push_back({line.substr(0, colon), line.substr(colon + 2)});
    } else if (absl::ConsumeSuffix(&line, " {") && open.size() < kDeepestField) {
      open.push_back(&open.back()->fields.emplace_back(line, kGroup));
    } else if (open.size() > 1) {
      open.pop_back();
    }
  }
  return root;
}

std::string PathOfMember(const std::string& parent, std::string_view key) {
  return std::format("{}{}{}", parent, parent.empty() ? "" : ".", key);
}

// Returns the item's path. It goes by its index if it has no name, or if an earlier item has the
// same one.
std::string AddItem(const std::string& list, std::string_view name, size_t index, Fields& fields) {
  std::string named = std::format("{}[{}]", list, name);
  if (name.empty() || fields.contains(named)) return std::format("{}[{}]", list, index);
  fields[list + std::string(kOrder)] += std::string(name) + '\n';
  return named;
}

std::string_view NameOfTextItem(const TextField& item) {
  for (const TextField& field : item.fields) {
    if (field.key == "name" || field.key == "key")
      return absl::StripSuffix(absl::StripPrefix(field.value, "\""), "\"");
  }
  return "";
}

void AddTextFields(const TextField& message, const std::string& parent, Fields& fields) {
  std::map<std::string_view, size_t> counts;
  for (const TextField& field : message.fields) {
    std::string path = PathOfMember(parent, field.key);
    const size_t index = counts[field.key]++;
    // `rows` is also the number of rows of an open grid.
    const bool listed = std::ranges::count(kScenarioLists, field.key) != 0 &&
                        (field.key != "rows" || field.value.starts_with('"'));
    if (listed || index != 0) path = AddItem(path, NameOfTextItem(field), index, fields);
    const bool is_map_entry = field.fields.size() == 2 && field.fields.front().key == "key";
    fields[path] = is_map_entry ? field.fields.back().value : field.value;
    if (!is_map_entry) AddTextFields(field, path, fields);
  }
}

void AddJsonFields(const Json& value, const std::string& path, Fields& fields) {
  const bool is_vector = value.is_array() && std::ranges::all_of(value, &Json::is_primitive);
  if (value.is_primitive() || is_vector) {
    fields[path] = value.dump();
    return;
  }
  if (!path.empty()) fields[path] = kGroup;
  size_t index = 0;
  for (auto item = value.begin(); item != value.end(); ++item, ++index) {
    const bool has_id = item->contains("id") && item->at("id").is_string();
    const std::string id = has_id ? item->at("id").get<std::string>() : "";
    AddJsonFields(
        *item,
        value.is_object() ? PathOfMember(path, item.key()) : AddItem(path, id, index, fields),
        fields);
  }
}

}  // namespace

Fields FieldsOfScenario(std::string_view text) {
  Fields fields;
  AddTextFields(ParseScenarioText(text), "", fields);
  return fields;
}

std::optional<Fields> FieldsOfJson(std::string_view text) {
  bool too_deep = false;
  const auto watch_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    too_deep = too_deep || depth > static_cast<int>(kDeepestField);
    return !too_deep;
  };
  const Json root =
      Json::parse(text, watch_depth, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (root.is_discarded() || too_deep) return std::nullopt;
  Fields fields;
  AddJsonFields(root, "", fields);
  return fields;
}

bool IsWithin(std::string_view path, std::string_view parent) {
  return absl::ConsumePrefix(&path, parent) && (path.empty() || path[0] == '.' || path[0] == '[');
}

}  // namespace foothold::reports::regress
