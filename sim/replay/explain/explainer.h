// Explains what some agents do, on any ticks of one run.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAINER_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAINER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/nav/map_editor.h"
#include "scenarios/scenario.h"
#include "sim/engine/simulation.h"
#include "sim/engine/world/world.h"
#include "sim/experiment/run.h"
#include "sim/replay/explain/agent_observer.h"
#include "sim/replay/explain/explanation.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

// Sorts the changes of tick `now` by what made them. `before` is a copy of the world as it was
// before that tick. Leaves `cells_in_region` at 0.
std::vector<MapChange> TraceChangesToCauses(std::span<const nav::CellChange> changes,
                                            const World& before, const World& after,
                                            const v1::Scenario& spec, Tick now);

Status RequireOracle(const Simulation& simulation);
// An error names the option --agent.
Result<nav::AgentId> FindAgent(const Simulation& simulation, const std::string& name);

// An explanation says how its episode ends, so the explainer holds it back until the episode has
// ended.
class Explainer final : private TickWatcher {
 public:
  // Begins to watch `simulation`, which must have an oracle, and must not be stepped once the
  // explainer is gone.
  Explainer(Simulation& simulation, std::span<const nav::AgentId> agents);
  Explainer(const Explainer&) = delete;
  Explainer& operator=(const Explainer&) = delete;

  // `before` is a copy of the run's world, and must stay as it is until that tick is over.
  void ExplainNextTick(const World& before) { before_ = &before; }
  // After each tick that did not fail.
  void OnTickEnded();

  // The explanation of the last tick, valid until it is taken. Its episode may still be open.
  const Explanation& latest(nav::AgentId agent) const {
    return subjects_.at(agent).held.back().explanation;
  }
  // What happened to the agent on the last tick.
  const std::vector<Happening>& happenings(nav::AgentId agent) const {
    return subjects_.at(agent).happenings;
  }
  // On the last tick: of the true map, and of the believed map.
  std::span<const nav::Cell> changed_cells() const { return changed_cells_; }
  std::span<const nav::Cell> believed_cells() const { return believed_cells_; }

  // The agent's oldest explanation, if that is complete.
  std::optional<Explanation> Take(nav::AgentId agent, bool run_is_over);
  bool holds_any() const;

 private:
  struct Held {
    Explanation explanation;
    std::optional<size_t> episode;  // In its subject's list.
  };
  struct Subject {
    AgentObserver observer;
    std::vector<Happening> happenings;  // Of the last whole tick.
    std::vector<Episode> episodes;      // As of the last whole tick.
    std::optional<Happening> cause_of_asking;
    std::optional<Happening> last_search;
    Explanation draft;
    std::deque<Held> held;
  };

  // Takes in the last tick's happenings. Returns what led to the search that began on it.
  std::optional<Happening> FollowSearches(Subject& subject) const;

  // Passes a call on to the observer of the agent that it concerns.
  template <typename Method, typename... Arguments>
  void Tell(nav::AgentId agent, Method hear, const Arguments&... arguments) {
    const auto found = subjects_.find(agent);
    if (found != subjects_.end()) (found->second.observer.*hear)(arguments...);
  }

  void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) override;
  void OnResponded() override;
  void OnBegun(const nav::Job& job) override {
    Tell(job.query.agent, &AgentObserver::OnBegun, job);
  }
  void OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions) override {
    Tell(job.query.agent, &AgentObserver::OnFinished, job, outcome, expansions);
  }
  void OnDelivered(const nav::Job& job, nav::DeliveryResult delivery) override {
    Tell(job.query.agent, &AgentObserver::OnDelivered, delivery);
  }
  void OnApplied(nav::AgentId agent, const nav::Path& path) override {
    Tell(agent, &AgentObserver::OnApplied, path);
  }
  void OnDropped(nav::AgentId agent) override { Tell(agent, &AgentObserver::OnDropped); }
  void OnStopped(nav::AgentId agent) override { Tell(agent, &AgentObserver::OnStopped); }
  void OnEpisodeEnded(nav::AgentId agent, bool met) override {
    Tell(agent, &AgentObserver::OnEpisodeEnded, met);
  }
  void OnCall(nav::AgentId agent, const v1::Script::Step* /*step*/) override {
    Tell(agent, &AgentObserver::OnCall);
  }
  void OnAnswer(nav::AgentId agent, const v1::Script::Step* step,
                std::string_view refusal) override {
    Tell(agent, &AgentObserver::OnAnswer, step, refusal);
  }
  void OnEvent(nav::AgentId agent, const climbing::Event& event) override {
    Tell(agent, &AgentObserver::OnEvent, event);
  }

  const Simulation& simulation_;
  Explanation blank_;  // What is the same for all agents.
  std::map<nav::AgentId, Subject> subjects_;
  const World* before_ = nullptr;
  std::vector<nav::Cell> changed_cells_;
  std::vector<nav::Cell> believed_cells_;
};

// Reruns a trace to see what one agent did, and why. The rerun is verified against the trace, so
// that no other run is ever explained: see rerun.h for the errors.
Result<AgentHistory> HistoryOf(const Recording& trace, const std::string& agent,
                               const Progress& progress = {});

// Runs on past `tick` for as long as an episode of that tick stays open.
Result<Explanation> Explain(const Recording& trace, const std::string& agent, Tick tick,
                            const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAINER_H_
