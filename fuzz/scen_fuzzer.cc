// A Moving AI or GPPC .scen survives a round trip.
#include <cstddef>
#include <cstdint>

#include "fuzz/map_formats.h"
#include "scenarios/maps/scen_file.h"

namespace foothold::scenarios {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto both = CheckFixedPoint(data, size, ReadScenFile, ScenFileText);
  FOOTHOLD_CHECK(!both || both->first.buckets == both->second.buckets,
                 "a round trip keeps every command");
  return 0;
}

}  // namespace foothold::scenarios
