// Decoders for any Protobuf message. Protobuf's own report a fault without its field path, JSON
// without a line, and build the whole message before a limit can be checked.
//
// Each fills an empty message, and leaves it partly filled on failure.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_

#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/format.h"
#include "scenarios/loading/document/message_writer.h"
#include "scenarios/loading/document/schema.h"

namespace foothold::scenarios {

// `bytes` are a file's, in any encoding that DecodeText() takes.
Status Decode(std::string_view bytes, Format format, const Document& document);

Status DecodeTextFormat(std::string_view text, const Document& document);
Status DecodeJson(std::string_view text, const Document& document);
Status DecodeBinary(std::string_view bytes, const Document& document);

// Fields in text format that come from no file, and so have no lines.
Status DecodeFragment(std::string_view text, const Document& document, MessageWriter& writer);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_
