#include "scenarios/loading/document/decode.h"

#include <string>

#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {

Status Decode(std::string_view bytes, Format format, const Document& document) {
  const std::string file_name = document.places.Of("");
  FOOTHOLD_RETURN_IF_ERROR(CheckFileLimit(file_name, bytes.size()));
  if (format == Format::kBinary) return DecodeBinary(bytes, document);
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file_name));
  return format == Format::kJson ? DecodeJson(text, document) : DecodeTextFormat(text, document);
}

}  // namespace foothold::scenarios
