#include "sim/replay/explain/explain.h"

#include <algorithm>
#include <format>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/spelling.h"
#include "sim/engine/strategies.h"
#include "sim/replay/explain/chronicler.h"
#include "sim/replay/explain/map_changes.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

Result<nav::AgentId> FindAgent(const Simulation& simulation, const std::string& name) {
  constexpr size_t kMostListed = 12;
  if (!simulation.oracle())
    return Error{"replay.wrong_kind", "", "the run had no oracle to explain it"};
  std::vector<std::string> names;
  for (nav::AgentId id = 0; id < simulation.navigator().roster().size(); ++id) {
    if (names.emplace_back(simulation.cast().NameOf(id)) == name) return id;
  }
  return Error{"usage", "--agent",
               std::format("the run has no agent '{}' {}", name,
                           names.size() <= kMostListed
                               ? Alternatives(name, names)
                               : std::format("(there are {} to {}){}", names.front(), names.back(),
                                             DidYouMean(name, names)))};
}

Status CheckTick(const Recording& trace, Tick tick) {
  const Tick first = trace.header.first_ticks();
  const Tick end = trace.end.ticks();
  if (tick >= first && tick < end) return {};
  std::string message =
      end > first ? std::format("the trace has ticks {} to {}, not {}", first, end - 1, tick)
                  : "the trace has no whole tick";
  if (trace.end.has_failure())
    message += std::format("; tick {} failed: {}", end, trace.end.failure());
  return Error{"usage", "--tick", std::move(message)};
}

std::vector<std::string> JudgesOf(const RunOptions& options) {
  std::vector<std::string> judges = {options.strategy};
  for (const std::string& shadow : options.shadows) {
    if (std::find(judges.begin() + 1, judges.end(), shadow) == judges.end())
      judges.push_back(shadow);
  }
  return judges;
}

// Runs while `goes_on()` holds, or to the end.
template <typename Test>
Status Chronicle(Rerun& rerun, Chronicler& chronicler, Test goes_on) {
  while (!rerun.at_end() && goes_on()) {
    FOOTHOLD_RETURN_IF_ERROR(rerun.Step());
    chronicler.OnTickEnded();
  }
  return {};
}

Status ChronicleTo(Rerun& rerun, Chronicler& chronicler, Tick ticks, const Progress& progress) {
  return Chronicle(rerun, chronicler, [&] {
    if (progress) progress(rerun.simulation().ticks(), ticks);
    return rerun.simulation().ticks() < ticks;
  });
}

PathView ViewOf(const nav::Journey& journey) {
  const nav::Path& path = *journey.path;
  return {path.stamp(), path.applied_at(), path.length(), journey.progress,
          path.Between(0, kInfinity)};
}

bool DependsOn(const nav::Dependency& dependency, nav::Cell cell) {
  return dependency.scope == nav::Dependency::Scope::kWholeMap ||
         std::ranges::any_of(dependency.cells,
                             [&](const nav::CellRect& cells) { return cells.Meets({cell, cell}); });
}

void DescribeDetection(const Simulation& simulation, nav::AgentId id, const nav::Flags& flags,
                       Explanation& explanation) {
  const nav::Navigator& navigator = simulation.navigator();
  const nav::Agent& agent = navigator.roster()[id];
  explanation.position = agent.body.feet;
  explanation.intent = agent.intent;
  explanation.on_link = agent.transit.has_value();
  if (agent.travelling()) explanation.goal = agent.goal;
  explanation.map_version = simulation.world().map().version();
  explanation.goal_generation = agent.goal_generation;
  explanation.profile_version = agent.profile_version;
  explanation.flagged = std::ranges::binary_search(flags.suspect, id);
  explanation.flagged_improvable = std::ranges::binary_search(flags.improvable, id);

  const nav::Journey& journey = navigator.roster().journeys()[id];
  if (!journey.path) return;
  explanation.path = ViewOf(journey);
  explanation.dependency = navigator.strategy().DependencyOf(id, journey);
  for (MapChange& change : explanation.changes) {
    change.cells_in_region = std::ranges::count_if(
        change.cells, [&](nav::Cell cell) { return DependsOn(explanation.dependency, cell); });
    explanation.change_in_region = explanation.change_in_region || change.cells_in_region > 0;
  }
  explanation.hazard = simulation.oracle()->hazard(id);
  if (explanation.hazard) explanation.hazard_place = journey.path->PointAt(explanation.hazard->at);
}

RequestState StateOf(const nav::RequestStatus& request, const nav::Agent& agent, Tick now) {
  if (request.in_flight) return RequestState::kInFlight;
  if (!request.asked_at) return agent.failure ? RequestState::kNoPath : RequestState::kNone;
  return request.may_start_at > now ? RequestState::kCoolingDown : RequestState::kQueued;
}

