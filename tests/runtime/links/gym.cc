#include "tests/runtime/links/gym.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <format>
#include <utility>

#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"
#include "runtime/nav/traffic/swept_path.h"

namespace foothold::links {
namespace {

nav::NavMap GymMap(double cell_size) {
  const int side = nav::Floor(12 / cell_size + 0.5);
  return {{side, side, cell_size}, {{}, {}}};
}

// Whether a body is within the room that solid agents leave for a link.
bool IsOnCourse(const nav::Link& link, const MoverSettings& body, const Vec3& feet) {
  constexpr double kSway = 0.03;
  nav::SweptPath way;
  way.AppendCourse(body, link.course);
  return std::ranges::any_of(way.legs(), [&](const nav::SweptLeg& swept) {
    const nav::Disc room = swept.At(swept.Nearest(feet.xy()));
    return Distance(room.centre, feet.xy()) <= kSway && feet.z >= room.bottom - body.step_height &&
           feet.z + body.height <= room.top + body.step_height;
  });
}

}  // namespace

Gym::Gym(const Options& options)
    : map(GymMap(options.cell_size)),
      editor(map),
      finder(world, editor, kTickSeconds),
      driver(map, *this, kTickSeconds),
      navigator(map, world, {.solid_agents = options.solid},
                nav::StrategyRegistry().Find("corridor")->Make(map, kTickSeconds),
                *nav::MakePlanner("astar")),
      stamina(options.stamina),
      options_(options) {
  world.AddBody(GroundShape{});
  world.ClearChanges();
  editor.Begin();
  navigator.SetLinkDriver(driver);
  Define(options.definitions);
}

void Gym::Define(const climbing::Profile& definitions) {
  options_.definitions = definitions;
  const climbing::Runtime model(*climbing::SharedProfile::Make(definitions));
  Abilities abilities(0, model, {.world = world, .stamina = this});
  abilities.cost_factor = options_.cost_factor;
  abilities.stamina = options_.stamina;
  finder.SetAbilities(std::move(abilities));
}

BodyHandle Gym::AddBox(const Aabb& box) {
  const PosedShape shape = BoxFilling(box);
  return world.AddBody({&shape, 1});
}

climbing::AnchorGraph& Gym::AddGraph(BodyHandle body, const climbing::GraphDefinition& graph) {
  return *(*std::ranges::find(graphs_, nullptr) = *climbing::AnchorGraph::Bind(graph, world, body));
}

std::span<const nav::CellChange> Gym::UpdateMap() {
  nav::Surveyor(world, editor).SurveyChanges();
  finder.Update(graphs_);
  world.ClearChanges();
  return editor.Commit();
}

void Gym::Step() { navigator.Update(now++, UpdateMap()); }

nav::AgentId Gym::Send(const Vec3& start, const Vec3& goal, nav::ProfileId profile) {
  const nav::AgentId id = navigator.AddAgent(profile, start);
  navigator.SetGoal(id, goal);
  return id;
}

std::string Gym::Trip(const Vec3& start, const Vec3& goal, nav::ProfileId profile) {
  const nav::AgentId id = Send(start, goal, profile);
  const int64_t failed = navigator.link_counts().failed;
  RunUntil([&] { return agent(id).arrived || agent(id).path.failure(); });
  EXPECT_EQ(navigator.link_counts().failed, failed);
  std::string told = agent(id).path.failure() ? "no path" : "stuck";
  if (agent(id).arrived) {
    told.clear();
    std::vector<std::string>& actions = actions_[id];
    actions.erase(std::unique(actions.begin(), actions.end()), actions.end());
    for (const std::string& action : actions) told += (told.empty() ? "" : " ") + action;
  }
  navigator.Remove(id);
  return told;
}

std::vector<nav::Link> Gym::Links() const {
  std::vector<nav::Link> links;
  map.grid().all().ForEach([&](nav::Cell cell) {
    for (const nav::SharedLink& link : map.LinksFrom(cell)) links.push_back(*link);
  });
  return links;
}

void Gym::ExpectEveryLinkToWork() {
  using enum nav::LinkDriver::Progress;
  constexpr nav::AgentId kTester = 1000;
  const nav::Profile& profile = map.profile(0);
  for (const nav::Link& link : Links()) {
    const Vec3 start = link.course.front();
    const Vec3 end = link.course.back();
    SCOPED_TRACE(std::format("from ({}, {}, {}) to ({}, {}, {})", start.x, start.y, start.z, end.x,
                             end.y, end.z));
    MoverState body = PlaceMover(world, profile.body, start);
    const Tick begun_at = now;
    ASSERT_TRUE(driver.Begin(kTester, now, link));
    auto progress = kUnderWay;
    bool on_course = true;
    while (progress == kUnderWay) {
      progress = driver.Step(kTester, now++, body);
      on_course = on_course && IsOnCourse(link, profile.body, body.feet);
    }
    ASSERT_EQ(progress, kCrossed) << NameOf(RuntimeOf(kTester).terminal_code());
    EXPECT_TRUE(on_course);
    EXPECT_LT(Distance(body.feet.xy(), end.xy()), 1e-6);
    EXPECT_EQ(map.Locate(0, body.feet), link.to);
    // Each step ends with its tick.
    EXPECT_NEAR(static_cast<double>(now - begun_at),
                link.cost / options_.cost_factor / profile.speed / kTickSeconds,
                static_cast<double>(LinkSteps::Decode(link.recipe)->steps.size()));
  }
}

climbing::Runtime& Gym::RuntimeOf(nav::AgentId agent) {
  if (!runtimes_.contains(agent))
    runtimes_.try_emplace(agent, *climbing::SharedProfile::Make(options_.definitions));
  return runtimes_.at(agent);
}

climbing::Context Gym::ContextOf(nav::AgentId /*agent*/, Tick tick) {
  return {.world = world, .tick = tick, .stamina = this};
}

void Gym::Animate(nav::AgentId agent, const climbing::Context& context) {
  using enum climbing::EventKind;
  climbing::Frame frame;
  ASSERT_TRUE(RuntimeOf(agent).Step(context, kTickSeconds, {}, frame).ok());
  for (const climbing::Event& event : RuntimeOf(agent).DrainEvents()) {
    if (event.kind() == kStarted || event.kind() == kAnchorTransitionStarted)
      actions_[agent].emplace_back(event.action_id());
  }
}

climbing::GraphDefinition Baked(std::vector<climbing::LedgeSource> ledges,
                                std::vector<climbing::LadderSource> ladders, int64_t slots) {
  return climbing::Bake({"graph", "test", {.slots = slots}, std::move(ledges), std::move(ladders)})
      ->graph;
}

}  // namespace foothold::links
