#include "runtime/nav/scheduling/remote_search.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::nav {

// The right to run one search. All copies of a task share one ticket.
class RemoteSearch::Ticket {
 public:
  explicit Ticket(std::shared_ptr<RemoteSearch> search) : search_(std::move(search)) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket() {
    if (used_.load()) return;
    search_->answer_.cancelled = true;
    search_->ended_.store(true, std::memory_order_release);
  }

  void Use() {
    if (used_.exchange(true)) return;
    search_->Run();
    search_->ended_.store(true, std::memory_order_release);
  }

 private:
  std::shared_ptr<RemoteSearch> search_;
  std::atomic<bool> used_ = false;
};

SearchTask RemoteSearch::NewTask(const Query& query, int64_t cap) {
  FOOTHOLD_CHECK(ended(), "a worker has one task at a time");
  answer_ = {};
  query_ = query;
  query_.account = &answer_.operations;
  cap_ = cap > 0 ? cap : std::numeric_limits<int64_t>::max();
  cancelled_ = false;
  ended_ = false;
  return [ticket = std::make_shared<Ticket>(shared_from_this())] { ticket->Use(); };
}

void RemoteSearch::Run() {
  search_->Begin(query_);
  while (search_->state() == SearchState::kRunning && answer_.expansions < cap_) {
    answer_.cancelled = cancelled_.load(std::memory_order_relaxed);
    if (answer_.cancelled) break;
    answer_.expansions +=
        search_->Advance(std::min(kExpansionsToNoticeCancel, cap_ - answer_.expansions));
  }
  answer_.state = search_->state();
  if (answer_.state == SearchState::kFound) search_->AppendRoute(answer_.route);
  search_->End();
}

const RemoteSearch::Answer& RemoteSearch::TakeAnswer() {
  FOOTHOLD_CHECK(ended(), "an answer is taken only after its task has ended");
  // The map edits a chunk in place once no snapshot shares it. Releasing the snapshot here, and not
  // in the task, orders every read by the task before such an edit.
  query_.map.reset();
  return answer_;
}

}  // namespace foothold::nav
