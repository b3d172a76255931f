// How a call on the tick path says no, without allocating. A refused call has changed nothing.
#ifndef FOOTHOLD_CLIMBING_ANSWER_H_
#define FOOTHOLD_CLIMBING_ANSWER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::climbing {

enum class Category : uint8_t {
  kOk,
  kInvalidArgument,
  kPreconditionViolation,
  kNotFound,
  kAlreadyExists,
  kConflict,
  kUnsupported,
  kStaleHandle,
  kParseError,
  kInvariantViolation,
  kUnknownVersion,
};

// Such as "stale_handle".
std::string_view NameOf(Category category);

// Its texts are literals.
struct [[nodiscard]] Answer {
  Category category = Category::kOk;
  std::string_view code;    // Stable: "climbing.input.no_match".
  std::string_view reason;  // For people.

  bool ok() const { return category == Category::kOk; }
  // Requires a refusal. Lets FOOTHOLD_RETURN_IF_ERROR pass one on.
  const Answer& error() const { return *this; }
};

// For what is wrong with a definition or a document. The error's code is the category's name, and
// `path` is dotted: "actions.0.warpWindows.1".
Error DocumentError(Category category, std::string path, std::string message);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_ANSWER_H_
