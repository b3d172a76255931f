#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <cstdint>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using google::protobuf::Descriptor;
using Wire = google::protobuf::internal::WireFormatLite;

Error Damaged(const Document& document, std::string_view path) {
  return document.Fail("syntax", path, "is cut short, damaged, or not binary Protobuf");
}

bool FitsField(Wire::WireType wire_type, const Field& field) {
  return wire_type == Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type())) ||
         (field.is_packable() && wire_type == Wire::WIRETYPE_LENGTH_DELIMITED);
}

// Walks the wire format without building anything, to find what the parser would keep in silence
// (unknown fields), refuse without a place, or spend too much memory on.
Status Survey(std::string_view bytes, const Descriptor& type, const std::string& path, int depth,
              const Document& document) {
  FOOTHOLD_RETURN_IF_ERROR(document.CheckNesting(depth));
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  std::vector<int> counts(type.field_count());
  while (input.CurrentPosition() < std::ssize(bytes)) {
    const uint32_t tag = input.ReadTag();
    const Field* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    if (tag == 0) return Damaged(document, path);
    if (field == nullptr) {
      return document.Fail("unknown_field", path,
                           std::format("unknown field number {}", Wire::GetTagFieldNumber(tag)));
    }
    std::string place = FieldPath(path, field->name());
    if (field->is_repeated()) {
      const int index = counts[field->index()]++;
      FOOTHOLD_RETURN_IF_ERROR(document.CheckItemCount(*field, index + 1, place));
      place = ItemPath(place, index);
    }
    if (!FitsField(Wire::GetTagWireType(tag), *field)) return Damaged(document, place);

    if (Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(&input, tag)) return Damaged(document, place);
      continue;
    }
    int size = 0;
    if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size)) return Damaged(document, place);
    const std::string_view content = bytes.substr(input.CurrentPosition() - size, size);
    if (field->type() == Field::TYPE_MESSAGE) {
      FOOTHOLD_RETURN_IF_ERROR(Survey(content, *field->message_type(), place, depth + 1, document));
    } else if (field->type() == Field::TYPE_STRING && !IsUtf8(content)) {
      return document.Fail("invalid_value", place, "must be text in UTF-8, not " + Quoted(content));
    }
  }
  return {};
}

}  // namespace

Status DecodeBinary(std::string_view bytes, const Document& document) {
  FOOTHOLD_RETURN_IF_ERROR(Survey(bytes, *document.root.GetDescriptor(), "", 1, document));
  if (!document.root.ParseFromString(bytes)) return Damaged(document, "");
  return {};
}

}  // namespace foothold::scenarios
