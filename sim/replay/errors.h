// The codes of errors that callers tell apart.
#ifndef FOOTHOLD_SIM_REPLAY_ERRORS_H_
#define FOOTHOLD_SIM_REPLAY_ERRORS_H_

#include <string_view>

#include "reports/store/errors.h"

namespace foothold::sim {

// A recording is not as it was written. Unlike the others, this is bad input.
inline constexpr std::string_view kDamaged = "replay.damaged";
// A rerun does not do what its trace says.
inline constexpr std::string_view kDiverged = "replay.diverged";
// Nothing can be said: the hashes come from another platform, or from other behaviour.
using reports::kNotComparable;

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_ERRORS_H_
