// A GPPC .patch survives a round trip.
#include <cstddef>
#include <cstdint>

#include "fuzz/map_formats.h"
#include "scenarios/maps/map_file.h"

namespace foothold::scenarios {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateRectangles);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto both = CheckFixedPoint(data, size, ReadPatchFile, PatchFileText);
  FOOTHOLD_CHECK(!both || both->first == both->second, "a round trip keeps every patch");
  return 0;
}

}  // namespace foothold::scenarios
