#include "runtime/nav/scheduling/recheck_queue.h"

#include <algorithm>
#include <utility>

namespace foothold::nav {

void RecheckQueue::Add(AgentId agent, Request request) {
  if ((waiting_[agent] & BitOf(request)) != 0) return;
  waiting_[agent] |= BitOf(request);
  (request == Request::kRecheck ? rechecks_ : searches_)
      .push_back({agent, request, strategy_cells_});
}

void RecheckQueue::Run(std::span<const Journey> journeys, int64_t budget) {
  broken_.clear();
  valid_.clear();
  PayForCheck(budget);
  auto next = rechecks_.begin();
  for (; next != rechecks_.end(); ++next) {
    PayForStrategy(next->due, budget);
    if (budget == 0) break;
    BeginCheck(next->agent, journeys[next->agent]);
    PayForCheck(budget);
  }
  rechecks_.erase(rechecks_.begin(), next);
  PayForStrategy(strategy_cells_, budget);
  ReleaseSearches();
}

void RecheckQueue::BeginCheck(AgentId agent, const Journey& journey) {
  waiting_[agent] &= ~BitOf(Request::kRecheck);
  const Verdict verdict = CheckRemainder(map_, *journey.path, journey.progress, sweeper_);
  ++revalidations_;
  checked_ = agent;
  cells_owed_ = verdict.cells;
  withheld_ = verdict.hazard;
  if (!verdict.hazard) valid_.push_back(agent);
}

void RecheckQueue::PayForCheck(int64_t& budget) {
  const int64_t paid = std::min(budget, cells_owed_);
  budget -= paid;
  cells_owed_ -= paid;
  cells_ += paid;
  if (cells_owed_ == 0 && withheld_)
    broken_.push_back({checked_, *std::exchange(withheld_, std::nullopt)});
}

void RecheckQueue::PayForStrategy(int64_t due, int64_t& budget) {
  const int64_t paid = std::clamp<int64_t>(due - strategy_cells_paid_, 0, budget);
  budget -= paid;
  strategy_cells_paid_ += paid;
}

void RecheckQueue::ReleaseSearches() {
  const auto unpaid = std::ranges::find_if(
      searches_, [&](const Flag& flag) { return flag.due > strategy_cells_paid_; });
  released_.assign(searches_.begin(), unpaid);
  searches_.erase(searches_.begin(), unpaid);
  for (const Flag& flag : released_) waiting_[flag.agent] &= ~BitOf(flag.request);
}

void RecheckQueue::OnDropped(AgentId agent) {
  if (checked_ == agent) withheld_.reset();
  if (std::exchange(waiting_[agent], 0) == 0) return;
  for (std::vector<Flag>* flags : {&rechecks_, &searches_})
    std::erase_if(*flags, [agent](const Flag& flag) { return flag.agent == agent; });
}

void RecheckQueue::Persist(Archive& archive, std::span<const Journey> journeys) {
  archive.Field("rechecks", rechecks_).Field("searches", searches_);
  archive.Field("cells_owed", cells_owed_).Field("checked", checked_).Field("withheld", withheld_);
  archive.Field("strategy_cells", strategy_cells_)
      .Field("strategy_cells_paid", strategy_cells_paid_);
  archive.Field("revalidations", revalidations_).Field("cells", cells_);
  if (!archive.restoring()) return;
  const auto has_path = [&](AgentId agent) {
    return agent < journeys.size() && journeys[agent].path;
  };
  archive.Require(cells_owed_ >= 0 && (!withheld_ || has_path(checked_)),
                  "a revalidation is for an agent with no path");
  for (const std::vector<Flag>* flags : {&rechecks_, &searches_}) {
    for (const Flag& flag : *flags) {
      const bool sound = has_path(flag.agent) && flag.request <= Request::kImprovement;
      if (!archive.Require(sound,
                           "a waiting flag is for an agent with no path, or its kind is unknown"))
        return;
      waiting_[flag.agent] |= BitOf(flag.request);
    }
  }
}

}  // namespace foothold::nav
