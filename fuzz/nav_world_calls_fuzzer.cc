// Any sequence of calls on a NavWorld. nav_world_model.h says what must hold.
#include <cstddef>
#include <cstdint>

#include "fuzz/nav_world_model.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  foothold::nav::NavWorldModel::Tally tally;
  foothold::nav::NavWorldModel(foothold::Choices({data, size}), tally).Run();
  return 0;
}
