#ifndef FOOTHOLD_RUNTIME_NAV_MAP_TILE_SHEET_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_TILE_SHEET_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/nav_map.h"
#include "foothold/nav/sheet.h"

namespace foothold::nav {

// One sheet over a tile of cells, which answers for most of the small sweeps that its nodes need.
// A footprint that lies on the sheet and touches none of its obstacles is clear, since a part of a
// clear sheet is clear. One that reaches the sheet's rim first is blocked. Every answer is the one
// that a sweep would give, so nothing depends on where the tiles lie.
class TileSheet {
 public:
  // `map` must outlive this.
  explicit TileSheet(const NavMap& map) : map_(map) {}

  // False for a profile whose steps are so high that it may have a choice of two floors.
  static bool Suits(const WalkLimits& limits);

  // Spreads the sheet from a floor of `tile` on which the profile can stand, to `reach` metres
  // beyond the tile's centres. The map's floors must not change while the sheet is in use.
  void Spread(ProfileId profile, const CellRect& tile, double reach, Location from);
  // Whether a location of the tile is on the sheet. If so, the rest are about its centre, and
  // about radii of up to the reach.
  bool Visit(Location at);

  // Whether a footprint fits. Nothing if it takes a sweep to tell.
  std::optional<bool> Fits(double radius) const;
  // Whether all the floor under a footprint that fits is flat, and at one height.
  bool IsLevel(double radius) const;
  // What Sweeper::ListObstacles() gives, but for some of those that lie behind others. Returns
  // false if it takes a sweep to tell.
  bool ListObstacles(double radius, std::vector<Rect>& obstacles) const;
  // The layer in which the walk to a neighbour's centre ends, if that walk is sure to be clear.
  std::optional<int> LayerAfter(int direction) const;

 private:
  struct Obstacle {
    Rect area;
    bool reached = false;  // Then it blocks only a footprint that touches some other piece too.
  };
  // The pieces and the obstacles of one cell, as ranges of indices.
  struct Contents {
    uint32_t first_piece = 0;
    uint32_t end_piece = 0;
    uint32_t first_obstacle = 0;
    uint32_t end_obstacle = 0;
    const Surface* floor = nullptr;  // The sheet's, at the centre.
  };

  size_t IndexOf(Cell cell) const;
  Footprint Disc(double radius) const { return {map_.grid(), centre_, centre_, radius}; }
  // The cells that a disc may touch.
  CellRect CellsWithin(double radius) const;

  const NavMap& map_;
  const WalkLimits* limits_ = nullptr;
  double reach_ = 0;
  Sheet sheet_;
  bool level_ = false;  // All over.
  CellRect cells_;
  std::vector<Contents> contents_;  // Of cells_, row by row.
  std::vector<Obstacle> obstacles_;

  // Of the location that was last visited.
  Cell cell_;
  Vec2 centre_;
  std::vector<const Obstacle*> near_;  // Within the reach.
  const Obstacle* nearest_ = nullptr;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_TILE_SHEET_H_
