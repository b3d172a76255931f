#ifndef FOOTHOLD_TESTS_SCENARIOS_HELPERS_H_
#define FOOTHOLD_TESTS_SCENARIOS_HELPERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/maps/grid_map.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {

// Loads a scenario as if from "s.txtpb".
inline Result<Scenario> FromText(std::string_view text,
                                 const std::vector<std::string>& overrides = {}) {
  return ParseScenario(text, Format::kText, "s.txtpb", "", overrides);
}

// "[code] where: message", or "ok".
template <typename Outcome>
std::string Fault(const Outcome& outcome) {
  return outcome.ok() ? "ok" : "[" + outcome.error().code + "] " + outcome.error().ToString();
}

// Row 0 first: '#' for wall, '.' for cost 1, and '~' for any other cost.
inline std::vector<std::string> Picture(const GridMap& grid) {
  std::vector<std::string> rows(grid.rows);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      rows[row] += !grid.IsFloor(column, row) ? '#' : grid.At(column, row) == 1 ? '.' : '~';
    }
  }
  return rows;
}

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_TESTS_SCENARIOS_HELPERS_H_
