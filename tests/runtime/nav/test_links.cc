#include "tests/runtime/nav/test_links.h"

#include <algorithm>

#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"

namespace foothold::nav {

Link LinkBetween(const NavMap& map, Location from, Location to, double cost, ProfileId profile,
                 uint64_t generation) {
  const Vec3 start = map.StandingPoint(0, from);
  const Vec3 end = map.StandingPoint(0, to);
  const double top = std::max(start.z, end.z);
  return {.ref = {Hasher().Add(profile, start, end).value(), generation},
          .profile = profile,
          .from = from,
          .to = to,
          .cost = cost,
          .course = {start, WithZ(start.xy(), top), WithZ(end.xy(), top), end}};
}

bool FakeDriver::Begin(AgentId agent, Tick /*now*/, const Link& link) {
  const auto is_on_it = [&](const Ride& ride) {
    return !ride.left.empty() && !link.recipe.empty() && ride.ladder == link.recipe;
  };
  if (std::ranges::any_of(rides_, is_on_it)) return false;
  rides_.resize(std::max<size_t>(rides_.size(), agent + 1));
  rides_[agent] = {{link.course.rbegin(), link.course.rend()}, link.recipe};
  admitted_.push_back(agent);
  return true;
}

LinkDriver::Progress FakeDriver::Step(AgentId agent, Tick /*now*/, MoverState& body) {
  Ride& ride = rides_.at(agent);
  body = {.feet = body.feet};
  if (ride.shaken) {
    ride = {};
    return Progress::kFailed;
  }
  if (Distance(body.feet, ride.left.back()) > kStep) {
    body.feet += Normalized(ride.left.back() - body.feet) * kStep;
    return Progress::kUnderWay;
  }
  body.feet = ride.left.back();
  ride.left.pop_back();
  body.grounded = ride.left.empty();
  return ride.left.empty() ? Progress::kCrossed : Progress::kUnderWay;
}

Terrace::Terrace(const Settings& settings, const std::string& strategy, std::string_view planner)
    : map({40, 20, 0.5}, {{}, {.body = {.radius = 0.45}}}),
      editor(map),
      navigator(map, world, settings,
                StrategyRegistry().Find(strategy)->Make(map, settings.tick_seconds),
                *MakePlanner(planner)) {
  world.AddBody(GroundShape{});
  world.AddBox({{10, 0, 0}, {20, 10, 2}});
  Surveyor(world, editor).SurveyAll();
  world.ClearChanges();
  editor.Begin();
  navigator.SetLinkDriver(driver);
}

Link Terrace::Ladder(int row, bool up, uint64_t generation, ProfileId profile) const {
  const Location foot = {{18, row}};
  const Location head = {{21, row}};
  Link link = LinkBetween(map, up ? foot : head, up ? head : foot, 3, profile, generation);
  link.recipe = "ladder " + std::to_string(row);
  return link;
}

void Terrace::AddLadder(int row) {
  for (const bool up : {true, false}) editor.SetLink(Ladder(row, up));
}

AgentId Terrace::Send(const Vec3& start, const Vec3& goal) {
  const AgentId id = navigator.AddAgent(0, start);
  navigator.SetGoal(id, goal);
  return id;
}

std::span<const CellChange> Terrace::UpdateMap() {
  Surveyor(world, editor).SurveyChanges();
  world.ClearChanges();
  return editor.Commit();
}

bool Terrace::AllArrived() const {
  for (AgentId id = 0; id < navigator.roster().size(); ++id) {
    if (agent(id).travelling()) return false;
  }
  return true;
}

}  // namespace foothold::nav
