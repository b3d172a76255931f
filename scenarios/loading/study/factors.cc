// A study's factors, and the conditions that crossing them gives.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "runtime/core/spelling.h"
#include "scenarios/loading/study/stages.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

using FactorSpec = v1::Study::Factor;
using Levels = std::vector<Study::Level>;

Result<Levels> ReadNamedLevels(const FactorSpec& factor, const std::string& path,
                               const Document& document) {
  if (!factor.field().empty()) {
    return document.Fail(
        "conflict", FieldPath(path, "field"),
        "is only for 'numbers' or 'values'; each of 'levels' names its own fields");
  }
  if (factor.name().empty()) return document.Fail("missing_field", path, "needs a 'name'");
  Levels levels;
  for (const FactorSpec::Level& spec : factor.levels()) {
    const std::string place = ItemPath(FieldPath(path, "levels"), static_cast<int>(levels.size()));
    if (spec.name().empty()) return document.Fail("missing_field", place, "needs a 'name'");
    FOOTHOLD_RETURN_IF_ERROR(ReadSettings(spec.set(), FieldPath(place, "set"), document,
                                          levels.emplace_back(spec.name()).settings));
  }
  return levels;
}

Result<Levels> ReadPlainLevels(const FactorSpec& factor, const std::string& path,
                               const Document& document) {
  Levels levels;
  for (const double number : factor.numbers()) levels.push_back({Decimal(number)});
  for (const std::string& value : factor.values()) levels.push_back({value});
  if (levels.empty() || factor.field().empty()) {
    return document.Fail("missing_field", path,
                         "needs a 'field' with 'numbers' or 'values', or else 'levels'");
  }
  for (Study::Level& level : levels) {
    if (level.name.empty()) {
      return document.Fail("invalid_value", FieldPath(path, "values"),
                           "an empty value needs a name; use 'levels'");
    }
    for (int i = 0; i < factor.field_size(); ++i) {
      FOOTHOLD_ASSIGN_OR_RETURN(level.settings.emplace_back(),
                                ReadSetting(factor.field(i) + "=" + level.name,
                                            ItemPath(FieldPath(path, "field"), i), document));
    }
  }
  return levels;
}

Result<Levels> ReadLevels(const FactorSpec& factor, const std::string& path,
                          const Document& document) {
  // A binary file's packed numbers have not been counted yet.
  FOOTHOLD_RETURN_IF_ERROR(document.CheckItemCount(
      *FactorSpec::descriptor()->FindFieldByName("numbers"), factor.numbers_size(), path));
  FOOTHOLD_ASSIGN_OR_RETURN(Levels levels, factor.levels().empty()
                                               ? ReadPlainLevels(factor, path, document)
                                               : ReadNamedLevels(factor, path, document));
  std::set<std::string_view> names;
  for (const Study::Level& level : levels) {
    if (!names.insert(level.name).second)
      return document.Fail("duplicate_name", path,
                           "has the level " + Quoted(level.name) + " twice");
  }
  return levels;
}

// A strategy may choose how agents plan and respond. It may not choose the world, the workload or
// what is measured.
constexpr auto kTunableFields = std::to_array<std::string_view>(
    {"navigation.planner", "navigation.planner_pool_size", "navigation.workers",
     "navigation.expansions_per_tick", "navigation.expansions_per_search",
     "navigation.local_expansions_per_tick", "navigation.checks_per_tick",
     "navigation.starts_per_tick", "navigation.queue_length", "navigation.cooldown_ticks",
     "navigation.response", "navigation.guard_policy", "navigation.stop_while_waiting",
     "navigation.merge_radius", "navigation.partial_paths", "navigation.wait_timeout_ticks"});

Status CheckTunable(const Levels& levels, const Document& document) {
  for (const Study::Level& level : levels) {
    for (const Setting& setting : level.settings) {
      if (!setting.strategy.empty() || std::ranges::count(kTunableFields, setting.field) > 0)
        continue;
      return document.Fail(
          "conflict", setting.path,
          std::format(
              "{} cannot be tuned, since strategies at different levels would not face the same "
              "task; tune a STRATEGY:PARAMETER, or navigation's planner, budgets or responses",
              Quoted(setting.field)));
    }
  }
  return {};
}

// Whether setting `whole` replaces `part`.
bool Covers(std::string_view whole, std::string_view part) {
  return part.starts_with(whole) &&
         (part.size() == whole.size() || part[whole.size()] == '.' || part[whole.size()] == '[');
}

// Otherwise a column would name a level that the run did not have.
Status CheckNoFactorUndoesAnother(const Study& study) {
  std::map<std::string, size_t> owners;  // Of each target.
  for (size_t factor = 0; factor < study.levels.size(); ++factor) {
    for (const Study::Level& level : study.levels[factor]) {
      for (const Setting& setting : level.settings) {
        const std::string target = setting.Target();
        for (auto owned = owners.lower_bound(target);
             owned != owners.end() && owned->first.starts_with(target); ++owned) {
          if (owned->second == factor || !Covers(target, owned->first)) continue;
          return study.Fail(
              "conflict", setting.path,
              std::format("would undo the factor {}, which sets {}",
                          Quoted(study.spec.factors(static_cast<int>(owned->second)).name()),
                          Quoted(owned->first)));
        }
        owners.emplace(target, factor);
      }
    }
  }
  return {};
}

