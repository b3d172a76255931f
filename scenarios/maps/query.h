// One line of a benchmark: find the path between two cells.
#ifndef FOOTHOLD_SCENARIOS_MAPS_QUERY_H_
#define FOOTHOLD_SCENARIOS_MAPS_QUERY_H_

namespace foothold::scenarios {

// A cell of a GridMap.
struct GridCell {
  int column = 0;
  int row = 0;

  bool operator==(const GridCell&) const = default;
};

// Both cells lie inside the map. Either may be a wall.
struct Query {
  GridCell start;
  GridCell goal;
  double length = 0;  // As stated: in cells, 8-connected, no corner cutting. -1 for no path.
  int line = 0;       // In its file, from 1.
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_QUERY_H_
