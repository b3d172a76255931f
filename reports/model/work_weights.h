// The table that turns counts of operations into `work`. docs/score.md says how it was measured.
#ifndef FOOTHOLD_REPORTS_MODEL_WORK_WEIGHTS_H_
#define FOOTHOLD_REPORTS_MODEL_WORK_WEIGHTS_H_

#include <array>

#include "reports/model/metrics.h"

namespace foothold::reports {

struct WorkWeight {
  Metric metric;       // A count.
  double nanoseconds;  // The nominal time of one operation.
};

// `work` is the sum of each count times its weight. Changing a weight changes every score.
inline constexpr auto kWorkWeights = std::to_array<WorkWeight>({
    {"work_checks", 5},
    {"work_index_updates", 20},
    {"work_footprints", 100},
    {"work_flood_nodes", 200},
    {"work_sweeps", 180},
    {"work_swept_rows", 13},
    {"work_swept_cells", 0.5},
    {"work_uneven_cells", 60},
    {"work_cost_lookups", 11},
    {"work_searches", 2500},
    {"work_astar_expansions", 90},
    {"work_jps_expansions", 200},
    {"work_dstar_expansions", 420},
    {"work_mesh_expansions", 500},
    {"work_mesh_builds", 45000},
    {"work_chunk_comparisons", 10000},
    {"work_region_cells", 200},
    {"work_link_checks", 5000},
});

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_WORK_WEIGHTS_H_
