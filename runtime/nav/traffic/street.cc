#include "runtime/nav/traffic/street.h"

#include <algorithm>

namespace foothold::nav {

void Conduct::DropDetour() {
  detour = {};
  rejoin_at.reset();
}

void Conduct::Resume() {
  role = Role::kOwnWay;
  betters.clear();
  DropDetour();
}

void Conduct::Hash(Hasher& hasher) const {
  hasher.Add(role, aside, detour.progress, detour.path ? detour.path->length() : 0, waited_ticks);
}

void Conduct::Persist(Archive& archive) {
  archive.Field("role", role).Field("ordered_at", ordered_at).Field("borrowed", borrowed);
  archive.Field("betters", betters).Field("detour", detour).Field("rejoin_at", rejoin_at);
  archive.Field("aside", aside).Field("home", home);
  archive.Field("still_ticks", still_ticks).Field("waited_ticks", waited_ticks);
  archive.Field("cornered_until", cornered_until).Field("next_search_at", next_search_at);
  archive.Field("next_yield_at", next_yield_at);
}

Tick Street::Ticks(double seconds) const {
  return std::max(1, Floor(seconds / settings.tick_seconds + 0.5));
}

AgentId Street::QuarryOf(AgentId id) const {
  const Agent& agent = roster[id];
  return agent.intent == Intent::kChase && agent.travelling() ? agent.quarry : id;
}

bool Street::IsMovable(AgentId id) const {
  return roster[id].self_driven() && roster[id].body.grounded;
}

void Street::TraceWay(AgentId id, double length, Way& way) const {
  way.Clear();
  const Conduct& own = conduct[id];
  const MoverSettings& body = roster.profile(id).body;
  if (const auto& [detour, gone] = own.detour; detour) {
    way.Append(body, *detour, gone, gone + length);
    if (!own.rejoin_at || gone + length <= detour->length()) return;
  } else if (own.aside || own.role != Role::kOwnWay) {
    return;
  }
  const auto& [path, progress] = roster.journeys()[id];
  if (!path) return;
  const double from = own.rejoin_at.value_or(progress);
  way.Append(body, *path, from, std::min(roster[id].hold_at, from + length - way.length()));
}

}  // namespace foothold::nav
