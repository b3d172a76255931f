#ifndef FOOTHOLD_SIM_CLI_SHARD_OPTION_H_
#define FOOTHOLD_SIM_CLI_SHARD_OPTION_H_

#include <charconv>
#include <cstdint>
#include <format>
#include <string_view>

#include "runtime/core/result.h"
#include "sim/sweep/shard.h"

namespace foothold::sim {

// Reads the "I/N" of --shard.
inline Result<Shard> ReadShard(std::string_view text) {
  const auto read = [](std::string_view digits, uint64_t& number) {
    const auto [end, problem] =
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return problem == std::errc() && end == digits.data() + digits.size();
  };
  Shard shard;
  const size_t slash = text.find('/');
  if (slash != std::string_view::npos && read(text.substr(0, slash), shard.index) &&
      read(text.substr(slash + 1), shard.count) && shard.index < shard.count)
    return shard;
  return Error{"usage", "--shard",
               std::format("expected I/N, with I from 0 to N - 1, not '{}'", text)};
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_SHARD_OPTION_H_
