#include "tests/reports/study/sample_study.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "foothold/core/math.h"
#include "tests/reports/sample_runs.h"

namespace foothold::reports {

StudyRuns LevelStudy(const StudyShape& shape) {
  StudyRuns study{.name = "sample", .factors = shape.factors, .primary_metric = Metric("missed")};
  size_t combinations = 1;
  for (const Factor& factor : shape.factors) combinations *= factor.levels.size();
  for (const std::string& scenario : shape.scenarios) {
    for (size_t index = 0; index < combinations; ++index) {
      Condition condition{scenario, std::vector<size_t>(shape.factors.size()),
                          LevelRuns(shape.strategies, shape.seeds),
                          LevelRuns(shape.strategies, shape.tuning_seeds)};
      for (size_t factor = shape.factors.size(), rest = index; factor-- > 0;) {
        condition.levels[factor] = rest % shape.factors[factor].levels.size();
        rest /= shape.factors[factor].levels.size();
      }
      condition.runs.scenario = condition.tuning.scenario = scenario;
      for (uint64_t& seed : condition.tuning.seeds) seed += 1000;
      study.conditions.push_back(std::move(condition));
    }
  }
  Plant(study, "arrival_rate", [](const RunPlace&) { return 1; });
  return study;
}

void Plant(StudyRuns& study, Metric metric,
           const std::function<std::optional<double>(const RunPlace&)>& value) {
  for (Condition& condition : study.conditions) {
    for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      for (size_t strategy = 0; strategy < runs->strategies.size(); ++strategy) {
        std::vector<double> values(runs->seeds.size());
        for (size_t seed = 0; seed < values.size(); ++seed) {
          values[seed] = value({condition, strategy, seed, runs == &condition.tuning})
                             .value_or(std::numeric_limits<double>::quiet_NaN());
        }
        SetValues(*runs, strategy, metric, values);
      }
    }
  }
}

void PlantNoise(StudyRuns& study, RandomStream& random) {
  for (const Metric metric :
       std::to_array<Metric>({"trips", "distance", "cost", "searches", "max_queue_depth",
                              "expansions", "revalidations", "checks", "false_alarms"})) {
    Plant(study, metric, [&](const RunPlace&) { return random.Between(80, 120); });
  }
  for (const Metric metric : {Metric("guard_stops"), Metric("missed")})
    Plant(study, metric, [&](const RunPlace&) { return random.Poisson(2); });
}

double DrawNormal(RandomStream& random) {
  const double radius = std::sqrt(2 * random.Exponential(1));
  return radius * Cos(random.Uniform(0, 2 * kPi));
}

}  // namespace foothold::reports
