// Changes single fields of a climbing profile, by their paths in its document.
#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/documents.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using nlohmann::json;

// The built-in actions are made to fit the scenario's profile, so these are set there.
constexpr auto kBodyKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"capsuleRadius", "radius"},
    {"capsuleHeight", "height"},
    {"skin", "skin"},
    {"groundAcceleration", "acceleration"},
    {"groundBraking", "braking"},
});

// The next three functions return errors without a code or a place.
Result<json*> MemberNamed(json& object, const std::string& key) {
  if (!object.is_object())
    return Error{.message = "the value before " + Quoted(key) + " has no fields"};
  if (object.contains(key)) return &object[key];
  std::vector<std::string> keys;
  for (const auto& member : object.items()) keys.push_back(member.key());
  return Error{.message = std::format("the climbing profile has no field {} there{}", Quoted(key),
                                      DidYouMean(key, keys))};
}

// An action is addressed by its id, and any other item by its index.
Result<json*> ItemNamed(json& list, const std::string& name) {
  if (!list.is_array()) return Error{.message = "the value before [" + name + "] is not a list"};
  std::vector<std::string> names;
  for (json& item : list) {
    const bool has_id = item.contains("id") && item["id"].is_string();
    names.push_back(has_id ? item["id"].get<std::string>() : std::to_string(names.size()));
    if (names.back() == name) return &item;
  }
  return Error{.message = std::format("the list has no item {} {}", Quoted(name),
                                      Alternatives(name, names))};
}

// `path` is such as "actions[vault].branchWindows[0].start". An id may hold dots.
Result<json*> ValueAt(json& root, std::string_view path) {
  if (path.starts_with('.')) return Error{.message = "a path cannot begin with a dot"};
  json* value = &root;
  size_t at = 0;
  do {
    const bool is_item = path.substr(at).starts_with('[');
    const size_t begin = at + (is_item || at > 0 ? 1 : 0);
    const size_t end = std::min(path.size(), path.find_first_of(is_item ? "]" : ".[", begin));
    const std::string name(path.substr(begin, end - begin));
    FOOTHOLD_ASSIGN_OR_RETURN(value, is_item ? ItemNamed(*value, name) : MemberNamed(*value, name));
    at = end + (is_item ? 1 : 0);
  } while (at < path.size());
  return value;
}

// As in a scenario, a string needs no quotes and 3e8 is a whole number.
json ValueLike(const json& old, const std::string& text) {
  if (old.is_string()) return text;
  const std::optional<absl::int128> whole = ParseInteger(text);
  if (old.is_number_integer() && whole && *whole >= INT64_MIN && *whole <= INT64_MAX)
    return static_cast<int64_t>(*whole);
  // Limit the depth, since writing the document out again is recursive.
  bool too_deep = false;
  const auto is_kept = [&](int depth, json::parse_event_t, const json&) {
    too_deep = too_deep || depth > kMostNesting;
    return !too_deep;
  };
  const json value = json::parse(text, is_kept, /*allow_exceptions=*/false);
  return too_deep ? json(json::value_t::discarded) : value;
}

}  // namespace

Result<climbing::Profile> EditClimbingProfile(climbing::Profile profile,
                                              const v1::Profile::Climbing& spec,
                                              const std::string& path, const Document& document) {
  if (spec.document().empty()) return profile;
  json root = json::parse(climbing::Encode(profile));
  // Sorted, so that "actions" is replaced before "actions[vault].maxHeight".
  const std::map<std::string, std::string> edits(spec.document().begin(), spec.document().end());
  const std::string map_path = FieldPath(path, "document");
  for (const auto& [key, text] : edits) {
    const std::string place = EntryPath(map_path, key);
    for (const auto& [body_key, field] : kBodyKeys) {
      if (key != body_key || !spec.file().empty()) continue;
      return document.Fail("conflict", place,
                           std::format("without a climbing `file`, set the profile's `{}`", field));
    }
    const Result<json*> found = ValueAt(root, key);
    if (!found.ok()) return document.Fail("unknown_field", place, found.error().message);
    json& value = **found;
    value = ValueLike(value, text);
    if (value.is_discarded())
      return document.Fail("invalid_value", place, "must be JSON, not " + Quoted(text));
  }
  Result<climbing::Profile> edited = climbing::DecodeProfile(root.dump());
  if (edited.ok()) return edited;
  // Two values may be wrong only together.
  return document.Fail("invalid_value",
                       edits.size() == 1 ? EntryPath(map_path, edits.begin()->first) : map_path,
                       "leaves the climbing profile invalid: " + edited.error().ToString());
}

}  // namespace foothold::scenarios
