#include "sim/cli/strategy_list.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <format>
#include <functional>

#include "sim/engine/contender.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {
namespace {

Result<std::vector<std::string>> ReadLists(std::span<const std::string> lists,
                                           std::string_view option,
                                           const std::function<Status(const std::string&)>& check) {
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
  for (const std::string& item : items) FOOTHOLD_RETURN_IF_ERROR(check(item));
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
  return ReadLists(lists, option, [&](const auto& item) { return CheckStrategy(item, option); });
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
  return ReadLists(lists, option,
                   [&](const auto& item) { return CheckContender(item, scenario, option); });
}

}  // namespace foothold::sim
