// What must hold for every climbing document, whatever the bytes.
#ifndef FOOTHOLD_FUZZ_ROUND_TRIP_H_
#define FOOTHOLD_FUZZ_ROUND_TRIP_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/documents.h"
#include "foothold/core/check.h"
#include "foothold/core/result.h"
#include "fuzz/accepted.h"

namespace foothold::climbing {

// Returns the document, if `decode` accepts it.
template <typename T>
std::optional<T> CheckRoundTrip(Result<T> (*decode)(std::string_view, std::vector<Error>*),
                                std::string_view json) {
  std::vector<Error> warnings;
  Result<T> decoded = decode(json, &warnings);
  if (!Accepted(decoded)) {
    FOOTHOLD_CHECK(LineOfField(json, decoded.error().where).value_or(1) >= 1, "lines count from 1");
    return std::nullopt;
  }
  const std::string canonical = Encode(*decoded);
  const T again = *decode(canonical, nullptr);
  FOOTHOLD_CHECK(again == *decoded, "a round trip loses nothing");
  FOOTHOLD_CHECK(Encode(again) == canonical, "the canonical form is a fixed point");
  return *std::move(decoded);
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_FUZZ_ROUND_TRIP_H_
