#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "foothold/climbing/codec/state_documents.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"
#include "tests/runtime/climbing/stage.h"
#include "tests/support/heap/allocations.h"

namespace foothold::climbing {
namespace {

uint64_t HashOf(const Runtime& runtime) {
  Hasher hasher;
  runtime.Hash(hasher);
  return hasher.value();
}

// Grabs a ledge, shimmies along it and drops, with a clip, a changed profile and capture on.
struct LedgeClimb : Stage {
  LedgeClimb() : Stage(BuiltInProfile()) {
    graphs = {
        *AnchorGraph::Bind(GraphOf({LedgeNode("a", {0, -1, 1.5}), LedgeNode("b", {0.8, -1, 1.5})},
                                   {{.from = "a", .to = "b", .kind = EdgeKind::kShimmy}}),
                           world, Box({{-1, 0.6, 0}, {2, 2.6, 3}}))};
    Action grab = *runtime.profile()->FindAction("node_grab");
    grab.event_metadata = {"grunt"};
    grab.max_depth = 3e38F;
    grab.unknown_keys = {{"studio", "[1,2]"}};
    EXPECT_TRUE(runtime.Upsert(grab).ok());
    EXPECT_TRUE(runtime.ValidateClip({"node_grab", "reach", {{"contact.left_hand", 0.4}}}).ok());
    runtime.SetCapture(true);
  }

  // Events are left in the queue, so that they are saved too.
  void Play() {
    Answer answer;
    if (tick == 2) answer = runtime.BeginAtAnchor(context(), graphs[0]->Node("a"), 7, "node_grab");
    if (tick == 50) answer = runtime.Transition(context(), graphs[0]->Node("b"));
    if (tick == 105) answer = runtime.Press(Command::kDrop, tick);
    if (tick == 110) answer = runtime.BeginFromInput(context());
    ASSERT_EQ(answer.code, "") << tick;
    ASSERT_TRUE(runtime.Step(context(), kTick, {}, frame).ok());
    ++tick;
  }

  void Persist(Archive& archive) {
    graphs[0]->Persist(archive);
    runtime.Persist(archive, {world, graphs, Relink::kCheckpoint});
  }

  std::string Bytes(std::vector<Archive::Entry>* listing = nullptr) {
    Archive archive(listing);
    Persist(archive);
    return archive.bytes();
  }

  // Into a new runtime that has no actions. Returns the error, or "".
  std::string Load(const std::string& bytes) {
    runtime = Runtime(Shared({}));
    Archive archive(bytes);
    Persist(archive);
    const Status status = archive.Finish();
    return status.ok() ? "" : status.error().code + " " + status.error().ToString();
  }

  std::vector<std::shared_ptr<AnchorGraph>> graphs;
};

TEST(Persist, SavingAndRestoringOnEveryTickOfAClimbChangesNothing) {
  LedgeClimb plain;
  LedgeClimb reloaded;
  std::set<std::string_view> phases;
  while (plain.tick < 200) {
    ASSERT_NO_FATAL_FAILURE(plain.Play());
    ASSERT_NO_FATAL_FAILURE(reloaded.Play());
    ASSERT_EQ(reloaded.Load(reloaded.Bytes()), "") << plain.tick;
    ASSERT_EQ(reloaded.Saved(), plain.Saved()) << plain.tick;
    ASSERT_EQ(Encode(reloaded.runtime.Inspect()), Encode(plain.runtime.Inspect()));
    ASSERT_EQ(reloaded.Bytes(), plain.Bytes()) << plain.tick;
    ASSERT_EQ(HashOf(reloaded.runtime), HashOf(plain.runtime)) << plain.tick;
    phases.insert(plain.phase());
  }
  EXPECT_THAT(phases, testing::IsSupersetOf({"climbing", "hanging", "dropping", "completed"}));

  plain.runtime.Release();
  ASSERT_EQ(reloaded.Load(plain.Bytes()), "");
  EXPECT_TRUE(reloaded.runtime.stale());
}

TEST(Persist, RefusesDamagedBytes) {
  LedgeClimb climb;
  while (climb.tick < 10) ASSERT_NO_FATAL_FAILURE(climb.Play());
  std::vector<Archive::Entry> listing;
  const std::string bytes = climb.Bytes(&listing);
  // Sets the last byte of the first value that has the path.
  const auto load_with = [&](std::string_view path, char byte) {
    std::string damaged = bytes;
    const auto entry = std::ranges::find(listing, path, &Archive::Entry::path);
    if (entry == listing.end()) return std::string("no such path");
    damaged[entry->end - 1] = byte;
    return climb.Load(damaged);
  };
  using testing::HasSubstr;
  EXPECT_THAT(load_with("phase", 0), HasSubstr("state.damaged execution: "));
  EXPECT_THAT(load_with("events.size", 1), HasSubstr("too long"));
  EXPECT_THAT(load_with("events.kind", 99), HasSubstr("no valid kind"));
  EXPECT_THAT(load_with("execution.action.kind", 99), HasSubstr("execution.action.kind"));
  EXPECT_THAT(load_with("execution.trajectory.knots.progress", 0x40),
              HasSubstr("execution.trajectory"));
  EXPECT_THAT(load_with("claim.slot", 1), HasSubstr("execution.anchor"));
  EXPECT_THAT(load_with("profile.capsuleRadius.bits", -1), HasSubstr("capsuleRadius"));
  for (size_t size = 0; size < bytes.size(); size += 37)
    ASSERT_THAT(climb.Load(bytes.substr(0, size)), HasSubstr("state.damaged")) << size;
  EXPECT_EQ(climb.Load(bytes), "");
}

TEST(Persist, HashesTheStateThatActsWithoutAllocating) {
  LedgeClimb climb;
  while (climb.tick < 10) ASSERT_NO_FATAL_FAILURE(climb.Play());
  const int64_t allocations = AllocationsSoFar();
  const uint64_t hash = HashOf(climb.runtime);
  EXPECT_EQ(AllocationsSoFar(), allocations);
  climb.runtime.SetCapture(false);
  EXPECT_EQ(HashOf(climb.runtime), hash);

  const std::vector<std::function<void(Snapshot&)>> changes = {
      [](Snapshot& saved) { saved.activity.execution->warp.vertical += 0.1; },
      [](Snapshot& saved) { saved.activity.execution->hands_released = true; },
      [](Snapshot& saved) { saved.activity.execution->move.end_heading += 1; },
      [](Snapshot& saved) { saved.activity.previous_action = nullptr; },
      [](Snapshot& saved) { saved.locomotion->grounded_at = 1; },
      [](Snapshot& saved) { saved.locomotion->clips.clear(); }};
  std::set<uint64_t> hashes = {hash};
  for (const auto& change : changes) {
    Snapshot saved = climb.runtime.Save(climb.world);
    change(saved);
    ASSERT_TRUE(climb.runtime.Restore(saved, {climb.world, climb.graphs}).ok());
    EXPECT_TRUE(hashes.insert(HashOf(climb.runtime)).second) << "change " << hashes.size();
  }
}

}  // namespace
}  // namespace foothold::climbing
