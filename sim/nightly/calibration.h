// Tells a slow machine from slow code.
#ifndef FOOTHOLD_SIM_NIGHTLY_CALIBRATION_H_
#define FOOTHOLD_SIM_NIGHTLY_CALIBRATION_H_

namespace foothold::sim {

// The CPU seconds that a fixed piece of work takes now: about 0.02. It is all done in the C
// library, so neither our code nor our compiler's options can slow it. Stored nights hold its
// times, so the work must never change.
double TimeCalibration();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_NIGHTLY_CALIBRATION_H_
