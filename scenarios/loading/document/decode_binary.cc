#include <google/protobuf/empty.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/unknown_field_set.h>

#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using google::protobuf::UnknownField;

// Parses one message without its schema, so that each value is an UnknownField and nested messages
// stay as bytes. Stops early, to bound its memory, once some list must be past its limit.
class UntypedParser : public google::protobuf::io::CopyingInputStream {
 public:
  explicit UntypedParser(std::string_view bytes) : unread_(bytes) {}

  // After a failure, values() has what was read up to the damage.
  bool Parse() {
    google::protobuf::io::CopyingInputStreamAdaptor stream(this);
    return message_.ParseFromZeroCopyStream(&stream) && unread_.empty();
  }
  const google::protobuf::UnknownFieldSet& values() const { return message_.unknown_fields(); }

 private:
  int Read(void* buffer, int size) override {
    constexpr int kMostValues = 5 * kMostListItems;  // More than all the lists of any message hold.
    if (values().field_count() > kMostValues) return 0;
    const size_t count = unread_.copy(static_cast<char*>(buffer), size);
    unread_.remove_prefix(count);
    return static_cast<int>(count);
  }

  std::string_view unread_;
  google::protobuf::Empty message_;
};

Error Damaged(const Document& document, std::string_view path) {
  return document.Fail("syntax", path, "is cut short, damaged, or not binary Protobuf");
}

// The schemas have no fixed-width integers or floats.
bool FitsField(const UnknownField& value, const Field& field) {
  const bool has_length = field.type() == Field::TYPE_MESSAGE || field.type() == Field::TYPE_STRING;
  if (value.type() == UnknownField::TYPE_LENGTH_DELIMITED) return has_length || field.is_packable();
  if (field.type() == Field::TYPE_DOUBLE) return value.type() == UnknownField::TYPE_FIXED64;
  return !has_length && value.type() == UnknownField::TYPE_VARINT;
}

// Finds what the typed parser would silently keep (unknown fields), or refuse without a place.
Status CheckMessage(std::string_view bytes, const google::protobuf::Descriptor& type,
                    const std::string& path, int depth, const Document& document) {
  FOOTHOLD_RETURN_IF_ERROR(document.CheckNesting(depth));
  UntypedParser parser(bytes);
  const bool complete = parser.Parse();
  std::vector<int> counts(type.field_count());
  std::string place = path;
  for (int i = 0; i < parser.values().field_count(); ++i) {
    const UnknownField& value = parser.values().field(i);
    const Field* field = type.FindFieldByNumber(value.number());
    if (field == nullptr) {
      return document.Fail("unknown_field", path,
                           std::format("unknown field number {}", value.number()));
    }
    place = FieldPath(path, field->name());
    if (field->is_repeated()) {
      const int index = counts[field->index()]++;
      FOOTHOLD_RETURN_IF_ERROR(document.CheckItemCount(*field, index + 1, place));
      place = ItemPath(place, index);
    }
    if (!FitsField(value, *field)) return Damaged(document, place);
    if (!complete) continue;
    if (field->type() == Field::TYPE_MESSAGE) {
      FOOTHOLD_RETURN_IF_ERROR(CheckMessage(value.length_delimited(), *field->message_type(), place,
                                            depth + 1, document));
    } else if (field->type() == Field::TYPE_STRING && !IsUtf8(value.length_delimited())) {
      return document.Fail("invalid_value", place,
                           "must be text in UTF-8, not " + Quoted(value.length_delimited()));
    }
  }
  if (complete) return {};
  if (place == path) return Damaged(document, path);
  return document.Fail("syntax", place, "is cut short or damaged, here or in the next field");
}

}  // namespace

Status DecodeBinary(std::string_view bytes, const Document& document) {
  FOOTHOLD_RETURN_IF_ERROR(CheckMessage(bytes, *document.root.GetDescriptor(), "", 1, document));
  if (!document.root.ParseFromString(bytes)) return Damaged(document, "");
  return {};
}

}  // namespace foothold::scenarios
