// Decoders for any Protobuf message. Each fills an empty message, and may leave it partly filled on
// failure.
//
// Binary goes through Protobuf's parser. Text and JSON do not, because Protobuf's parsers refuse
// input that scenarios allow (`max_ticks: 4.0`, `motion: dynamic`, comments in JSON), and do not
// give each field's line in JSON.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_

#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"
#include "scenarios/loading/document/message_writer.h"
#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {

// `bytes` are a file's contents. Text may be in any encoding that DecodeText() accepts.
Status Decode(std::string_view bytes, Format format, const Document& document);

Status DecodeTextFormat(std::string_view text, const Document& document);
Status DecodeJson(std::string_view text, const Document& document);
Status DecodeBinary(std::string_view bytes, const Document& document);

// Decodes text-format fields that are not from a file, so errors have no line number.
Status DecodeFragment(std::string_view text, const Document& document, MessageWriter& writer);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DECODE_H_
