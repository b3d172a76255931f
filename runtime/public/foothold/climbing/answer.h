// The result of a per-tick call. It never allocates, and a refused call has changed nothing.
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

// Success, or a refusal. The strings are literals, so they never dangle.
struct [[nodiscard]] Answer {
  Category category = Category::kOk;
  std::string_view code;    // Stable: "climbing.input.no_match".
  std::string_view reason;  // For people.

  bool ok() const { return category == Category::kOk; }
  // Requires !ok(). Lets FOOTHOLD_RETURN_IF_ERROR return an Answer.
  const Answer& error() const { return *this; }
};

// An error in a definition or a document. Its code is the category's name, and `path` is dotted:
// "actions.0.warpWindows.1".
Error DocumentError(Category category, std::string path, std::string message);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_ANSWER_H_