bool LeadsToSearch(Happening::Kind kind, nav::Response response) {
  using enum Happening::Kind;
  if (kind == kFlagged || kind == kFalseAlarm) return response == nav::Response::kReplan;
  return kind == kNewGoal || kind == kNewProfile || kind == kFlaggedImprovable ||
         kind == kFoundBroken || kind == kSearchEnded || kind == kPathDropped || kind == kStopped;
}

std::optional<Happening> CauseOfSearch(std::span<const Happening> happenings,
                                       const Explanation& explanation) {
  std::optional<Happening> latest;
  std::optional<Happening> cause;
  for (const Happening& it : happenings) {
    if (LeadsToSearch(it.kind, explanation.response)) latest = it;
    if (it.kind == Happening::Kind::kAskedForSearch)
      cause = latest && latest->tick == it.tick ? latest : it;
    if (it.kind == Happening::Kind::kSearchBegun && it.tick == explanation.tick) return cause;
  }
  return std::nullopt;
}

void DescribeAftermath(const nav::Navigator& navigator, nav::AgentId id,
                       const Chronicler& chronicler, Explanation& explanation) {
  const nav::Agent& agent = navigator.roster()[id];
  explanation.response = navigator.settings().response;
  explanation.revalidation = chronicler.revalidation();
  for (const Happening& happening : chronicler.happenings()) {
    if (happening.tick == explanation.tick) explanation.happenings.push_back(happening);
    if (happening.kind == Happening::Kind::kSearchEnded) explanation.last_search = happening;
  }
  explanation.search_cause = CauseOfSearch(chronicler.happenings(), explanation);
  explanation.request = navigator.scheduler().StatusOf(id);
  explanation.request_state = StateOf(explanation.request, agent, explanation.tick);
  const nav::Journey& journey = navigator.roster().journeys()[id];
  if (journey.path && journey.path->applied_at() == explanation.tick)
    explanation.new_path = ViewOf(journey);
  explanation.queued_ticks = agent.queued_ticks;
  explanation.climbing = chronicler.Climbing();
  explanation.guard_enabled = navigator.settings().guard;
  explanation.held_by_guard = agent.held_by_guard;
  if (agent.hold_at < kInfinity) explanation.holds_at = agent.hold_at;
}

// Whether the latest episode so far has to do with the tick that was just explained.
bool ConcernsTick(const std::vector<Episode>& episodes, const Explanation& explanation) {
  if (episodes.empty()) return false;
  return episodes.back().ended_at.value_or(explanation.tick) == explanation.tick ||
         (explanation.hazard && episodes.back().since > explanation.path->applied_at);
}

}  // namespace

Result<AgentHistory> HistoryOf(const Recording& trace, const std::string& agent,
                               const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(rerun.simulation(), agent));
  Chronicler chronicler(rerun.simulation(), id, JudgesOf(trace.setup.options));
  FOOTHOLD_RETURN_IF_ERROR(ChronicleTo(rerun, chronicler, trace.end.ticks(), progress));
  return AgentHistory{agent, chronicler.happenings()};
}

Result<Explanation> Explain(const Recording& trace, const std::string& agent, Tick tick,
                            const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  Simulation& simulation = rerun.simulation();
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckTick(trace, tick));
  const RunSetup& setup = trace.setup;
  Chronicler chronicler(simulation, id, JudgesOf(setup.options));
  FOOTHOLD_RETURN_IF_ERROR(ChronicleTo(rerun, chronicler, tick, progress));

  Explanation explanation = {agent, tick, simulation.world().map().grid(), setup.options.strategy,
                             KnownStrategies().Find(setup.options.strategy)->flags_when};
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> before,
                            RestoreRun(setup, SaveState(simulation)));
  chronicler.ListenOnce([&](std::span<const nav::CellChange> changes, const nav::Flags& flags) {
    explanation.changes = TraceChangesToCauses(changes, before->world(), simulation.world(),
                                               setup.scenario.spec, tick);
    DescribeDetection(simulation, id, flags, explanation);
  });
  FOOTHOLD_RETURN_IF_ERROR(ChronicleTo(rerun, chronicler, tick + 1, {}));
  DescribeAftermath(simulation.navigator(), id, chronicler, explanation);

  const std::vector<Episode>& episodes = chronicler.episodes();
  if (!ConcernsTick(episodes, explanation)) return explanation;
  const size_t episode = episodes.size() - 1;
  FOOTHOLD_RETURN_IF_ERROR(
      Chronicle(rerun, chronicler, [&] { return !episodes[episode].ended_at; }));
  explanation.episode = episodes[episode];
  return explanation;
}

}  // namespace foothold::sim
