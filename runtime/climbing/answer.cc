#include "foothold/climbing/answer.h"

#include <array>
#include <utility>

namespace foothold::climbing {

std::string_view NameOf(Category category) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"ok", "invalid_argument", "precondition_violation", "not_found", "already_exists",
       "conflict", "unsupported", "stale_handle", "parse_error", "invariant_violation",
       "unknown_version"});
  return kNames.at(static_cast<size_t>(category));
}

Error DocumentError(Category category, std::string path, std::string message) {
  return {std::string(NameOf(category)), std::move(path), std::move(message)};
}

}  // namespace foothold::climbing
