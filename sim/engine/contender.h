// A contender is a strategy with its parameters, and settings of how agents plan, respond and
// climb: "chunk:size=8", "corridor:planner=jps", "cell:profiles[0].climbing.file=agile.json".
#ifndef FOOTHOLD_SIM_ENGINE_CONTENDER_H_
#define FOOTHOLD_SIM_ENGINE_CONTENDER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/nav/registry.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// Errors here have no place, which is the caller's to give.
struct Contender {
  std::string strategy;               // With its parameters: "chunk:size=8".
  std::vector<std::string> settings;  // In the form of --set: "navigation.planner=jps".

  // Reads "name", with KEY=VALUE pairs after ':' or ','. A key is one of the strategy's parameters,
  // or else a field of `navigation`, or else a path in the scenario. Checks the strategy.
  static Result<Contender> Read(std::string_view text);

  // The inverse of Read().
  std::string Text() const;

  // The scenario as this contender runs it, or nothing if it has no settings. Checks them.
  Result<std::optional<scenarios::Scenario>> ApplyTo(const scenarios::Scenario& task) const;
  // `changed` is what ApplyTo() gave.
  reports::ContenderNotes Notes(const scenarios::Scenario& task,
                                const std::optional<scenarios::Scenario>& changed) const;
};

// Requires a text that Contender::Read() accepts.
nav::StrategyInfo StrategyOf(std::string_view contender);

// Splits at each of `separators` that is neither in brackets or braces, nor in a quoted value.
std::vector<std::string_view> SplitContenderText(std::string_view text,
                                                 std::string_view separators);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_CONTENDER_H_
