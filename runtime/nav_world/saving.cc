// NavWorld::Save() and Load().
#include <algorithm>
#include <utility>

#include "foothold/core/digest.h"
#include "foothold/navigation.h"
#include "runtime/core/substitute.h"
#include "runtime/nav_world/save_document.h"
#include "runtime/nav_world/state.h"
#include "runtime/nav_world/validation.h"

namespace foothold::nav {
namespace {

SavedAgent ToSaved(const Agent& agent, const Journey& journey) {
  SavedAgent saved = {.handle = agent.handle,
                      .profile = agent.profile,
                      .own_mover = agent.external.has_value(),
                      .feet = agent.feet(),
                      .heading_radians = agent.body.heading_radians,
                      .support = agent.body.support,
                      .intent = agent.arrived ? Intent::kRest : agent.intent,
                      .goal = agent.goal,
                      .quarry = agent.quarry};
  if (agent.link.crossing()) {
    // A given path begins at the end of the link.
    saved.feet = agent.intent == Intent::kGivenPath ? agent.origin() : agent.link.transit()->start;
  }
  saved.feet.z = std::clamp(saved.feet.z, -kFarthest, kFarthest);  // A fall may have no end.
  if (agent.intent == Intent::kGivenPath && agent.path.has_path() && agent.path.may_serve()) {
    for (const Waypoint& waypoint : journey.path->Between(journey.progress, kInfinity))
      saved.given_path.push_back(waypoint.position);
  }
  return saved;
}

// Only costs that the game has set are saved, so that an update of its level reaches old saves.
std::vector<MapTracker::CostEdit> CostsThatWereSet(const NavWorldDefinition& definition,
                                                   const NavMap& map) {
  std::vector<MapTracker::CostEdit> runs;
  map.grid().all().ForEach([&](Cell cell) {
    const double cost = map.cost(cell);
    if (cost == (definition.costs.empty() ? 1 : definition.costs[map.grid().Index(cell)])) return;
    if (runs.empty() || runs.back().cost != cost || runs.back().cells.max + Cell{1, 0} != cell)
      runs.push_back({{cell, cell}, cost});
    runs.back().cells.max = cell;
  });
  return runs;
}

void HashGraph(const CollisionWorld& world, const climbing::AnchorGraph* graph, Hasher& hasher) {
  if (graph == nullptr || graph->stale()) return;
  HashState(hasher.Add(graph->generation()),
            world.StateOf(graph->body()).value_or(BodyState{}).pose);
  for (const climbing::AnchorNode& node : graph->definition().nodes)
    hasher.Add(std::string_view(node.id), node.grip.position, node.grip.normal, node.slots);
  for (const climbing::AnchorEdge& edge : graph->definition().edges)
    hasher.Add(std::string_view(edge.from), std::string_view(edge.to), edge.kind);
}

// The exact state holds only the chunks of the map that have changed. The links of the others are
// found anew, and this digest shows whether they came out the same.
uint64_t DigestOfLinks(const NavMap& map) {
  Hasher hasher;
  map.grid().all().ForEach([&](Cell cell) {
    for (const SharedLink& link : map.LinksFrom(cell))
      hasher.Add(link->ref.id, link->ref.generation);
  });
  return hasher.value();
}

// A digest of everything that the exact state relies on and does not hold: the build, the
// definition, the world's floors, and the bodies that the agents stand on.
uint64_t FingerprintOf(const NavWorldDefinition& definition, const NavMap& map,
                       links::Graphs graphs, std::span<const SavedAgent> agents) {
  Hasher hasher;
  hasher.Add(std::string_view(RuntimeDigest()), DigestOfNumbers(definition),
             std::string_view(definition.planner), std::string_view(definition.strategy),
             definition.climber_host != nullptr);
  if (const std::optional<StrategyInfo>& custom = definition.custom_strategy) {
    hasher.Add(std::string_view(custom->name));
    for (const Parameter& parameter : custom->parameters) hasher.Add(parameter.value);
  }
  for (const links::Abilities& climber : definition.climbers) {
    Archive profile;  // A runtime saves its whole profile.
    climbing::Runtime(climber.definitions).Persist(profile, {*definition.world});
    hasher.Add(std::string_view(profile.bytes()));
  }
  for (const std::shared_ptr<climbing::AnchorGraph>& graph : graphs)
    HashGraph(*definition.world, graph.get(), hasher);
  for (const double cost : definition.costs) hasher.Add(cost);
  map.grid().all().ForEach([&](Cell cell) { map.column(cell).Hash(hasher); });
  for (const SavedAgent& agent : agents)
    HashState(hasher, definition.world->StateOf(agent.support).value_or(BodyState{}).pose);
  return hasher.value();
}

Status CheckFits(const SaveDocument& saved, const NavWorldDefinition& definition) {
  const auto mismatch = [](const char* where, std::string message) {
    return Error{"save.mismatch", where, std::move(message)};
  };
  const Grid& grid = definition.grid;
  if (saved.grid.columns != grid.columns || saved.grid.rows != grid.rows ||
      saved.grid.cell_size != grid.cell_size || saved.grid.origin != grid.origin) {
    return mismatch("grid", Substitute("the document is for {} x {} cells of {} m from ({}, {})",
                                       saved.grid.columns, saved.grid.rows, saved.grid.cell_size,
                                       saved.grid.origin.x, saved.grid.origin.y));
  }
  if (saved.id != definition.id)
    return mismatch("id", Substitute("the document is of the NavWorld with id {}", saved.id));
  for (const SavedAgent& agent : saved.agents) {
    if (agent.profile >= definition.profiles.size())
      return mismatch("profiles", Substitute("a saved agent has profile {}", agent.profile));
  }
  return {};
}

// Gives a navigator with no agents the saved agents and their orders.
void AddSavedAgents(std::span<const SavedAgent> agents, Navigator& navigator, MapQueries& queries) {
  for (const SavedAgent& agent : agents) {
    navigator.AddAgentAs(agent.handle, agent.profile, agent.feet, agent.heading_radians,
                         agent.own_mover);
  }
  const Roster& roster = navigator.roster();
  for (const SavedAgent& agent : agents) {
    const AgentId id = agent.handle.slot;
    if (agent.intent == Intent::kGoal) navigator.SetGoal(id, agent.goal);
    if (agent.intent == Intent::kSteered) navigator.SetSteered(id);
    if (agent.intent == Intent::kChase && roster.Holds(agent.quarry))
      navigator.SetChase(id, agent.quarry.slot);
    if (agent.intent == Intent::kGivenPath) {
      // With the goal alone for a route, the agent reports on its next tick that it has no path.
      const Result<Route> route =
          queries.RouteThrough(agent.profile, roster[id].feet(), agent.given_path);
      navigator.SetPath(id, route.ok() && route->size() > 1 ? *route : Route{{agent.goal}});
    }
  }
}

}  // namespace

Result<std::string> NavWorld::Save() const {
  State& state = *state_;
  FOOTHOLD_RETURN_IF_ERROR(state.CheckBetweenSteps());
  SaveDocument document = {.id = state.definition.id,
                           .grid = map().grid(),
                           .ticks = state.ticks,
                           .last_generation = state.last_generation,
                           .costs = CostsThatWereSet(state.definition, true_map()),
                           .cost_edits = state.tracker.cost_edits()};
  for (const AgentId id : state.roster().ids())
    document.agents.push_back(ToSaved(state.roster()[id], state.roster().journey(id)));
  document.fingerprint =
      FingerprintOf(state.definition, true_map(), state.graphs(), document.agents);
  uint64_t links = DigestOfLinks(true_map());
  document.exact_state = Archive().Field("state", state).Unbounded("links", links).bytes();
  return document.Encode();
}

Result<NavWorld::Resumption> NavWorld::Load(std::string_view document) {
  FOOTHOLD_RETURN_IF_ERROR(state_->CheckBetweenSteps());
  if (!state_->roster().ids().empty())
    return Error{"nav.not_empty", "", "a document loads only into a NavWorld with no agents"};
  FOOTHOLD_ASSIGN_OR_RETURN(const SaveDocument saved, SaveDocument::Decode(document));
  FOOTHOLD_RETURN_IF_ERROR(CheckFits(saved, state_->definition));

  // New parts are built beside the old, which stay as they are until nothing can fail.
  const NavWorldDefinition& definition = state_->definition;
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<State> state, State::Create(definition));
  if (saved.fingerprint ==
      FingerprintOf(definition, state->tracker.map(), state->graphs(), saved.agents)) {
    uint64_t links = 0;
    Archive archive{std::string_view(saved.exact_state)};
    if (archive.Field("state", *state).Unbounded("links", links).Finish().ok() &&
        links == DigestOfLinks(state->tracker.map())) {
      state_ = std::move(state);
      return Resumption::kExact;
    }
    // For example, a climber's hold is no longer free. The half-restored parts are of no use.
    state.reset();
    FOOTHOLD_ASSIGN_OR_RETURN(state, State::Create(definition));
  }
  for (const auto& [cells, cost] : saved.costs) state->tracker.SetCost(cells, cost);
  for (const auto& [cells, cost] : saved.cost_edits) state->tracker.SetCost(cells, cost);
  state->ticks = saved.ticks;
  state->last_generation = saved.last_generation;
  AddSavedAgents(saved.agents, *state->navigator, *state->queries);
  state->ListFreeSlots();
  state_ = std::move(state);
  return Resumption::kReplanned;
}

}  // namespace foothold::nav
