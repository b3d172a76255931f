// Follows one agent through a run, and notes what happens to it.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_AGENT_OBSERVER_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_AGENT_OBSERVER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/engine/simulation.h"
#include "sim/engine/tick_watcher.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

class AgentObserver {
 public:
  // `simulation` must have an oracle.
  AgentObserver(Simulation& simulation, nav::AgentId id);

  // The caller passes on these calls of a TickWatcher, for this agent only.
  void OnDetected(const nav::Flags& flags);
  void OnResponded();
  void OnBegun(const nav::Job& job);
  void OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions);
  void OnDelivered(nav::DeliveryResult delivery);
  void OnApplied(const nav::Path& path);
  void OnDropped();
  void OnStopped();
  void OnEpisodeEnded(bool met);
  void OnCall();
  void OnAnswer(const v1::Script::Step* step, std::string_view refusal);
  void OnEvent(const climbing::Event& event);
  // After each tick.
  void OnTickEnded();

  // Call between ticks. Returns all that happened since the last call.
  std::vector<Happening> TakeHappenings() { return std::exchange(happenings_, {}); }
  // Of the latest tick.
  Revalidation revalidation() const { return revalidation_; }
  // The climbing state on the latest tick. Absent for an agent without a climbing runtime.
  std::optional<ClimbingView> Climbing() const;
  // In order. The last one's judgements are provisional while it is open.
  const std::vector<Episode>& episodes() const { return episodes_; }

 private:
  Happening& Note(Happening::Kind kind);
  void NoteOrders(Tick now);
  void NoteRequest(Tick now);
  void NoteLinks(Tick now);
  void NoteWait(Tick now);
  // Notes a path that has just become invalid, and its episode.
  void NoteHazard();
  void OpenEpisode();
  void JudgeEpisode(bool met);
  // Why a result would be refused, if it is.
  SearchFate ReasonToRefuse(const nav::Job& job, nav::JobOutcome outcome) const;
  const nav::Navigator& navigator() const { return simulation_.navigator(); }
  const nav::Agent& agent() const { return navigator().roster()[id_]; }

  Simulation& simulation_;
  const Oracle& oracle_;
  nav::AgentId id_;
  std::vector<std::string> judges_;
  std::vector<Happening> happenings_;
  std::vector<Episode> episodes_;
  Revalidation revalidation_ = Revalidation::kNone;
  std::vector<ClimbAttempt> attempts_;

  // The agent's values when they were last seen.
  uint64_t goal_generation_ = 0;
  uint64_t profile_version_ = 0;
  bool arrived_ = false;
  bool waiting_ = false;
  bool fallen_ = false;
  bool invalid_ = false;
  bool waits_for_hazard_ = false;
  Tick queued_ticks_ = 0;
  int64_t probes_ = 0;
  // During a delivery.
  size_t delivery_ = 0;  // In happenings_.
  int64_t guard_stops_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_AGENT_OBSERVER_H_
