#ifndef FOOTHOLD_SIM_CLI_FALLBACK_NOTICE_H_
#define FOOTHOLD_SIM_CLI_FALLBACK_NOTICE_H_

#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace foothold::sim {

// A line for stderr, lest A*'s work be taken for another planner's.
inline std::string FallbackNotice(std::string_view planner, int64_t fallbacks, int64_t searches) {
  return std::format(
      "foothold: {} fell back to astar in {} of {} searches (see docs/planners.md)\n", planner,
      fallbacks, searches);
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_FALLBACK_NOTICE_H_