// The choices that an exclusion names, on each axis that it names. Axis 0 is the scenario.
using Exclusion = std::map<size_t, std::set<size_t>>;

// What an exclusion can name, with its axis and its place on it.
using Choices = std::map<std::string, std::pair<size_t, size_t>>;

Status AddChoices(const google::protobuf::RepeatedPtrField<std::string>& names,
                  const Choices& choices, std::string_view noun, const std::string& path,
                  const Study& study, Exclusion& exclusion) {
  for (int i = 0; i < names.size(); ++i) {
    if (const auto found = choices.find(names[i]); found != choices.end()) {
      exclusion[found->second.first].insert(found->second.second);
      continue;
    }
    std::vector<std::string> known;
    for (const auto& [name, place] : choices) known.push_back(name);
    return study.Fail(
        "unknown_name", ItemPath(FieldPath(path, noun), i),
        std::format("unknown {} {} {}", noun, Quoted(names[i]), Alternatives(names[i], known)));
  }
  return {};
}

Result<std::vector<Exclusion>> ReadExclusions(const Study& study) {
  Choices scenarios;
  for (int i = 0; i < study.spec.scenarios_size(); ++i)
    scenarios[study.spec.scenarios(i).name()] = {0, i};
  Choices levels;
  for (int factor = 0; factor < study.spec.factors_size(); ++factor) {
    for (size_t i = 0; i < study.levels[factor].size(); ++i)
      levels[study.spec.factors(factor).name() + "=" + study.levels[factor][i].name] = {factor + 1,
                                                                                        i};
  }
  std::vector<Exclusion> exclusions;
  for (const v1::Study::Exclusion& spec : study.spec.exclude()) {
    const std::string path = ItemPath("exclude", static_cast<int>(exclusions.size()));
    Exclusion& exclusion = exclusions.emplace_back();
    FOOTHOLD_RETURN_IF_ERROR(
        AddChoices(spec.scenario(), scenarios, "scenario", path, study, exclusion));
    FOOTHOLD_RETURN_IF_ERROR(AddChoices(spec.level(), levels, "level", path, study, exclusion));
    if (exclusion.empty())
      return study.Fail("missing_field", path, "needs a 'scenario' or a 'level'");
  }
  return exclusions;
}

bool Excludes(const Exclusion& exclusion, const Study::Condition& condition) {
  return std::ranges::all_of(exclusion, [&](const auto& entry) {
    const auto& [axis, choices] = entry;
    return choices.contains(axis == 0 ? condition.scenario : condition.levels[axis - 1]);
  });
}

Study::Condition ConditionNumbered(size_t number, const Study& study) {
  std::vector<size_t> levels(study.levels.size());
  for (size_t factor = levels.size(); factor-- > 0; number /= study.levels[factor].size())
    levels[factor] = number % study.levels[factor].size();
  return {number, std::move(levels)};
}

}  // namespace

Status ReadFactors(Study& study, const Document& document) {
  std::set<std::string> names;
  size_t conditions = study.sources.size();
  for (int i = 0; i < study.spec.factors_size(); ++i) {
    FactorSpec& factor = *study.spec.mutable_factors(i);
    const std::string path = ItemPath("factors", i);
    FOOTHOLD_ASSIGN_OR_RETURN(study.levels.emplace_back(), ReadLevels(factor, path, document));
    if (factor.tuned()) FOOTHOLD_RETURN_IF_ERROR(CheckTunable(study.levels.back(), document));
    if (factor.name().empty()) factor.set_name(factor.field(0));
    if (!names.insert(factor.name()).second) {
      return document.Fail("duplicate_name", path,
                           "another factor is named " + Quoted(factor.name()) + " too");
    }
    conditions *= study.levels.back().size();
    if (conditions > kMostConditions)
      return LimitExceeded(document.places.Of(path), kMostConditions, "conditions");
  }
  return CheckNoFactorUndoesAnother(study);
}

Status CrossFactors(Study& study) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<Exclusion> exclusions, ReadExclusions(study));
  size_t count = study.sources.size();
  for (const Levels& levels : study.levels) count *= levels.size();
  for (size_t number = 0; number < count; ++number) {
    Study::Condition condition = ConditionNumbered(number, study);
    const auto excludes = [&](const Exclusion& exclusion) {
      return Excludes(exclusion, condition);
    };
    if (std::ranges::none_of(exclusions, excludes))
      study.conditions.push_back(std::move(condition));
  }
  if (study.conditions.empty())
    return study.Fail("conflict", "exclude", "excludes every condition");
  return {};
}

std::string ConditionInWords(const Study& study, const Study::Condition& condition) {
  std::string words = study.sources[condition.scenario].decoded.spec.name();
  for (int factor = 0; factor < study.spec.factors_size(); ++factor) {
    absl::StrAppend(&words, ", ", study.spec.factors(factor).name(), "=",
                    study.levels[factor][condition.levels[factor]].name);
  }
  return words;
}

}  // namespace foothold::scenarios
