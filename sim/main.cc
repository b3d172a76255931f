#include <unistd.h>

#include <csignal>
#include <iostream>
#include <string>
#include <vector>

#include "sim/cli/command_line.h"

int main(int argc, char** argv) {
  // A limit on the size of files is then an error like a full disk, and not sudden death.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return static_cast<int>(
      foothold::sim::RunCommandLine(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1}));
}
