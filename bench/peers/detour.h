// Recast, Detour and DetourCrowd, as peers for benchmarks. Use these only where
// FOOTHOLD_HAS_DETOUR is defined. Positions are on the ground plan, in metres.
#ifndef FOOTHOLD_BENCH_PEERS_DETOUR_H_
#define FOOTHOLD_BENCH_PEERS_DETOUR_H_

#include <cstdint>
#include <memory>
#include <span>

#include "foothold/core/vec.h"
#include "foothold/geometry/triangle_mesh.h"
#include "foothold/nav/profile.h"
#include "scenarios/maps/grid_map.h"

namespace foothold::bench {

// A Recast mesh of a map's floor or of a level, in one tile, and Detour's queries on it.
class DetourMesh {
 public:
  struct Place {
    uint64_t polygon = 0;  // 0 if it is off the mesh.
    Vec3 point;
  };

  // Voxels are a quarter of a cell, and the radius is rounded to them.
  DetourMesh(const scenarios::GridMap& map, double radius);
  // For a level. Its voxels are 0.125 m wide and 0.05 m high, and the body's sizes are rounded to
  // them so that it can do no more than `body`. The radius is taken without the skin.
  DetourMesh(const TriangleMesh& level, const MoverSettings& body);
  ~DetourMesh();

  int polygons() const;
  // The nearest place on the mesh, within a cell.
  Place Locate(Vec2 point) const;
  // The middle of a polygon, from 0 to polygons() - 1, at its true height.
  Place MiddleOf(int polygon) const;
  // Runs findPath and findStraightPath. Returns whether the path gets all the way.
  bool FindPath(const Place& start, const Place& goal);
  // Of the path last found.
  double PathLength() const;

 private:
  friend class DetourCrowd;
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

// Its agents anticipate turns, optimise their corridors, and avoid each other with a single round
// of samples, which is the cheapest that DetourCrowd can.
class DetourCrowd {
 public:
  // Returns once every agent has its path, and none has moved. `mesh` must outlive the crowd, whose
  // agents have its radius.
  DetourCrowd(DetourMesh& mesh, const nav::Profile& profile, std::span<const Vec3> starts,
              std::span<const Vec3> goals);
  ~DetourCrowd();

  void Update(double seconds);
  Vec2 Position(int agent) const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_PEERS_DETOUR_H_
