#include "runtime/nav_world/map_tracker.h"

#include <algorithm>

#include "runtime/nav_world/first_map.h"
#include "runtime/nav_world/validation.h"

namespace foothold::nav {

MapTracker::MapTracker(const NavWorldDefinition& definition, links::Graphs graphs)
    : map_(definition.grid, definition.profiles),
      editor_(map_),
      surveyor_(*definition.world, editor_),
      finder_(*definition.world, editor_, definition.settings.tick_seconds),
      lifts_(*definition.world, editor_, definition.lifts) {
  for (const links::Abilities& abilities : definition.climbers) finder_.SetAbilities(abilities);
  if (FirstMap* first = definition.first_map; first != nullptr && first->map) {
    map_ = *first->map;
    finder_.Adopt(first->findings);
  } else {
    if (!definition.costs.empty()) {
      map_.grid().all().ForEach(
          [&](Cell cell) { editor_.SetCost(cell, definition.costs[map_.grid().Index(cell)]); });
    }
    surveyor_.SurveyAll();
    editor_.Settle();
    finder_.Update(graphs);
    if (first != nullptr) *first = {map_, finder_.findings()};
  }
  lifts_.Update();
  editor_.Begin();
}

void MapTracker::SetCost(const CellRect& cells, double cost) {
  const CellRect inside = map_.grid().Clip(cells);
  if (!inside.empty()) cost_edits_.push_back({inside, cost});
}

double MapTracker::cost(Cell cell) const {
  const auto latest = std::find_if(cost_edits_.rbegin(), cost_edits_.rend(),
                                   [&](const CostEdit& edit) { return edit.cells.Contains(cell); });
  if (latest != cost_edits_.rend()) return latest->cost;
  return map_.grid().Contains(cell) ? map_.cost(cell) : 1;
}

std::span<const CellChange> MapTracker::Update(links::Graphs graphs) {
  for (const CostEdit& edit : cost_edits_)
    map_.grid().Clip(edit.cells).ForEach([&](Cell cell) { editor_.SetCost(cell, edit.cost); });
  cost_edits_.clear();
  surveyor_.SurveyChanges();
  finder_.Update(graphs);
  lifts_.Update();
  return editor_.Commit();
}

void MapTracker::CostEdit::Persist(Archive& archive) {
  archive.Field("min", cells.min).Field("max", cells.max).Field("cost", cost);
  archive.Require(CheckCost("cost", cost).ok(), "a cost is out of range");
}

void MapTracker::Persist(Archive& archive) {
  archive.Field("editor", editor_).Field("link_finder", finder_).Field("cost_edits", cost_edits_);
  archive.Unhashed("lifts", lifts_);
}

}  // namespace foothold::nav
