#ifndef FOOTHOLD_SIM_SWEEP_SHARD_H_
#define FOOTHOLD_SIM_SWEEP_SHARD_H_

#include <cstdint>
#include <string>

#include "reports/store/file_names.h"

namespace foothold::sim {

// One of `count` parts of some work, counting from 0.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  std::string FolderName() const { return reports::ShardName(index, count); }
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SHARD_H_
