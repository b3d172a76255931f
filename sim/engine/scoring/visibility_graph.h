// The graph on which the cheapest route at any angle is searched for.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_VISIBILITY_GRAPH_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_VISIBILITY_GRAPH_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/numbering.h"

namespace foothold::sim {

// The centres of four neighbouring cells bound a square. The square is *open* if the body fits at
// all four, on one floor of one cost, which must be level if slopes cost something. A straight line
// through level open squares can be walked. One through others nearly always can, and the moves
// along it always can.
//
// A cheapest route bends only at a *corner*: a location where the open squares turn round an
// obstacle, or where the lattice has a move that leaves them, as at a change of cost or of layer, a
// narrow passage, a drop or a link. A vertex has an edge to each corner that it sees through open
// squares, and an edge for each such move.
//
// On fine cells, a straight border between two costs would have thousands of corners that all see
// one another. Such a border has a corner only every few decimetres, and is crossed at a right
// angle.
//
// The graph is built as it is asked for. What it gives depends on the map alone, but for the
// numbers of its vertices and the order of their edges.
class VisibilityGraph {
 public:
  using Vertex = uint32_t;
  enum class Kind : uint8_t {
    kSight,  // A straight line through open squares.
    kWalk,   // Any other straight walk.
    kDropOrLink,
  };
  struct Edge {
    Vertex to = 0;
    Kind kind = Kind::kSight;
    double cost = 0;  // In cells.
  };

  // `map` must outlive the graph, and not change.
  VisibilityGraph(const nav::NavMap& map, nav::ProfileId profile);
  VisibilityGraph(const VisibilityGraph&) = delete;
  VisibilityGraph& operator=(const VisibilityGraph&) = delete;

  const nav::Lattice& lattice() const { return lattice_; }
  size_t size() const { return vertices_.size(); }

  // Any standable location can be a vertex. Only corners are seen from other vertices.
  Vertex VertexAt(nav::Location at);
  nav::Location LocationOf(Vertex vertex) const { return vertices_[vertex].location; }
  // Whether other vertices see it from every direction in which it is in sight.
  bool IsSeenFromAllSides(Vertex vertex) const { return vertices_[vertex].seen_from_all_sides; }
  // Whether a shortest route can both arrive at and leave the vertex along lines of sight.
  bool IsConvex(Vertex vertex) const { return vertices_[vertex].convex; }
  // Both stay valid for as long as the graph does.
  std::span<const Edge> SightsFrom(Vertex vertex);
  std::span<const Edge> MovesFrom(Vertex vertex);

 private:
  struct VertexRecord {
    nav::Location location;
    bool seen_from_all_sides = false;
    bool convex = false;
    std::optional<std::vector<Edge>> sights;
    std::optional<std::vector<Edge>> moves;
  };
  // Open squares side by side, from the centre of cell `first` to that of cell `last`.
  struct Run {
    int first = 0;
    int last = 0;
  };
  struct Corner {
    int x = 0;
    Vertex vertex = 0;
    // If only one square beside it is shut: the sign of dx * dy toward that square. A line of the
    // same sign points into the obstacle, and so is no part of a taut route. Otherwise 0.
    int shut_diagonal = 0;
  };
  struct Row {
    std::optional<std::vector<Run>> runs;  // Between this row's centres and the next row's.
    std::optional<std::vector<Corner>> corners;
  };
  // The lines from one origin whose dx / |dy| lies in this range.
  struct Cone {
    double low = 0;
    double high = 0;
  };

  // `square` is the location at its lowest X and Y.
  bool IsOpen(nav::Location square) const;
  // Whether the four stand at their centres, and have all the moves between them.
  bool IsJoined(nav::Location square) const;
  std::span<const Run> RunsOf(int layer, int y);
  std::span<const Corner> CornersOf(int layer, int y);
  // A bit for each move that stays within open squares.
  static unsigned CoveredMoves(unsigned open_squares);
  // The direction of the move across a straight border between two costs, if the location is on one
  // that has fewer corners than cells.
  std::optional<int> DirectionAcrossBorder(nav::Location at, unsigned open_squares) const;
  // Bit q is set if the square in quadrant q, anticlockwise from +X +Y, is open.
  unsigned OpenSquaresAround(nav::Location at) const;
  std::optional<int> ShutDiagonalIfCorner(nav::Location at, unsigned open_squares) const;

  // These add to `edges` the corners that `from` sees along its row, and in the rows to one side.
  void LookAlongRow(nav::Location from, std::vector<Edge>& edges);
  void LookAcrossRows(nav::Location from, int direction, std::vector<Edge>& edges);
  // Adds the corners from `least_x` to `most_x` in row `y`.
  void AddCorners(nav::Location from, int y, double least_x, double most_x,
                  std::vector<Edge>& edges);

  const nav::NavMap& map_;
  nav::ProfileId profile_;
  int border_stride_;  // In cells, between the corners of a straight border.
  nav::Sweeper sweeper_;
  nav::Lattice lattice_;
  nav::Numbering numbers_;  // Of lattice ids, in vertices_.
  std::vector<VertexRecord> vertices_;
  std::vector<Row> rows_;  // By layer, then Y.
  std::vector<Cone> cones_;
  std::vector<Cone> next_cones_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_VISIBILITY_GRAPH_H_
