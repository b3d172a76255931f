// Stands in for libFuzzer's main(): runs a fuzz target once on each file that is named.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

#include "scenarios/text/files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

// NOLINTNEXTLINE(bugprone-exception-escape): a broken invariant should end the replay.
int main(int argc, char** argv) {
  if (argc < 2) {
    std::fprintf(stderr, "usage: %s FILE...\n", argv[0]);
    return 2;
  }
  for (int i = 1; i < argc; ++i) {
    std::fprintf(stderr, "%s\n", argv[i]);
    const std::string bytes = *foothold::scenarios::ReadBytes(argv[i]);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return 0;
}
