// The wording of an explanation's part on climbing.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_CLIMBING_TEXT_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_CLIMBING_TEXT_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

// One sentence. Requires an explanation that has `climbing`.
std::string ClimbingConclusion(const Explanation& explanation);
std::vector<std::string> ClimbingLines(const ClimbingView& view);

// The terms that add up to the total cost.
std::vector<std::pair<std::string, int64_t>> NamedTerms(const climbing::Cost& cost);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_CLIMBING_TEXT_H_
