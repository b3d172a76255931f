// Runs a simulation, and makes a film of it.
#ifndef FOOTHOLD_SIM_REPLAY_PAGE_FILMING_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_FILMING_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "reports/player/film.h"
#include "scenarios/scenario.h"
#include "scenarios/schema/limits.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/run.h"

namespace foothold::sim {

struct RunToFilm {
  const scenarios::Scenario& scenario;
  RunOptions options;
  // Gives the same simulation on each call. It may be a resumed one.
  std::function<Result<std::unique_ptr<Simulation>>()> start;
};

// A film ends early, with a note, on the tick on which it reaches a limit.
struct FilmLimits {
  int agents = 200;
  Tick ticks = 36'000;
  int64_t agent_ticks = 200'000;
  int64_t bytes = 24 << 20;  // Before they are deflated.
};

struct FilmPlan {
  Tick first_tick = 0;  // Not before the simulation's.
  Tick last_tick = scenarios::kMostTicks;
  std::vector<std::string> agents;  // Without any: the first ones.
  FilmLimits limits;
};

// The film has no tick if the run is over before the first. Adds to `notes` what it leaves out, and
// any failure of the run. It goes on past the film for at most `limits.ticks`, to learn how open
// episodes end. A second, unwatched simulation keeps step, and must keep the same hash.
Result<reports::Film> MakeFilm(const RunToFilm& run, const FilmPlan& plan,
                               std::vector<std::string>& notes, const Progress& progress = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_FILMING_H_
