#include "runtime/climbing/codec/json_text.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "foothold/climbing/answer.h"
#include "foothold/climbing/codec/documents.h"
#include "runtime/climbing/codec/reporting_iterator.h"
#include "runtime/climbing/definitions/rules.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

// Builds a tree from the parser's events. Neither it nor the parser recurses.
class TreeBuilder final : public Json::json_sax_t {
 public:
  TreeBuilder(std::string_view text, Json& root, size_t deepest)
      : text_(text), root_(root), deepest_(deepest) {}

  // Makes Build() note where the longest part of `path` that exists begins.
  void Seek(std::string_view path) { sought_ = path; }
  std::optional<int> sought_line() const {
    return found_at_ ? std::optional(LineAt(*found_at_)) : std::nullopt;
  }

  // After a failure, the root holds what came before it.
  Status Build() {
    const auto count = [this](char /*byte*/) { ++bytes_read_; };
    const bool whole = Json::sax_parse(ReportingIterator(text_.begin(), &count),
                                       ReportingIterator(text_.end(), &count), this);
    // The parser takes a NUL for the end of the text.
    if (const size_t nul = text_.find('\0'); whole && nul != std::string_view::npos)
      FailAt(nul, "not valid JSON: unexpected NUL byte");
    return status_;
  }

  bool null() override { return Scalar(nullptr); }
  bool boolean(bool value) override { return Scalar(value); }
  bool number_integer(int64_t value) override { return Scalar(value); }
  bool number_unsigned(uint64_t value) override { return Scalar(value); }
  bool number_float(double value, const std::string& /*text*/) override { return Scalar(value); }
  bool string(std::string& text) override { return Scalar(std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }  // JSON text has none.
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    OpenContainer& level = open_.back();
    level.member_key = name;
    if (level.value->contains(name))
      return FailAt(bytes_read_ - 1, Substitute("the key {} is given twice", Path()));
    NoteIfSought();
    return true;
  }

  bool parse_error(size_t bytes, const std::string& token, const Json::exception& error) override {
    const size_t at = bytes == 0 ? 0 : bytes - 1;
    // Python writes NaN and Infinity, which are not JSON. The parser stops at their first letter.
    constexpr int kOverflow = 406;
    const std::string_view rest = text_.substr(std::min(at, text_.size()));
    if (!open_.empty() && !token.empty() &&
        (error.id == kOverflow || rest.starts_with("NaN") || rest.starts_with("Infinity"))) {
      BeginValue();
      return FailAt(at, Substitute("{} must be a finite number", Path()));
    }
    // It reads "[json.exception...] ... while parsing value - the cause; last read: '...'".
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos)
      cause.remove_prefix(dash + 3);
    constexpr size_t kLongest = 200;
    cause = cause.substr(0, std::min(cause.find("; last read"), kLongest));
    return FailAt(at, Substitute("not valid JSON: {}", cause));
  }

 private:
  // An object or a list whose end is still to come.
  struct OpenContainer {
    Json* value;
    std::string member_key;  // The key or index of its latest member.
  };

  std::string Path() const {
    std::string path;
    for (const OpenContainer& level : open_) path = JoinPath(path, level.member_key);
    return path;
  }

  int LineAt(size_t offset) const {
    return static_cast<int>(std::ranges::count(text_.substr(0, offset), '\n')) + 1;
  }

  bool FailAt(size_t offset, std::string message) {
    std::string_view line = text_.substr(0, offset);
    line.remove_prefix(line.rfind('\n') + 1);
    const auto begins_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    const auto column = std::ranges::count_if(line, begins_character) + 1;
    status_ =
        DocumentError(Category::kParseError,
                      Substitute("line {}, column {}", LineAt(offset), column), std::move(message));
    return false;
  }

  void NoteIfSought() {
    std::string_view rest = sought_;
    for (const OpenContainer& level : open_) {
      if (rest.empty() || !rest.starts_with(level.member_key)) return;
      rest.remove_prefix(level.member_key.size());
      if (!rest.empty() && rest.front() != '.') return;
      if (!rest.empty()) rest.remove_prefix(1);
    }
    // The parser reads one byte past a number, which may be a newline.
    found_at_ = bytes_read_ - 1;
  }

  void BeginValue() {
    if (!open_.back().value->is_array()) return;
    open_.back().member_key = std::to_string(open_.back().value->size());
    NoteIfSought();
  }

  Json& Add(Json value) {
    if (open_.empty()) return root_ = std::move(value);
    BeginValue();
    Json& parent = *open_.back().value;
    if (parent.is_array()) return parent.emplace_back(std::move(value));
    return parent[open_.back().member_key] = std::move(value);
  }

  bool Scalar(Json value) {
    Add(std::move(value));
    return true;
  }

  bool Open(Json empty) {
    if (open_.size() == deepest_)
      return FailAt(bytes_read_ - 1, Substitute("nested more than {} deep", deepest_));
    open_.push_back({&Add(std::move(empty))});
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Json& root_;
  size_t deepest_;
  size_t bytes_read_ = 0;
  std::vector<OpenContainer> open_;
  std::string_view sought_;
  std::optional<size_t> found_at_;
  Status status_;
};

std::string ScalarText(const Json& value) {
  if (!value.is_number_float()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  // The library's own digits are not always the shortest.
  const auto number = value.get<double>();
  if (!std::isfinite(number)) return "null";
  const std::string digits = NumberText(number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

// Without an `indent` it is compact. A list of plain values stays on one line.
void AppendJson(const Json& value, std::optional<size_t> indent, std::string& text) {
  if (!value.is_structured()) {
    text += ScalarText(value);
    return;
  }
  const bool is_object = value.is_object();
  const bool breaks = indent && std::any_of(value.begin(), value.end(), [&](const Json& member) {
                        return is_object || member.is_structured();
                      });
  const std::optional<size_t> inner = indent ? std::optional(*indent + 2) : std::nullopt;

  text += is_object ? '{' : '[';
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (member != value.begin()) text += indent && !breaks ? ", " : ",";
    if (breaks) text.append("\n").append(*inner, ' ');
    if (is_object) text += ScalarText(member.key()) + (indent ? ": " : ":");
    AppendJson(*member, inner, text);
  }
  if (breaks) text.append("\n").append(*indent, ' ');
  text += is_object ? '}' : ']';
}

}  // namespace

Status ParseJson(std::string_view text, Json& root, size_t deepest) {
  return TreeBuilder(text, root, deepest).Build();
}

std::string CompactJson(const Json& value) {
  std::string text;
  AppendJson(value, std::nullopt, text);
  return text;
}

std::string IndentedJson(const Json& value) {
  std::string text;
  AppendJson(value, 0, text);
  return text + '\n';
}

std::optional<int> LineOfField(std::string_view json, std::string_view path) {
  Json root;
  TreeBuilder builder(json, root, kDeepestNesting);
  builder.Seek(path);
  return builder.Build().ok() ? builder.sought_line() : std::nullopt;
}

bool HasEnvelope(std::string_view json) {
  Json root;
  if (!ParseJson(json, root).ok()) return json.find("\"schemaId\"") != std::string_view::npos;
  return root.contains("schemaId") || root.contains("schemaVersion");
}

}  // namespace foothold::climbing
