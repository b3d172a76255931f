// Puts values into a message. The runtime builds with GCC 12, whose library has no std::format.
#ifndef FOOTHOLD_RUNTIME_CORE_SUBSTITUTE_H_
#define FOOTHOLD_RUNTIME_CORE_SUBSTITUTE_H_

#include <array>
#include <charconv>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace foothold {

// A number in the fewest digits that read back exactly, or as std::to_chars's `options` say.
template <typename Number, typename... Options>
std::string NumberText(Number number, Options... options) {
  std::array<char, 64> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number, options...).ptr};
}

// Requires one text for each "{}" in `pattern`.
std::string SubstituteTexts(std::string_view pattern, std::initializer_list<std::string> texts);

// Replaces each "{}" in `pattern` with the next value, which is a number or a string.
template <typename... Values>
std::string Substitute(std::string_view pattern, const Values&... values) {
  const auto text_of = []<typename Value>(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return NumberText(value);
    } else {
      return std::string(value);
    }
  };
  return SubstituteTexts(pattern, {text_of(values)...});
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_SUBSTITUTE_H_
