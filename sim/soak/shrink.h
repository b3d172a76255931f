// Makes a failing scenario small. docs/soak.md is the guide.
#ifndef FOOTHOLD_SIM_SOAK_SHRINK_H_
#define FOOTHOLD_SIM_SOAK_SHRINK_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"
#include "sim/soak/soak.h"

namespace foothold::sim {

struct Shrunk {
  v1::Scenario spec;  // Without defaults. File names work from the current directory.
  Failure failure;    // Has the same kind as the original scenario's failure.
  int64_t runs = 0;
  bool complete = true;  // False if time ran out while the scenario might still have shrunk.
};

// Returns nullopt if the scenario does not fail, and an error for bad input. Unless time runs out,
// the result depends only on the scenario.
Result<std::optional<Shrunk>> Shrink(const scenarios::Scenario& scenario,
                                     const std::function<bool()>& out_of_time = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_SHRINK_H_
