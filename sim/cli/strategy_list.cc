#include "sim/cli/strategy_list.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "sim/engine/strategies.h"

namespace foothold::sim {

Status CheckStrategy(std::string_view strategy, std::string_view option) {
  const Result<nav::StrategyInfo> found = KnownStrategies().Find(strategy);
  if (found.ok()) return {};
  return Error{found.error().code, std::string(option), found.error().message};
}

Result<std::vector<std::string>> ReadStrategies(std::span<const std::string> lists,
                                                std::string_view option) {
  std::vector<std::string> strategies;
  for (const std::string& list : lists) {
    for (const std::string_view piece : absl::StrSplit(list, ',')) {
      const std::string_view item = absl::StripAsciiWhitespace(piece);
      const bool is_parameter = item.find('=') < item.find(':');
      if (is_parameter && !strategies.empty()) {
        strategies.back().append(",").append(item);
      } else {
        strategies.emplace_back(item);
      }
    }
  }
  for (const std::string& strategy : strategies) {
    FOOTHOLD_RETURN_IF_ERROR(CheckStrategy(strategy, option));
    if (std::ranges::count(strategies, strategy) > 1)
      return Error{"usage", std::string(option), "'" + strategy + "' is named twice"};
  }
  return strategies;
}

}  // namespace foothold::sim
