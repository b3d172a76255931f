// A climbing profile survives a round trip, and each of its actions does so alone.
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
  const auto profile = CheckRoundTrip(DecodeProfile, TextOf(data, size));
  if (!profile) return 0;
  for (const Action& action : profile->actions)
    FOOTHOLD_CHECK(*DecodeAction(Encode(action)) == action, "an action stands alone");
  return 0;
}

}  // namespace foothold::climbing
