// The smallest program: an agent sets out across a floor, a box is put in its way, and it goes
// round.
#include <foothold/navigation.h>

#include <cstdio>

namespace nav = foothold::nav;

// NOLINTNEXTLINE(bugprone-exception-escape): only `*` on a failed Result throws.
int main() {
  foothold::ShapeWorld world;  // Or your own CollisionWorld.
  world.AddBody(foothold::GroundShape{});

  foothold::Result<nav::NavWorld> navigation = nav::NavWorld::Create(
      {.world = &world, .grid = {.columns = 40, .rows = 20, .cell_size = 0.5}});
  if (!navigation.ok()) {
    std::puts(navigation.error().ToString().c_str());
    return 1;
  }
  const nav::AgentHandle agent = *navigation->AddAgent({.feet = {1, 5, 0}});
  if (!navigation->GoTo(agent, {19, 5, 0}).ok()) return 1;

  for (int tick = 0; tick < 1000; ++tick) {
    if (tick == 60) world.AddBox({{9, 3, 0}, {10, 7, 2}});
    for (const nav::Event& event : navigation->Step()) {
      if (event.kind == nav::Event::Kind::kPathReplaced) std::printf("New path at tick %d\n", tick);
      if (event.kind == nav::Event::Kind::kArrived) std::printf("Arrived at tick %d\n", tick);
    }
    world.ClearChanges();
  }
}
