// The replay page: one HTML file that plays one or two runs, and needs no network. It is
// deterministic, and bounded in size and time. Of a long or crowded run it shows a part, and says
// so.
#ifndef FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/experiment/run.h"
#include "sim/replay/recording.h"

namespace foothold::sim {

// What a study calls the runs on its page.
struct ReplayLabels {
  std::string condition;                // "warehouse, crowd=30". Default: the scenario's name.
  std::vector<std::string> contenders;  // Default: their texts.
};

// For a result folder, and so with tighter limits and a link to the report. Requires one or two
// contenders. Fails if one is unknown, or a run cannot begin.
Result<std::string> ReplayPageOf(const scenarios::Scenario& scenario, uint64_t seed,
                                 std::span<const std::string> contenders,
                                 const ReplayLabels& labels = {});

// The leader and, if there is another strategy, the one that shows best how they differ on the
// first seed: the best that misses more, else the best with more false alarms, else the next.
// `order` lists the strategies, the best first.
std::vector<std::string> StrategiesToReplay(const reports::ComparisonRuns& runs,
                                            std::span<const size_t> order);

struct TracePageRequest {
  // The other side is a trace, or the same run with another strategy, or nothing.
  const Recording* other = nullptr;
  std::optional<std::string> against;

  std::optional<Tick> first_tick;
  std::optional<Tick> last_tick;
  std::vector<std::string> agents;  // If empty, all agents up to the limit.
};

// Requires traces that Replay() has passed.
Result<std::string> TracePage(const Recording& trace, const TracePageRequest& request,
                              const Progress& progress = {});

// The strategy to show beside a run's own: `none` for `corridor`, and `corridor` for the others.
// Nothing if all the agents follow scripts, and so have no paths.
std::optional<std::string> UsualRival(const RunSetup& setup);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_REPLAY_PAGE_H_
