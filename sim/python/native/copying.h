#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_COPYING_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_COPYING_H_

#include "sim/engine/simulation.h"

namespace foothold::python {

// Puts `fresh` into the state of `original`, but for the attributes of Python strategies. Requires
// that both were created in the same way, that `fresh` has not stepped, and that `original` has not
// failed.
void CopyState(const sim::Simulation& original, sim::Simulation& fresh);

// Whether this thread is in CopyState(). A Python strategy is then not called, since Python makes
// a deep copy of it, which works for objects that cannot be pickled too.
bool IsCopyingState();

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_COPYING_H_
