#include "runtime/nav/scheduling/recheck_queue.h"

#include <algorithm>
#include <utility>

namespace foothold::nav {

void RecheckQueue::Add(AgentId agent) {
  if (std::exchange(queued_[agent], 1) == 0) queue_.push_back(agent);
}

std::span<const RecheckQueue::Broken> RecheckQueue::Run(std::span<const Journey> journeys,
                                                        int64_t budget) {
  broken_.clear();
  auto next = queue_.begin();
  while (budget > 0 && (cells_owed_ > 0 || next != queue_.end())) {
    if (cells_owed_ == 0) {
      checked_ = *next++;
      queued_[checked_] = 0;
      const Verdict verdict =
          CheckRemainder(map_, *journeys[checked_].path, journeys[checked_].progress, sweeper_);
      ++revalidations_;
      cells_owed_ = verdict.cells;
      withheld_ = verdict.hazard;
    }
    const int64_t paid = std::min(budget, cells_owed_);
    budget -= paid;
    cells_owed_ -= paid;
    cells_ += paid;
    if (cells_owed_ == 0 && withheld_)
      broken_.push_back({checked_, *std::exchange(withheld_, std::nullopt)});
  }
  queue_.erase(queue_.begin(), next);
  return broken_;
}

void RecheckQueue::OnDropped(AgentId agent) {
  if (std::exchange(queued_[agent], 0) != 0) std::erase(queue_, agent);
  if (checked_ == agent) withheld_.reset();
}

void RecheckQueue::Persist(Archive& archive, std::span<const Journey> journeys) {
  archive.Field("queue", queue_).Field("cells_owed", cells_owed_).Field("checked", checked_);
  archive.Field("withheld", withheld_)
      .Field("revalidations", revalidations_)
      .Field("cells", cells_);
  const auto has_path = [&](AgentId agent) {
    return agent < journeys.size() && journeys[agent].path;
  };
  const bool sound = cells_owed_ >= 0 && std::ranges::all_of(queue_, has_path) &&
                     (!withheld_ || has_path(checked_));
  if (!archive.Require(sound, "a recheck has no path")) return;
  for (const AgentId agent : queue_) queued_[agent] = 1;
}

}  // namespace foothold::nav
