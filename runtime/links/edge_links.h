// Finds links at obstacles and ledges: vaults, mantles, jumps to an edge, and ways down.
#ifndef FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_

#include <vector>

#include "runtime/links/edge_scanner.h"
#include "runtime/links/link_validator.h"
#include "runtime/links/refusal.h"

namespace foothold::links {

class EdgeLinks {
 public:
  struct Found {
    std::vector<nav::Link> links;
    bool slanted = false;  // It tried to cross an edge at an angle to the tile's direction.
  };

  // `validator` must outlive this object.
  explicit EdgeLinks(LinkValidator& validator);

  // Appends the tiles whose links can depend on anything within `area`. Links at an angle reach
  // farther to the side, so with `slanted` it appends more.
  void ListTiles(const Rect& area, bool slanted, std::vector<EdgeTile>& tiles) const;
  nav::CellRect CellsOf(const EdgeTile& tile) const { return scanner_.CellsOf(tile); }
  // For each obstacle or ledge, finds the links of the usable start nearest the tile's middle.
  Found Find(const EdgeTile& tile);
  // Tries an edge of any height as Find() would. Returns why each way over it fails, or nothing if
  // one works.
  std::vector<Refusal> Explain(const Edge& edge);

 private:
  // What came of trying one edge.
  struct Outcome {
    std::vector<nav::Link> links;
    std::vector<Refusal> refusals;
  };

  Outcome Try(const Edge& edge);
  // `height` is that of the edge above or below the start.
  void GoUp(const Attempt& start, const Edge& edge, double height, Outcome& outcome);
  void JumpUp(const Attempt& start, const Edge& edge, double height, Outcome& outcome);
  void JumpDown(Attempt attempt, const Edge& edge, Outcome& outcome);
  void ClimbDown(Attempt off, const Edge& edge, double height, Outcome& outcome);
  // Just past the edge on the way to `landing`, where a falling body is still in reach of it.
  Vec2 PlaceToStepOff(MoverState body, Vec2 landing) const;
  bool AddIfUseful(Attempt attempt, Outcome& outcome);

  LinkValidator& validator_;
  const nav::NavMap& map_;
  EdgeScanner::Heights heights_;
  EdgeScanner scanner_;
  double longest_link_ = 0;  // Measured horizontally.
  double ahead_ = 0;         // How far from its start a link can depend on shapes.
  double behind_ = 0;
  double beside_ = 0;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_EDGE_LINKS_H_
