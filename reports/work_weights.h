// The table that turns counts of operations into `work`. docs/score.md says how it was measured.
#ifndef FOOTHOLD_REPORTS_WORK_WEIGHTS_H_
#define FOOTHOLD_REPORTS_WORK_WEIGHTS_H_

#include <array>

#include "reports/metrics.h"

namespace foothold::reports {

struct WorkWeight {
  Metric metric;       // A count.
  double nanoseconds;  // The nominal time of one operation.
};

// `work` is the sum of each count times its weight. Changing a weight changes every score.
inline constexpr auto kWorkWeights = std::to_array<WorkWeight>({
    {"work_checks", 5},
    {"work_index_updates", 20},
    {"work_footprints", 50},
    {"work_flood_nodes", 150},
    {"work_sweeps", 60},
    {"work_swept_rows", 20},
    {"work_swept_cells", 0.5},
    {"work_uneven_cells", 50},
    {"work_cost_lookups", 12},
    {"work_searches", 3000},
    {"work_astar_expansions", 70},
    {"work_jps_expansions", 100},
    {"work_dstar_expansions", 250},
    {"work_mesh_expansions", 120},
    {"work_mesh_builds", 50000},
    {"work_chunk_comparisons", 8000},
    {"work_region_cells", 50},
    {"work_link_checks", 30000},
});

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_WORK_WEIGHTS_H_
