// Runs a simulation, and captures the data that the replay page shows.
#ifndef FOOTHOLD_SIM_REPLAY_PAGE_CAPTURE_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_CAPTURE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "reports/player/replay_data.h"
#include "scenarios/scenario.h"
#include "scenarios/schema/limits.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct RunToCapture {
  const scenarios::Scenario& scenario;
  RunOptions options;
  // Gives the same simulation on each call. It may be a resumed one.
  std::function<Result<std::unique_ptr<Simulation>>()> start;
};

// A replay ends early, with a note, on the tick on which it reaches a limit.
struct CaptureLimits {
  int agents = 200;
  Tick ticks = 36'000;
  int64_t agent_ticks = 200'000;
  int64_t bytes = 24 << 20;  // Before they are deflated.
  // These two end nothing. The 3D view leaves out what is beyond them.
  int64_t triangles = 1'000'000;
  int64_t surveyed_cells = 2'000'000;
};

struct CapturePlan {
  Tick first_tick = 0;  // Not before the simulation's.
  Tick last_tick = scenarios::kMostTicks;
  std::vector<std::string> agents;  // If empty, the first `limits.agents`.
  CaptureLimits limits;
};

// The replay has no tick if the run is over before the first. Adds to `notes` what it leaves out,
// and any failure of the run. The run continues past the replay for at most `limits.ticks`, to
// learn how open episodes end. A second, unobserved simulation runs in step, and must keep the same
// hash.
Result<reports::ReplayData> CaptureReplay(const RunToCapture& run, const CapturePlan& plan,
                                          std::vector<std::string>& notes,
                                          const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_CAPTURE_H_
