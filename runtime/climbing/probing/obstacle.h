// Finds and measures the obstacles ahead of a character.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_

#include <cstddef>
#include <optional>
#include <span>

#include "foothold/climbing/move.h"
#include "foothold/core/bounded_vector.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::climbing {

inline constexpr size_t kBroadPhaseCapacity = 256;

// One shape, as seen from the character's position and direction.
struct Obstacle {
  BodyHandle body;
  ShapeHandle shape;
  Vec3 edge;  // The point of the top edge that is nearest to the line of approach.
  Vec3 face_normal;
  Vec2 inward;      // Into the face.
  Vec3 top_normal;  // At the edge.
  // The greatest height of the feet while the capsule crosses the top.
  double highest = 0;

  // Distances along the approach: to where the capsule touches the face, and to where its axis
  // does.
  double touch = 0;
  double face = 0;
  // The distance along the approach from the capsule's axis to the face at contact. More than the
  // radius if the approach is oblique.
  double reach = 0;

  Measurements measured;
};

// The broad phase: fills `nearest` with the shapes that may be ahead, and returns the filled part.
std::span<const NearShape> ShapesAhead(ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                       std::span<NearShape> nearest);

// Sweeps a capsule as tall as the probe's reach at a convex shape, so that it finds a rail, a thin
// wall or an overhead ledge as well as a block. Returns nothing if the shape is not in the way, or
// has no reachable top within that height.
std::optional<Obstacle> FindEdge(const ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                 ShapeHandle shape);

// The same for a shape that may be floor, wall and ceiling at once, such as a level's mesh. Divides
// the probe's height into bands, and sweeps each along the line of approach. There is an edge where
// one band is stopped and the band above goes on. Returns at most one for each band, lowest first.
inline constexpr size_t kHeightBands = 8;
BoundedVector<Obstacle, kHeightBands> FindMeshEdges(const ProbeQueries& queries, const Vec3& feet,
                                                    Vec2 facing, ShapeHandle shape);

// Measures the top's depth and curvature along the approach, across adjoining shapes, until the
// depth exceeds `enough`. A top that outlasts the profile's samples counts as endless.
void MeasureTop(const ProbeQueries& queries, Vec2 facing, double enough, Obstacle& obstacle);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_
