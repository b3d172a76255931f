#include "foothold/climbing/anchor_graph.h"

#include <gmock/gmock.h>

#include <limits>
#include <numbers>

#include "foothold/climbing/overlay.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"
#include "tests/support/heap/allocations.h"

namespace foothold::climbing {
namespace {

using testing::ElementsAre;

Claim Reserved(const BoundGraph& wall, std::string_view node, uint64_t agent) {
  Claim claim;
  EXPECT_TRUE(wall->Reserve(wall->Node(node), {agent, 1}, claim).ok());
  return claim;
}

TEST(AnchorGraph, BindingRefusesABadGraphOrBody) {
  BoundGraph wall;
  const auto refusal = [&](const GraphDefinition& definition, BodyHandle body) {
    const Error error = AnchorGraph::Bind(definition, wall.world, body).error();
    return error.code + " " + error.where;
  };
  EXPECT_EQ(refusal(TwoLedges(), {}), "stale_handle ");
  GraphDefinition bad = TwoLedges();
  bad.edges[0].kind = EdgeKind{9};
  EXPECT_EQ(refusal(bad, wall.body), "invalid_argument edges.0.kind");
  bad.nodes[1].grip.feet.z = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(refusal(bad, wall.body), "invalid_argument nodes.1.feetSocket");
  bad.nodes[0].kind = NodeKind{7};
  EXPECT_EQ(refusal(bad, wall.body), "invalid_argument nodes.0.kind");
}

TEST(AnchorGraph, HoldsUpTo4096NodesAnd16384Edges) {
  GraphDefinition graph = GraphOf({});
  for (int i = 0; i < 4096; ++i) {
    graph.nodes.push_back(LedgeNode(std::to_string(i), {}));
    for (int step = 1; step <= 4; ++step)
      graph.edges.push_back({std::to_string(i), std::to_string((i + step) % 4096)});
  }
  EXPECT_TRUE(Canonical(graph).ok());
  graph.edges.push_back({"0", "9"});
  EXPECT_EQ(Canonical(graph).error().where, "edges");
  graph.nodes.push_back(LedgeNode("one more", {}));
  EXPECT_EQ(Canonical(graph).error().where, "nodes");
}

TEST(AnchorGraph, ResolvesOnAMovingTurningBody) {
  BoundGraph wall;
  wall.world.SetPose(wall.body, {{10, 20, 30}, Quat::FromYaw(std::numbers::pi / 2)});
  wall.world.SetVelocity(wall.body, {0, 0, 5}, {0, 0, 2});
  ResolvedNode node;
  ASSERT_TRUE(wall->Resolve(wall.world, wall->Node("b"), node).ok());
  EXPECT_LT(Distance(node.grip.position, {10, 21, 32}), 1e-12);
  EXPECT_LT(Distance(node.grip.normal, {1, 0, 0}), 1e-12);
  EXPECT_LT(Distance(node.grip.tangent, {0, 1, 0}), 1e-12);
  EXPECT_LT(Distance(node.grip.left_hand, {10, 20.75, 32}), 1e-12);
  EXPECT_LT(Distance(node.grip.right_hand, {10, 21.25, 32}), 1e-12);
  EXPECT_LT(Distance(node.grip.feet, {10, 21, 30.5}), 1e-12);
  EXPECT_LT(Distance(node.velocity, {-2, 0, 5}), 1e-12);
}

TEST(AnchorGraph, AReferenceNeverWorksOnAnotherGraph) {
  const BoundGraph wall;
  const auto twin = *AnchorGraph::Bind(TwoLedges(), wall.world, wall.body);
  Claim claim = Reserved(wall, "a", 1);
  Claim twins_claim;
  ASSERT_TRUE(twin->Reserve(twin->Node("a"), {1, 1}, twins_claim).ok());

  ResolvedNode resolved;
  AnchorRoute route;
  for (const NodeRef& foreign : {wall->Node("b"), NodeRef()}) {
    EXPECT_EQ(twin->Resolve(wall.world, foreign, resolved).category, Category::kStaleHandle);
    EXPECT_EQ(twin->Reserve(foreign, {2, 1}, claim).category, Category::kStaleHandle);
    EXPECT_EQ(twin->FindRoute({twin->Node("a"), foreign}, route).category, Category::kStaleHandle);
    EXPECT_EQ(twin->FreeSlots(foreign), 0);
  }
  EXPECT_EQ(twin->Release(claim).category, Category::kStaleHandle);
  EXPECT_TRUE(claim.good() && twins_claim.good());
}

TEST(AnchorGraph, ReferencesAndClaimsOutliveTheirGraph) {
  for (const bool destroyed : {false, true}) {
    BoundGraph wall;
    const Claim claim = Reserved(wall, "b", 1);
    EXPECT_EQ(claim.node().graph(), wall.graph);
    destroyed ? wall.graph.reset() : wall->Release();
    EXPECT_FALSE(claim.good());
    EXPECT_EQ(claim.node().graph(), nullptr);
    EXPECT_EQ(claim.Record().graph_name + "/" + claim.Record().node_id, "wall/b");
  }
}

TEST(AnchorGraph, AReleasedGraphRefusesEverything) {
  const BoundGraph wall;
  Claim claim = Reserved(wall, "b", 1);
  wall->Release();
  EXPECT_FALSE(wall->Node("a"));
  EXPECT_EQ(wall->reservation_count(), 0);
  EXPECT_EQ(wall->Reserve(claim.node(), {2, 1}, claim).category, Category::kStaleHandle);
  EXPECT_EQ(wall->Redeem(claim.Record(), Relink::kSameWorld, claim).category,
            Category::kStaleHandle);
  EXPECT_EQ(wall->Reload(TwoLedges()).error().code, "stale_handle");
  EXPECT_EQ(OverlayOf(*wall.graph, wall.world).error().code, "stale_handle");
}

TEST(AnchorGraph, ReadingANullReferenceOrClaimBreaksAnInvariant) {
  EXPECT_THROW(NodeRef().node(), InvariantViolation);
  EXPECT_THROW(Claim().Record(), InvariantViolation);
}

TEST(AnchorGraph, AnOccupantNeedsBothIds) {
  const BoundGraph wall;
  Claim claim;
  for (const Occupant nobody : {Occupant{0, 1}, {1, 0}, {0, 0}})
    EXPECT_EQ(wall->Reserve(wall->Node("a"), nobody, claim).category, Category::kInvalidArgument);
}

TEST(AnchorGraph, AFailedReloadLeavesTheGraphAndItsOccupants) {
  const BoundGraph wall;
  const Claim second = Reserved(wall, "a", 9);
  const Claim first = Reserved(wall, "b", 2);
  GraphDefinition next = TwoLedges();
  next.edges[0].to = "c";

  EXPECT_EQ(wall->Reload(next).error().where, "edges.0.to");
  EXPECT_EQ(wall->generation(), 1);
  EXPECT_EQ(wall->definition(), TwoLedges());
  EXPECT_TRUE(first.good() && second.good());

  next.nodes[1].id = "c";
  EXPECT_THAT(*wall->Reload(next), ElementsAre(Occupant{2, 1}, Occupant{9, 1}));
  EXPECT_EQ(wall->Node("c").generation(), 2);
  EXPECT_FALSE(first.good() || second.good() || wall->Node("b"));
}

TEST(AnchorGraph, ARecordFromAnotherProcessCannotTakeAClaimWithTheSameTicket) {
  const BoundGraph there;
  const BoundGraph here(TwoLedges(), 2);
  ASSERT_TRUE(there->Reload(TwoLedges()).ok());
  const ClaimRecord record = Reserved(there, "a", 1).Record();
  Claim local = Reserved(here, "a", 2);
  ASSERT_EQ(local.Record().ticket, record.ticket);

  Claim claim;
  EXPECT_EQ(here->Redeem(record, Relink::kSameWorld, claim).category, Category::kStaleHandle);
  EXPECT_EQ(here->Redeem(record, Relink::kRebuiltWorld, claim).category, Category::kConflict);
  const ClaimRecord local_record = local.Record();
  EXPECT_TRUE(here->Release(local).ok());
  EXPECT_TRUE(here->Redeem(record, Relink::kRebuiltWorld, claim).ok());
  // Redeeming the one has not used up the other.
  EXPECT_TRUE(here->Redeem(local_record, Relink::kSameWorld, claim).ok());
}

TEST(AnchorGraph, NoTicketIsIssuedAtOrBelowARedeemedOne) {
  const BoundGraph wall;
  ClaimRecord record = Reserved(wall, "a", 1).Record();
  record.ticket = 500;
  Claim claim;
  ASSERT_TRUE(wall->Redeem(record, Relink::kRebuiltWorld, claim).ok());
  EXPECT_GT(claim.Record().ticket, 500);
  EXPECT_GT(Reserved(wall, "b", 2).Record().ticket, claim.Record().ticket);
}

TEST(AnchorGraph, ASpoiltRecordChangesNothing) {
  const BoundGraph wall;
  const Claim holder = Reserved(wall, "a", 1);
  std::vector<ClaimRecord> records(9, holder.Record());
  records[0].graph_name = "other";
  records[1].graph_id = "other";
  records[2].node_id = "other";
  records[3].slot = -1;
  records[4].slot = 1;
  records[5].occupant.execution = 2;
  records[6].ticket = 0;
  records[7].ticket = 2;
  records[8].ticket = UINT64_MAX;
  for (const ClaimRecord& record : records) {
    Claim claim;
    EXPECT_FALSE(wall->Redeem(record, Relink::kRebuiltWorld, claim).ok());
    EXPECT_TRUE(holder.good() && !claim);
  }
}

std::string SavedBytes(const BoundGraph& wall) {
  Archive archive;
  wall->Persist(archive);
  return archive.bytes();
}

TEST(AnchorGraph, ACheckpointLeavesNoMark) {
  const BoundGraph wall;
  ASSERT_TRUE(wall->Reload(TwoLedges()).ok());
  Claim claim = Reserved(wall, "b", 1);
  const ClaimRecord used = claim.Record();
  ASSERT_TRUE(wall->Redeem(used, Relink::kSameWorld, claim).ok());
  const std::string bytes = SavedBytes(wall);

  const BoundGraph fresh;
  Archive archive(bytes);
  fresh->Persist(archive);
  ASSERT_TRUE(archive.Finish().ok());
  Claim restored;
  ASSERT_TRUE(fresh->Redeem(claim.Record(), Relink::kSameWorld, restored).ok());
  EXPECT_EQ(SavedBytes(fresh), bytes);

  Claim moved;
  EXPECT_EQ(fresh->Redeem(used, Relink::kSameWorld, moved).category, Category::kConflict);
  EXPECT_TRUE(fresh->Redeem(claim.Record(), Relink::kSameWorld, moved).ok());
  EXPECT_FALSE(restored.good());
}

TEST(AnchorGraph, TheTickPathAllocatesNothing) {
  const int64_t at_first = AllocationsSoFar();
  const BoundGraph wall;
  const int64_t warm = AllocationsSoFar();
  ASSERT_GT(warm, at_first);

  Claim claim;
  Claim other;
  ResolvedNode resolved;
  const NodeRef node = wall->Node("a");
  NodeRef next;
  next = wall->NodeAt(wall->ArcsFrom(node.index())[0].to);
  const bool as_expected =
      wall->Reserve(node, {1, 1}, claim).ok() && !wall->Reserve(node, {2, 1}, other).ok() &&
      wall->Reserve(next, {1, 1}, claim).ok() && claim.good() &&
      wall->Resolve(wall.world, claim.node(), resolved).ok() && wall->Release(claim).ok();
  EXPECT_EQ(AllocationsSoFar(), warm);
  EXPECT_TRUE(as_expected);
}

TEST(Overlay, OfABoundGraphIsInTheWorldAndShowsFreeSlots) {
  BoundGraph wall;
  wall.world.SetPose(wall.body, {{10, 0, 0}});
  const Claim claim = Reserved(wall, "b", 1);
  const Overlay overlay = *OverlayOf(*wall.graph, wall.world);
  EXPECT_EQ(overlay.nodes[1].grip.feet, (Vec3{11, 0, 0.5}));
  EXPECT_EQ(overlay.nodes[1].slots, 2);
  EXPECT_EQ(overlay.nodes[1].free_slots, 1);
  EXPECT_EQ(overlay.edges[0].from_position, (Vec3{10, 0, 2}));
  EXPECT_EQ(overlay.edges[0].to_position, (Vec3{11, 0, 2}));
}

}  // namespace
}  // namespace foothold::climbing
