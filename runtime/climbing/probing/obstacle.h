// Finding the things ahead of a character, and measuring them.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_

#include <cstddef>
#include <optional>
#include <span>

#include "foothold/climbing/move.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::climbing {

inline constexpr size_t kBroadPhaseCapacity = 256;

// One shape, as it is met from one place in one direction.
struct Obstacle {
  BodyHandle body;
  ShapeHandle shape;
  Vec3 edge;  // The point of its top edge that is nearest to the character's way.
  Vec3 face_normal;
  Vec2 inward;      // Into the face.
  Vec3 top_normal;  // At the edge.
  // Of the feet of a capsule that rests on the part of the top that is crossed.
  double highest = 0;

  // Along the approach: where the capsule would touch it, and where its axis would meet the face.
  double touch = 0;
  double face = 0;
  // How far along the approach the capsule reaches toward the face. More than its radius if that is
  // oblique.
  double reach = 0;

  Measurements measured;
};

// The broad phase: fills `nearest` with the shapes that may be ahead, and returns those.
std::span<const NearShape> ShapesAhead(ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                       std::span<NearShape> nearest);

// Sweeps the body's whole outline at the shape, up to the greatest height that counts, so that it
// meets a rail, a thin wall or a ledge overhead as it does a block. Nothing if the shape is not in
// the way, or has no top within that height which can be reached.
std::optional<Obstacle> FindEdge(const ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                 ShapeHandle shape);

// Follows the top along the approach for its depth and curvature, on over shapes that abut it until
// it is deeper than `enough`. One that goes on past the profile's samples counts as endless.
void MeasureTop(const ProbeQueries& queries, Vec2 facing, double enough, Obstacle& obstacle);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_OBSTACLE_H_
