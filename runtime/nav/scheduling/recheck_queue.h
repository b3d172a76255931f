// Spends `checks_per_tick` on the strategy's sweeps and on revalidating flagged paths.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// Sweeps are paid for in the order in which they were requested.
//
// A flagged path is checked whole, against one version of the map. If that costs more than the tick
// has left, the verdict is withheld until later ticks have paid the rest. A strategy's own sweep is
// answered at once, and the strategy's later flags wait for the payment instead.
class RecheckQueue : public PathObserver {
 public:
  struct Broken {
    AgentId agent;
    Hazard hazard;
  };
  // What a flag asks for.
  enum class Request : uint8_t { kRecheck, kReplan, kImprovement };
  struct Flag {
    AgentId agent = 0;
    Request request = Request::kRecheck;
    int64_t due = 0;  // It waits until this many of the strategy's cells are paid for.

    void Persist(Archive& archive) {
      archive.Field("agent", agent).Field("request", request).Field("due", due);
    }
  };

  // Both must outlive the queue.
  RecheckQueue(const NavMap& map, OperationCounts& account) : map_(map), sweeper_(account) {}

  void AddAgent() {
    waiting_.push_back(0);
    valid_.reserve(waiting_.capacity());
  }

  // `total` is how many cells the strategy has swept since the run began.
  void SetStrategyCells(int64_t total) { strategy_cells_ = total; }
  // Does nothing if the same request for the agent's path is waiting already.
  void Add(AgentId agent, Request request);
  // One tick.
  void Run(std::span<const Journey> journeys, int64_t budget);

  // The paths that the last Run() found to be invalid.
  std::span<const Broken> broken() const { return broken_; }
  // The paths that the last Run() found to be valid.
  std::span<const AgentId> valid() const { return valid_; }
  // The requests for a search that the last Run() let through.
  std::span<const Flag> released() const { return released_; }
  // The agent's path waits its turn, or its check is still being paid for.
  bool pending(AgentId agent) const {
    return (waiting_[agent] & BitOf(Request::kRecheck)) != 0 ||
           (cells_owed_ > 0 && checked_ == agent);
  }
  int64_t revalidations() const { return revalidations_; }
  // The cells that revalidations have paid for.
  int64_t cells() const { return cells_; }
  // The cells that the strategy has swept and the budget has yet to pay for.
  int64_t overdraft() const { return strategy_cells_ - strategy_cells_paid_; }

  void OnApplied(AgentId /*agent*/, const Path& /*path*/) override {}
  void OnDropped(AgentId agent) override;

  void Persist(Archive& archive, std::span<const Journey> journeys);

 private:
  static uint8_t BitOf(Request request) { return 1 << static_cast<int>(request); }

  // Each takes what it pays from `budget`.
  void PayForCheck(int64_t& budget);
  void PayForStrategy(int64_t due, int64_t& budget);
  void BeginCheck(AgentId agent, const Journey& journey);
  void ReleaseSearches();

  const NavMap& map_;
  Sweeper sweeper_;
  std::vector<Flag> rechecks_;    // Oldest first.
  std::vector<Flag> searches_;    // The other requests, oldest first.
  std::vector<uint8_t> waiting_;  // By agent: a bit for each request that is in those lists.
  std::vector<Broken> broken_;
  std::vector<AgentId> valid_;
  std::vector<Flag> released_;

  // The check that is being paid for.
  int64_t cells_owed_ = 0;
  AgentId checked_ = 0;
  std::optional<Hazard> withheld_;

  int64_t strategy_cells_ = 0;
  int64_t strategy_cells_paid_ = 0;
  int64_t revalidations_ = 0;
  int64_t cells_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_RECHECK_QUEUE_H_
