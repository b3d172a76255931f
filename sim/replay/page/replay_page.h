#ifndef FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_

#include <cstdint>
#include <span>
#include <string>

#include "runtime/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// The replay page of one or two strategies on a scenario and a seed: one HTML file that needs no
// network. It is deterministic, and bounded in size and time for any scenario: of a long or crowded
// run it shows the start, and says so. Fails if a strategy is unknown or a run cannot begin.
Result<std::string> ReplayPageOf(const scenarios::Scenario& scenario, uint64_t seed,
                                 std::span<const std::string> strategies);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_
