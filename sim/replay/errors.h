// The codes of errors that callers tell apart.
#ifndef FOOTHOLD_SIM_REPLAY_ERRORS_H_
#define FOOTHOLD_SIM_REPLAY_ERRORS_H_

#include <string_view>

#include "reports/store/errors.h"

namespace foothold::sim {

// A recording is damaged. Unlike the others, this is bad input.
inline constexpr std::string_view kDamaged = "replay.damaged";
// A rerun differs from its trace.
inline constexpr std::string_view kDiverged = "replay.diverged";
// The hashes come from another platform, or from a build that behaves differently.
using reports::kNotComparable;

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_ERRORS_H_
