// Stands in for libFuzzer: runs a fuzz target once on each file that is named. A target with a
// mutator of its own is also run on some mutants of each: $FOOTHOLD_MUTANTS, or 300.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "runtime/core/random.h"
#include "scenarios/loading/text/files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
extern "C" [[gnu::weak]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                                        unsigned seed);

// Replaces or adds one byte.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity) {
  static foothold::RandomStream random(1, "bytes");
  const size_t at = random.Below(size + 1);
  if (at == capacity) return size;
  data[at] = static_cast<uint8_t>(random.Next());
  return at == size ? size + 1 : size;
}

namespace {

void RunMutants(const std::string& original) {
  constexpr uint64_t kMutationsInARow = 4;
  const char* const wanted = std::getenv("FOOTHOLD_MUTANTS");
  const uint64_t count = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 300;
  std::vector<uint8_t> buffer;
  size_t size = 0;
  for (uint64_t i = 0; i < count; ++i) {
    if (i % kMutationsInARow == 0) {
      buffer.assign(original.begin(), original.end());
      size = buffer.size();
      buffer.resize(2 * size);
    }
    size = LLVMFuzzerCustomMutator(buffer.data(), size, buffer.size(), static_cast<unsigned>(i));
    LLVMFuzzerTestOneInput(buffer.data(), size);
  }
}

}  // namespace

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
    if (LLVMFuzzerCustomMutator != nullptr) RunMutants(bytes);
  }
  return 0;
}
