// A bake request survives a round trip. It bakes to an error, or to a valid graph that does not
// depend on the order of its sources.
#include <algorithm>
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
  auto request = CheckRoundTrip(DecodeBakeRequest, TextOf(data, size));
  if (!request) return 0;
  const Result<BakedGraph> baked = Bake(*request);
  if (!baked.ok()) {
    FOOTHOLD_CHECK(
        !baked.error().where.starts_with("nodes") && !baked.error().where.starts_with("edges"),
        "a refusal names a place in the request");
    return 0;
  }
  FOOTHOLD_CHECK(*DecodeGraph(Encode(baked->graph)) == baked->graph, "a baked graph is valid");

  BakeRequest reordered = *DecodeBakeRequest(Encode(*request));
  std::ranges::reverse(reordered.ledges);
  std::ranges::reverse(reordered.ladders);
  FOOTHOLD_CHECK(Bake(reordered)->graph == baked->graph,
                 "the order of sources makes no difference");
  return 0;
}

}  // namespace foothold::climbing
