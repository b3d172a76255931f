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
#include "sim/engine/simulation.h"
#include "sim/replay/explain/agent_observer.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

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
  std::span<const nav::Cell> changed_cells() const { return changed_cells_; }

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
    std::vector<Episode> episodes;  // As of the last whole tick.
    std::optional<Happening> cause_of_asking;
    std::optional<Happening> last_search;
    Explanation draft;
    std::deque<Held> held;
  };

  // Takes in one tick's happenings. Returns what led to the search that began on it.
  std::optional<Happening> FollowSearches(std::span<const Happening> happenings,
                                          Subject& subject) const;

  // Passes a call on to the observer of the agent that it concerns.
  template <typename Watcher, typename... Parameters, typename... Arguments>
  void Tell(nav::AgentId agent, void (Watcher::*hear)(Parameters...),
            const Arguments&... arguments) {
    const auto found = subjects_.find(agent);
    if (found != subjects_.end()) (found->second.observer.*hear)(arguments...);
  }

  void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) override;
  void OnResponded() override;
  void OnBegun(const nav::Job& job) override { Tell(job.query.agent, &TickWatcher::OnBegun, job); }
  void OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions) override {
    Tell(job.query.agent, &TickWatcher::OnFinished, job, outcome, expansions);
  }
  void OnDelivered(const nav::Job& job, nav::DeliveryResult delivery) override {
    Tell(job.query.agent, &TickWatcher::OnDelivered, job, delivery);
  }
  void OnApplied(nav::AgentId agent, const nav::Path& path) override {
    Tell(agent, &TickWatcher::OnApplied, agent, path);
  }
  void OnDropped(nav::AgentId agent) override { Tell(agent, &TickWatcher::OnDropped, agent); }
  void OnStopped(nav::AgentId agent) override { Tell(agent, &TickWatcher::OnStopped, agent); }
  void OnEpisodeEnded(nav::AgentId agent, bool met) override {
    Tell(agent, &TickWatcher::OnEpisodeEnded, agent, met);
  }
  void OnRuntimeReplaced(nav::AgentId agent) override {
    Tell(agent, &TickWatcher::OnRuntimeReplaced, agent);
  }
  void OnCall(nav::AgentId agent, const v1::Script::Step* step) override {
    Tell(agent, &TickWatcher::OnCall, agent, step);
  }
  void OnAnswer(nav::AgentId agent, const v1::Script::Step* step,
                std::string_view refusal) override {
    Tell(agent, &TickWatcher::OnAnswer, agent, step, refusal);
  }
  void OnEvent(nav::AgentId agent, const climbing::Event& event) override {
    Tell(agent, &TickWatcher::OnEvent, agent, event);
  }

  const Simulation& simulation_;
  Explanation blank_;  // What is the same for all agents.
  std::map<nav::AgentId, Subject> subjects_;
  const World* before_ = nullptr;
  std::vector<nav::Cell> changed_cells_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLAINER_H_
