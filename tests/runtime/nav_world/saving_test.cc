#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "foothold/climbing/bake.h"
#include "runtime/nav_world/save_document.h"
#include "tests/runtime/nav_world/level.h"

namespace foothold::nav {
namespace {

using Resumption = NavWorld::Resumption;

// A roof 4 m up, with a ladder to it. Each one has its own world and graph, as after a restart.
struct Rooftop : Level {
  explicit Rooftop(double ladder_y = 0.25, bool with_ladder = true) {
    const BodyHandle house = world.AddBox({{10, 0, 0}, {20, 10, 4}});
    // The rungs are placed from the middle of the house.
    const climbing::LadderSource ladder = {.id = "ladder",
                                           .bottom_center = {-5, ladder_y, -1.7},
                                           .normal = {-1, 0, 0},
                                           .rung_count = 13};
    const climbing::BakeRequest request = {"ladder", "house", {}, {}, {ladder}};
    graph = *climbing::AnchorGraph::Bind(climbing::Bake(request)->graph, world, house);
    LetClimb();
    definition.grid = {40, 20, 0.5};
    if (with_ladder) definition.anchor_graphs = {graph};
    Start();
  }

  std::shared_ptr<climbing::AnchorGraph> graph;
};

TEST(NavWorldSave, GoesOnExactlyFromAnyTickOfAClimb) {
  Rooftop original;
  const std::array agents = {original.Send({7, 4, 0}, {13, 4, 4}),
                             original.Send({7, 6, 0}, {13, 6, 4})};
  int on_ladder = 0;
  while (original.status(agents[0]).activity != Activity::kArrived ||
         original.status(agents[1]).activity != Activity::kArrived) {
    ASSERT_LT(original.navigation->ticks(), 3000);
    Rooftop loaded;
    ASSERT_EQ(*loaded.navigation->Load(*original.navigation->Save()), Resumption::kExact);
    EXPECT_EQ(loaded.graph->reservation_count(), original.graph->reservation_count());
    on_ladder += loaded.graph->reservation_count() > 0 ? 1 : 0;
    original.Step(23);
    loaded.Step(23);
    for (const AgentHandle agent : agents) ASSERT_EQ(loaded.status(agent), original.status(agent));
  }
  EXPECT_GT(on_ladder, 5);
}

TEST(NavWorldSave, IsNotExactIfALadderHasMovedOrIsYetToBeSurveyed) {
  Rooftop original(0.25, /*with_ladder=*/false);
  const AgentHandle agent = original.Send({7, 4, 0}, {13, 4, 4});
  ASSERT_TRUE(original.StepUntil(agent, Activity::kNoPath));
  ASSERT_TRUE(original.navigation->AddAnchorGraph(original.graph).ok());
  Rooftop early;
  EXPECT_EQ(*early.navigation->Load(*original.navigation->Save()), Resumption::kReplanned);
  EXPECT_TRUE(early.StepUntil(agent, Activity::kArrived));

  original.Step(10);
  EXPECT_EQ(*Rooftop().navigation->Load(*original.navigation->Save()), Resumption::kExact);
  Rooftop moved(3.25);
  EXPECT_EQ(*moved.navigation->Load(*original.navigation->Save()), Resumption::kReplanned);
  EXPECT_TRUE(moved.StepUntil(agent, Activity::kArrived));
}

TEST(NavWorldSave, RemovingAClimberFreesItsRung) {
  Rooftop level;
  const AgentHandle agent = level.Send({7, 5, 0}, {13, 5, 4});
  for (int tick = 0; tick < 1000 && level.status(agent).feet.z < 1; ++tick) level.Step();
  ASSERT_EQ(level.graph->reservation_count(), 1);
  ASSERT_TRUE(level.navigation->RemoveAgent(agent).ok());
  EXPECT_EQ(level.graph->reservation_count(), 0);
}

// One agent with each kind of order, and a free slot.
void Populate(Level& level) {
  NavWorld& navigation = level.Start();
  const AgentHandle walker = level.Send({1, 1, 0}, {19, 1, 0});
  const AgentHandle removed = level.Send({1, 3, 0}, {19, 3, 0});
  const AgentHandle chaser = *navigation.AddAgent({.feet = {1, 5, 0}});
  const AgentHandle guided = *navigation.AddAgent({.feet = {1, 7, 0}});
  const AgentHandle player = *navigation.AddAgent({.feet = {1, 9, 0}});
  EXPECT_TRUE(navigation.Chase(chaser, walker).ok() && navigation.SetSteered(player).ok() &&
              navigation.SetPath(guided, std::vector<Vec3>{{5, 7, 0}, {5, 9, 0}}).ok() &&
              navigation.RemoveAgent(removed).ok() && navigation.SetCost({{1, 1}, {2, 2}}, 3).ok());
  level.Step(30);
}

void ExpectPopulated(Level& level) {
  NavWorld& navigation = *level.navigation;
  EXPECT_EQ(navigation.ticks(), 30);
  EXPECT_EQ(navigation.cost({2, 2}), 3);
  ASSERT_THAT(navigation.agents(),
              testing::ElementsAre(AgentHandle{1, 0, 1}, AgentHandle{1, 2, 3}, AgentHandle{1, 3, 4},
                                   AgentHandle{1, 4, 5}));
  EXPECT_NEAR(level.status({1, 3, 4}).feet.x, 1.95, 0.01);
  EXPECT_EQ(level.status({1, 4, 5}).activity, Activity::kSteered);
  EXPECT_EQ(*navigation.AddAgent({.feet = {19, 9, 0}}), (AgentHandle{1, 1, 6}));
  for (const AgentHandle agent : {AgentHandle{1, 0, 1}, {1, 2, 3}, {1, 3, 4}})
    EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
  EXPECT_LT(Distance(level.status({1, 3, 4}).feet, {5, 9, 0}), 0.11);
}

TEST(NavWorldSave, KeepsOrdersWhenTheWorldOrTheDefinitionHasChanged) {
  Level original;
  Populate(original);
  const std::string document = *original.navigation->Save();

  Level same;
  EXPECT_EQ(*same.Start().Load(document), Resumption::kExact);
  ExpectPopulated(same);
  Level walled;
  walled.Start();
  walled.AddWall();  // After the NavWorld was made, as a game restores its world.
  EXPECT_EQ(*walled.navigation->Load(document), Resumption::kReplanned);
  ExpectPopulated(walled);
  Level muddy;
  muddy.definition.costs.assign(muddy.definition.grid.size(), 2);
  EXPECT_EQ(*muddy.Start().Load(document), Resumption::kReplanned);
  EXPECT_EQ(muddy.navigation->cost({3, 2}), 2);
  ExpectPopulated(muddy);
  Level faster;
  faster.definition.profiles[0].speed = 3;
  EXPECT_EQ(*faster.Start().Load(document), Resumption::kReplanned);
  ExpectPopulated(faster);
}

TEST(NavWorldSave, ADocumentOfEachVersionLoads) {
  const auto file_of = [](uint32_t version) {
    return "tests/runtime/nav_world/formats/version_" + std::to_string(version) + ".navworld";
  };
  if (std::getenv("FOOTHOLD_WRITE_SAVE") != nullptr) {
    Level level;
    Populate(level);
    SaveDocument document = *SaveDocument::Decode(*level.navigation->Save());
    document.fingerprint = 0;  // As any other build sees it.
    document.exact_state = "another build's";
    std::ofstream(file_of(kSaveVersion), std::ios::binary) << document.Encode();
  }
  for (uint32_t version = 1; version <= kSaveVersion; ++version) {
    std::ostringstream bytes;
    bytes << std::ifstream(file_of(version), std::ios::binary).rdbuf();
    Level level;
    EXPECT_EQ(*level.Start().Load(bytes.view()), Resumption::kReplanned);
    ExpectPopulated(level);
  }
}

TEST(NavWorldSave, RefusesADocumentThatIsCutOrForAnotherNavWorld) {
  Level original;
  original.definition.profiles.emplace_back();
  ASSERT_TRUE(original.Start().AddAgent({.profile = 1}).ok());
  const std::string document = *original.navigation->Save();
  Level level;
  NavWorld& navigation = level.Start();
  for (size_t size = 0; size < document.size(); size += 7)
    ASSERT_EQ(Told(navigation.Load(document.substr(0, size))), "save.damaged at ");
  EXPECT_EQ(Told(navigation.Load(document)), "save.mismatch at profiles");
  level.definition.id = 2;
  EXPECT_EQ(Told(level.Start().Load(document)), "save.mismatch at id");
  ++level.definition.grid.rows;
  EXPECT_EQ(Told(level.Start().Load(document)), "save.mismatch at grid");

  std::string newer = document;
  ++newer[newer.find("\x1a\n") + 2];
  EXPECT_EQ(Told(level.navigation->Load(newer)), "save.newer at ");
}

}  // namespace
}  // namespace foothold::nav
