// Finds the places on a map where walking ends at a higher or a lower floor.
#ifndef FOOTHOLD_RUNTIME_LINKS_EDGE_SCANNER_H_
#define FOOTHOLD_RUNTIME_LINKS_EDGE_SCANNER_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/nav_map.h"

namespace foothold::links {

// The unit of work: a square of cells, about three footprints wide, and a direction out of it. It
// has the edges that are crossed within about 45 degrees of that direction.
struct EdgeTile {
  nav::Cell square;
  int direction = 0;  // An even index into kSteps.

  auto operator<=>(const EdgeTile&) const = default;
  void Persist(Archive& archive) {
    archive.Field("square", square).Field("direction", direction);
    const nav::CellRect possible = {{0, 0}, {1 << 20, 1 << 20}};
    archive.Require(possible.Contains(square) && direction >= 0 && direction < nav::kDirections,
                    "a link finder's tile or direction is out of range");
  }
};

// An edge, as seen from one standing point.
struct Edge {
  nav::Location from;
  Vec2 across;             // Unit. The tile's direction, unless `slanted`.
  bool slanted = false;    // The edge does not run along the grid, and `across` is square to it.
  int32_t floor_mm = 0;    // The obstacle's top, or the floor below.
  int slope_permille = 0;  // Of an obstacle's top.
  nav::Location landing = {};  // Set only for a way down.
};

class EdgeScanner {
 public:
  // The edges to find, in metres. A rise within `near_rise` does not hide a higher one behind it.
  struct Heights {
    double near_rise = 0;
    double rise = 0;
    double fall = 0;
  };

  // Both must outlive the scanner.
  EdgeScanner(const CollisionWorld& world, const nav::NavMap& map, nav::ProfileId profile,
              const Heights& heights);

  // A tile's side, in cells.
  int side() const { return side_; }
  // How far ahead the landing of a way down may lie, in cells.
  int fall_cells() const { return fall_cells_; }
  nav::CellRect CellsOf(const EdgeTile& tile) const;
  // Those nearest to the tile's middle come first. A slanted edge may be listed twice from one
  // place: square to it, and then along the grid.
  std::vector<Edge> Scan(const EdgeTile& tile) const;

 private:
  void ScanFrom(nav::Location from, int direction, std::vector<Edge>& edges) const;
  // Whether the next cell is the last of the floor, with its centre beyond the real edge. A large
  // cell counts as floor even if only a sliver of it is.
  bool WalksIntoAir(nav::Location from, int direction) const;
  // Whether a floor that can be walked under, such as a balcony, begins a little way ahead.
  bool NearsOverheadEdge(nav::Location from, int direction) const;
  // The first top along `way` that is more than `lowest_mm` and at most `highest_mm` up.
  std::optional<Edge> FindRise(nav::Location from, Vec2 way, int32_t lowest_mm,
                               int32_t highest_mm) const;
  std::optional<Edge> FindFall(nav::Location from, Vec2 way) const;
  // Each gives the direction square across the edge that lies along `way`, from the real shapes.
  std::optional<Vec2> AcrossRise(const Edge& rise) const;
  std::optional<Vec2> AcrossFall(nav::Location from, Vec2 way) const;

  const CollisionWorld& world_;
  const nav::NavMap& map_;
  nav::ProfileId profile_;
  const nav::WalkLimits& limits_;
  int32_t near_rise_mm_;
  int32_t rise_mm_;
  int32_t fall_mm_;
  int side_;
  int rise_cells_;  // How far ahead an obstacle may lie.
  int fall_cells_;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_EDGE_SCANNER_H_
