#include "sim/inspect/inspect_level.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <memory>
#include <utility>

#include "reports/format/text.h"
#include "reports/inspect/level_output.h"
#include "runtime/core/spelling.h"
#include "sim/inspect/body_recorder.h"
#include "sim/inspect/drawing.h"
#include "sim/inspect/profile_survey.h"

namespace foothold::sim {
namespace {

using reports::Model;

// Of each profile: the agents that are listed, and those of them whose lack of a path is explained.
constexpr size_t kMostAgentsListed = 200;
constexpr size_t kMostAgentsExplained = 8;
constexpr int64_t kMostTrianglesDrawn = 3'000'000;

Result<std::vector<std::string>> ProfilesToInspect(const Simulation& simulation,
                                                   const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  for (const v1::Profile& profile : simulation.scenario().spec.profiles())
    names.push_back(profile.name());
  const bool has_agents = simulation.navigator().roster().size() > 0;
  if (names.empty() ||
      (has_agents && std::ranges::count(simulation.world().profiles().names(), "") > 0))
    names.emplace_back();
  std::vector<std::string> labels;
  std::ranges::transform(names, std::back_inserter(labels), ProfileLabel);
  for (const std::string& label : wanted) {
    if (std::ranges::count(labels, label) == 0)
      return Error{
          "usage", "--profile",
          std::format("the scenario has no profile '{}' {}", label, Alternatives(label, labels))};
  }
  std::erase_if(names, [&](const std::string& name) {
    return !wanted.empty() && std::ranges::count(wanted, ProfileLabel(name)) == 0;
  });
  return names;
}

Status RunThrough(Tick tick, Simulation& simulation) {
  while (!simulation.finished() && simulation.ticks() <= tick) simulation.Step();
  if (simulation.ticks() > tick) return {};
  return Error{
      "usage", "--tick",
      simulation.failure()
          ? std::format("the run fails at tick {}: {}", simulation.ticks(), *simulation.failure())
          : std::format("the run has ticks 0 to {}, not {}", simulation.ticks() - 1, tick)};
}

// The line that the feet follow.
std::vector<Vec3> CourseOf(const nav::Route& route, const nav::NavMap& map) {
  std::vector<Vec3> course;
  for (const nav::Waypoint& stop : route) {
    const nav::Link* link = stop.travel == nav::Travel::kLink && !course.empty()
                                ? map.FindLink(course.back(), stop.link)
                                : nullptr;
    if (link != nullptr)
      course.insert(course.end(), link->course.begin() + 1, link->course.end() - 1);
    course.push_back(stop.position);
  }
  return course;
}

void AddAgents(const Simulation& simulation, const std::string& profile, ProfileSurvey& survey,
               reports::LevelReport& report) {
  const nav::Roster& roster = simulation.navigator().roster();
  size_t count = 0;
  size_t explained = 0;
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    const nav::Agent& agent = roster[id];
    if (agent.intent == nav::Intent::kGone ||
        simulation.world().profiles().names()[agent.profile] != profile ||
        ++count > kMostAgentsListed)
      continue;
    reports::AgentReport& record =
        report.agents.emplace_back(simulation.scenario_agents().NameOf(id), survey.subject().name(),
                                   agent.body.feet, survey.RegionAt(agent.body.feet));
    if (!agent.travelling()) continue;
    record.goal = agent.goal;
    const nav::Journey& journey = roster.journeys()[id];
    const Result<nav::Route> route =
        agent.on_link() && journey.path
            ? journey.path->Between(journey.progress, kInfinity)
            : simulation.world().navigation().FindPath(agent.profile, agent.body.feet, agent.goal);
    if (route.ok()) record.path = CourseOf(*route, simulation.world().map());
    for (size_t i = 1; i < record.path.size(); ++i)
      record.path_length += Distance(record.path[i - 1], record.path[i]);
    if (!route.ok() && ++explained <= kMostAgentsExplained)
      record.obstruction = survey.WhatLiesBetween(agent.body.feet, agent.goal);
  }
  if (count > kMostAgentsListed) {
    report.notes.push_back(std::format("Of the {} agents of profile {}, the first {} are shown.",
                                       count, survey.subject().name(), kMostAgentsListed));
  }
}

void DrawAgent(const reports::AgentReport& agent, const MoverSettings& body,
               std::vector<Model::Item>& items) {
  std::string text = "It " + reports::AgentText(agent);
  if (agent.obstruction) text += " " + reports::Join(ObstructionLines(*agent.obstruction), " ");
  Model::Item item = {.layer = Model::Layer::kAgents,
                      .name = "Agent " + agent.name,
                      .text = text,
                      .colour = tint::kAgent};
  DrawShape({CapsuleShape{body.radius, body.height / 2 - body.radius},
             {agent.feet + Vec3{0, 0, body.height / 2}}},
            {}, item.geometry);
  items.push_back(item);
  if (!agent.goal) return;
  item.layer = Model::Layer::kPaths;
  item.name = "Path of " + agent.name;
  item.geometry = {};
  std::vector<Vec3> path = agent.path;
  for (Vec3& point : path) point.z += 0.08;
  item.geometry.AddLine(path);
  // A flag on the goal.
  const Vec3 goal = *agent.goal;
  item.geometry.AddLine(
      std::array{goal, goal + Vec3{0, 0, 0.9}, goal + Vec3{0.3, 0, 0.75}, goal + Vec3{0, 0, 0.6}});
  items.push_back(std::move(item));
}

void DrawProfile(const ProfileSurvey& survey, std::span<const reports::AgentReport> agents,
                 Model& model) {
  std::vector<Model::Item> items = DrawFloorsAndRefusals(survey);
  for (const reports::LinkRecord& link : survey.report().links) items.push_back(DrawLink(link));
  for (const reports::AgentReport& agent : agents)
    DrawAgent(agent, survey.subject().profile().body, items);
  for (Model::Item& item : items) {
    item.profile = static_cast<int>(model.profiles.size());
    model.items.push_back(std::move(item));
  }
  model.profiles.push_back(survey.subject().name());
}

Result<InspectedLevel> InspectRun(Simulation& simulation, const InspectOptions& options) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<std::string> profiles,
                            ProfilesToInspect(simulation, options.profiles));
  if (options.tick) FOOTHOLD_RETURN_IF_ERROR(RunThrough(*options.tick, simulation));
  const nav::Grid& grid = simulation.world().map().grid();
  InspectedLevel level = {{.scenario = simulation.scenario().spec.name(),
                           .ticks = simulation.ticks(),
                           .cell_size = grid.cell_size}};
  reports::LevelReport& report = level.report;
  if (options.draw) {
    const BodyRecorder bodies(simulation, kMostTrianglesDrawn, level.model);
    if (bodies.bodies_left_out() > 0) {
      report.notes.push_back(std::format("At most {} triangles are drawn. Bodies left out: {}.",
                                         kMostTrianglesDrawn, bodies.bodies_left_out()));
    }
  }
  for (const std::string& profile : profiles) {
    FOOTHOLD_RETURN_IF_ERROR(Subject::Check(simulation, profile));
    const Subject subject(simulation, profile);
    ProfileSurvey survey(subject);
    report.profiles.push_back(survey.report());
    const size_t first = report.agents.size();
    AddAgents(simulation, profile, survey, report);
    if (options.draw) DrawProfile(survey, std::span(report.agents).subspan(first), level.model);
  }
  return level;
}

}  // namespace

