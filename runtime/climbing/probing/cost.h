#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_COST_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_COST_H_

#include "foothold/climbing/profile.h"
#include "runtime/climbing/probing/probe.h"
#include "runtime/climbing/probing/proposal.h"

namespace foothold::climbing {

// Fills in the proposal's cost. Every term is rounded to a thousandth before it is weighted, so
// that rounding in the geometry cannot decide between two candidates.
void ComputeCost(const Profile& profile, const Approach& approach, bool continues_combo,
                 Proposal& proposal);

// By total cost, then action id, body id and shape id. Handles decide only between shapes without
// ids.
bool IsBetter(const Candidate& a, const Candidate& b);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_COST_H_
