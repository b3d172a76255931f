// Runs the whole program inside a test.
#ifndef FOOTHOLD_TESTS_SIM_CLI_PROGRAM_H_
#define FOOTHOLD_TESTS_SIM_CLI_PROGRAM_H_

#include <sstream>
#include <string>
#include <vector>

#include "sim/cli/command_line.h"

namespace foothold::sim {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

inline Outcome Foothold(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const ExitStatus status = RunCommandLine(arguments, {out, err});
  return {static_cast<int>(status), out.str(), err.str()};
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_CLI_PROGRAM_H_
