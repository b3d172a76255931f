#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "foothold/climbing/codec/state_documents.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

using nlohmann::json;

// "code where" of the refusal, or "".
std::string Load(Runtime& runtime, const std::string& text, const RestoreTarget& target) {
  Result<Snapshot> snapshot = DecodeSnapshot(text);
  const Status status =
      snapshot.ok() ? runtime.Restore(*std::move(snapshot), target) : snapshot.error();
  return status.ok() ? "" : status.error().code + " " + status.error().where;
}

// A third of the way up a block, with an event undelivered.
struct MidMantle : Stage {
  MidMantle() {
    block = Block(1, 4, 1.4);
    EXPECT_EQ(Begin(), "");
    for (int i = 0; i < 16; ++i) EXPECT_EQ(TryStep(), "");
  }
  BodyHandle block;
};

// Takes out what the version could not have had.
json Downgraded(json document, int version) {
  document["schemaVersion"] = version;
  json& execution = document["execution"];
  for (const char* key : {"foothold", "previousActionId"}) document.erase(key);
  for (const char* key : {"obstacleDepth", "gapDistance", "clearanceHeight", "slopeRadians",
                          "curvature", "supportShapeTag", "supportMaterialId", "probeRecipe"}) {
    execution["candidate"].erase(key);
  }
  execution["action"]["schemaVersion"] = 3;
  if (version < 3) execution.erase("anchor");
  if (version < 2) document.erase("pendingEvents");
  if (version >= 1) return document;
  for (const char* key : {"terminalCode", "profile", "definitionGeneration", "nextExecutionId"})
    document.erase(key);
  for (const char* key : {"leftContactEmitted", "rightContactEmitted"}) execution.erase(key);
  document["phase"] = "traversing";
  return document;
}

TEST(Snapshot, HasTheFormatsKeysWithYUp) {
  const json document = json::parse(MidMantle().Saved());
  EXPECT_EQ(document["schemaId"], "evengine.climbing-runtime");
  EXPECT_EQ(document["schemaVersion"], 4);
  EXPECT_EQ(document["phase"], "climbing");
  EXPECT_EQ(document["nextExecutionId"], "2");
  EXPECT_EQ(document["profile"]["actions"][0]["id"], "grab");
  EXPECT_EQ(
      document["pendingEvents"],
      json::parse(
          R"([{"kind": "started", "actionId": "mantle", "tick": "0", "executionId": "1", "metadata": []}])"));
  EXPECT_EQ(document["execution"]["candidate"]["kind"], 1);
  EXPECT_GT(document["execution"]["feet"][1], 1);
  EXPECT_TRUE(json::parse(Stage().Saved()).at("execution").is_null());
}

TEST(Snapshot, EachOlderVersionMigratesAndGoesOnAsTheOriginalDoes) {
  for (int version = 0; version <= 3; ++version) {
    MidMantle original;
    Stage restored;
    restored.Block(1, 4, 1.4);
    restored.tick = original.tick;
    const json old = Downgraded(json::parse(original.Saved()), version);
    ASSERT_EQ(Load(restored.runtime, old.dump(), {restored.world}), "") << version;
    EXPECT_EQ(restored.Finish().size(), original.Finish().size());
    EXPECT_EQ(restored.feet(), original.feet());
    EXPECT_EQ(restored.events, version >= 2 ? original.events : "landed completed ");
    EXPECT_EQ(json::parse(restored.Saved())["nextExecutionId"], "2");

    json mislabelled = old;
    mislabelled["schemaVersion"] = version + 1;
    EXPECT_THAT(Load(restored.runtime, mislabelled.dump(), {restored.world}),
                testing::StartsWith("parse_error "));
  }
}

TEST(Snapshot, OneThatIsNewerDamagedOrStaleChangesNothing) {
  MidMantle stage;
  const json saved = json::parse(stage.Saved());
  stage.Run(3);
  const std::string before = stage.Saved();
  const auto refusal = [&](const char* pointer, const json& value) {
    json document = saved;
    document[json::json_pointer(pointer)] = value;
    std::string outcome = Load(stage.runtime, document.dump(), {stage.world});
    EXPECT_EQ(stage.Saved(), before);
    return outcome;
  };
  EXPECT_EQ(refusal("/schemaVersion", 5), "unknown_version schemaVersion");
  EXPECT_EQ(refusal("/schemaVersion", -1), "parse_error schemaVersion");
  EXPECT_EQ(refusal("/phase", "idle"), "invalid_argument execution");
  EXPECT_EQ(refusal("/phase", "hanging"), "invalid_argument phase");
  EXPECT_EQ(refusal("/definitionGeneration", "0"), "invalid_argument definitionGeneration");
  EXPECT_EQ(refusal("/nextExecutionId", "1"), "invalid_argument execution.executionId");
  EXPECT_EQ(refusal("/profile/skin", -1), "invalid_argument profile.skin");
  EXPECT_EQ(refusal("/execution/action/durationNs", 0),
            "invalid_argument execution.action.durationNs");
  EXPECT_EQ(refusal("/execution/trajectory/knots/1/progress", 2),
            "invalid_argument execution.trajectory");
  EXPECT_EQ(refusal("/execution/candidate/obstacle/body/generation", 2),
            "stale_handle execution.candidate");
  EXPECT_EQ(refusal("/pendingEvents/0/tick", "99"), "invalid_argument pendingEvents.0.tick");
  EXPECT_EQ(refusal("/pendingEvents", json(65, saved["pendingEvents"][0])),
            "invalid_argument pendingEvents");
  EXPECT_EQ(refusal("/foothold/body/velocity/0", 1e300), "invalid_argument foothold.body");
}

