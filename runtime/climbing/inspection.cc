#include "foothold/climbing/inspection.h"

#include <algorithm>
#include <array>

namespace foothold::climbing {

std::string_view NameOf(Verdict verdict) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"definition_policy_rejected", "probe_recipe_rejected", "anchor_graph_only",
       "out_of_height_range", "support_geometry_rejected", "support_tag_rejected",
       "below_min_speed", "source_mode_rejected", "landing_unsupported", "clearance_blocked",
       "geometry_policy_rejected", "path_blocked", "accepted"});
  return kNames.at(static_cast<size_t>(verdict));
}

void Capture::BeginProbe() {
  queries.clear();
  verdicts.clear();
  candidates.clear();
}

void Capture::Query::Persist(Archive& archive) {
  archive.Field("from", capsule.feet)
      .Field("radius", capsule.radius)
      .Field("height", capsule.height);
  archive.Field("motion", motion).Field("hit", hit);
}

void Capture::Ruling::Persist(Archive& archive) {
  archive.Field("action_id", action_id).Field("verdict", verdict);
  archive.Require(verdict <= Verdict::kAccepted, "a verdict is unknown");
}

void Capture::Option::Persist(Archive& archive) {
  archive.Field("action_id", action_id)
      .Field("body_id", body_id)
      .Field("shape_id", shape_id)
      .Field("end", end)
      .Field("refusal", refusal);
  archive.Field("measured", measured).Field("cost", cost);
}

void Capture::Motion::Persist(Archive& archive) {
  archive.Field("tick", tick)
      .Field("planned", planned)
      .Field("actual", actual)
      .Field("residual", residual);
}

void Capture::Persist(Archive& archive) {
  archive.Field("chosen", chosen)
      .Field("refusal", refusal)
      .Field("queries", queries)
      .Field("verdicts", verdicts);
  archive.Field("candidates", candidates).Field("motion", motion);
}

void ActionCounts::Add(const ActionCounts& other) {
  begun += other.begun;
  completed += other.completed;
  for (size_t code = 0; code < cancelled.size(); ++code) {
    cancelled[code] += other.cancelled[code];
    failed[code] += other.failed[code];
  }
  warp_used += other.warp_used;
  max_residual = std::max(max_residual, other.max_residual);
}

void ActionCounts::Persist(Archive& archive) {
  archive.Field("begun", begun).Field("completed", completed);
  archive.Field("cancelled", cancelled).Field("failed", failed);
  archive.Field("warp_used", warp_used).Field("max_residual", max_residual);
}

void Counters::Persist(Archive& archive) {
  archive.Field("probes", probes)
      .Field("probe_queries", probe_queries)
      .Field("mover_queries", mover_queries);
  archive.Field("last_step_queries", last_step_queries)
      .Field("broad_phase_hits", last_probe.broad_phase_hits);
  archive.Field("queries", last_probe.queries)
      .Field("candidates", last_probe.candidates)
      .Field("over_budget", last_probe.over_budget);
  archive.Field("actions", actions);
}

}  // namespace foothold::climbing
