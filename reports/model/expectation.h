// What a scenario expects of its result.
#ifndef FOOTHOLD_REPORTS_MODEL_EXPECTATION_H_
#define FOOTHOLD_REPORTS_MODEL_EXPECTATION_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/model/records.h"

namespace foothold::reports {

struct Expectation {
  // A dotted path into RunJson's object. Keys may hold dots: "shadow.lookahead:metres=2.5.missed".
  std::string value;
  std::optional<double> min;  // Both bounds are inclusive.
  std::optional<double> max;
  // A string, a boolean or a number; or a list's items joined with commas.
  std::optional<std::string> equals;
};

struct UnmetExpectation {
  // "expectation.above_max", "expectation.below_min", "expectation.not_equal", or
  // "expectation.no_value" if the path does not name a value that can be checked.
  std::string code;
  std::string value;  // The expectation's path.
  std::string message;
};
inline constexpr const char* kAboveMax = "expectation.above_max";

// In the order of `expectations`.
std::vector<UnmetExpectation> FindUnmetExpectations(const RunResult& run,
                                                    std::span<const Expectation> expectations);

// A message for each expectation that fails, in order: "metrics.replans is 3, expected at most 1".
// An expectation fails if its value is absent or undefined.
std::vector<std::string> CheckExpectations(const RunResult& run,
                                           std::span<const Expectation> expectations);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_EXPECTATION_H_
