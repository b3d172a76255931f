// A search that runs outside the tick, on whatever thread the game gives it.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_REMOTE_SEARCH_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_REMOTE_SEARCH_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "foothold/nav/planner.h"

namespace foothold::nav {

// The scheduler and one task share this object, and take turns: it is the task's from NewTask()
// until ended(), and the scheduler's otherwise. It owns everything that the task touches, so a task
// may outlive the scheduler.
class RemoteSearch : public std::enable_shared_from_this<RemoteSearch> {
 public:
  struct Answer {
    SearchState state = SearchState::kRunning;  // Still kRunning if it stopped early.
    bool cancelled = false;                     // It stopped because of Cancel(), or never ran.
    int64_t expansions = 0;
    Route route;
    OperationCounts operations;
  };

  // A cancelled search goes on for at most this many expansions.
  static constexpr int64_t kExpansionsToNoticeCancel = 256;

  // Planners keep caches, so each RemoteSearch needs its own.
  explicit RemoteSearch(std::unique_ptr<Planner> planner)
      : planner_(std::move(planner)), search_(planner_->NewSearch()) {}

  // Requires ended(). `cap` limits the expansions, and 0 is no limit.
  SearchTask NewTask(const Query& query, int64_t cap);
  // Asks the task to stop soon.
  void Cancel() { cancelled_.store(true, std::memory_order_relaxed); }
  // The task has run, or has been destroyed without running.
  bool ended() const { return ended_.load(std::memory_order_acquire); }
  // Requires ended(). Gives up the snapshot of the map.
  const Answer& TakeAnswer();

 private:
  class Ticket;

  void Run();

  std::unique_ptr<Planner> planner_;
  std::unique_ptr<Search> search_;
  Query query_;
  int64_t cap_ = 0;
  Answer answer_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> ended_ = true;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_REMOTE_SEARCH_H_
