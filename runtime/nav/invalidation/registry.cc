#include "foothold/nav/registry.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "runtime/core/spelling.h"
#include "runtime/core/substitute.h"
#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

template <typename Named>
std::vector<std::string> NamesOf(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

// Removes and returns what comes before the first of `separators`, and removes that too.
std::string_view TakeUntil(std::string_view& text, std::string_view separators) {
  const std::string_view head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

Status Assign(StrategyInfo& strategy, std::string_view key, std::string_view text) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"nav.bad_parameter", "", "strategy '" + strategy.name + "': " + cause};
  };
  const auto parameter = std::ranges::find(strategy.parameters, key, &Parameter::name);
  if (parameter == strategy.parameters.end()) {
    return refuse("unknown parameter '" + std::string(key) + "' " +
                  Alternatives(key, NamesOf(strategy.parameters)));
  }
  double value = 0;
  const char* begin = std::to_address(text.begin());
  const auto [end, problem] = std::from_chars(begin, begin + text.size(), value);
  const bool whole = parameter->type == Parameter::Type::kInteger;
  const bool in_range = value >= parameter->min && value <= parameter->max;
  if (problem != std::errc() || end != begin + text.size() || !in_range ||
      (whole && value != std::floor(value))) {
    return refuse(Substitute("{} must be a {} from {} to {}, not '{}'", key,
                             whole ? "whole number" : "number", parameter->min, parameter->max,
                             text));
  }
  parameter->value = value;
  return {};
}

}  // namespace

double StrategyContext::Real(std::string_view name) const {
  const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
  FOOTHOLD_CHECK(parameter != parameters.end(),
                 "a strategy reads only parameters that it declared");
  return parameter->value;
}

StrategyRegistry::StrategyRegistry()
    : strategies_{WorldStrategy(),    ChunkStrategy(),    CenterlineStrategy(), CellStrategy(),
                  CorridorStrategy(), AdaptiveStrategy(), LookaheadStrategy(),  PeriodicStrategy(),
                  AlwaysStrategy(),   NoneStrategy()} {}

void StrategyRegistry::Add(StrategyInfo info) {
  FOOTHOLD_CHECK(
      std::ranges::find(strategies_, info.name, &StrategyInfo::name) == strategies_.end(),
      "no two strategies have the same name");
  strategies_.push_back(std::move(info));
}

Result<StrategyInfo> StrategyRegistry::Find(std::string_view text) const {
  const std::string_view name = TakeUntil(text, ":");
  const auto found = std::ranges::find(strategies_, name, &StrategyInfo::name);
  if (found == strategies_.end()) {
    return Error{
        "nav.unknown_strategy", "",
        "unknown strategy '" + std::string(name) + "' " + Alternatives(name, NamesOf(strategies_))};
  }
  StrategyInfo strategy = *found;
  std::vector<std::string_view> given;
  while (!text.empty()) {
    std::string_view value = TakeUntil(text, ":,");
    const std::string_view key = TakeUntil(value, "=");
    if (std::ranges::find(given, key) != given.end()) {
      return Error{"nav.bad_parameter", "",
                   Substitute("strategy '{}': {} is given twice", name, key)};
    }
    given.push_back(key);
    FOOTHOLD_RETURN_IF_ERROR(Assign(strategy, key, value));
  }
  return strategy;
}

}  // namespace foothold::nav
