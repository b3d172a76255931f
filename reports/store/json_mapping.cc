#include "reports/store/json_mapping.h"

#include <algorithm>
#include <format>
#include <set>

#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "runtime/core/spelling.h"

namespace foothold::reports {
namespace {

constexpr size_t kDeepestNesting = 64;

// Refuses repeated keys and deep nesting, which the library's parser accepts, and finds the line of
// a syntax error.
class JsonSyntaxCheck : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Open(); }
  bool end_object() override { return Close(); }
  bool start_array(size_t /*size*/) override { return Open(); }
  bool end_array() override { return Close(); }
  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) problem_ = "the key '" + name + "' appears twice";
    return problem_.empty();
  }
  bool parse_error(size_t position, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    position_ = position;
    return false;
  }

  Error FirstError(std::string_view text, const std::string& file) const {
    if (!problem_.empty()) return {kBadResults, file, problem_};
    const auto line = 1 + std::ranges::count(text.substr(0, position_ - 1), '\n');
    return {kBadResults, std::format("{}:{}", file, line),
            position_ > text.size() ? "the file is cut short" : "the JSON is damaged"};
  }

 private:
  bool Open() {
    keys_.emplace_back();
    if (keys_.size() > kDeepestNesting)
      problem_ = std::format("the nesting is past the limit of {}", kDeepestNesting);
    return problem_.empty();
  }
  bool Close() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
  std::string problem_;
  size_t position_ = 1;
};

template <typename T>
void MapPrimitive(const JsonField& json, T& value, bool has_type, std::string_view complaint) {
  if (!json.reading()) {
    json.value() = value;
  } else if (json.Require(has_type, complaint)) {
    json.value().get_to(value);
  }
}

}  // namespace

Json JsonField::Write(const Mapping& map) {
  Json root;
  map({nullptr, root, ""});
  return root;
}

Status JsonField::Read(std::string_view text, const std::string& file, const Mapping& map) {
  JsonSyntaxCheck check;
  if (!Json::sax_parse(text, &check)) return check.FirstError(text, file);
  Json root = Json::parse(text);
  ReadState read = {file};
  map({&read, root, ""});
  return read.error ? Status(*read.error) : Status();
}

const JsonField& JsonField::Hash(std::string_view key, uint64_t& hash) const {
  std::string text = HashText(hash);
  Field(key, text);
  if (reading()) hash = NumberIn<uint64_t>(text, 16).value_or(0);
  (*this)[key].Require(HashText(hash) == text, "must be 16 hexadecimal digits");
  return *this;
}

const JsonField& JsonField::Format(int newest) const {
  int64_t format = newest;
  const JsonField field = Field("format", format)["format"];
  field.Require(format >= 1, "must be at least 1");
  field.Require(format <= newest,
                std::format("this is format {}, from a later release; this one reads up to {}",
                            format, newest));
  return *this;
}

void JsonField::MapName(size_t& index, const std::vector<std::string>& names) const {
  std::string name = reading() ? "" : names.at(index);
  MapJson(*this, name);
  index = std::ranges::find(names, name) - names.begin();
  if (index < names.size()) return;
  Require(false, "'" + name + "' is unknown" + DidYouMean(name, names));
  index = 0;
}

bool JsonField::Require(bool holds, std::string_view message) const {
  if (!holds && reading() && !failed()) {
    read_->error = {kBadResults, read_->file + (path_.empty() ? "" : ": " + path_),
                    std::string(message)};
  }
  return holds;
}

JsonField JsonField::operator[](std::string_view key) const {
  if (!reading()) return {nullptr, (*value_)[key], ""};
  const bool present = Require(value_->is_object(), "must be an object") && value_->contains(key);
  const JsonField field(read_, present ? value_->at(key) : read_->absent,
                        (path_.empty() ? "" : path_ + '.') + std::string(key));
  field.Require(present, "is missing");
  return field;
}

bool JsonField::Has(std::string_view key) const {
  return reading() && value_->contains(key) && !value_->at(key).is_null();
}

std::vector<JsonField> JsonField::Items(size_t count) const {
  if (!reading()) *value_ = Json::array_t(count);
  std::vector<JsonField> items;
  if (!Require(value_->is_array(), "must be a list")) return items;
  for (Json& item : *value_)
    items.push_back({read_, item, path_ + '[' + std::to_string(items.size()) + ']'});
  return items;
}

void MapJson(const JsonField& json, bool& flag) {
  MapPrimitive(json, flag, json.value().is_boolean(), "must be true or false");
}

void MapJson(const JsonField& json, double& number) {
  MapPrimitive(json, number, json.value().is_number(), "must be a number");
}

void MapJson(const JsonField& json, int64_t& count) {
  const Json& value = json.value();
  MapPrimitive(json, count, value.is_number_integer() && value.get<int64_t>() >= 0,
               "must be a whole number from 0 to 2^63 - 1");
}

void MapJson(const JsonField& json, uint64_t& seed) {
  std::string text = std::to_string(seed);
  MapJson(json, text);
  const std::optional<uint64_t> number = NumberIn<uint64_t>(text);
  if (json.reading() && json.Require(number.has_value(), "must be a seed")) seed = *number;
}

void MapJson(const JsonField& json, std::string& bytes) {
  std::string text = EscapeBytes(bytes);
  MapPrimitive(json, text, json.value().is_string(), "must be text");
  if (json.reading()) bytes = UnescapeBytes(text);
}

}  // namespace foothold::reports
