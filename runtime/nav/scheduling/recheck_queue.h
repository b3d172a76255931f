// Revalidates flagged paths in turn, within a budget of cells a tick.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/archive.h"
#include "runtime/core/hash.h"
#include "runtime/nav/path.h"

namespace foothold::nav {

// A path is checked whole, against one version of the map. If that costs more than the tick has
// left, later ticks pay the rest, and the verdict is withheld until they have.
class RecheckQueue : public PathObserver {
 public:
  struct Broken {
    AgentId agent;
    Hazard hazard;
  };

  // `map` must outlive the queue.
  explicit RecheckQueue(const NavMap& map) : map_(map) {}

  void AddAgent() { queued_.push_back(0); }

  // Does nothing if the agent's path is waiting its turn already.
  void Add(AgentId agent);
  // Returns the paths found to be invalid, until the next call.
  std::span<const Broken> Run(std::span<const Journey> journeys, int64_t budget);

  // What the last Run() returned.
  std::span<const Broken> broken() const { return broken_; }
  // The agent's path waits its turn, or its check is still being paid for.
  bool pending(AgentId agent) const {
    return queued_[agent] != 0 || (cells_owed_ > 0 && checked_ == agent);
  }
  int64_t revalidations() const { return revalidations_; }
  int64_t cells() const { return cells_; }

  void OnApplied(AgentId /*agent*/, const Path& /*path*/) override {}
  void OnDropped(AgentId agent) override;

  void Hash(Hasher& hasher) const { hasher.Add(revalidations_, cells_, queue_.size()); }
  void Persist(Archive& archive, std::span<const Journey> journeys);

 private:
  const NavMap& map_;
  Sweeper sweeper_;
  std::vector<AgentId> queue_;
  std::vector<uint8_t> queued_;  // By agent.
  std::vector<Broken> broken_;

  // The check that is being paid for.
  int64_t cells_owed_ = 0;
  AgentId checked_ = 0;
  std::optional<Hazard> withheld_;

  int64_t revalidations_ = 0;
  int64_t cells_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_
