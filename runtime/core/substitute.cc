#include "runtime/core/substitute.h"

#include "foothold/core/check.h"

namespace foothold {

std::string SubstituteTexts(std::string_view pattern, std::initializer_list<std::string> texts) {
  std::string message;
  for (const std::string& text : texts) {
    const size_t place = pattern.find("{}");
    FOOTHOLD_CHECK(place != std::string_view::npos, "a pattern has a place for each value");
    message.append(pattern.substr(0, place)).append(text);
    pattern.remove_prefix(place + 2);
  }
  FOOTHOLD_CHECK(pattern.find("{}") == std::string_view::npos,
                 "a pattern has a value for each place");
  return message.append(pattern);
}

}  // namespace foothold
