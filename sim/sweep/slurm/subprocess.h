#ifndef FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_
#define FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_

#include <span>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::sim {

struct ProgramOutput {
  bool succeeded = false;  // It exited with status 0.
  std::string out;
  std::string err;
};

// Runs a program from PATH with these words, without a shell or any input, and waits for it. An
// error means that it could not be started. It gets this process's environment, except the
// variables whose names begin with `hidden_prefix`, if that is not empty.
Result<ProgramOutput> RunProgram(std::span<const std::string> words,
                                 std::string_view hidden_prefix = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_
