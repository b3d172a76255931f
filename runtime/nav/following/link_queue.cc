#include "runtime/nav/following/link_queue.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace foothold::nav {

std::span<const AgentId> LinkQueue::Form() {
  const bool solid = settings_.solid_agents;
  order_.clear();
  for (const AgentId id : roster_.ids()) {
    // A solid agent books its link before it gets there.
    const auto& [path, progress] = roster_.journey(id);
    if (solid ? path && path->NextLink(progress) != nullptr : roster_[id].link.queued_ticks() > 0)
      order_.push_back(id);
  }
  std::ranges::sort(order_, {}, [&](AgentId id) {
    return std::pair(solid ? roster_[id].ordered_at : -roster_[id].link.queued_ticks(), id);
  });
  return order_;
}

bool LinkQueue::Wait(AgentId id) {
  roster_.WaitForLink(id);
  if (roster_[id].link.queued_ticks() % settings_.wait_timeout_ticks != 0) return false;
  const auto& [path, progress] = roster_.journey(id);
  const Path::Segment* link = path ? path->NextLink(progress) : nullptr;
  const std::optional<Location> start =
      link != nullptr ? map_.Locate(roster_[id].profile, link->leg.from) : std::nullopt;
  SearchMemory& searches = roster_.searches(id);
  if (start && std::ranges::count(searches.timed_out_links, *start) == 0)
    searches.timed_out_links.push_back(*start);
  searches.avoids_timed_out_links = true;
  return true;
}

}  // namespace foothold::nav
