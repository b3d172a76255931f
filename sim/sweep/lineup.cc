#include "sim/sweep/lineup.h"

#include <algorithm>
#include <format>
#include <span>
#include <string_view>

#include "runtime/core/spelling.h"
#include "scenarios/text/words.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {
namespace {

using scenarios::Quoted;
using scenarios::Setting;
using scenarios::Study;

const nav::StrategyRegistry& Registry() {
  static const nav::StrategyRegistry kRegistry = KnownStrategies();
  return kRegistry;
}

Status CheckSpelling(const std::string& strategy, const std::string& path, const Study& study) {
  const Result<nav::StrategyInfo> found = Registry().Find(strategy);
  if (found.ok()) return {};
  return Error{found.error().code, study.places.Of(path), found.error().message};
}

std::string AsStrategy(const Setting& setting) { return setting.Target() + "=" + setting.value; }

// A strategy keeps a parameter that was written in its name.
bool Takes(std::string_view strategy, const Setting& setting) {
  const auto has = [&](const char* separator) {
    return strategy.find(separator + setting.field + "=") != std::string_view::npos;
  };
  return !setting.strategy.empty() && strategy.substr(0, strategy.find(':')) == setting.strategy &&
         !has(":") && !has(",");
}

Status CheckParameters(std::span<const Setting> settings, const Study& study) {
  for (const Setting& setting : settings) {
    if (setting.strategy.empty()) continue;
    FOOTHOLD_RETURN_IF_ERROR(CheckSpelling(AsStrategy(setting), setting.path, study));
    const auto takes = [&](const std::string& strategy) { return Takes(strategy, setting); };
    if (takes(study.spec.driver()) || std::ranges::any_of(study.spec.strategies(), takes)) continue;
    return study.Fail("conflict", setting.path,
                      std::format("the study has no strategy {} that leaves {} open",
                                  Quoted(setting.strategy), Quoted(setting.field)));
  }
  return {};
}

Status CheckIsListed(const std::string& strategy, std::string_view path, const Study& study) {
  const std::vector<std::string> listed(study.spec.strategies().begin(),
                                        study.spec.strategies().end());
  if (std::ranges::count(listed, strategy) > 0) return {};
  return study.Fail("unknown_name", path,
                    std::format("{} is not among the study's strategies {}", Quoted(strategy),
                                Alternatives(strategy, listed)));
}

std::string WithSettings(const std::string& written, std::span<const Setting* const> settings) {
  const nav::StrategyInfo strategy = *Registry().Find(written);
  const nav::StrategyInfo defaults = *Registry().Find(strategy.name);
  std::string text = strategy.name;
  for (size_t i = 0; i < strategy.parameters.size(); ++i) {
    const std::string& name = strategy.parameters[i].name;
    double value = strategy.parameters[i].value;
    for (const Setting* setting : settings) {
      if (setting->field == name && Takes(written, *setting))
        value = Registry().Find(AsStrategy(*setting))->parameters[i].value;
    }
    if (value != defaults.parameters[i].value)
      text += std::format(":{}={}", name, scenarios::Decimal(value));
  }
  return text;
}

void FillStrategyDefaults(v1::Study& spec) {
  if (spec.strategies().empty()) {
    for (const std::string& strategy : PracticalStrategies()) spec.add_strategies(strategy);
  }
  if (spec.baseline().empty()) spec.set_baseline(spec.strategies(0));
  for (const std::string& strategy : spec.strategies()) {
    if (spec.replay_strategy().empty() && strategy != spec.baseline())
      spec.set_replay_strategy(strategy);
  }
  if (spec.replay_strategy().empty()) spec.set_replay_strategy(spec.baseline());
}

}  // namespace

Status CompleteStrategies(Study& study) {
  FillStrategyDefaults(study.spec);
  const v1::Study& spec = study.spec;
  for (int i = 0; i < spec.strategies_size(); ++i) {
    const std::string path = scenarios::ItemPath("strategies", i);
    FOOTHOLD_RETURN_IF_ERROR(CheckSpelling(spec.strategies(i), path, study));
    if (std::ranges::count(spec.strategies(), spec.strategies(i)) > 1)
      return study.Fail("duplicate_name", path, Quoted(spec.strategies(i)) + " is named twice");
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckSpelling(spec.driver(), "driver", study));
  FOOTHOLD_RETURN_IF_ERROR(CheckIsListed(spec.baseline(), "baseline", study));
  FOOTHOLD_RETURN_IF_ERROR(CheckIsListed(spec.replay_strategy(), "replay_strategy", study));
  for (const Study::Source& source : study.sources)
    FOOTHOLD_RETURN_IF_ERROR(CheckParameters(source.settings, study));
  for (const std::vector<Study::Level>& levels : study.levels) {
    for (const Study::Level& level : levels)
      FOOTHOLD_RETURN_IF_ERROR(CheckParameters(level.settings, study));
  }
  return {};
}

Lineup LineupOf(const Study& study, const Study::Condition& condition) {
  const std::vector<const Setting*> settings = SettingsOf(study, condition);
  Lineup lineup = {.driver = WithSettings(study.spec.driver(), settings)};
  for (const std::string& strategy : study.spec.strategies())
    lineup.strategies.push_back(WithSettings(strategy, settings));
  return lineup;
}

}  // namespace foothold::sim
