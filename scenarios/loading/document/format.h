// The three encodings of a Protobuf document.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_FORMAT_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_FORMAT_H_

#include <filesystem>
#include <optional>

namespace foothold::scenarios {

enum class Format { kText, kJson, kBinary };

// By the extension, in any letter case: .txtpb, .textproto and .pbtxt; .json; .binpb.
std::optional<Format> FormatOf(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_FORMAT_H_
