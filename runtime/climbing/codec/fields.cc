#include "runtime/climbing/codec/fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "foothold/climbing/y_up.h"
#include "runtime/climbing/definitions/rules.h"
#include "runtime/core/spelling.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

constexpr size_t kMostWarnings = 20;

struct Schema {
  std::string_view name;
  std::string_view id;
  int oldest;
  int current;
  Category if_older;
};

// In the order of DocumentKind.
constexpr auto kSchemas = std::to_array<Schema>({
    {"climbing profile", "evengine.climbing-profile", 3, 4, Category::kUnknownVersion},
    {"climbing action", "evengine.climbing-action", 3, 4, Category::kUnknownVersion},
    {"anchor graph", "evengine.climbing-anchor-graph", 1, 2, Category::kParseError},
    {"bake request", "evengine.climbing-anchor-bake-request", 1, 1, Category::kParseError},
    {"climbing snapshot", "evengine.climbing-runtime", 0, 4, Category::kParseError},
});

// What a message calls a value.
std::string QuoteValue(const Json& value) {
  constexpr size_t kLongest = 60;
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  const std::string text = CompactJson(value);
  return text.size() <= kLongest ? text : "a long string";
}

// The double that prints as the fewest digits which are read back as `number`.
double WithFewestDigits(float number) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::scientific)
          .ptr;
  double shortest = 0;
  std::from_chars(text.data(), end, shortest);
  // Reading rounds twice, first to a double, which very rarely ends on a neighbour.
  return static_cast<float>(shortest) == number ? shortest : number;
}

}  // namespace

std::string_view NameOf(DocumentKind kind) { return kSchemas.at(static_cast<size_t>(kind)).name; }

Result<DocumentKind> KindOfDocument(std::string_view json) {
  std::vector<std::string> ids;
  ids.reserve(kSchemas.size());
  for (const Schema& schema : kSchemas) ids.emplace_back(schema.id);
  size_t index = 0;
  const auto describe = [&](Fields& fields) {
    fields.Required("schemaId", [&](Fields& id) { id.Name(index, ids); });
  };
  // The limit is for each kind's own decoder to enforce, and a snapshot holds other documents.
  FOOTHOLD_RETURN_IF_ERROR(Fields::Read(json, describe, {.deepest = 2 * kDeepestNesting}));
  return static_cast<DocumentKind>(index);
}

struct Fields::Visit {
  bool reading = false;
  std::vector<Error>* warnings = nullptr;
  Status status;
  Status overflow;  // The first integer that was clamped.
};

Fields::Fields(Visit& visit, Json& json, const Fields* parent, std::string key)
    : visit_(visit), json_(json), parent_(parent), key_(std::move(key)) {}

Status Fields::Read(std::string_view json, const Visitor& describe, const ReadOptions& options) {
  Json root;
  FOOTHOLD_RETURN_IF_ERROR(ParseJson(json, root, options.deepest));
  Visit visit{.reading = true, .warnings = options.warnings};
  Fields fields(visit, root, nullptr, "");
  describe(fields);
  fields.ReportMisspellings();
  FOOTHOLD_RETURN_IF_ERROR(visit.status);
  if (options.validate) FOOTHOLD_RETURN_IF_ERROR(options.validate());
  return visit.overflow;
}

std::string Fields::Write(const Visitor& describe) {
  Json root;
  Visit visit;
  Fields fields(visit, root, nullptr, "");
  describe(fields);
  return IndentedJson(root);
}

bool Fields::reading() const { return visit_.reading; }
bool Fields::ok() const { return visit_.status.ok(); }
bool Fields::IsNull() const { return json_.is_null(); }

std::string Fields::PathTo(std::string_view field) const {
  return parent_ != nullptr ? parent_->PathTo(JoinPath(key_, field)) : std::string(field);
}

void Fields::Fail(std::string_view field, std::string message, Category category) {
  if (ok()) visit_.status = DocumentError(category, PathTo(field), std::move(message));
}

bool Fields::Expect(bool holds, std::string_view what) {
  if (!holds && ok()) Fail("", Substitute("expected {}, not {}", what, QuoteValue(json_)));
  return holds;
}

void Fields::VisitMember(std::string_view key, bool required, const Visitor& describe) {
  if (reading() && !Expect(json_.is_object(), "an object")) return;
  known_keys_.push_back(key);
  if (reading() && !json_.contains(std::string(key))) {
    if (!required || !ok()) return;
    missing_key_ = key;
    return Fail(key, "is missing");
  }
  Fields member(visit_, json_[std::string(key)], this, std::string(key));
  describe(member);
  member.ReportMisspellings();
}

void Fields::Items(size_t count, const std::function<void(Fields&, size_t)>& describe) {
  if (!reading()) json_ = Json::array_t(count);
  if (!Expect(json_.is_array(), "a list")) return;
  for (size_t i = 0; i < json_.size() && ok(); ++i) {
    Fields item(visit_, json_[i], this, std::to_string(i));
    describe(item, i);
    item.ReportMisspellings();
  }
}

