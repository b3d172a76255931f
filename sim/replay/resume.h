// Getting back to the moment at which a recording begins.
#ifndef FOOTHOLD_SIM_REPLAY_RESUME_H_
#define FOOTHOLD_SIM_REPLAY_RESUME_H_

#include <memory>

#include "foothold/core/result.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

// Whether the recording has a state that this program can read. The layout of saved state depends
// on the source code, so the source and the platform must both be the same.
bool HasReadableState(const Recording& recording);

// Restores the state if it is readable, and otherwise calls RerunToBeginning(). Either way the
// stored hashes are verified. `recording` must outlive the simulation.
Result<std::unique_ptr<Simulation>> Resume(const Recording& recording,
                                           const Progress& progress = {});

// The run where a trace begins: new, or resumed if the trace is that of a resumed run.
Result<std::unique_ptr<Simulation>> StartTrace(const Recording& trace);

// Runs the embedded scenario up to the recording's first tick. Fails with kNotComparable if the
// state is then different.
Result<std::unique_ptr<Simulation>> RerunToBeginning(const Recording& recording,
                                                     const Progress& progress = {});

// Fails with kNotComparable for hashes from another platform.
Status CheckPlatform(const Recording& recording);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RESUME_H_
