// Works out where a profile can stand in each cell, and the moves between those points.
#ifndef FOOTHOLD_RUNTIME_NAV_MAP_NODE_BUILDER_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_NODE_BUILDER_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/map/sure_moves.h"
#include "runtime/nav/map/tile_sheet.h"

namespace foothold::nav {

// Centres of cells lead through any gap that is a cell's diagonal wider than the footprint. In a
// narrower gap, each cell that the gap's middle line runs through stands on that line. The cells
// around those are the gap's mouth, and shift too if they must, to lead into the gap.
// Everywhere else the lattice stays regular, which keeps searches fast.
class NodeBuilder {
 public:
  // `map` must outlive the builder.
  explicit NodeBuilder(NavMap& map)
      : map_(map), extents_(map, profile_), tile_sheet_(map), sure_moves_(map.grid()) {}

  // Updates the nodes of every profile that depend on the `changed` cells.
  void Update(std::span<const CellRect> changed);
  // See NavMap::NodeReach().
  static int Reach(const NavMap& map, ProfileId profile);

 private:
  using Stance = NavMap::Stance;

  // The distances that a profile's nodes depend on.
  struct Extents {
    Extents(const NavMap& map, ProfileId profile);

    double radius;  // Of the footprint, in metres.
    // If this radius fits at the corners of a square of centres, the footprint fits all over it.
    double roomy;
    // The distance from obstacles, in metres, below which a place is narrow. 0 if none is.
    double narrow = 0;
    // Wherever in a cell the footprint lies, it covers this radius around the centre, if positive.
    double core;
    double search;  // How far from a centre obstacles may shift its standing point.
    double reach;   // How far from a centre any of its sweeps goes.
    int sight;      // In cells along an axis: what a standing point depends on, mouths aside.
  };
  struct Footing {
    Node node;
    Stance stance;
  };

  void UpdateProfile(std::span<const CellRect> changed);
  // Sets the footings of a tile, but for mouths. `touched` is where footprints touch a change.
  void UpdateTile(const CellRect& tile, const CellRect& touched, CellRect& moved);
  // Keeps the old moves for now, which spares a shared chunk from being copied for nothing. Adds
  // the cell to `moved` if the moves around it may have changed.
  void SetFooting(Location at, Footing footing, CellRect& moved);

  bool HasFloor(Location at) const;
  CellRect InSight(Cell cell) const { return CellRect{cell, cell}.Grown(extents_.sight); }
  // The first sweeps. The second mostly need not, and requires that tile_sheet_ has visited `at`.
  Footing FindFooting(Location at);
  Footing FindFootingOnSheet(Location at);
  // The radius that must fit at the centre for that to be the standing point.
  double RoomWanted(Cell cell) const;
  bool HasRoomForCore(Location at);
  // The way from the centre of `cell` straight away from the nearest of obstacles_, unless that
  // leads to no standing point in the cell. A mouth may end at the cell's border.
  std::optional<Vec2> WayOfRetreat(Cell cell, bool is_mouth) const;
  // A quick test, which is true of every location in a gap.
  bool LiesAmongObstacles(Location at) const;
  std::optional<Location> NarrowBeside(Location at) const;
  // Where a location that is not narrow stands, if it must shift to lead into a narrow one.
  std::optional<Footing> FindMouth(Location at);
  // Moves straight away from the nearest obstacle, until no more room is gained or the cell ends.
  // Not standable if the footprint does not fit there, or the place is neither narrow nor a mouth.
  Footing Retreat(Location at, bool is_mouth);

  // Requires that the moves of the cells before it, row by row, are up to date.
  void UpdateMoves(Location at);
  // The standable location of `cell` that is on about the same floor as both ends of a move.
  Node NodeBeside(Cell cell, Location from, Location to) const;
  // Whether there is such a move, and if so whether it is between level nodes at one height.
  enum class Move : uint8_t { kNone, kFlat, kUneven };
  Move TryMove(Location from, int direction, Location to);

  NavMap& map_;
  ProfileId profile_ = 0;  // The one that is being updated.
  Extents extents_;
  TileSheet tile_sheet_;
  SureMoves sure_moves_;
  std::vector<Location> waiting_;  // For a footing, in the tile that is being updated.
  Sweeper sweeper_;
  std::vector<CellRect> moved_;  // For each changed rectangle: the nodes whose moves may differ.
  std::vector<Rect> obstacles_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_NODE_BUILDER_H_
