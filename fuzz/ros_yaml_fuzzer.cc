// A ROS map's .yaml survives a round trip.
#include <cstddef>
#include <cstdint>

#include "fuzz/map_formats.h"
#include "scenarios/maps/ros_map.h"

namespace foothold::scenarios {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto both = CheckFixedPoint(data, size, ReadRosMetadata, RosMetadataText);
  FOOTHOLD_CHECK(!both || (both->first.image == both->second.image &&
                           both->first.origin == both->second.origin &&
                           both->first.resolution == both->second.resolution),
                 "a round trip keeps the image and its place");
  return 0;
}

}  // namespace foothold::scenarios
