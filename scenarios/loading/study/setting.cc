#include <absl/strings/ascii.h>

#include <array>
#include <format>
#include <utility>

#include "scenarios/loading/study/stages.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

// A scenario's field that would be ignored, and the study's field that takes its place.
constexpr auto kReplacedFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"name", "scenarios.name"},
    {"seed", "first_seed"},
    {"navigation.strategy", "strategies"},
    {"navigation.shadow", "strategies"},
});

// A map's key may be "=", as in `costs["="]=3`.
size_t FindEqualsSign(std::string_view text) {
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == '=' && !quoted) return i;
  }
  return std::string_view::npos;
}

std::string Stripped(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

}  // namespace

Result<Setting> ReadSetting(std::string_view text, const std::string& path, const Document& study) {
  const size_t equals = FindEqualsSign(text);
  const std::string target = Stripped(text.substr(0, equals));
  if (equals == std::string_view::npos || target.empty() || target.starts_with(':')) {
    return study.Fail(
        "syntax", path,
        "expected FIELD=VALUE, as in crowds[0].count=50 or chunk:size=8, not " + Quoted(text));
  }
  Setting setting = {.field = target, .value = Stripped(text.substr(equals + 1)), .path = path};
  if (const size_t colon = target.find(':'); colon < target.find('[')) {
    setting.strategy = Stripped(target.substr(0, colon));
    setting.field = Stripped(target.substr(colon + 1));
    if (setting.value.find_first_of(":,") != std::string::npos)
      return study.Fail(
          "syntax", path,
          "a setting can set only one parameter, but " + Quoted(text) + " sets several");
  }
  for (const auto& [field, replacement] : kReplacedFields) {
    if (target.substr(0, target.find('[')) != field) continue;
    return study.Fail("invalid_value", path,
                      std::format("a study cannot set a scenario's '{}'; use the study's '{}'",
                                  field, replacement));
  }
  return setting;
}

}  // namespace foothold::scenarios