Result<InspectedLevel> InspectLevel(const scenarios::Scenario& scenario,
                                    const InspectOptions& options) {
  RunOptions run = RunOptions::Of(scenario.spec);
  run.seed = options.seed;
  run.scored = false;
  const Result<std::unique_ptr<Simulation>> whole = Simulation::Create(scenario, run);
  if (whole.ok()) return InspectRun(**whole, options);
  if (whole.error().code != kDoesNotFit || options.tick) return whole.error();

  scenarios::Scenario bare = scenario;
  bare.spec.clear_agents();
  bare.spec.clear_crowds();
  bare.spec.clear_events();
  bare.spec.clear_churn();
  bare.spec.clear_movers();
  bare.churn_replay = nullptr;
  bare.crowd_queries.clear();
  const Result<std::unique_ptr<Simulation>> empty = Simulation::Create(bare, run);
  if (!empty.ok()) return whole.error();
  FOOTHOLD_ASSIGN_OR_RETURN(InspectedLevel level, InspectRun(**empty, options));
  level.report.notes.push_back(
      "The scenario cannot run, so its agents are left out: " + whole.error().ToString() + ".");
  return level;
}

std::optional<reports::Obstruction> WhyStranded(const Simulation& simulation, nav::AgentId agent) {
  const nav::Agent& stranded = simulation.navigator().roster()[agent];
  if (stranded.path.failure() == nullptr || !stranded.travelling()) return std::nullopt;
  const Subject subject(simulation, simulation.world().profiles().names()[stranded.profile]);
  reports::Obstruction found =
      ProfileSurvey(subject).WhatLiesBetween(stranded.body.feet, stranded.goal);
  std::vector<nav::Cell> misbelieved;
  simulation.world().believed_map().ListCellsThatDiffer(simulation.world().map(), misbelieved);
  if (!misbelieved.empty()) {
    found.summary = std::format("The believed map is wrong in {}. As for the true map: {}",
                                reports::Counted(std::ssize(misbelieved), "cell"), found.summary);
  }
  return found;
}

}  // namespace foothold::sim
