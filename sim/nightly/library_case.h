// Runs one scenario of a night's library. An error is bad input: a run that fails is a result.
#ifndef FOOTHOLD_SIM_NIGHTLY_LIBRARY_CASE_H_
#define FOOTHOLD_SIM_NIGHTLY_LIBRARY_CASE_H_

#include <cstdint>
#include <filesystem>

#include "foothold/core/result.h"
#include "reports/model/records.h"
#include "reports/regress/night.h"

namespace foothold::sim {

// Runs it as it is written, and records its inputs in `item`.
Status RunLibraryCase(const std::filesystem::path& file, reports::regress::Case& item);

// Without its expectations, which are written for its own seed, and without its audit and shadows.
// It records only the run and its details in `item`.
Status RunOnOtherSeed(const std::filesystem::path& file, uint64_t seed,
                      reports::regress::Case& item);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_NIGHTLY_LIBRARY_CASE_H_
