// A track file survives a round trip, and its tracks are in order.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "fuzz/map_formats.h"
#include "scenarios/tracks/track_file.h"

namespace foothold::scenarios {

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto both = CheckFixedPoint(data, size, ReadTrackFile, TrackFileText);
  if (!both) return 0;
  FOOTHOLD_CHECK(!both->first.tracks.empty(), "a file has a track");
  for (const auto& [id, points] : both->first.tracks) {
    FOOTHOLD_CHECK(
        !points.empty() && std::ranges::adjacent_find(points, std::greater_equal(),
                                                      &Track::Point::time) == points.end(),
        "a track has points, whose times rise");
  }
  return 0;
}

}  // namespace foothold::scenarios
