#include "foothold/climbing/bake.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "foothold/climbing/codec/documents.h"
#include "runtime/core/random.h"
#include "tests/support/files.h"

namespace foothold::climbing {
namespace {

using testing::ElementsAre;

BakeRequest RequestFor(std::vector<LedgeSource> ledges, std::vector<LadderSource> ladders = {}) {
  return {"graph", "g1", {0.5F, 1.5F, 0.25F, 1}, std::move(ledges), std::move(ladders)};
}

std::vector<std::string> NodeLines(const GraphDefinition& graph) {
  std::vector<std::string> lines;
  for (const AnchorNode& node : graph.nodes) {
    lines.push_back(std::format("{} {}", node.id, NameOf(node.kind)));
    for (const std::string& tag : node.tags) lines.back() += " #" + tag;
  }
  return lines;
}

std::vector<std::string> EdgeLines(const GraphDefinition& graph) {
  std::vector<std::string> lines;
  lines.reserve(graph.edges.size());
  for (const AnchorEdge& edge : graph.edges)
    lines.push_back(std::format("{} {} {} {}", edge.from, edge.bidirectional ? "<>" : ">", edge.to,
                                NameOf(edge.kind)));
  return lines;
}

TEST(Bake, HashesTheFormatsWorkedExample) {
  const BakedGraph baked = *Bake(RequestFor({{"a", {{0, 0, 2}, {1, 0, 2}}}}));
  EXPECT_EQ(baked.graph.build_settings_hash, "fnv1a64:0edc3268fbdb95a4");
  EXPECT_EQ(baked.graph.id + " " + baked.graph.source_geometry_content_id, "graph g1");
}

TEST(Bake, HashesLaddersNormalsAndTags) {
  // Worked out by a separate script, from the format's rule.
  const auto hash_of = [](const char* file) {
    return Bake(*DecodeBakeRequest(Contents(file)))->graph.build_settings_hash;
  };
  EXPECT_EQ(hash_of("fuzz/corpus/bake_request/balcony.json"), "fnv1a64:d99a199e577acb3d");
  EXPECT_EQ(hash_of("fuzz/corpus/bake_request/pillar.json"), "fnv1a64:86e4152440090c32");
}

TEST(Bake, MakesANodeOfEachPointOfALedge) {
  const BakedGraph baked = *Bake(RequestFor(
      {{.id = "a", .points = {{0, 0, 2}, {1, 0.5, 2}}, .normal = {0, -4, 0}, .tags = {"t"}}}));
  EXPECT_THAT(NodeLines(baked.graph), ElementsAre("a.0 ledge #t", "a.1 ledge #t"));
  EXPECT_THAT(EdgeLines(baked.graph), ElementsAre("a.0 <> a.1 shimmy"));
  EXPECT_EQ(
      baked.graph.nodes[1].grip,
      (Grip{{1, 0.5, 2}, {0, -1, 0}, {1, 0, 0}, {0.75, 0.5, 2}, {1.25, 0.5, 2}, {1, 0.5, 0.5}}));
  EXPECT_EQ(baked.ledge_node_count, 2);
  EXPECT_TRUE(baked.warnings.empty());
}

TEST(Bake, WarnsOfALedgeThatCrossesTheHands) {
  const BakedGraph baked =
      *Bake(RequestFor({{.id = "a", .points = {{1, 0, 2}, {0, 0, 2}}, .normal = {0, -1, 0}}}));
  EXPECT_EQ(baked.graph.nodes[0].grip.tangent, (Vec3{-1, 0, 0}));
  ASSERT_EQ(baked.warnings.size(), 1);
  EXPECT_EQ(baked.warnings[0].where, "ledges.0.points");
}

TEST(Bake, MakesRungsAndTwoEndsOfALadder) {
  BakeRequest request =
      RequestFor({}, {{"l", {1, 0, 1}, {0, 0, 2}, {0, -3, 0}, 0.5F, 1, 2, {"ladder", "z"}}});
  request.settings.slots = 3;
  const BakedGraph baked = *Bake(request);
  EXPECT_THAT(NodeLines(baked.graph),
              ElementsAre("l.dismount ledge #ladder #ladder_dismount #z",
                          "l.mount ledge #ladder #ladder_mount #z",
                          "l.rung.0 ladder_rung #ladder #z", "l.rung.1 ladder_rung #ladder #z"));
  EXPECT_THAT(EdgeLines(baked.graph),
              ElementsAre("l.mount > l.rung.0 mount", "l.rung.0 <> l.rung.1 climb",
                          "l.rung.1 > l.dismount dismount"));
  const std::vector<AnchorNode>& nodes = baked.graph.nodes;
  EXPECT_EQ(nodes[0].grip.position, (Vec3{1, -0.25, 1.75}));
  EXPECT_EQ(nodes[1].grip, (Grip{{1, -0.25, 1},
                                 {0, -1, 0},
                                 {1, 0, 0},
                                 {0.75, -0.25, 1},
                                 {1.25, -0.25, 1},
                                 {1, -0.25, -0.5}}));
  EXPECT_EQ(nodes[3].grip,
            (Grip{{1, 0, 1.5}, {0, -1, 0}, {1, 0, 0}, {0.5, 0, 1.5}, {1.5, 0, 1.5}, {1, 0, 0.5}}));
  EXPECT_EQ(nodes[3].slots, 3);
  EXPECT_EQ(baked.ladder_node_count, 2);
}

TEST(Bake, LabelsCornersAndTheEdgesIntoThem) {
  const BakedGraph baked =
      *Bake(*DecodeBakeRequest(Contents("fuzz/corpus/bake_request/balcony.json")));
  EXPECT_THAT(NodeLines(baked.graph),
              testing::IsSupersetOf({"rim.0 ledge #stone", "rim.1 corner_inner #stone",
                                     "rim.2 corner_outer #stone", "rim.3 ledge #stone"}));
  EXPECT_THAT(EdgeLines(baked.graph),
              testing::IsSupersetOf(
                  {"rim.0 <> rim.1 corner", "rim.1 <> rim.2 corner", "rim.2 <> rim.3 shimmy"}));
}

TEST(Bake, ASlightBendIsNoCorner) {
  const auto kind = [](double offset) {
    return Bake(RequestFor({{"a", {{0, 0, 0}, {1, 0, 0}, {2, offset, 0}}, {0, -1, 0}}}))
        ->graph.nodes[1]
        .kind;
  };
  EXPECT_EQ(kind(0.049), NodeKind::kLedge);
  EXPECT_EQ(kind(0.051), NodeKind::kCornerOuter);
  EXPECT_EQ(kind(-0.051), NodeKind::kCornerInner);
}

RC_GTEST_PROP(Bake, APillarHasOuterCornersAndARoomInnerOnesInAnyOrder,
              (uint64_t seed, bool is_room)) {
  RandomStream random(seed, "polygon");
  const int sides = random.Between(3, 12);
  const double start = random.Uniform(0, 7);
  const double step = (random.Chance(0.5) ? 2 : -2) * std::numbers::pi / sides;
  // A corner's normal need not lie half way between those of its walls.
  const double skew = random.Uniform(-0.3, 0.3) * step;
  LedgeSource ledge = {.id = "a", .closed = true};
  for (int i = 0; i < sides; ++i) {
    const double angle = start + step * i;
    ledge.points.push_back({3 * std::cos(angle), 3 * std::sin(angle), 2});
    ledge.normals.push_back(Vec3{std::cos(angle + skew), std::sin(angle + skew), 0} *
                            (is_room ? -1 : 1));
  }
  const BakedGraph baked = *Bake(RequestFor({ledge}));
  RC_ASSERT(std::ssize(baked.graph.edges) == sides);
  for (const AnchorNode& node : baked.graph.nodes)
    RC_ASSERT(node.kind == (is_room ? NodeKind::kCornerInner : NodeKind::kCornerOuter));
}

RC_GTEST_PROP(Bake, TheOrderOfSourcesAndTagsMakesNoDifference, (uint64_t seed)) {
  RandomStream random(seed, "order");
  BakeRequest request = RequestFor({});
  for (const std::string id : {"a", "a.1", "b", "c"}) {
    request.ledges.push_back(
        {.id = id, .points = {{}, {random.Uniform(1, 2), 0, 0}}, .tags = {"x", "y", "z"}});
    request.ladders.push_back(
        {.id = "l" + id, .rung_count = random.Between(2, 12), .tags = {"x", "y"}});
  }
  const GraphDefinition first = Bake(request)->graph;
  random.Shuffle(request.ledges);
  random.Shuffle(request.ladders);
  random.Shuffle(request.ledges[0].tags);
  random.Shuffle(request.ladders[0].tags);
  RC_ASSERT(Bake(request)->graph == first);
}

TEST(Bake, NamesTheSourceThatMakesTooManyNodes) {
  BakeRequest request = RequestFor({});
  for (const char* id : {"a", "b", "c", "d"})
    request.ladders.push_back({.id = id, .rung_count = 1022});
  EXPECT_EQ(Bake(request)->graph.nodes.size(), 4096);
  request.ladders[0].rung_count = 1023;
  EXPECT_EQ(Bake(request).error().ToString(),
            "ladders.3: would give the graph more than 4096 nodes");
}

}  // namespace
}  // namespace foothold::climbing
