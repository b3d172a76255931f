#include "sim/engine/scoring/work_meter.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace foothold::sim {
namespace {

using nav::Operation;

consteval size_t PlaceInWeights(reports::Metric metric) {
  return std::ranges::find(reports::kWorkWeights, metric, &reports::WorkWeight::metric) -
         reports::kWorkWeights.begin();
}

constexpr auto kPlacesOfOperations = std::to_array<std::pair<Operation, size_t>>({
    {Operation::kCheck, PlaceInWeights("work_checks")},
    {Operation::kIndexUpdate, PlaceInWeights("work_index_updates")},
    {Operation::kFootprint, PlaceInWeights("work_footprints")},
    {Operation::kFloodNode, PlaceInWeights("work_flood_nodes")},
    {Operation::kSweep, PlaceInWeights("work_sweeps")},
    {Operation::kSweptRow, PlaceInWeights("work_swept_rows")},
    {Operation::kSweptCell, PlaceInWeights("work_swept_cells")},
    {Operation::kUnevenCell, PlaceInWeights("work_uneven_cells")},
    {Operation::kCostLookup, PlaceInWeights("work_cost_lookups")},
    {Operation::kSearch, PlaceInWeights("work_searches")},
    {Operation::kAStarExpansion, PlaceInWeights("work_astar_expansions")},
    {Operation::kJpsExpansion, PlaceInWeights("work_jps_expansions")},
    {Operation::kDStarExpansion, PlaceInWeights("work_dstar_expansions")},
    {Operation::kMeshExpansion, PlaceInWeights("work_mesh_expansions")},
    {Operation::kMeshBuild, PlaceInWeights("work_mesh_builds")},
    {Operation::kChunkComparison, PlaceInWeights("work_chunk_comparisons")},
    {Operation::kRegionCell, PlaceInWeights("work_region_cells")},
});
static_assert(kPlacesOfOperations.size() == nav::kOperations, "every operation has a weight");

WorkCounts Between(const WorkCounts& earlier, const WorkCounts& later) {
  WorkCounts difference;
  std::ranges::transform(later, earlier, difference.begin(), std::minus());
  return difference;
}

}  // namespace

WorkCounts ToWorkCounts(const nav::OperationCounts& operations, int64_t link_checks) {
  WorkCounts counts{};
  for (const auto& [operation, place] : kPlacesOfOperations)
    counts.at(place) = operations[operation];
  counts.at(PlaceInWeights("work_link_checks")) = link_checks;
  return counts;
}

double NominalMicroseconds(const WorkCounts& counts) {
  double nanoseconds = 0;
  for (size_t i = 0; i < counts.size(); ++i)
    nanoseconds += static_cast<double>(counts[i]) * reports::kWorkWeights[i].nanoseconds;
  return nanoseconds / 1000;
}

void WorkMeter::EndTick(const WorkCounts& total, bool scored) {
  if (scored) {
    most_in_a_tick_ = std::max(most_in_a_tick_, NominalMicroseconds(Between(total_, total)));
  } else {
    left_out_ = total;
  }
  total_ = total;
}

WorkCounts WorkMeter::Scored() const { return Between(left_out_, total_); }

void WorkMeter::Report(reports::MetricValues& metrics) const {
  const WorkCounts counts = Scored();
  for (size_t i = 0; i < counts.size(); ++i)
    metrics.Set(reports::kWorkWeights[i].metric, counts[i]);
  metrics.Set("work", NominalMicroseconds(counts));
  metrics.Set("max_tick_work", most_in_a_tick_);
}

void WorkMeter::Persist(Archive& archive) {
  archive.Field("total", total_).Field("left_out", left_out_);
  archive.Field("most_in_a_tick", most_in_a_tick_);
}

}  // namespace foothold::sim
