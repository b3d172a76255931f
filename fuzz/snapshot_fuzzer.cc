// A climbing snapshot survives a round trip, a refused restore changes nothing, and an accepted one
// can be stepped.
#include <cstddef>
#include <cstdint>
#include <string>

#include "foothold/climbing/codec/state_documents.h"
#include "fuzz/json_mutator.h"
#include "fuzz/playground.h"
#include "fuzz/round_trip.h"
#include "fuzz/text_of.h"

namespace foothold::climbing {
namespace {

// It then has a slot to lose.
void Hang(Runtime& runtime, Playground& ground) {
  FOOTHOLD_CHECK(runtime.Place(ground.world, {0, 0.5, 0}).ok() &&
                     runtime.BeginAtAnchor({ground.world, 0}, ground.graphs[0]->NodeAt(1), 1).ok(),
                 "the ledge can be taken");
}

void RestoreAndStep(const Snapshot& snapshot, Relink relink, bool hanging) {
  Playground ground;
  Runtime runtime(Playground::Actions());
  if (hanging) Hang(runtime, ground);
  const std::string before = ground.StateOf(runtime);
  if (!runtime.Restore(snapshot, {ground.world, ground.graphs, relink, 0}).ok()) {
    FOOTHOLD_CHECK(ground.StateOf(runtime) == before &&
                       ground.graphs[0]->reservation_count() == (hanging ? 1 : 0),
                   "a refused restore changes nothing");
    return;
  }
  Frame frame;
  for (Tick tick = 0; tick < 8; ++tick) {
    const Context context = {ground.world, tick};
    runtime.DrainEvents();
    static_cast<void>(tick == 6 ? runtime.ClimbUp(context) : runtime.BeginFromInput(context));
    FOOTHOLD_CHECK(runtime.Step(context, 0.1, {}, frame).ok(), "a restored runtime can be stepped");
    FOOTHOLD_CHECK(std::isfinite(Length(frame.feet)), "the feet are somewhere");
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateJson(data, size, capacity, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Result<Snapshot> snapshot = DecodeSnapshot(TextOf(data, size));
  if (!snapshot.ok()) return 0;
  const std::string canonical = Encode(*snapshot);
  FOOTHOLD_CHECK(Encode(*DecodeSnapshot(canonical)) == canonical,
                 "the canonical form is a fixed point");
  for (const Relink relink : {Relink::kSameWorld, Relink::kRebuiltWorld}) {
    for (const bool hanging : {false, true}) RestoreAndStep(*snapshot, relink, hanging);
  }
  return 0;
}

}  // namespace foothold::climbing
