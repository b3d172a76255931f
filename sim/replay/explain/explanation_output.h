// Explanations for people and for programs. Each text ends with a newline.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_OUTPUT_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_OUTPUT_H_

#include <string>

#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

std::string ExplanationText(const Explanation& explanation);
std::string ExplanationJson(const Explanation& explanation);

// A line for each tick, or for each stretch of ticks on which the same happened.
std::string HistoryText(const AgentHistory& history);
std::string HistoryJson(const AgentHistory& history);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_OUTPUT_H_
