// What must hold for every climbing document, whatever the bytes.
#ifndef FOOTHOLD_FUZZ_ROUND_TRIP_H_
#define FOOTHOLD_FUZZ_ROUND_TRIP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/climbing/codec/documents.h"
#include "runtime/core/check.h"
#include "runtime/core/result.h"

namespace foothold::climbing {

// Returns the document, if `decode` accepts it.
template <typename T>
std::optional<T> CheckRoundTrip(Result<T> (*decode)(std::string_view, std::vector<Error>*),
                                std::string_view json) {
  std::vector<Error> warnings;
  Result<T> decoded = decode(json, &warnings);
  if (!decoded.ok()) {
    const Error& error = decoded.error();
    FOOTHOLD_CHECK(!error.code.empty() && !error.message.empty(),
                   "a refusal has a code and a cause");
    FOOTHOLD_CHECK(LineOfField(json, error.where).value_or(1) >= 1, "lines count from 1");
    return std::nullopt;
  }
  const std::string canonical = Encode(*decoded);
  const T again = *decode(canonical, nullptr);
  FOOTHOLD_CHECK(again == *decoded, "a round trip loses nothing");
  FOOTHOLD_CHECK(Encode(again) == canonical, "the canonical form is a fixed point");
  return *std::move(decoded);
}

inline std::string_view TextOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_FUZZ_ROUND_TRIP_H_
