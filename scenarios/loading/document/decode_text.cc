#include <absl/strings/ascii.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using google::protobuf::io::Tokenizer;

// The grammar of Protobuf's text format, on Protobuf's own tokenizer.
class TextDecoder : google::protobuf::io::ErrorCollector {
 public:
  TextDecoder(std::string_view text, const Document& document, bool has_lines)
      : document_(document),
        has_lines_(has_lines),
        stream_(text.data(), static_cast<int>(text.size())),
        tokens_(&stream_, this) {
    tokens_.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
    tokens_.set_allow_f_after_float(true);
    Advance();
  }

  Status Read(MessageWriter& writer) {
    Status status;
    while (status.ok() && !bad_token_ && !Sees(Tokenizer::TYPE_END)) status = ReadField(writer);
    // A bad token is the cause of whatever went wrong after it.
    return bad_token_ ? *bad_token_ : status;
  }

 private:
  void RecordError(int line, int /*column*/, std::string_view message) override {
    if (!bad_token_) bad_token_ = BadToken("not valid text format: " + std::string(message), line);
  }

  Error BadToken(std::string cause, int line_from_zero) const {
    return document_.Fail("syntax", "", std::move(cause), has_lines_ ? line_from_zero + 1 : 0);
  }

  void Advance() {
    const bool failed_earlier = bad_token_.has_value();
    tokens_.Next();
    if (failed_earlier || !Sees(Tokenizer::TYPE_SYMBOL) || absl::ascii_isascii(Word()[0])) return;
    bad_token_ =
        BadToken("only a string may hold a curly quote, a no-break space or other non-ASCII text",
                 tokens_.current().line);
  }

  const std::string& Word() const { return tokens_.current().text; }
  int Line() const { return has_lines_ ? tokens_.current().line + 1 : 0; }
  bool Sees(Tokenizer::TokenType type) const { return tokens_.current().type == type; }

  bool Take(std::string_view symbol) {
    if (Word() != symbol) return false;
    Advance();
    return true;
  }

  Error Unexpected(const MessageWriter& writer, std::string_view wanted) const {
    const std::string found = Sees(Tokenizer::TYPE_END) ? "the end of the text" : Quoted(Word());
    return document_.Fail("syntax", writer.path(),
                          std::format("expected {}, found {}", wanted, found), Line());
  }

  Status ReadField(MessageWriter& writer) {
    if (!Sees(Tokenizer::TYPE_IDENTIFIER)) return Unexpected(writer, "a field's name");
    FOOTHOLD_ASSIGN_OR_RETURN(const Field* field, writer.Select(Word(), Line()));
    Advance();
    if (!Take(":") && field->cpp_type() != Field::CPPTYPE_MESSAGE) {
      return Unexpected(writer, std::format("':' after '{}'", field->name()));
    }
    FOOTHOLD_RETURN_IF_ERROR(Word() == "[" ? ReadList(writer, *field) : ReadValue(writer, *field));
    if (!Take(",")) Take(";");
    return {};
  }

  Status ReadList(MessageWriter& writer, const Field& field) {
    if (!field.is_repeated()) return writer.WrongType(field, "a list", Line());
    Advance();
    while (!Take("]")) {
      FOOTHOLD_RETURN_IF_ERROR(ReadValue(writer, field));
      if (!Take(",") && Word() != "]") return Unexpected(writer, "',' or ']'");
    }
    return {};
  }

  Status ReadValue(MessageWriter& writer, const Field& field) {
    if (Word() == "{" || Word() == "<") return ReadMessage(writer, field);
    const int line = Line();
    FOOTHOLD_ASSIGN_OR_RETURN(const Literal value, ReadLiteral(writer, field));
    return writer.Write(field, value, line);
  }

  Status ReadMessage(MessageWriter& parent, const Field& field) {
    const std::string_view closer = Word() == "{" ? "}" : ">";
    const int line = Line();
    FOOTHOLD_ASSIGN_OR_RETURN(MessageWriter child, parent.Open(field, line));
    Advance();
    while (!Take(closer)) {
      if (Sees(Tokenizer::TYPE_END)) {
        return document_.Fail("syntax", child.path(),
                              std::format("the closing '{}' is missing", closer), line);
      }
      FOOTHOLD_RETURN_IF_ERROR(ReadField(child));
    }
    return parent.Close(field, child);
  }

  Result<Literal> ReadLiteral(const MessageWriter& writer, const Field& field) {
    Literal value{.quoted = Sees(Tokenizer::TYPE_STRING)};
    for (; Sees(Tokenizer::TYPE_STRING); Advance()) {
      if (bad_token_) return *bad_token_;
      Tokenizer::ParseStringAppend(Word(), &value.text);
    }
    if (value.quoted) return value;

    if (Take("-")) value.text = "-";
    if (Sees(Tokenizer::TYPE_INTEGER)) {
      FOOTHOLD_ASSIGN_OR_RETURN(const std::string digits, DecimalDigits(writer, field));
      value.text += digits;
    } else if (Sees(Tokenizer::TYPE_FLOAT)) {
      value.text += Word().substr(0, Word().find_first_of("fF"));
    } else if (Sees(Tokenizer::TYPE_IDENTIFIER)) {
      value.text += Word();
    } else {
      return Unexpected(writer, std::format("a value for '{}'", field.name()));
    }
    Advance();
    return value;
  }

  Result<std::string> DecimalDigits(const MessageWriter& writer, const Field& field) const {
    uint64_t value = 0;
    if (!Word().starts_with('0') || !Tokenizer::ParseInteger(Word(), UINT64_MAX, &value)) {
      return Word();
    }
    if (value >= 8 && absl::ascii_isdigit(Word()[1])) {
      return document_.Fail(
          "invalid_value", FieldPath(writer.path(), field.name()),
          std::format("{} would be octal for {}; drop the leading zero", Word(), value), Line());
    }
    return std::to_string(value);
  }

  const Document& document_;
  bool has_lines_;
  std::optional<Error> bad_token_;
  google::protobuf::io::ArrayInputStream stream_;
  Tokenizer tokens_;
};

}  // namespace

Status DecodeTextFormat(std::string_view text, const Document& document) {
  MessageWriter writer(document);
  return TextDecoder(text, document, /*has_lines=*/true).Read(writer);
}

Status DecodeFragment(std::string_view text, const Document& document, MessageWriter& writer) {
  return TextDecoder(text, document, /*has_lines=*/false).Read(writer);
}

}  // namespace foothold::scenarios
