#include "scenarios/maps/legend.h"

#include <absl/strings/ascii.h>

#include <cstdint>
#include <format>

#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

constexpr std::string_view kFloors = ".GS";
constexpr std::string_view kWalls = "#@OT";
constexpr char kWater = 'W';  // A wall, unless it is given a cost.

// All the bytes of the UTF-8 character at `at`.
std::string_view CharacterAt(std::string_view row, size_t at) {
  size_t end = at + 1;
  while (end < row.size() && (row[end] & 0xC0) == 0x80) ++end;
  return row.substr(at, end - at);
}

}  // namespace

Legend::Legend() {
  for (const uint8_t floor : kFloors) costs_[floor] = 1;
  for (const uint8_t wall : kWalls) costs_[wall] = GridMap::kWall;
  costs_[kWater] = GridMap::kWall;
}

std::optional<std::string> Legend::FaultInKey(std::string_view key) {
  if (key.size() != 1 || !absl::ascii_isgraph(key[0])) {
    return "the key must be one visible ASCII character, not " + Quoted(key);
  }
  if (kWalls.find(key[0]) != std::string_view::npos)
    return Quoted(key) + " is a wall, and has no cost";
  return std::nullopt;
}

void Legend::SetCost(std::string_view key, double cost) {
  costs_[static_cast<uint8_t>(key[0])] = cost;
}

std::string Legend::WithCapitalTerrain(std::string_view row) const {
  constexpr std::string_view kSmallTerrain = "gostw";
  std::string capitals(row);
  for (char& cell : capitals) {
    if (!costs_[static_cast<uint8_t>(cell)] && kSmallTerrain.find(cell) != std::string_view::npos)
      cell = absl::ascii_toupper(cell);
  }
  return capitals;
}

std::optional<std::string> Legend::FaultInRow(std::string_view row, size_t columns) const {
  for (size_t at = 0; at < row.size(); ++at) {
    if (costs_[static_cast<uint8_t>(row[at])]) continue;
    return std::format(
        "unknown map character {} at position {}; floor is one of {} or a key of the grid's "
        "costs, and wall is one of {}{}",
        Quoted(CharacterAt(row, at)), at + 1, kFloors, kWalls, kWater);
  }
  if (row.size() == columns) return std::nullopt;
  return std::format("ragged map: this row has {}, but the map is {} wide",
                     Counted(std::ssize(row), "cell", "cells"), columns);
}

GridMap Legend::Draw(std::span<const std::string> rows) const {
  GridMap grid{.columns = static_cast<int>(rows[0].size()), .rows = static_cast<int>(rows.size())};
  grid.cells.reserve(rows.size() * rows[0].size());
  for (const std::string& row : rows) {
    for (const uint8_t character : row) grid.cells.push_back(*costs_[character]);
  }
  return grid;
}

}  // namespace foothold::scenarios
