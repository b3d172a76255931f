// Finds links at obstacles and ledges: vaults, mantles, jumps down and climbs down.
#ifndef FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_

#include <compare>
#include <vector>

#include "runtime/links/link_validator.h"

namespace foothold::links {

// The unit of work: a square of cells, about three footprints wide, and a direction out of it.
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

class EdgeLinks {
 public:
  // `validator` must outlive this object.
  explicit EdgeLinks(LinkValidator& validator);

  // Appends the tiles whose links can depend on anything within `area`.
  void ListTiles(const Rect& area, std::vector<EdgeTile>& tiles) const;
  nav::CellRect CellsOf(const EdgeTile& tile) const;
  // For each obstacle or ledge, returns the links of the usable start nearest the tile's middle.
  std::vector<nav::Link> Find(const EdgeTile& tile);

 private:
  // What the map shows ahead of a place where walking ends.
  struct EdgeCandidate {
    nav::Location from;
    int32_t floor_mm = 0;        // The obstacle's top, or the floor below.
    nav::Location landing = {};  // Set only for a way down.
  };

  // Whether the next cell is the last of the floor, with its centre beyond the real edge. A large
  // cell counts as floor even if only a sliver of it is.
  bool WalksIntoAir(nav::Location from, int direction);
  std::optional<EdgeCandidate> FindRise(nav::Location from, nav::Cell step) const;
  std::optional<EdgeCandidate> FindFall(nav::Location from, nav::Cell step) const;
  // Just past the edge on the way to `landing`, where a falling body is still in reach of it.
  Vec2 PlaceToStepOff(MoverState body, Vec2 landing) const;
  // Each appends the links that it finds.
  void GoUp(const Attempt& start, nav::Cell step, std::vector<nav::Link>& links);
  void GoDown(const Attempt& start, const EdgeCandidate& candidate, nav::Cell step,
              std::vector<nav::Link>& links);
  bool AddIfUseful(Attempt attempt, std::vector<nav::Link>& links);

  LinkValidator& validator_;
  const nav::NavMap& map_;
  const nav::WalkLimits& limits_;
  int side_;        // A tile's side, in cells.
  int fall_cells_;  // How far ahead the landing of a way down may lie.
  double highest_rise_ = 0;
  double deepest_fall_ = 0;
  double longest_link_ = 0;  // Measured horizontally.
  double ahead_ = 0;         // How far from its start a link can depend on shapes.
  double behind_ = 0;
  double beside_ = 0;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
