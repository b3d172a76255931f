#ifndef FOOTHOLD_NAV_SETTINGS_H_
#define FOOTHOLD_NAV_SETTINGS_H_

#include <cstdint>

#include "foothold/core/tick.h"

namespace foothold::nav {

// What follows a flag.
enum class Response : uint8_t {
  kRevalidate,  // Check the path, and search only if it is invalid.
  kReplan,      // Search at once.
  kRepair,      // Check the path, and search only for a way round the broken part.
  kWait,        // Check the path, and if it is invalid, go up to the hazard and wait for it to go.
};

// When a new path replaces one that is still valid.
enum class Acceptance : uint8_t {
  kIfCheaper,  // By 1 cm and by the share `least_gain`, so that no agent flips between equal
               // routes.
  kAlways,
  kNever,
};

// What an agent does when the guard finds the way ahead blocked.
enum class GuardPolicy : uint8_t {
  kStopAndReplan,
  kStop,        // Until the way clears, or a flag brings a new path.
  kGoSafePart,  // The same, after going up to the obstacle.
};

// What an agent does while it waits for a path to replace one that is in doubt.
enum class Waiting : uint8_t { kNextSafeSegment, kStop };

// Limits on all agents' searches together. Each is positive, unless it says otherwise.
struct Budget {
  int workers = 8;  // Searches in flight at once.
  int64_t expansions_per_tick = 20000;
  int starts_per_tick = 64;  // Staggers the requests that one change causes.
  int queue_length = 1024;   // Requests past it wait outside, and keep their turn.
  // The cap on one search, or 0 for none. It doubles each time that an agent's search meets it.
  int64_t expansions_per_search = 0;
  Tick min_latency_ticks = 0;     // From a search's start to its result. May be 0.
  Tick cooldown_ticks = 15;       // Between the starts of one agent's searches. May be 0.
  Tick latency_jitter_ticks = 0;  // Each result is later by up to this much more. May be 0.
};

struct Settings {
  double tick_seconds = 1.0 / 60;
  Budget budget;
  int64_t checks_per_tick = 20000;  // The budget of revalidation, in cells. Positive.
  Response response = Response::kRevalidate;
  Waiting waiting = Waiting::kNextSafeSegment;
  bool guard = true;
  GuardPolicy guard_policy = GuardPolicy::kStopAndReplan;
  // A waiting request reuses another's route if both their ends are this close. 0 turns that off.
  double merge_radius = 0;
  bool solid_agents = true;
  // How long an agent waits for others, or for a link, before it looks for another route. Positive.
  Tick wait_timeout_ticks = 180;
  // The budget of all searches for ways round other agents, and for refuges. Positive.
  int64_t local_expansions_per_tick = 20000;
  // With no way to its goal, an agent goes to the nearest place that it can reach. It has "no path"
  // once it is there.
  bool partial_paths = false;
  Acceptance accept_path = Acceptance::kIfCheaper;
  double least_gain = 0;  // A share of the cost of what is left of the old path, from 0 to 1.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SETTINGS_H_
