// A run's subsystems, hashed one by one.
#ifndef FOOTHOLD_SIM_REPLAY_HASH_ROW_H_
#define FOOTHOLD_SIM_REPLAY_HASH_ROW_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/tick.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

struct HashRow {
  Tick ticks = 0;  // That have been run.
  std::vector<std::string> subsystems;
  std::vector<uint64_t> hashes;  // By subsystem.
};

HashRow HashRowOf(const Simulation& simulation);

// The subsystems that both rows have, and whose hashes differ.
std::vector<std::string> DifferingSubsystems(const HashRow& a, const HashRow& b);

// Describes the state after `ticks` ticks: "at tick 59" for 60, and "before tick 0".
std::string WhenReached(Tick ticks);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_HASH_ROW_H_
