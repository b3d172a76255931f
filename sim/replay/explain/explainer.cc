#include "sim/replay/explain/explainer.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/core/spelling.h"
#include "runtime/nav/following/motion_guard.h"
#include "sim/engine/contender.h"
#include "sim/inspect/inspect_level.h"
#include "sim/replay/explain/agent_observer.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

PathView ViewOf(const nav::Journey& journey) {
  const nav::Path& path = *journey.path;
  return {path.stamp(),     path.applied_at(),          path.length(),
          journey.progress, path.Between(0, kInfinity), path.SegmentAt(journey.progress)};
}

bool DependsOn(const nav::Dependency& dependency, nav::Cell cell) {
  return dependency.scope == nav::Dependency::Scope::kWholeMap ||
         std::ranges::any_of(dependency.cells,
                             [&](const nav::CellRect& cells) { return cells.Contains(cell); });
}

void DescribeDetection(const Simulation& simulation, nav::AgentId id, const nav::Flags& flags,
                       Explanation& explanation) {
  const nav::Navigator& navigator = simulation.navigator();
  const nav::Agent& agent = navigator.roster()[id];
  explanation.position = agent.body.feet;
  explanation.intent = agent.intent;
  explanation.on_link = agent.on_link();
  if (agent.travelling()) explanation.goal = agent.goal;
  explanation.map_version = simulation.world().believed_map().version();
  explanation.goal_generation = agent.goal_generation;
  explanation.profile_version = agent.profile_version;
  explanation.flagged = std::ranges::binary_search(flags.suspect, id);
  explanation.flagged_improvable = std::ranges::binary_search(flags.improvable, id);

  const nav::Perception& perception = navigator.perception();
  if (simulation.scenario().spec.has_knowledge()) {
    explanation.belief = {simulation.oracle()->believed().hazard(id),
                          std::ssize(perception.changes), std::ssize(perception.told)};
  }

  const nav::Journey& journey = navigator.roster().journeys()[id];
  if (!journey.path) return;
  explanation.path = ViewOf(journey);
  explanation.dependency = navigator.strategy().DependencyOf(id, journey);
  for (MapChange& change : explanation.changes) {
    change.cells_in_region = std::ranges::count_if(
        change.cells, [&](nav::Cell cell) { return DependsOn(explanation.dependency, cell); });
  }
  explanation.change_in_region =
      std::ranges::any_of(perception.told, [&](const nav::CellChange& change) {
        return DependsOn(explanation.dependency, change.cell);
      });
  explanation.hazard = simulation.oracle()->hazard(id);
  if (explanation.hazard) explanation.hazard_place = journey.path->PointAt(explanation.hazard->at);
}

RequestState StateOf(const nav::RequestStatus& request, const nav::Agent& agent, Tick now) {
  if (request.in_flight) return RequestState::kInFlight;
  if (!request.asked_at) return agent.path.failure() ? RequestState::kNoPath : RequestState::kNone;
  return request.may_start_at > now ? RequestState::kCoolingDown : RequestState::kQueued;
}

bool LeadsToSearch(const Happening& it, nav::Response response) {
  using enum Happening::Kind;
  const Happening::Kind kind = it.kind;
  if (kind == kFlagged || kind == kFalseAlarm)
    return it.code ? it.code == "replan" : response == nav::Response::kReplan;
  return kind == kNewGoal || kind == kNewProfile || kind == kFlaggedImprovable ||
         kind == kFoundBroken || kind == kSearchEnded || kind == kPathDropped || kind == kStopped ||
         kind == kRecovered || kind == kWaitedTooLong;
}

