// Invented studies, in which a test plants what the report must find.
#ifndef FOOTHOLD_TESTS_REPORTS_STUDY_SAMPLE_STUDY_H_
#define FOOTHOLD_TESTS_REPORTS_STUDY_SAMPLE_STUDY_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/study_runs.h"
#include "runtime/core/random.h"

namespace foothold::reports {

struct StudyShape {
  std::vector<std::string> strategies = {"base", "other"};
  std::vector<std::string> scenarios = {"maze"};  // Each is a family of its own.
  std::vector<Factor> factors;
  size_t seeds = 10;
  size_t tuning_seeds = 0;
};

// Every combination, with LevelRuns in it. The last factor changes fastest. The first strategy is
// the baseline, and misses are the primary metric.
StudyRuns LevelStudy(const StudyShape& shape);

struct RunPlace {
  const Condition& condition;
  size_t strategy;
  size_t seed;  // An index.
  bool tuning;

  double Level(size_t factor) const { return static_cast<double>(condition.levels[factor]); }
};

// Sets a metric in every run. An absent value becomes NaN, which reads as undefined.
void Plant(StudyRuns& study, Metric metric,
           const std::function<std::optional<double>(const RunPlace&)>& value);

// Plants noise in all that a report draws or diagnoses.
void PlantNoise(StudyRuns& study, RandomStream& random);

double DrawNormal(RandomStream& random);

}  // namespace foothold::reports

#endif  // FOOTHOLD_TESTS_REPORTS_STUDY_SAMPLE_STUDY_H_
