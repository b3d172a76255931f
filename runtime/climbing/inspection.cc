#include "runtime/climbing/inspection.h"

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

}  // namespace foothold::climbing
