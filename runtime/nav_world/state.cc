#include "runtime/nav_world/state.h"

#include <utility>

#include "runtime/nav_world/validation.h"

namespace foothold::nav {
namespace {

template <typename T>
Result<T> Named(Result<T> result, const char* field) {
  if (result.ok()) return result;
  return Error{result.error().code, field, result.error().message};
}

}  // namespace

Result<std::unique_ptr<NavWorld::State>> NavWorld::State::Create(NavWorldDefinition definition) {
  FOOTHOLD_ASSIGN_OR_RETURN(
      std::unique_ptr<Planner> planner,
      Named(MakePlanner(definition.planner, definition.planner_settings), "planner"));
  FOOTHOLD_ASSIGN_OR_RETURN(const StrategyInfo info,
                            definition.custom_strategy
                                ? *definition.custom_strategy
                                : Named(StrategyRegistry().Find(definition.strategy), "strategy"));
  if (!info.make) return InvalidValue("custom_strategy.make", "must be set");

  auto state = std::make_unique<State>(std::move(definition));
  const NavWorldDefinition& own = state->definition;
  const NavMap& map = state->map();
  std::unique_ptr<Strategy> strategy = info.Make(map, own.settings.tick_seconds);
  if (strategy == nullptr) return InvalidValue("custom_strategy.make", "returned null");
  Navigator& navigator = state->navigator.emplace(map, *own.world, own.settings,
                                                  std::move(strategy), std::move(planner));
  links::ClimberHost& host = own.climber_host != nullptr
                                 ? *own.climber_host
                                 : state->default_host.emplace(own, navigator.roster());
  const double tick_seconds = own.settings.tick_seconds;
  navigator.SetLinkDriver(state->lift_driver.emplace(
      *own.world, map, own.lifts, tick_seconds, state->driver.emplace(map, host, tick_seconds)));
  // These planners keep no searches: a worker serves any agent, and a question has no agent.
  const auto make_planner = [&] { return *MakePlanner(own.planner, {.pool_size = 0}); };
  if (own.run_search) navigator.RunSearchesWith(own.run_search, make_planner);
  state->queries.emplace(map, *own.world, make_planner());
  if (state->belief) {
    navigator.UseBelievedMap(state->belief->touches());
    state->queries->TrustMapAtGoals();
  }
  return state;
}

NavWorld::State::State(NavWorldDefinition valid)
    : definition(std::move(valid)), tracker(definition, graphs()), obstacles(*definition.world) {
  definition.first_map = nullptr;  // Load() surveys the world as it then is.
  if (definition.knowledge) {
    belief.emplace(*definition.knowledge, definition.settings.tick_seconds, *definition.world,
                   tracker.map(), obstacles.list());
  }
}

Perception NavWorld::State::Perceive() {
  true_changes = tracker.Update(graphs());
  obstacles.Update(ticks);
  if (belief) return belief->Update(ticks, true_changes, roster());
  return {true_changes, true_changes, obstacles.list().obstacles(),
          definition.world->moving_bodies()};
}

links::Graphs NavWorld::State::graphs() const {
  return definition.climber_host != nullptr ? definition.climber_host->graphs()
                                            : definition.anchor_graphs;
}

Status NavWorld::State::CheckBetweenSteps() const {
  if (phase == Phase::kBetweenSteps) return {};
  return Error{"nav.busy", "", "this call is not allowed from a callback within Step()"};
}

Status NavWorld::State::CheckHandle(AgentHandle agent, std::string_view where) const {
  if (roster().Holds(agent)) return {};
  return Error{"nav.stale_handle", std::string(where),
               "the handle is null, is another NavWorld's, or names an agent that was removed"};
}

Status NavWorld::State::CheckOrder(AgentHandle agent) const {
  FOOTHOLD_RETURN_IF_ERROR(CheckBetweenSteps());
  return CheckHandle(agent);
}

Status NavWorld::State::CheckPlayerMove(AgentHandle agent) const {
  if (phase != Phase::kMovingPlayers) FOOTHOLD_RETURN_IF_ERROR(CheckBetweenSteps());
  FOOTHOLD_RETURN_IF_ERROR(CheckHandle(agent));
  if (roster()[agent.slot].intent == Intent::kSteered) return {};
  return Error{"nav.wrong_control", "agent", "the agent is not steered; call SetSteered() first"};
}

void NavWorld::State::DropOutdatedNoPathEvents() {
  std::erase_if(events, [&](const Event& event) {
    if (event.kind != Event::Kind::kNoPath) return false;
    const Agent& agent = roster()[event.agent.slot];
    const Failure* failure = agent.path.failure();
    return failure != nullptr && failure->map_version != map().version() &&
           queries->Connects(agent.profile, agent.origin(), agent.goal);
  });
}

void NavWorld::State::ListFreeSlots() {
  free_slots = {};
  for (AgentId slot = 0; slot < roster().size(); ++slot) {
    if (roster()[slot].intent == Intent::kGone) free_slots.push(slot);
  }
}

void NavWorld::State::Persist(Archive& archive) {
  archive.Subsystem("map").Field("map", tracker).Unhashed("obstacles", obstacles);
  if (archive.ok() && belief) archive.Field("belief", *belief);
  if (!archive.ok()) return;
  archive.Subsystem("agents").Field("ticks", ticks).Field("last_generation", last_generation);
  archive.Field("navigator", *navigator);
  if (!archive.ok()) return;
  archive.Subsystem("climbing").Field("link_driver", *driver);
  if (!definition.lifts.empty()) archive.Field("lift_driver", *lift_driver);
  if (default_host) archive.Field("climbers", *default_host);
  if (archive.restoring()) ListFreeSlots();
}

}  // namespace foothold::nav
