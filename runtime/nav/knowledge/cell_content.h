#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_CELL_CONTENT_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_CELL_CONTENT_H_

#include <cstdint>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/nav_map.h"

namespace foothold::nav {

// All that a map says of one cell.
struct CellContent {
  static CellContent Of(const NavMap& map, Cell cell);

  bool HasSameFloors(const CellContent& other) const {
    return cost == other.cost && column == other.column;
  }
  bool operator==(const CellContent& other) const {
    return HasSameFloors(other) && AreSameLinks(links, other.links);
  }
  void Persist(Archive& archive);

  Column column;
  double cost = 1;
  std::vector<SharedLink> links;  // Those that start in the cell.
};

// The heights, in millimetres, of the floors on which an observer could tell two unequal contents
// apart. A change on another storey leaves the ground's floor out.
std::vector<int32_t> FloorsThatDiffer(const CellContent& a, const CellContent& b);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_CELL_CONTENT_H_
