// Failure as a returned value. A call that returns an Error has changed nothing.
#ifndef FOOTHOLD_CORE_RESULT_H_
#define FOOTHOLD_CORE_RESULT_H_

#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "foothold/core/check.h"

namespace foothold {

struct Error {
  std::string code;     // Stable, for programs: "scenario.invalid_value".
  std::string where;    // As much of "file:line: field.path" as is known. May be empty.
  std::string message;  // The cause, for people. Lower case, no full stop.

  // "where: message".
  std::string ToString() const { return where.empty() ? message : where + ": " + message; }
};

// Success, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return !error_.has_value(); }
  const Error& error() const {
    FOOTHOLD_CHECK(!ok(), "only a failure has an error");
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

// A T, or an Error.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : outcome_(std::move(value)) {}      // NOLINT(google-explicit-constructor)
  Result(Error error) : outcome_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return outcome_.index() == 0; }
  const Error& error() const {
    FOOTHOLD_CHECK(!ok(), "only a failure has an error");
    return std::get<1>(outcome_);
  }

  T& operator*() & { return Value(*this); }
  const T& operator*() const& { return Value(*this); }
  T operator*() && { return std::move(Value(*this)); }
  T* operator->() { return &Value(*this); }
  const T* operator->() const { return &Value(*this); }

 private:
  template <typename Self>
  static auto& Value(Self& self) {
    if (!self.ok()) FailInvariant(self.error().ToString().c_str(), __FILE_NAME__, __LINE__);
    return std::get<0>(self.outcome_);
  }

  std::variant<T, Error> outcome_;
};

}  // namespace foothold

// Returns the error of a Status or Result, if it has one.
#define FOOTHOLD_RETURN_IF_ERROR(expression) \
  FOOTHOLD_INTERNAL_RETURN(FOOTHOLD_INTERNAL_NAME(__LINE__), expression)

// FOOTHOLD_ASSIGN_OR_RETURN(const Grid grid, ReadGrid(text));
#define FOOTHOLD_ASSIGN_OR_RETURN(target, expression) \
  FOOTHOLD_INTERNAL_ASSIGN(FOOTHOLD_INTERNAL_NAME(__LINE__), target, expression)

// The variable's name includes the line, since `expression` may hold a lambda that uses these
// macros.
#define FOOTHOLD_INTERNAL_JOIN(prefix, line) prefix##line
#define FOOTHOLD_INTERNAL_NAME(line) FOOTHOLD_INTERNAL_JOIN(result_on_line_, line)
// NOLINTBEGIN(bugprone-macro-parentheses): `result` is a name, and `target` may be a declaration.
#define FOOTHOLD_INTERNAL_RETURN(result, expression)                            \
  do {                                                                          \
    if (const auto& result = (expression); !result.ok()) return result.error(); \
  } while (false)
#define FOOTHOLD_INTERNAL_ASSIGN(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return result.error();                   \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // FOOTHOLD_CORE_RESULT_H_
