// Reading and writing single words and numbers, the same in every locale.
#ifndef FOOTHOLD_SCENARIOS_LOADING_TEXT_WORDS_H_
#define FOOTHOLD_SCENARIOS_LOADING_TEXT_WORDS_H_

#include <absl/numeric/int128.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace foothold::scenarios {

// May be NaN or infinite.
std::optional<double> ParseNumber(std::string_view word);
// "4", "4.0" and "4e0" are all 4. Exact for every 64-bit value.
std::optional<absl::int128> ParseInteger(std::string_view word);

bool IsUtf8(std::string_view text);

// A user's text for an error message: in single quotes, on one line, and cut short when long.
std::string Quoted(std::string_view text);
// The shortest digits that read back exactly, with an exponent only for extreme values.
std::string Decimal(double number);
// "25,000".
std::string Grouped(int64_t number);
// "1 agent", "25,000 agents".
std::string Counted(int64_t count, std::string_view one, std::string_view many);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_TEXT_WORDS_H_