void Fields::ReportMisspellings() {
  const auto has_room = [&] {
    return visit_.warnings != nullptr && visit_.warnings->size() < kMostWarnings;
  };
  if (!reading() || known_keys_.empty() || (missing_key_.empty() && !has_room())) return;

  const std::vector<std::string> known(known_keys_.begin(), known_keys_.end());
  for (auto member = json_.begin(); member != json_.end(); ++member) {
    const std::string& key = member.key();
    if (Contains(known, key)) continue;
    const std::string advice = DidYouMean(key, known);
    if (advice.empty()) continue;
    if (has_room())
      visit_.warnings->push_back({"unknown_key", PathTo(key), "unknown key" + advice});
    if (advice.ends_with(Substitute("'{}'?", missing_key_)))
      visit_.status = DocumentError(Category::kParseError, PathTo(missing_key_),
                                    Substitute("is missing, and '{}' is unknown{}", key, advice));
  }
}

int Fields::Envelope(DocumentKind kind) {
  const Schema& schema = kSchemas.at(static_cast<size_t>(kind));
  std::string id(schema.id);
  Required("schemaId", id);
  if (id != schema.id)
    Fail("schemaId", Substitute("expected \"{}\", not {}", schema.id, QuoteValue(id)));

  int64_t version = schema.current;
  Required("schemaVersion", version);
  if (version >= schema.oldest && version <= schema.current) return static_cast<int>(version);
  Fail("schemaVersion",
       schema.oldest == schema.current
           ? Substitute("is {}, and only version {} can be read", version, schema.current)
           : Substitute("is {}, and only versions {} to {} can be read", version, schema.oldest,
                        schema.current),
       version < schema.oldest ? schema.if_older : Category::kUnknownVersion);
  return schema.current;
}

void Fields::KeepUnknown(UnknownKeys& unknown) {
  if (!json_.is_object()) return;
  const auto is_known = [&](std::string_view key) {
    return std::ranges::find(known_keys_, key) != known_keys_.end();
  };
  if (reading()) {
    unknown.clear();
    for (auto member = json_.begin(); member != json_.end(); ++member)
      if (!is_known(member.key())) unknown[member.key()] = CompactJson(*member);
    return;
  }
  // A program may have put anything there. Text that is not JSON is kept as a string.
  for (const auto& [key, text] : unknown)
    if (!is_known(key) && !ParseJson(text, json_[key]).ok()) json_[key] = text;
}

void Fields::Value(bool& value) {
  if (!reading()) json_ = value;
  if (Expect(json_.is_boolean(), "true or false")) value = json_.get<bool>();
}

void Fields::Value(std::string& text) {
  if (!reading()) json_ = text;
  if (Expect(json_.is_string(), "a string")) text = json_.get<std::string>();
}

void Fields::Value(double& number) {
  if (!reading()) json_ = number;
  if (Expect(json_.is_number(), "a number")) number = json_.get<double>();
}

void Fields::Float32(double& number) {
  if (!reading()) {
    json_ = FitsFloat32(number) ? WithFewestDigits(static_cast<float>(number)) : number;
    return;
  }
  double exact = number;
  Value(exact);
  if (Expect(FitsFloat32(exact), "a number within the range of float32"))
    number = static_cast<float>(exact);
}

void Fields::Value(float& number) {
  double wide = number + 0.0;
  Float32(wide);
  number = static_cast<float>(wide + 0.0);
}

void Fields::Triple(Vec3& v, void (Fields::*part)(double&)) {
  if (reading() && !(json_.is_array() && json_.size() == 3))
    return Fail("", "expected a list of three numbers");
  const Vec3 y_up = ToYUp(v);
  std::array<double, 3> parts = {y_up.x, y_up.y, y_up.z};
  Items(parts.size(), [&](Fields& field, size_t i) { (field.*part)(parts[i]); });
  v = FromYUp({parts[0], parts[1], parts[2]});
}

void Fields::Value(Vec3& v) { Triple(v, &Fields::Value); }
void Fields::RoundedValue(Vec3& v) { Triple(v, &Fields::Float32); }

void Fields::Value(uint64_t& number) {
  if (!reading()) json_ = std::to_string(number);
  const std::string text = json_.is_string() ? json_.get<std::string>() : "";
  uint64_t parsed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed);
  if (Expect(error == std::errc() && end == text.data() + text.size(),
             "a string of digits within 64 bits"))
    number = parsed;
}

void Fields::Integer(int64_t& number, int64_t least, int64_t most) {
  if (!reading()) json_ = number;
  const bool too_large = json_.is_number_unsigned() && json_.get<uint64_t>() > INT64_MAX;
  if (!Expect(json_.is_number_integer() && !too_large,
              "an integer within 64 bits, with no point or exponent"))
    return;
  const auto given = json_.get<int64_t>();
  number = std::clamp(given, least, most);
  if (number != given && visit_.overflow.ok())
    visit_.overflow =
        DocumentError(Category::kInvalidArgument, PathTo(""),
                      Substitute("must be at {} {}", given < least ? "least" : "most", number));
}

void Fields::Number(size_t& number, int64_t last) {
  auto given = static_cast<int64_t>(number);
  Value(given);
  if (given >= 0 && given <= last) {
    number = static_cast<size_t>(given);
  } else if (reading()) {
    Fail("", Substitute("expected an integer from 0 to {}, not {}", last, given));
  }
}

void Fields::Name(size_t& index, const std::vector<std::string>& names) {
  std::string name = index < names.size() ? names[index] : "";
  Value(name);
  if (const auto found = std::ranges::find(names, name); found != names.end()) {
    index = static_cast<size_t>(found - names.begin());
  } else if (reading()) {
    Fail("", Substitute("{} is unknown {}", QuoteValue(name), Alternatives(name, names)));
  }
}

}  // namespace foothold::climbing
