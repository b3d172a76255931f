// A climbing action survives a round trip.
#include <cstddef>
#include <cstdint>

#include "fuzz/json_mutator.h"
#include "fuzz/round_trip.h"
#include "fuzz/text_of.h"

namespace foothold::climbing {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateJson(data, size, capacity, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  CheckRoundTrip(DecodeAction, TextOf(data, size));
  return 0;
}

}  // namespace foothold::climbing
