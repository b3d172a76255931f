#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_MAP_CHANGES_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_MAP_CHANGES_H_

#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/world.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {

// Sorts the changes of tick `now` by what made them. `before` is a copy of the world as it was
// before that tick. Leaves `cells_in_region` at 0.
std::vector<MapChange> TraceChangesToCauses(std::span<const nav::CellChange> changes,
                                            const World& before, const World& after,
                                            const v1::Scenario& spec, Tick now);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_MAP_CHANGES_H_
