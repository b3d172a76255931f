// Maps structs to and from stored JSON. One function lists a struct's keys for both directions:
//
//   static void MapJson(const JsonField& json, InputFile& file) {
//     json.Field("name", file.name).Hash("digest", file.digest).Optional("text", file.text);
//   }
//
// Declare it in the struct's namespace or in `reports`, and not in an unnamed namespace, which
// argument-dependent lookup would skip. nlohmann/json's own macros cannot leave out empty values,
// convert 2.5 to a count without complaint, and do not say which field of a file is damaged.
#ifndef FOOTHOLD_REPORTS_STORE_JSON_MAPPING_H_
#define FOOTHOLD_REPORTS_STORE_JSON_MAPPING_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "reports/format/json.h"
#include "reports/format/text.h"

namespace foothold::reports {

// One value in a document that is being read or written. Writing never changes the mapped struct.
// Reading carries on after an error and keeps the first, so a mapping has no status to check.
class JsonField {
 public:
  using Mapping = std::function<void(const JsonField& root)>;

  static Json Write(const Mapping& map);
  // An error has the code kBadResults, and names `file` and a line or a path: "cases[3].name".
  static Status Read(std::string_view text, const std::string& file, const Mapping& map);

  // A key that every file has.
  template <typename T>
  const JsonField& Field(std::string_view key, T& value) const {
    MapJson((*this)[key], value);
    return *this;
  }
  // A key that is always written, but that files of older releases lack.
  template <typename T>
  const JsonField& Added(std::string_view key, T& value) const {
    return !reading() || Has(key) ? Field(key, value) : *this;
  }
  // A key that is left out if the value is empty or zero.
  template <typename T>
  const JsonField& Optional(std::string_view key, T& value) const {
    if constexpr (requires { value.empty(); }) {
      return value.empty() && !Has(key) ? *this : Field(key, value);
    } else if constexpr (requires { value.has_value(); }) {
      return !value.has_value() && !Has(key) ? *this : Field(key, value);
    } else {
      return value == T() && !Has(key) ? *this : Field(key, value);
    }
  }
  // A key that holds 16 hexadecimal digits.
  const JsonField& Hash(std::string_view key, uint64_t& hash) const;
  // The key "format". Map it first, so that a later release's file is not reported as damaged.
  const JsonField& Format(int newest) const;

  // Maps an index or an enum to its entry in `names`.
  template <typename Index, typename Names>
  void OneOf(Index& index, const Names& names) const {
    size_t place = static_cast<size_t>(index);
    MapName(place, {names.begin(), names.end()});
    if (reading()) index = static_cast<Index>(place);
  }

  // When reading, reports `message` at this value's path unless `holds`. Returns `holds`.
  bool Require(bool holds, std::string_view message) const;

  bool reading() const { return read_ != nullptr; }
  bool failed() const { return reading() && read_->error; }
  Json& value() const { return *value_; }
  // When writing, adds the key.
  JsonField operator[](std::string_view key) const;
  // Whether the document being read has this key, with a value other than null.
  bool Has(std::string_view key) const;
  // The items of a list. When writing, first makes a list of `count` items.
  std::vector<JsonField> Items(size_t count = 0) const;
  // Only for reading.
  template <typename T>
  T As() const {
    T value{};
    MapJson(*this, value);
    return value;
  }

 private:
  struct ReadState {
    std::string file;
    std::optional<Error> error;
    Json absent;  // Stands in for any key that is missing.
  };
  JsonField(ReadState* read, Json& value, std::string path)
      : read_(read), value_(&value), path_(std::move(path)) {}
  void MapName(size_t& index, const std::vector<std::string>& names) const;

  ReadState* read_;  // Null when writing.
  Json* value_;
  std::string path_;
};

void MapJson(const JsonField& json, bool& flag);
void MapJson(const JsonField& json, double& number);
void MapJson(const JsonField& json, int64_t& count);  // Not negative.
void MapJson(const JsonField& json, uint64_t& seed);  // As text, since JavaScript would round it.
void MapJson(const JsonField& json, std::string& bytes);  // Any bytes: see EscapeBytes.

// For use with JsonField::Optional.
template <typename T>
void MapJson(const JsonField& json, std::optional<T>& value) {
  MapJson(json, json.reading() ? value.emplace() : *value);
}

template <typename T>
void MapJson(const JsonField& json, std::vector<T>& list) {
  const std::vector<JsonField> items = json.Items(list.size());
  if (json.reading()) list.clear();
  // Stopping at an error keeps a long list of junk from taking the memory of as many structs.
  for (size_t i = 0; i < items.size() && !json.failed(); ++i)
    MapJson(items[i], json.reading() ? list.emplace_back() : list[i]);
}

template <typename T>
void MapJson(const JsonField& json, std::map<std::string, T>& map) {
  if (!json.reading()) {
    json.value() = Json::object();
    for (auto& [name, value] : map) json.Field(EscapeBytes(name), value);
  } else if (json.Require(json.value().is_object(), "must be an object")) {
    for (const auto& item : json.value().items())
      json.Field(item.key(), map[UnescapeBytes(item.key())]);
  }
}

template <typename T>
Json ToStoredJson(const T& value) {
  return JsonField::Write([&](const JsonField& root) { MapJson(root, const_cast<T&>(value)); });
}

template <typename T>
Result<T> FromStoredJson(std::string_view text, const std::string& file) {
  T value;
  FOOTHOLD_RETURN_IF_ERROR(
      JsonField::Read(text, file, [&](const JsonField& root) { MapJson(root, value); }));
  return value;
}

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_JSON_MAPPING_H_
