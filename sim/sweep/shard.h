#ifndef FOOTHOLD_SIM_SWEEP_SHARD_H_
#define FOOTHOLD_SIM_SWEEP_SHARD_H_

#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/format/text.h"
#include "reports/store/file_names.h"

namespace foothold::sim {

// One of `count` parts of some work, counting from 0.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  std::string FolderName() const { return reports::ShardName(index, count); }
};

// Reads the "I/N" of --shard.
inline Result<Shard> ReadShard(std::string_view text) {
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    const std::optional<uint64_t> index = reports::NumberIn<uint64_t>(text.substr(0, slash));
    const std::optional<uint64_t> count = reports::NumberIn<uint64_t>(text.substr(slash + 1));
    if (index && count && *index < *count) return Shard{*index, *count};
  }
  return Error{"usage", "--shard",
               std::format("expected I/N, with I from 0 to N - 1, not '{}'", text)};
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SHARD_H_
