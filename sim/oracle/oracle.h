// The ground truth about every path, and each strategy's score against it. docs/metrics.md defines
// the terms.
#ifndef FOOTHOLD_SIM_ORACLE_ORACLE_H_
#define FOOTHOLD_SIM_ORACLE_ORACLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/strategy.h"
#include "sim/oracle/path_judge.h"

namespace foothold::sim {

// Always: episodes == detected + missed + sensor_misses + lapsed.
struct DetectionScore {
  int64_t episodes = 0;
  int64_t broken_links = 0;  // The episodes whose first hazard was a broken link or drop.
  int64_t detected = 0;
  int64_t detected_at_once = 0;
  int64_t missed = 0;
  int64_t sensor_misses = 0;
  int64_t lapsed = 0;  // An open episode counts here until it is flagged or missed.
  int64_t false_alarms = 0;
  int64_t total_delay_ticks = 0;    // Over the detected.
  int64_t total_unknown_ticks = 0;  // The part of that before the hazards were known.
  double total_distance_left = 0;

  void Persist(Archive& archive);
};

class EpisodeObserver {
 public:
  virtual ~EpisodeObserver() = default;

  // `met`: the agent, or its guard, came to the hazard.
  virtual void OnEpisodeEnded(nav::AgentId /*agent*/, bool /*met*/) {}
};

// Only observes. On each tick, call Update(), then Score() for each strategy, and NoteProgress()
// once the agents have moved.
class Oracle : public nav::PathObserver {
 public:
  // The maps may be one. They and `roster` must outlive the oracle, and the roster must have all
  // its agents. Episodes and flags before `first_scored_tick` are left out. With `partial_paths`, a
  // path may end short of its goal.
  Oracle(const nav::NavMap& true_map, const nav::NavMap& believed_map, const nav::Roster& roster,
         size_t strategies, Tick first_scored_tick, bool partial_paths = false);

  void Update(Tick now, std::span<const nav::CellChange> true_changes,
              std::span<const nav::CellChange> believed_changes);
  void Score(size_t strategy, const nav::Flags& flags);
  void NoteProgress();
  // Takes one observer, which must outlive the last tick.
  void Watch(EpisodeObserver& observer) { observer_ = &observer; }

  // On the true map.
  const std::optional<nav::Hazard>& hazard(nav::AgentId agent) const {
    return truth_.hazard(agent);
  }
  // The verdicts on the believed map.
  const PathJudge& believed() const { return belief_ ? *belief_ : truth_; }
  // When the agent's open episode began, if it is being scored.
  std::optional<Tick> episode_since(nav::AgentId agent) const {
    return episodes_[agent] ? std::optional(episodes_[agent]->since) : std::nullopt;
  }
  // When, in that episode, the believed map first showed a hazard that the path really has.
  std::optional<Tick> known_since(nav::AgentId agent) const {
    return episodes_[agent] ? episodes_[agent]->known_since : std::nullopt;
  }
  // Whether the strategy flagged the path during the agent's latest episode.
  bool has_flagged(size_t strategy, nav::AgentId agent) const {
    return strategies_[strategy].flagged[agent] != 0;
  }
  const DetectionScore& score(size_t strategy) const { return strategies_[strategy].score; }
  // Paths that were applied for an old goal or profile, or invalid on the believed map.
  int64_t stale_paths() const { return stale_paths_; }

  void OnApplied(nav::AgentId agent, const nav::Path& path) override;
  void OnDropped(nav::AgentId agent) override;
  void OnStopped(nav::AgentId agent) override { EndEpisode(agent, /*met=*/true); }

  void Persist(Archive& archive);

 private:
  struct Episode {
    Tick since = 0;
    std::optional<Tick> known_since;

    void Persist(Archive& archive) {
      archive.Field("since", since).Field("known_since", known_since);
    }
  };
  struct ScoredStrategy {
    DetectionScore score;
    std::vector<uint8_t> flagged;  // By agent: during its open episode.

    void Persist(Archive& archive) { archive.Field("score", score).Each("flagged", flagged); }
  };

  // Whether the path answers the agent's latest request, from where it stands to its goal.
  bool AnswersRequest(nav::AgentId agent, const nav::Path& path) const;
  // Whether the agent's last step passed the hazard. A detour that skips it does not count.
  bool HasMetHazard(nav::AgentId agent) const;
  // Whether the believed map shows a hazard that the path really has, and not just a phantom.
  bool IsKnown(nav::AgentId agent);
  void BeginEpisode(nav::AgentId agent);
  void EndEpisode(nav::AgentId agent, bool met);

  const nav::NavMap& believed_map_;
  const nav::Roster& roster_;
  Tick first_scored_tick_;
  bool partial_paths_;
  Tick now_ = 0;
  PathJudge truth_;
  std::optional<PathJudge> belief_;               // If the maps are two.
  std::vector<std::optional<Episode>> episodes_;  // By agent, while one is open and scored.
  std::vector<ScoredStrategy> strategies_;
  int64_t stale_paths_ = 0;

  EpisodeObserver* observer_ = nullptr;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_ORACLE_H_
