// A setting is the unit in which strategies are compared: one scenario at one level of each factor
// that is not tuned. Each strategy uses its own levels of the tuned factors. Reports call a setting
// a "condition".
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_SETTINGS_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_SETTINGS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/model/study_runs.h"
#include "reports/study/analysis/pooling.h"

namespace foothold::reports {

// [factor]
using Levels = std::vector<size_t>;

// Points into a StudyRuns.
struct Setting {
  const Condition* example = nullptr;
  std::vector<const ComparisonRuns*> runs;  // [strategy]. Null where the study excludes it.
};

// The scenario's name and the levels that are not tuned, the others being 0.
using SettingKey = std::pair<std::string, Levels>;
SettingKey KeyOf(const StudyRuns& study, const Condition& condition);

// `chosen` is [strategy], and only its tuned levels count.
std::vector<Setting> AllSettings(const StudyRuns& study, std::span<const Levels> chosen);

// The settings along one factor, which varies here even if it is tuned. Each level that was run is
// a point on the axis.
struct FactorAxis {
  size_t factor = 0;
  // Its levels that were run: by rising value if all are numbers, or else as the study lists them.
  std::vector<size_t> levels;
  std::vector<double> numbers;                    // Those values, or empty.
  std::vector<std::vector<Setting>> settings_at;  // For each of `levels`.
  // Whether every level has the same settings. A setting that the study excludes at any level is
  // left out of all levels, unless that would leave nothing.
  bool aligned = false;
  size_t left_out = 0;
  std::vector<size_t> linked;  // Other factors, which move in step with this one.
};
FactorAxis AxisOf(const StudyRuns& study, std::span<const Levels> chosen, size_t factor);

// Takes a strategy and a seed, both by index.
using Quantity = std::function<std::optional<double>(const ComparisonRuns&, size_t, size_t)>;
Quantity QuantityOf(Metric metric);

// All absent if `runs` is null.
Sample SampleOf(const ComparisonRuns* runs, size_t strategy, size_t seeds,
                const Quantity& quantity);
Grid GridOf(std::span<const Setting> settings, size_t strategy, const Quantity& quantity);

// A strategy's name within a sentence. Bare, "none" or "always" would be read as the English word.
std::string QuotedName(std::string_view strategy);

// "maze, rate=2, crowd=50".
std::string ConditionName(const StudyRuns& study, const Condition& condition);

// The same without the tuned factors.
std::string SettingName(const StudyRuns& study, const Setting& setting);

// Whether, on each seed, all the strategies were scored in one and the same shadow run.
bool SharesShadowRuns(const Setting& setting);

// Up to `most` of the indices below `count`, evenly spread from the first to the last.
std::vector<size_t> EvenlySpread(size_t count, size_t most);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_SETTINGS_H_
