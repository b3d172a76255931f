#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/climbing/codec/reporting_iterator.h"
#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

struct LineCount {
  int reached = 1;
  int of_last_token = 1;  // The parser reads one character past a number, which may be a newline.
};

// Protobuf's mapping from JSON, as a handler of the parser's events.
class JsonDecoder : public nlohmann::json::json_sax_t {
 public:
  JsonDecoder(std::string_view text, const Document& document) : text_(text), document_(document) {}

  Status Read() {
    const auto count = [this](char byte) {
      if (byte == '\n') ++lines_.reached;
      if (!absl::ascii_isspace(byte)) lines_.of_last_token = lines_.reached;
    };
    nlohmann::json::sax_parse(climbing::ReportingIterator(text_.begin(), &count),
                              climbing::ReportingIterator(text_.end(), &count), this,
                              nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return status_;
  }

  // A null leaves a field at its default. It has no meaning in a list or a map.
  bool null() override {
    const bool is_field = !open_.empty() && !open_.back().in_collection && !open_.back().is_entry;
    return is_field || WriteUnquoted("null");
  }
  bool boolean(bool value) override { return WriteUnquoted(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return WriteUnquoted(std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return WriteUnquoted(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override {
    return WriteUnquoted(text);
  }
  bool string(std::string& text) override { return Continue(Write({std::move(text), true})); }
  bool binary(binary_t& /*bytes*/) override { return false; }  // JSON text has none.
  bool key(std::string& name) override { return Continue(Key(name)); }
  bool start_object(size_t /*size*/) override { return Continue(BeginObject()); }
  bool end_object() override { return Continue(EndObject()); }
  bool start_array(size_t /*size*/) override { return Continue(BeginList()); }
  bool end_array() override {
    open_.back().in_collection = false;
    return true;
  }

  bool parse_error(size_t bytes_read, const std::string& token,
                   const nlohmann::json::exception& error) override {
    // Python writes NaN and Infinity, which are not JSON. The parser stops at their first letter.
    constexpr int kOverflow = 406;
    const bool not_finite = error.id == kOverflow || token.ends_with('N') || token.ends_with('I');
    if (not_finite && !open_.empty() && open_.back().field != nullptr &&
        open_.back().field->cpp_type() != Field::CPPTYPE_STRING) {
      const std::string path = FieldPath(open_.back().writer.path(), open_.back().field->name());
      return Continue(document_.Fail("invalid_value", path,
                                     "must be a finite number, not NaN or infinity", Line()));
    }
    return Continue(document_.Fail("syntax", open_.empty() ? "" : open_.back().writer.path(),
                                   "not valid JSON: " + DescribeSyntaxError(bytes_read), Line()));
  }

 private:
  // A message whose closing brace is still to come. A map's entry counts as a message.
  struct OpenMessage {
    MessageWriter writer;
    const Field* field = nullptr;  // The field that takes the next value.
    bool in_collection = false;    // Between the brackets of its list, or the braces of its map.
    bool is_entry = false;
  };

  std::string DescribeSyntaxError(size_t bytes_read) const {
    if (bytes_read > text_.size()) return "the text ends before the document is complete";
    constexpr size_t kLongestExcerpt = 40;
    std::string_view excerpt = absl::StripTrailingAsciiWhitespace(text_.substr(0, bytes_read));
    excerpt.remove_prefix(excerpt.rfind('\n') + 1);
    excerpt.remove_prefix(excerpt.size() - std::min(excerpt.size(), kLongestExcerpt));
    return "the error is at the end of " + Quoted(absl::StripLeadingAsciiWhitespace(excerpt)) +
           "; check the commas, quotes, backslashes and brackets";
  }

  int Line() const { return lines_.of_last_token; }
  bool WriteUnquoted(std::string text) { return Continue(Write({std::move(text), false})); }
  bool Continue(Status status) {
    status_ = std::move(status);
    return status_.ok();
  }

  Error NotAnObject() const {
    return document_.Fail("syntax", "", "the document must be a JSON object", Line());
  }

  Status Key(const std::string& name) {
    if (open_.back().in_collection) return BeginEntry(name);
    FOOTHOLD_ASSIGN_OR_RETURN(open_.back().field, open_.back().writer.Select(name, Line()));
    return {};
  }

  Status BeginEntry(const std::string& key) {
    const auto& type = *open_.back().field->message_type();
    FOOTHOLD_RETURN_IF_ERROR(Push());
    open_.back().is_entry = true;
    open_.back().field = type.map_value();
    return open_.back().writer.Write(*type.map_key(), {key, true}, Line());
  }

  Status Write(const Literal& value) {
    if (open_.empty()) return NotAnObject();
    OpenMessage& top = open_.back();
    FOOTHOLD_RETURN_IF_ERROR(top.writer.Write(*top.field, value, Line()));
    return EndValue();
  }

  Status EndValue() { return open_.back().is_entry ? Pop() : Status(); }

  Status BeginObject() {
    if (open_.empty()) {
      open_.push_back({MessageWriter(document_)});
    } else if (open_.back().field->is_map()) {
      open_.back().in_collection = true;
    } else {
      return Push();
    }
    return {};
  }

  Status EndObject() {
    if (std::exchange(open_.back().in_collection, false) || open_.size() == 1) return {};
    FOOTHOLD_RETURN_IF_ERROR(Pop());
    return EndValue();
  }

  Status BeginList() {
    if (open_.empty()) return NotAnObject();
    OpenMessage& top = open_.back();
    if (!top.field->is_repeated() || top.field->is_map() || top.in_collection) {
      return top.writer.WrongType(*top.field, "a list", Line());
    }
    top.in_collection = true;
    return {};
  }

  Status Push() {
    OpenMessage& top = open_.back();
    FOOTHOLD_ASSIGN_OR_RETURN(MessageWriter child, top.writer.Open(*top.field, Line()));
    open_.push_back({std::move(child)});
    return {};
  }

  Status Pop() {
    const MessageWriter child = std::move(open_.back().writer);
    open_.pop_back();
    return open_.back().writer.Close(*open_.back().field, child);
  }

  std::string_view text_;
  const Document& document_;
  LineCount lines_;
  std::vector<OpenMessage> open_;
  Status status_;
};

}  // namespace

Status DecodeJson(std::string_view text, const Document& document) {
  return JsonDecoder(text, document).Read();
}

}  // namespace foothold::scenarios