void DescribeAftermath(const Simulation& simulation, nav::AgentId id, const AgentObserver& observer,
                       Explanation& explanation) {
  const nav::Navigator& navigator = simulation.navigator();
  const nav::Agent& agent = navigator.roster()[id];
  explanation.revalidation = observer.revalidation();
  explanation.request = navigator.scheduler().StatusOf(id);
  explanation.request_state = StateOf(explanation.request, agent, explanation.tick);
  const nav::Journey& journey = navigator.roster().journeys()[id];
  if (journey.path && journey.path->applied_at() == explanation.tick)
    explanation.new_path = ViewOf(journey);
  explanation.queued_ticks = agent.link.queued_ticks();
  explanation.climbing = observer.Climbing();
  explanation.guard_enabled = navigator.settings().guard;
  explanation.held_by_guard = agent.path.held_by_guard();
  if (agent.path.hold_at() < kInfinity) explanation.holds_at = agent.path.hold_at();
  explanation.waits_for_hazard = agent.path.waiting();
  explanation.response = agent.searches.response.value_or(explanation.response);
  if (!journey.path || agent.on_link() || !explanation.guard_enabled) return;
  const nav::MotionGuard guard(simulation.world().collision(), simulation.world().believed_map(),
                               agent, navigator.perception().moving);
  const double limit =
      guard
          .Advise(*journey.path, journey.progress, std::max(journey.progress, agent.path.hold_at()))
          .limit;
  if (limit < kInfinity) explanation.yields_at = limit;
}

// Whether the latest episode so far has to do with the tick that was just explained.
bool ConcernsTick(const std::vector<Episode>& episodes, const Explanation& explanation) {
  if (episodes.empty()) return false;
  return episodes.back().ended_at.value_or(explanation.tick) == explanation.tick ||
         (explanation.hazard && episodes.back().since >= explanation.path->applied_at);
}

Status CheckTick(const Recording& trace, Tick tick) {
  const Tick first = trace.header.first_ticks();
  const Tick end = trace.end.ticks();
  if (tick >= first && tick < end) return {};
  std::string message =
      end > first ? std::format("the trace has ticks {} to {}, not {}", first, end - 1, tick)
                  : "the trace has no completed tick";
  if (trace.end.has_failure())
    message += std::format("; tick {} failed: {}", end, trace.end.failure());
  return Error{"usage", "--tick", std::move(message)};
}

}  // namespace

Status RequireOracle(const Simulation& simulation) {
  if (simulation.oracle()) return {};
  return Error{"replay.wrong_kind", "",
               "the run cannot be explained, because it was recorded without the oracle"};
}

Result<nav::AgentId> FindAgent(const Simulation& simulation, const std::string& name) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> names;
  for (nav::AgentId id = 0; id < simulation.navigator().roster().size(); ++id) {
    if (names.emplace_back(simulation.scenario_agents().NameOf(id)) == name) return id;
  }
  return Error{"usage", "--agent",
               std::format("the run has no agent '{}' {}", name,
                           names.size() <= kMostListed
                               ? Alternatives(name, names)
                               : std::format("(there are {} to {}){}", names.front(), names.back(),
                                             DidYouMean(name, names)))};
}

Explainer::Explainer(Simulation& simulation, std::span<const nav::AgentId> agents)
    : simulation_(simulation),
      blank_({.grid = simulation.world().map().grid(),
              .strategy = simulation.options().strategy,
              .flags_when = StrategyOf(simulation.options().strategy).flags_when,
              .response = simulation.navigator().settings().response}) {
  for (const nav::AgentId id : agents)
    subjects_.try_emplace(id, Subject{.observer = {simulation, id}});
  simulation.Watch(*this);
}

void Explainer::OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) {
  for (auto& [id, subject] : subjects_) subject.observer.OnDetected(flags);
  if (before_ == nullptr) return;
  believed_cells_.clear();
  for (const nav::CellChange& change : simulation_.navigator().perception().changes)
    believed_cells_.push_back(change.cell);
  changed_cells_.clear();
  for (const nav::CellChange& change : changes) changed_cells_.push_back(change.cell);
  blank_.tick = simulation_.ticks();
  blank_.changes = TraceChangesToCauses(changes, *before_, simulation_.world(),
                                        simulation_.scenario().spec, blank_.tick);
  for (auto& [id, subject] : subjects_) {
    subject.draft = blank_;
    subject.draft.agent = simulation_.scenario_agents().NameOf(id);
    DescribeDetection(simulation_, id, flags, subject.draft);
  }
}

void Explainer::OnResponded() {
  for (auto& [id, subject] : subjects_) subject.observer.OnResponded();
}

