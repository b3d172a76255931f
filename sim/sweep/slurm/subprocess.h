#ifndef FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_
#define FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_

#include <span>
#include <string>

#include "runtime/core/result.h"

namespace foothold::sim {

struct ProgramOutput {
  bool succeeded = false;  // It exited with status 0.
  std::string out;
  std::string err;
};

// Runs a program from PATH with these words, without a shell or any input, and waits for it. An
// error means that it could not be started.
Result<ProgramOutput> RunProgram(std::span<const std::string> words);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SLURM_SUBPROCESS_H_
