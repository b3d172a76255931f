// Links that bare geometry offers where walking ends: vaults, mantles, jumps down and climbs down.
#ifndef FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_

#include <compare>
#include <vector>

#include "runtime/links/link_validator.h"

namespace foothold::links {

// The links that leave one square of cells, about three footprints wide, along one axis.
struct EdgeTile {
  nav::Cell square;
  int direction = 0;  // One of the even ones.

  auto operator<=>(const EdgeTile&) const = default;
  void Persist(Archive& archive) {
    archive.Field("square", square).Field("direction", direction);
    const nav::CellRect possible = {{0, 0}, {1 << 20, 1 << 20}};
    archive.Require(possible.Contains(square) && direction >= 0 && direction < nav::kDirections,
                    "a front is on no map");
  }
};

class EdgeLinks {
 public:
  // `validator` must outlive it.
  explicit EdgeLinks(LinkValidator& validator);

  // Appends the fronts whose links can depend on anything within `area`.
  void ListTiles(const Rect& area, std::vector<EdgeTile>& tiles) const;
  nav::CellRect CellsOf(const EdgeTile& tile) const;
  // For each obstacle or edge, the links from the place nearest the square's middle that has any.
  std::vector<nav::Link> Find(const EdgeTile& tile);

 private:
  // What the map shows ahead of a place where walking ends.
  struct EdgeCandidate {
    nav::Location from;
    int32_t floor_mm = 0;        // Of the top, or of the floor below.
    nav::Location landing = {};  // Only below.
  };

  // Whether the map walks on from there to a last cell whose centre lies beyond the edge. A large
  // cell counts as floor though only a sliver of it is.
  bool WalksIntoAir(nav::Location from, int direction);
  std::optional<EdgeCandidate> FindRise(nav::Location from, nav::Cell step) const;
  std::optional<EdgeCandidate> FindFall(nav::Location from, nav::Cell step) const;
  // Just past the edge on the way to `landing`, where a falling body is still in reach of it.
  Vec2 PlaceToStepOff(MoverState body, Vec2 landing) const;
  // Each appends what it finds.
  void GoUp(const Attempt& start, nav::Cell step, std::vector<nav::Link>& links);
  void GoDown(const Attempt& start, const EdgeCandidate& candidate, nav::Cell step,
              std::vector<nav::Link>& links);
  bool AddIfUseful(Attempt attempt, std::vector<nav::Link>& links);

  LinkValidator& validator_;
  const nav::NavMap& map_;
  const nav::WalkLimits& limits_;
  int side_;        // Of a square, in cells.
  int fall_cells_;  // How far ahead the landing of a way down may lie.
  double highest_rise_ = 0;
  double deepest_fall_ = 0;
  double longest_link_ = 0;  // Over the ground plan.
  double ahead_ = 0;         // How far from its start the things lie that a link depends on.
  double behind_ = 0;
  double beside_ = 0;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
