#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "sim/cli/command_line.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return static_cast<int>(
      foothold::sim::RunCommandLine(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1}));
}
