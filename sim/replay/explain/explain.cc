#include "sim/replay/explain/explain.h"

#include <format>
#include <memory>
#include <optional>
#include <utility>

#include "sim/replay/explain/agent_observer.h"
#include "sim/replay/explain/explainer.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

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

// Steps until that many ticks have been run, or to the end.
template <typename Watcher>
Status WatchUntil(Rerun& rerun, Watcher& watcher, Tick ticks, const Progress& progress) {
  while (!rerun.at_end() && rerun.simulation().ticks() < ticks) {
    FOOTHOLD_RETURN_IF_ERROR(rerun.Step());
    watcher.OnTickEnded();
    if (progress) progress(rerun.simulation().ticks(), ticks);
  }
  return {};
}

}  // namespace

Result<AgentHistory> HistoryOf(const Recording& trace, const std::string& agent,
                               const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  Simulation& simulation = rerun.simulation();
  FOOTHOLD_RETURN_IF_ERROR(RequireOracle(simulation));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, agent));
  AgentObserver observer(simulation, id);
  simulation.Watch(observer);
  FOOTHOLD_RETURN_IF_ERROR(WatchUntil(rerun, observer, trace.end.ticks(), progress));
  return AgentHistory{agent, observer.TakeHappenings()};
}

Result<Explanation> Explain(const Recording& trace, const std::string& agent, Tick tick,
                            const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  Simulation& simulation = rerun.simulation();
  FOOTHOLD_RETURN_IF_ERROR(RequireOracle(simulation));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, agent));
  FOOTHOLD_RETURN_IF_ERROR(CheckTick(trace, tick));
  Explainer explainer(simulation, {&id, 1});
  FOOTHOLD_RETURN_IF_ERROR(WatchUntil(rerun, explainer, tick, progress));

  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> before,
                            RestoreRun(trace.setup, SaveState(simulation)));
  explainer.ExplainNextTick(before->world());
  std::optional<Explanation> explanation;
  while (!explanation) {
    FOOTHOLD_RETURN_IF_ERROR(WatchUntil(rerun, explainer, simulation.ticks() + 1, {}));
    explanation = explainer.Take(id, rerun.at_end());
  }
  return *std::move(explanation);
}

}  // namespace foothold::sim
