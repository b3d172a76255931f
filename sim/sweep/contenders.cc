#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <format>
#include <span>
#include <string_view>
#include <utility>

#include "reports/format/transformed.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/text/words.h"
#include "sim/engine/strategies.h"
#include "sim/sweep/sweep_plan.h"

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

Status CheckParameters(std::span<const Setting> settings,
                       std::span<const NamedContender> contenders, const Study& study) {
  for (const Setting& setting : settings) {
    if (setting.strategy.empty()) continue;
    FOOTHOLD_RETURN_IF_ERROR(CheckSpelling(AsStrategy(setting), setting.path, study));
    const auto takes = [&](const NamedContender& it) {
      return Takes(it.contender.strategy, setting);
    };
    if (Takes(study.spec.driver(), setting) || std::ranges::any_of(contenders, takes)) continue;
    return study.Fail("conflict", setting.path,
                      std::format("the study has no strategy {} whose {} can be set; a value "
                                  "written in a strategy's name is fixed",
                                  Quoted(setting.strategy), Quoted(setting.field)));
  }
  return {};
}

Status CheckIsListed(const std::string& strategy, std::string_view path,
                     const std::vector<std::string>& listed, const Study& study) {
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

// As the command line would have it.
Result<std::string> TextOfContender(const v1::Study::Contender& spec, const std::string& path,
                                    const Study& study) {
  if (spec.name().empty()) return study.Fail("missing_field", path, "needs a 'name'");
  const std::string own_prefix = spec.strategy().substr(0, spec.strategy().find(':')) + ":";
  std::string text = spec.strategy();
  for (int i = 0; i < spec.set_size(); ++i) {
    std::string_view setting = absl::StripAsciiWhitespace(spec.set(i));
    absl::ConsumePrefix(&setting, own_prefix);
    const size_t equals = setting.find('=');
    const std::string pair =
        std::format("{}={}", absl::StripAsciiWhitespace(setting.substr(0, equals)),
                    absl::StripAsciiWhitespace(setting.substr(equals + 1)));
    // A bracket or a quote that is left open would swallow the next setting.
    if (equals == std::string_view::npos || SplitContenderText(pair + ":", ":,").size() != 2) {
      return study.Fail("syntax", scenarios::ItemPath(path + ".set", i),
                        "expected one FIELD=VALUE, with quotes or brackets around a value that "
                        "holds ':' or ',', not " +
                            Quoted(spec.set(i)));
    }
    text += ":" + pair;
  }
  return text;
}

Result<std::vector<NamedContender>> ReadStudyContenders(const Study& study) {
  std::vector<NamedContender> all;
  const auto add = [&](const std::string& name, const std::string& text,
                       const std::string& path) -> Status {
    Result<Contender> read = Contender::Read(text);
    if (!read.ok()) return Error{read.error().code, study.places.Of(path), read.error().message};
    const auto earlier = std::ranges::find(all, name, &NamedContender::name);
    if (earlier != all.end())
      return study.Fail("duplicate_name", earlier->path, Quoted(name) + " is named twice");
    all.push_back({name, path, *std::move(read)});
    return {};
  };
  const v1::Study& spec = study.spec;
  for (int i = 0; i < spec.strategies_size(); ++i) {
    FOOTHOLD_RETURN_IF_ERROR(
        add(spec.strategies(i), spec.strategies(i), scenarios::ItemPath("strategies", i)));
  }
  for (int i = 0; i < spec.contenders_size(); ++i) {
    const std::string path = scenarios::ItemPath("contenders", i);
    FOOTHOLD_ASSIGN_OR_RETURN(const std::string text,
                              TextOfContender(spec.contenders(i), path, study));
    FOOTHOLD_RETURN_IF_ERROR(add(spec.contenders(i).name(), text, path));
  }
  return all;
}

void FillBaselineAndRival(const std::vector<std::string>& names, v1::Study& spec) {
  if (spec.baseline().empty()) spec.set_baseline(names.front());
  for (const std::string& name : names) {
    if (spec.replay_strategy().empty() && name != spec.baseline()) spec.set_replay_strategy(name);
  }
  if (spec.replay_strategy().empty()) spec.set_replay_strategy(spec.baseline());
}

}  // namespace

Result<std::vector<NamedContender>> CompleteContenders(Study& study) {
  v1::Study& spec = study.spec;
  if (spec.strategies().empty() && spec.contenders().empty()) {
    for (const std::string& strategy : PracticalStrategies()) spec.add_strategies(strategy);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<NamedContender> contenders, ReadStudyContenders(study));
  const std::vector<std::string> names = reports::Transformed(contenders, &NamedContender::name);
  FillBaselineAndRival(names, spec);
  FOOTHOLD_RETURN_IF_ERROR(CheckSpelling(spec.driver(), "driver", study));
  FOOTHOLD_RETURN_IF_ERROR(CheckIsListed(spec.baseline(), "baseline", names, study));
  FOOTHOLD_RETURN_IF_ERROR(CheckIsListed(spec.replay_strategy(), "replay_strategy", names, study));
  for (const Study::Source& source : study.sources)
    FOOTHOLD_RETURN_IF_ERROR(CheckParameters(source.settings, contenders, study));
  for (const std::vector<Study::Level>& levels : study.levels) {
    for (const Study::Level& level : levels)
      FOOTHOLD_RETURN_IF_ERROR(CheckParameters(level.settings, contenders, study));
  }
  return contenders;
}

ResolvedContenders ResolveContenders(const Study& study, std::span<const NamedContender> contenders,
                                     const Study::Condition& condition) {
  const std::vector<const Setting*> settings = SettingsOf(study, condition);
  ResolvedContenders resolved = {.driver = WithSettings(study.spec.driver(), settings)};
  for (const NamedContender& named : contenders) {
    resolved.contenders.push_back(
        {WithSettings(named.contender.strategy, settings), named.contender.settings});
  }
  return resolved;
}

}  // namespace foothold::sim
