// The one printer of JSON, so that all files have the same layout.
#ifndef FOOTHOLD_REPORTS_FORMAT_JSON_H_
#define FOOTHOLD_REPORTS_FORMAT_JSON_H_

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "reports/model/records.h"

namespace foothold::reports {

using Json = nlohmann::json;

// Indented, with sorted keys and a final newline. Numbers are ExactNumbers, or null if not finite.
std::string JsonText(const Json& value);

// Quoted. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

inline Json NumberOrNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

// Seeds are written as strings, since JavaScript would round large numbers.
Json SeedsToJson(std::span<const uint64_t> seeds);

Json RunToJson(const RunResult& run);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_JSON_H_
