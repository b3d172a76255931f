// How changes of the world reach the map that agents plan on. docs/knowledge.md is the guide.
#ifndef FOOTHOLD_NAV_KNOWLEDGE_H_
#define FOOTHOLD_NAV_KNOWLEDGE_H_

#include <cstdint>
#include <optional>

#include "foothold/core/math.h"

namespace foothold::nav {

// Every agent has this sensor, and all share what it shows.
struct Sensing {
  double range = 0;  // In metres. Positive.
  // Otherwise whatever is higher than the agent's step hides what lies behind it.
  bool sees_through_walls = false;
  double field_of_view_radians = 2 * kPi;  // About the agent's heading.
  // How often a phantom fills a cell in one agent's open view, until the cell is seen again.
  double false_obstacles_per_second = 0;
  // A change that nobody has seen for this long is taken to be gone. 0 means never.
  double forget_seconds = 0;
};

struct Knowledge {
  double delay_seconds = 0;  // From noticing a change to its reaching the map.
  double update_hz = 0;      // Changes reach the map in batches. 0 means on every tick.
  int chunks_per_tick = 0;   // The most chunks rebuilt on a tick, oldest first. 0 means all.
  double loss = 0;           // The chance that a change reaches the map, but no strategy is told.
  std::optional<Sensing> sensing;  // Without it, every change is noticed, wherever it is.
  uint64_t seed = 0;               // Of the losses and the phantoms.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_KNOWLEDGE_H_