void Explainer::OnTickEnded() {
  const bool explains = std::exchange(before_, nullptr) != nullptr;
  for (auto& [id, subject] : subjects_) {
    subject.observer.OnTickEnded();
    subject.happenings = subject.observer.TakeHappenings();
    std::optional<Happening> search_cause = FollowSearches(subject);
    // Only the latest episodes can have changed.
    const std::vector<Episode>& episodes = subject.observer.episodes();
    subject.episodes.resize(std::max<size_t>(subject.episodes.size(), 1) - 1);
    subject.episodes.insert(subject.episodes.end(), episodes.begin() + std::ssize(subject.episodes),
                            episodes.end());
    if (!explains) continue;

    Explanation& explanation = subject.draft;
    explanation.happenings = subject.happenings;
    explanation.search_cause = std::move(search_cause);
    explanation.last_search = subject.last_search;
    DescribeAftermath(simulation_, id, subject.observer, explanation);
    std::optional<size_t> episode;
    if (ConcernsTick(episodes, explanation)) {
      episode = episodes.size() - 1;
      explanation.episode = episodes.back();
    }
    subject.held.push_back({std::move(explanation), episode});
  }
}

std::optional<Happening> Explainer::FollowSearches(Subject& subject) const {
  const Happening* latest = nullptr;
  std::optional<Happening> cause;
  bool begun = false;
  for (const Happening& it : subject.happenings) {
    if (LeadsToSearch(it, blank_.response)) latest = &it;
    // A new goal takes the place of whatever was asked for.
    if (it.kind == Happening::Kind::kAskedForSearch || it.kind == Happening::Kind::kNewGoal)
      subject.cause_of_asking = latest != nullptr ? *latest : it;
    if (it.kind == Happening::Kind::kSearchBegun && !std::exchange(begun, true))
      cause = subject.cause_of_asking;
    if (it.kind == Happening::Kind::kSearchEnded) subject.last_search = it;
  }
  return cause;
}

std::optional<Explanation> Explainer::Take(nav::AgentId agent, bool run_is_over) {
  Subject& subject = subjects_.at(agent);
  if (subject.held.empty()) return std::nullopt;
  Held& first = subject.held.front();
  if (first.episode) {
    if (!run_is_over && !subject.episodes[*first.episode].ended_at) return std::nullopt;
    first.explanation.episode = subject.episodes[*first.episode];
  }
  Explanation explanation = std::move(first.explanation);
  subject.held.pop_front();
  return explanation;
}

bool Explainer::holds_any() const {
  return std::ranges::any_of(subjects_, [](const auto& it) { return !it.second.held.empty(); });
}

Result<AgentHistory> HistoryOf(const Recording& trace, const std::string& agent,
                               const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  Simulation& simulation = rerun.simulation();
  FOOTHOLD_RETURN_IF_ERROR(RequireOracle(simulation));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, agent));
  Explainer explainer(simulation, {&id, 1});
  AgentHistory history = {agent};
  FOOTHOLD_RETURN_IF_ERROR(rerun.RunTo(trace.end.ticks(), [&](Tick done, Tick total) {
    explainer.OnTickEnded();
    std::ranges::copy(explainer.happenings(id), std::back_inserter(history.happenings));
    if (progress) progress(done, total);
  }));
  if (!simulation.failure()) history.obstruction = WhyStranded(simulation, id);
  return history;
}

Result<Explanation> Explain(const Recording& trace, const std::string& agent, Tick tick,
                            const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  Simulation& simulation = rerun.simulation();
  FOOTHOLD_RETURN_IF_ERROR(RequireOracle(simulation));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckTick(trace, tick));
  Explainer explainer(simulation, {&id, 1});
  FOOTHOLD_RETURN_IF_ERROR(rerun.RunTo(tick, [&](Tick done, Tick total) {
    explainer.OnTickEnded();
    if (progress) progress(done, total);
  }));

  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> before,
                            RestoreRun(trace.setup, SaveState(simulation)));
  explainer.ExplainNextTick(before->world());
  std::optional<Explanation> explanation;
  std::optional<reports::Obstruction> obstruction;
  while (!explanation) {
    FOOTHOLD_RETURN_IF_ERROR(rerun.Step());
    explainer.OnTickEnded();
    if (simulation.ticks() == tick + 1 && !simulation.failure())
      obstruction = WhyStranded(simulation, id);
    explanation = explainer.Take(id, rerun.at_end());
  }
  explanation->obstruction = std::move(obstruction);
  return *std::move(explanation);
}

}  // namespace foothold::sim
