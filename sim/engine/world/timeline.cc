#include "sim/engine/world/timeline.h"

#include <algorithm>
#include <format>

namespace foothold::sim {

Status Timeline::Bind() {
  const auto find_body = [&](const std::string& name, const std::string& field) {
    return FindNamedBody(scenario_, world_.physics(), name, field);
  };
  for (const v1::Event& event : scenario_.spec.events()) {
    const std::string field = std::format("events[{}].", entries_.size());
    Entry& entry = entries_.emplace_back(Entry{&event});
    if (event.has_spawn()) {
      FOOTHOLD_ASSIGN_OR_RETURN(entry.body, find_body(event.spawn(), field + "spawn"));
    } else if (event.has_remove()) {
      FOOTHOLD_ASSIGN_OR_RETURN(entry.body, find_body(event.remove(), field + "remove"));
    } else if (event.has_move()) {
      FOOTHOLD_ASSIGN_OR_RETURN(entry.body, find_body(event.move().body(), field + "move.body"));
      if (world_.physics().body(entry.body).motion == Motion::kDynamic) {
        return BindingError(scenario_, field + "move.body",
                            "'" + event.move().body() + "' has joints, so only MuJoCo moves it");
      }
    }
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.event->tick(); });
  return {};
}

void Timeline::Run(Tick now) {
  spawner_.Retry();
  for (; next_ < entries_.size() && entries_[next_].event->tick() <= now; ++next_)
    Apply(entries_[next_], now);
  graph_set_.FollowBodies();
}

void Timeline::Apply(const Entry& entry, Tick now) {
  const v1::Event& event = *entry.event;
  switch (event.change_case()) {
    case v1::Event::kSpawn:
      return spawner_.Spawn(entry.body);
    case v1::Event::kRemove:
      return spawner_.Remove(entry.body);
    case v1::Event::kMove:
      return world_.physics().MoveTo(entry.body, ToVec3(event.move().to()),
                                     event.move().duration_ticks());
    case v1::Event::kSetCost:
      return SetCost(event.set_cost());
    case v1::Event::kSetGoal:
      return scenario_agents_.SetGoal(scenario_agents_.IdOf(event.set_goal().agent()),
                                      ToVec3(event.set_goal().goal()), now);
    case v1::Event::kSetProfile:
      return scenario_agents_.SetProfile(scenario_agents_.IdOf(event.set_profile().agent()),
                                         world_.profiles().IdOf(event.set_profile().profile()),
                                         now);
    case v1::Event::kReloadGraph:
      return graph_set_.Reload(event.reload_graph().graph(), event.reload_graph().file(),
                               event.reload_graph().damage());
    case v1::Event::CHANGE_NOT_SET:
      FOOTHOLD_CHECK(false, "an event that cannot run is refused before the run");
  }
}

void Timeline::SetCost(const v1::Event::SetCost& change) {
  constexpr double kRounding = 1e-9;  // A centre on the border lies in the rectangle.
  const nav::Grid& grid = world_.map().grid();
  const Vec2 low = grid.ToCells(ToVec3(change.min()).xy()) - Vec2{0.5 + kRounding, 0.5 + kRounding};
  const Vec2 high =
      grid.ToCells(ToVec3(change.max()).xy()) - Vec2{0.5 - kRounding, 0.5 - kRounding};
  grid.Clip({{-nav::Floor(-low.x), -nav::Floor(-low.y)}, {nav::Floor(high.x), nav::Floor(high.y)}})
      .ForEach([&](nav::Cell cell) { world_.SetCost(cell, change.cost()); });
}

}  // namespace foothold::sim