// The pointer of every member of an object in `document`, however deep.
void ListMembers(const json& document, const json::json_pointer& at,
                 std::vector<json::json_pointer>& members) {
  if (document[at].is_array() && !document[at].empty()) ListMembers(document, at / 0, members);
  if (!document[at].is_object()) return;
  for (const auto& member : document[at].items()) {
    members.push_back(at / member.key());
    ListMembers(document, at / member.key(), members);
  }
}

TEST(Snapshot, WithAnyOneKeyMissingIsReadOrRefused) {
  const json saved = json::parse(MidMantle().Saved());
  std::vector<json::json_pointer> members;
  ListMembers(saved, json::json_pointer(), members);
  std::vector<std::string> refused_at;
  for (const json::json_pointer& member : members) {
    json document = saved;
    document[member.parent_pointer()].erase(member.back());
    const Result<Snapshot> snapshot = DecodeSnapshot(document.dump());
    if (!snapshot.ok()) refused_at.push_back(snapshot.error().where);
  }
  EXPECT_THAT(refused_at, testing::IsSupersetOf({"execution.action", "execution.candidate"}));
}

TEST(Snapshot, FindsItsLinksByIdInARebuiltWorld) {
  MidMantle original;
  Stage rebuilt(ProfileOf({}));
  rebuilt.Box({{9, 9, 0}, {10, 10, 1}}, 5);
  const std::string text = original.Saved();
  const RestoreTarget by_id = {rebuilt.world, {}, Relink::kRebuiltWorld, /*resume_at=*/0};
  EXPECT_EQ(Load(rebuilt.runtime, text, by_id), "stale_handle execution.candidate");
  rebuilt.Box({{1, -2, 0}, {4, 2, 1.4}}, 1);
  EXPECT_EQ(Load(rebuilt.runtime, text, {rebuilt.world}), "stale_handle execution.candidate")
      << "its handle is another body's";
  ASSERT_EQ(Load(rebuilt.runtime, text, by_id), "");
  EXPECT_EQ(rebuilt.Finish().size(), original.Finish().size());
  EXPECT_EQ(rebuilt.feet(), original.feet());
  EXPECT_EQ(rebuilt.events, original.events);
}

TEST(Snapshot, MovesALiveClaimOnceAndEvictsNobody) {
  Stage first(BuiltInProfile());
  const std::vector graphs = {*AnchorGraph::Bind(GraphOf({LedgeNode("a", {0, -1, 1.5})}),
                                                 first.world,
                                                 first.Box({{-1, 0.6, 0}, {1, 2.6, 3}}))};
  const RestoreTarget target = {first.world, graphs};
  ASSERT_TRUE(
      first.runtime.BeginAtAnchor(first.context(), graphs[0]->Node("a"), 1, "node_grab").ok());
  first.Finish();
  const std::string text = first.Saved();
  json old = json::parse(text);
  old["schemaVersion"] = 2;
  EXPECT_EQ(Load(first.runtime, old.dump(), target), "parse_error execution.anchor");

  auto second = std::make_unique<Runtime>(Shared({}));
  ASSERT_EQ(Load(*second, text, target), "");
  first.Step();
  EXPECT_EQ(first.code(), "climbing.anchor.stale");
  EXPECT_EQ(graphs[0]->reservation_count(), 1);
  Runtime third(Shared({}));
  EXPECT_EQ(Load(third, text, target), "conflict execution.anchor");

  const std::string later = Encode(second->Save(first.world));
  second.reset();
  Claim stranger;
  ASSERT_TRUE(graphs[0]->Reserve(graphs[0]->Node("a"), {9, 9}, stranger).ok());
  EXPECT_EQ(Load(third, later, target), "conflict execution.anchor");
  stranger = {};
  ASSERT_EQ(Load(third, later, target), "");
  EXPECT_EQ(third.anchor().node().id, "a");
}

}  // namespace
}  // namespace foothold::climbing
