// Maps that are drawn with characters.
#ifndef FOOTHOLD_SCENARIOS_MAPS_LEGEND_H_
#define FOOTHOLD_SCENARIOS_MAPS_LEGEND_H_

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "scenarios/maps/grid_map.h"

namespace foothold::scenarios {

// What each character means. At first '.', 'G' and 'S' are floor at cost 1, and '#', '@', 'O', 'T'
// and 'W' are wall.
class Legend {
 public:
  Legend();

  // Why `key` cannot be given a cost, if it cannot.
  static std::optional<std::string> FaultInKey(std::string_view key);
  // Makes the character floor. Requires a key that FaultInKey() accepts.
  void SetCost(std::string_view key, double cost);

  // Converts 'g', 'o', 's', 't' and 'w' to upper case, unless they have a cost of their own. Moving
  // AI's own reader ignores their case.
  std::string WithCapitalTerrain(std::string_view row) const;

  // What is wrong with a row that should have `columns` cells, if anything.
  std::optional<std::string> FaultInRow(std::string_view row, size_t columns) const;
  // Requires at least one row, and that FaultInRow() accepts each.
  GridMap Draw(std::span<const std::string> rows) const;

 private:
  std::array<std::optional<double>, 256> costs_;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_LEGEND_H_
