// JSON, printed in one way everywhere.
#ifndef FOOTHOLD_REPORTS_JSON_H_
#define FOOTHOLD_REPORTS_JSON_H_

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "reports/records.h"

namespace foothold::reports {

using Json = nlohmann::json;

// Indented, with sorted keys and a final newline. Numbers are ExactNumbers, or null if not finite.
std::string JsonText(const Json& value);

// Quoted. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

inline Json NumberOrNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json RunToJson(const RunResult& run);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_JSON_H_
