#include <gmock/gmock.h>

#include "runtime/geometry/shape_world.h"
#include "runtime/nav/invalidation/registry.h"
#include "runtime/nav/map/surveyor.h"
#include "runtime/nav/navigator.h"
#include "tests/support/files.h"

namespace foothold {
namespace {

TEST(Embedding, TheManualsExampleGoesRoundTheBox) {
  ShapeWorld world;  // Or your own CollisionWorld.
  world.AddBody(GroundShape{});

  nav::NavMap map({.columns = 40, .rows = 20, .cell_size = 0.5}, {nav::Profile{}});
  nav::MapEditor editor(map);
  nav::Surveyor surveyor(world, editor);
  surveyor.SurveyAll();
  editor.Begin();
  world.ClearChanges();

  const nav::Settings settings;
  nav::Navigator navigator(
      map, world, settings,
      nav::StrategyRegistry().Find("corridor")->Make(map, settings.tick_seconds),
      *nav::MakePlanner("astar"));
  const nav::AgentId agent = navigator.AddAgent(/*profile=*/0, {1, 5, 0});
  navigator.SetGoal(agent, {19, 5, 0});

  for (Tick tick = 0; tick < 1000; ++tick) {
    if (tick == 60) world.AddBox({{9, 3, 0}, {10, 7, 2}});
    surveyor.Learn(navigator.snags());
    surveyor.SurveyChanges();
    world.ClearChanges();
    navigator.Update(tick, editor.Commit());
  }

  EXPECT_TRUE(navigator.roster()[agent].arrived);
  EXPECT_EQ(navigator.scheduler().counts().replans, 1);
  EXPECT_EQ(navigator.guard_stops(), 0);
}

TEST(Embedding, TheManualShowsThatExample) {
  const auto squeezed = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  };
  const std::string manual = squeezed(Contents("docs/navigation.md"));
  const size_t begin = manual.find("ShapeWorld");
  EXPECT_THAT(squeezed(Contents("tests/runtime/nav/embedding_test.cc")),
              testing::HasSubstr(manual.substr(begin, manual.find("```", begin) - begin)));
}

}  // namespace
}  // namespace foothold
