#include "runtime/nav/invalidation/strategy.h"

#include <algorithm>

#include "runtime/core/check.h"
#include "runtime/core/sorting.h"

namespace foothold::nav {

const Flags& Strategy::Detect(const Observation& observation) {
  flags_.suspect.clear();
  flags_.improvable.clear();
  Judge(observation);
  for (std::vector<AgentId>* agents : {&flags_.suspect, &flags_.improvable}) {
    SortAndDeduplicate(*agents);
    for (const AgentId agent : *agents) {
      FOOTHOLD_CHECK(agent < observation.journeys.size() && observation.journeys[agent].path,
                     "a strategy flags only paths that are being followed");
    }
  }
  work_.peak_metadata_bytes =
      std::max(work_.peak_metadata_bytes, static_cast<int64_t>(MetadataBytes()));
  return flags_;
}

void Strategy::Persist(Archive& archive, std::span<const Journey> journeys) {
  for (AgentId agent = 0; archive.restoring() && archive.ok() && agent < journeys.size(); ++agent) {
    if (journeys[agent].path) OnApplied(agent, *journeys[agent].path);
  }
  archive.Field("index_updates", work_.index_updates).Field("checks", work_.checks);
  archive.Field("peak_metadata_bytes", work_.peak_metadata_bytes);
  PersistOwn(archive);
}

void StatelessStrategy::FlagAll(const Observation& observation) {
  for (AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
    if (!observation.journeys[agent].path) continue;
    CountChecks(1);
    Flag(agent);
  }
}

}  // namespace foothold::nav
