#include "sim/cli/strategy_list.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <format>

#include "sim/engine/contender.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {
namespace {

Result<std::vector<std::string>> SplitLists(std::span<const std::string> lists,
                                            std::string_view option) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const std::string_view piece : SplitContenderText(list, ",")) {
      const std::string_view item = absl::StripAsciiWhitespace(piece);
      const bool is_parameter = item.find('=') < item.find(':');
      if (is_parameter && !items.empty()) {
        items.back().append(",").append(item);
      } else {
        items.emplace_back(item);
      }
    }
  }
  for (const std::string& item : items) {
    if (std::ranges::count(items, item) > 1)
      return Error{"usage", std::string(option), "'" + item + "' is named twice"};
  }
  return items;
}

}  // namespace

Status CheckStrategy(std::string_view strategy, std::string_view option) {
  const Result<nav::StrategyInfo> found = KnownStrategies().Find(strategy);
  if (found.ok()) return {};
  Error error = {found.error().code, std::string(option), found.error().message};
  if (Contender::Read(strategy).ok()) {
    error.message = std::format(
        "takes a strategy with its own parameters, and '{}' has other settings too", strategy);
  }
  return error;
}

Result<std::vector<std::string>> ReadStrategies(std::span<const std::string> lists,
                                                std::string_view option) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<std::string> strategies, SplitLists(lists, option));
  for (const std::string& strategy : strategies)
    FOOTHOLD_RETURN_IF_ERROR(CheckStrategy(strategy, option));
  return strategies;
}

Status CheckContender(std::string_view contender, const scenarios::Scenario& scenario,
                      std::string_view option) {
  const Result<Contender> read = Contender::Read(contender);
  if (!read.ok()) return Error{read.error().code, std::string(option), read.error().message};
  const auto applied = read->ApplyTo(scenario);
  if (applied.ok()) return {};
  return Error{applied.error().code, std::string(option),
               std::format("contender '{}': {}", contender, applied.error().message)};
}

Result<std::vector<std::string>> ReadContenders(std::span<const std::string> lists,
                                                const scenarios::Scenario& scenario,
                                                std::string_view option) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<std::string> contenders, SplitLists(lists, option));
  for (const std::string& contender : contenders)
    FOOTHOLD_RETURN_IF_ERROR(CheckContender(contender, scenario, option));
  return contenders;
}

}  // namespace foothold::sim
