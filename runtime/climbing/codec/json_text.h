// Strict JSON in, canonical JSON out. Internal to the codec.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_CODEC_JSON_TEXT_H_
#define FOOTHOLD_RUNTIME_CLIMBING_CODEC_JSON_TEXT_H_

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::climbing {

using Json = nlohmann::json;

inline constexpr size_t kDeepestNesting = 64;

// Refuses a repeated key, invalid UTF-8, and objects and lists that are nested too deeply.
Status ParseJson(std::string_view text, Json& root, size_t deepest = kDeepestNesting);

// With sorted keys, and the shortest digits that give the same double. A floating-point number
// keeps its point: "4.0". JSON has no NaN or infinity, so those become null.
std::string CompactJson(const Json& value);
// The same on many lines, with a final newline.
std::string IndentedJson(const Json& value);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_CODEC_JSON_TEXT_H_
