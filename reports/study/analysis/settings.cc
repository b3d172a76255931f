#include "reports/study/analysis/settings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <set>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

using SettingsByKey = std::map<SettingKey, Setting>;

// Levels of the `free` factors neither tell settings apart nor have to be the chosen ones.
void Enter(const StudyRuns& study, const Condition& condition, std::span<const Levels> chosen,
           std::span<const size_t> free, SettingsByKey& settings) {
  SettingKey key = KeyOf(study, condition);
  for (const size_t factor : free) key.second[factor] = 0;
  const auto is_chosen_by = [&](size_t strategy) {
    for (size_t factor = 0; factor < study.factors.size(); ++factor) {
      if (study.factors[factor].tuned && std::ranges::count(free, factor) == 0 &&
          condition.levels[factor] != chosen[strategy][factor]) {
        return false;
      }
    }
    return true;
  };
  Setting& setting = settings[key];
  if (setting.example == nullptr)
    setting = {&condition, std::vector<const ComparisonRuns*>(chosen.size())};
  for (size_t strategy = 0; strategy < chosen.size(); ++strategy) {
    if (is_chosen_by(strategy)) setting.runs[strategy] = &condition.runs;
  }
}

// Whether `other` varies, and the level of `factor` always tells its level.
bool MovesWith(const StudyRuns& study, size_t other, size_t factor) {
  if (other == factor || (study.factors[other].tuned && !study.factors[factor].tuned)) return false;
  std::map<size_t, size_t> partners;
  std::set<size_t> seen;
  for (const Condition& condition : study.conditions) {
    const size_t level = condition.levels[other];
    if (partners.emplace(condition.levels[factor], level).first->second != level) return false;
    seen.insert(level);
  }
  return seen.size() > 1;
}

std::optional<double> FiniteNumberIn(const std::string& label) {
  const std::optional<double> number = NumberIn<double>(label);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

void OrderByNumber(const Factor& factor, FactorAxis& axis) {
  const auto number = [&](size_t level) { return FiniteNumberIn(factor.levels[level]); };
  if (!std::ranges::all_of(axis.levels, [&](size_t level) { return number(level).has_value(); }))
    return;
  std::ranges::stable_sort(axis.levels, {}, number);
  for (const size_t level : axis.levels) axis.numbers.push_back(*number(level));
}

std::string NameWithLevels(const StudyRuns& study, const Condition& condition, bool with_tuned) {
  std::string name = condition.runs.scenario;
  for (size_t i = 0; i < study.factors.size(); ++i) {
    const Factor& factor = study.factors[i];
    if (with_tuned || !factor.tuned)
      name += std::format(", {}={}", factor.name, factor.levels[condition.levels[i]]);
  }
  return name;
}

}  // namespace

SettingKey KeyOf(const StudyRuns& study, const Condition& condition) {
  SettingKey key = {condition.runs.scenario, condition.levels};
  for (size_t factor = 0; factor < study.factors.size(); ++factor) {
    if (study.factors[factor].tuned) key.second[factor] = 0;
  }
  return key;
}

std::vector<Setting> AllSettings(const StudyRuns& study, std::span<const Levels> chosen) {
  SettingsByKey by_key;
  for (const Condition& condition : study.conditions) Enter(study, condition, chosen, {}, by_key);
  std::vector<Setting> settings = Transformed(by_key, &SettingsByKey::value_type::second);
  std::ranges::sort(settings, {}, &Setting::example);  // They lie in one vector: the study's order.
  return settings;
}

FactorAxis AxisOf(const StudyRuns& study, std::span<const Levels> chosen, size_t factor) {
  FactorAxis axis{factor};
  for (size_t other = 0; other < study.factors.size(); ++other) {
    if (MovesWith(study, other, factor)) axis.linked.push_back(other);
  }
  std::vector<size_t> free = axis.linked;
  free.push_back(factor);
  std::map<size_t, SettingsByKey> by_level;
  for (const Condition& condition : study.conditions)
    Enter(study, condition, chosen, free, by_level[condition.levels[factor]]);

  std::map<SettingKey, size_t> levels_with;
  for (const auto& [level, settings] : by_level) {
    axis.levels.push_back(level);
    for (const auto& [key, setting] : settings) ++levels_with[key];
  }
  OrderByNumber(study.factors[factor], axis);
  const auto partial = static_cast<size_t>(std::ranges::count_if(
      levels_with, [&](const auto& entry) { return entry.second < by_level.size(); }));
  axis.aligned = partial < levels_with.size();
  axis.left_out = axis.aligned ? partial : 0;
  for (const size_t level : axis.levels) {
    std::vector<Setting>& point = axis.settings_at.emplace_back();
    for (auto& [key, setting] : by_level[level]) {
      if (!axis.aligned || levels_with[key] == by_level.size()) point.push_back(std::move(setting));
    }
  }
  return axis;
}

Quantity QuantityOf(Metric metric) {
  return [metric](const ComparisonRuns& runs, size_t strategy, size_t seed) {
    return ValueOf(runs, strategy, seed, metric);
  };
}

Sample SampleOf(const ComparisonRuns* runs, size_t strategy, size_t seeds,
                const Quantity& quantity) {
  Sample sample(seeds);
  for (size_t seed = 0; runs != nullptr && seed < seeds; ++seed)
    sample[seed] = quantity(*runs, strategy, seed);
  return sample;
}

Grid GridOf(std::span<const Setting> settings, size_t strategy, const Quantity& quantity) {
  return Transformed(settings, [&](const Setting& setting) {
    return SampleOf(setting.runs[strategy], strategy, setting.example->runs.seeds.size(), quantity);
  });
}

std::string QuotedName(std::string_view strategy) { return std::format("'{}'", strategy); }

std::string ConditionName(const StudyRuns& study, const Condition& condition) {
  return NameWithLevels(study, condition, /*with_tuned=*/true);
}

std::string SettingName(const StudyRuns& study, const Setting& setting) {
  return NameWithLevels(study, *setting.example, /*with_tuned=*/false);
}

bool SharesShadowRuns(const Setting& setting) {
  for (size_t seed = 0; seed < setting.example->runs.seeds.size(); ++seed) {
    std::set<uint64_t> hashes;
    for (const ComparisonRuns* runs : setting.runs) {
      if (runs != nullptr && HasMetrics(runs->shadow_runs[seed].status))
        hashes.insert(runs->shadow_runs[seed].state_hash);
    }
    if (hashes.size() > 1) return false;
  }
  return true;
}

std::vector<size_t> EvenlySpread(size_t count, size_t most) {
  std::vector<size_t> indices(std::min(count, most));
  for (size_t i = 1; i < indices.size(); ++i) indices[i] = i * (count - 1) / (indices.size() - 1);
  return indices;
}

}  // namespace foothold::reports
