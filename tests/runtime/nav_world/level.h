// A floor of 20 m by 10 m with a NavWorld on it, for tests.
#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_LEVEL_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_LEVEL_H_

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "foothold/navigation.h"

namespace foothold::nav {

using Activity = AgentStatus::Activity;
using Kind = Event::Kind;

struct Level {
  Level() { world.AddBody(GroundShape{}); }

  // Across the floor at x = 10, but for a gap from y = 7 to 9 that AddDoor() fills.
  void AddWall() {
    world.AddBox({{9.5, 0, 0}, {10.5, 7, 3}});
    world.AddBox({{9.5, 9, 0}, {10.5, 10, 3}});
  }
  BodyHandle AddDoor() { return world.AddBox({{9.5, 7, 0}, {10.5, 9, 3}}); }
  void LetClimb() {
    const auto climbs = *climbing::SharedProfile::Make(climbing::BuiltInProfile());
    definition.profiles = {{.body = MoverSettingsOf(*climbs, {})}};
    definition.climbers.emplace_back(0, climbs);
  }

  NavWorld& Start() {
    navigation = *NavWorld::Create(definition);
    world.ClearChanges();
    return *navigation;
  }
  AgentHandle Send(const Vec3& from, const Vec3& to, bool own_mover = false) {
    const AgentHandle agent = *navigation->AddAgent({.feet = from, .own_mover = own_mover});
    EXPECT_TRUE(navigation->GoTo(agent, to).ok());
    return agent;
  }
  void Step(int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (const Event& event : navigation->Step()) events.push_back(event);
      world.ClearChanges();
    }
  }
  bool StepUntil(AgentHandle agent, Activity activity, int most_ticks = 3000) {
    while (most_ticks-- > 0 && status(agent).activity != activity) Step();
    return status(agent).activity == activity;
  }

  AgentStatus status(AgentHandle agent) const { return *navigation->StatusOf(agent); }
  std::vector<Kind> KindsOf(AgentHandle agent) const {
    std::vector<Kind> kinds;
    for (const Event& event : events) {
      if (event.agent == agent) kinds.push_back(event.kind);
    }
    return kinds;
  }

  ShapeWorld world;
  NavWorldDefinition definition = {.world = &world, .grid = {80, 40, 0.25}};
  std::optional<NavWorld> navigation;
  std::vector<Event> events;
};

// "code at where", or "ok".
template <typename Answer>
std::string Told(const Answer& answer) {
  return answer.ok() ? "ok" : answer.error().code + " at " + answer.error().where;
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_LEVEL_H_
