// The embedding example of release 0.1, with the upgrade step of the changelog. An agent sets out
// across a floor. A box is put in its way, and it goes round.
#include <foothold/navigation.h>

#include <cstdio>

namespace nav = foothold::nav;

// NOLINTNEXTLINE(bugprone-exception-escape): only a broken invariant throws.
int main() {
  foothold::ShapeWorld world;  // Or your own CollisionWorld.
  world.AddBody(foothold::GroundShape{});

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

  double walked = 0;
  for (foothold::Tick tick = 0; tick < 1000 && !navigator.roster()[agent].arrived; ++tick) {
    if (tick == 60) world.AddBox({{9, 3, 0}, {10, 7, 2}});
    surveyor.SurveyChanges();
    world.ClearChanges();
    navigator.Update(tick, editor.Commit());
    walked += navigator.roster()[agent].stride.distance;
  }
  std::printf("%s after %.1f m\n", navigator.roster()[agent].arrived ? "Arrived" : "Stuck", walked);
}
