// Reruns a trace to see what one agent did, and why. The rerun is verified against the trace, so
// that no other run is ever explained: see rerun.h for the errors.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAIN_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAIN_H_

#include <string>

#include "foothold/core/result.h"
#include "sim/experiment/run.h"
#include "sim/replay/explain/explanation.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

Result<AgentHistory> HistoryOf(const Recording& trace, const std::string& agent,
                               const Progress& progress = {});

// Runs on past `tick` for as long as an episode of that tick stays open.
Result<Explanation> Explain(const Recording& trace, const std::string& agent, Tick tick,
                            const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAIN_H_
