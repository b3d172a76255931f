#ifndef FOOTHOLD_SIM_SWEEP_SYSTEM_ERROR_H_
#define FOOTHOLD_SIM_SWEEP_SYSTEM_ERROR_H_

#include <absl/strings/ascii.h>

#include <cerrno>
#include <format>
#include <string>
#include <string_view>
#include <system_error>

namespace foothold::sim {

// "cannot write the file: no space left on device", for the attempt "write the file".
inline std::string Cannot(std::string_view attempt, int cause = errno) {
  return std::format("cannot {}: {}", attempt,
                     absl::AsciiStrToLower(std::generic_category().message(cause)));
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SYSTEM_ERROR_H_
