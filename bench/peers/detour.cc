#include "bench/peers/detour.h"

#ifdef FOOTHOLD_HAS_DETOUR

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "foothold/core/check.h"
#include "foothold/core/math.h"

namespace foothold::bench {
namespace {

// The settings are those of Recast's demo, except that long edges are not split. That makes fewer
// polygons, and so a faster search.
constexpr int kVoxelsPerCell = 4;
constexpr float kVoxelHeight = 0.2F;
constexpr int kHeightInVoxels = 9;
constexpr int kClimbInVoxels = 2;
constexpr int kMergeRegionArea = 20 * 20;
constexpr float kEdgeErrorInVoxels = 1.3F;
constexpr uint16_t kWalkable = 1;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Recast's Y is up.
using Point = std::array<float, 3>;
Point ToDetour(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.z), static_cast<float>(v.y)};
}
Vec3 FromDetour(const float* point) { return {point[0], point[2], point[1]}; }

void Require(bool done) { FOOTHOLD_CHECK(done, "Recast and Detour do as they are asked"); }

Owned<rcCompactHeightfield> Voxelize(rcContext& context, const scenarios::GridMap& map) {
  const Point low = ToDetour(WithZ(map.origin, 0));
  const Point high =
      ToDetour(WithZ(map.origin + Vec2{map.columns + 0.0, map.rows + 0.0} * map.cell_size, 4));
  const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
  Require(rcCreateHeightfield(&context, *field, map.columns * kVoxelsPerCell,
                              map.rows * kVoxelsPerCell, low.data(), high.data(),
                              static_cast<float>(map.cell_size / kVoxelsPerCell), kVoxelHeight));
  for (int y = 0; y < field->height; ++y) {
    for (int x = 0; x < field->width; ++x) {
      if (map.IsFloor(x / kVoxelsPerCell, y / kVoxelsPerCell))
        Require(rcAddSpan(&context, *field, x, y, 0, 1, RC_WALKABLE_AREA, kClimbInVoxels));
    }
  }
  Owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  Require(rcBuildCompactHeightfield(&context, kHeightInVoxels, kClimbInVoxels, *field, *floor));
  return floor;
}

Owned<rcCompactHeightfield> Voxelize(rcContext& context, const TriangleMesh& level,
                                     const MoverSettings& body) {
  constexpr float kWidth = 0.125F;
  constexpr float kHeight = 0.05F;
  // Two floors that are this many voxels apart may really be nearly one more.
  const int climb = static_cast<int>(body.step_height / kHeight + 1e-3) - 1;
  const int height = static_cast<int>(std::ceil((body.height + body.skin) / kHeight)) + 1;
  std::vector<float> vertices;
  for (const Vec3& vertex : level.vertices()) {
    for (const float part : ToDetour(vertex)) vertices.push_back(part);
  }
  std::vector<int> corners;  // Swapping two axes turns each triangle over.
  for (const auto& [a, b, c] : level.triangles())
    corners.insert(corners.end(), {static_cast<int>(a), static_cast<int>(c), static_cast<int>(b)});
  const auto vertex_count = static_cast<int>(level.vertices().size());
  const auto count = static_cast<int>(level.triangles().size());
  std::vector<unsigned char> areas(count);
  rcMarkWalkableTriangles(&context, static_cast<float>(body.max_slope_radians * 180 / kPi),
                          vertices.data(), vertex_count, corners.data(), count, areas.data());

  const Point low = ToDetour(level.bounds().min);
  const Point high = ToDetour(level.bounds().max);
  int columns = 0;
  int rows = 0;
  rcCalcGridSize(low.data(), high.data(), kWidth, &columns, &rows);
  const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
  Require(rcCreateHeightfield(&context, *field, columns, rows, low.data(), high.data(), kWidth,
                              kHeight));
  Require(rcRasterizeTriangles(&context, vertices.data(), vertex_count, corners.data(),
                               areas.data(), count, *field, climb));
  rcFilterLowHangingWalkableObstacles(&context, climb, *field);
  rcFilterLedgeSpans(&context, height, climb, *field);
  rcFilterWalkableLowHeightSpans(&context, height, *field);
  Owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  Require(rcBuildCompactHeightfield(&context, height, climb, *field, *floor));
  return floor;
}

Owned<rcPolyMesh> BuildPolygons(rcContext& context, rcCompactHeightfield* floor, double radius) {
  Require(rcErodeWalkableArea(&context, static_cast<int>(std::lround(radius / floor->cs)), *floor));
  Require(rcBuildDistanceField(&context, *floor));
  Require(rcBuildRegions(&context, *floor, 0, 0, kMergeRegionArea));
  const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  Require(rcBuildContours(&context, *floor, kEdgeErrorInVoxels, 0, *contours));
  Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  Require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons));
  std::fill_n(polygons->flags, polygons->npolys, kWalkable);
  return polygons;
}

// A flat floor needs no `detail`.
void Load(const rcPolyMesh& polygons, const rcPolyMeshDetail* detail, double radius,
          dtNavMesh& mesh) {
  dtNavMeshCreateParams tile = {};
  if (detail != nullptr) {
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts;
    tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris;
    tile.detailTriCount = detail->ntris;
  }
  tile.verts = polygons.verts;
  tile.vertCount = polygons.nverts;
  tile.polys = polygons.polys;
  tile.polyFlags = polygons.flags;
  tile.polyAreas = polygons.areas;
  tile.polyCount = polygons.npolys;
  tile.nvp = polygons.nvp;
  std::copy_n(polygons.bmin, 3, tile.bmin);
  std::copy_n(polygons.bmax, 3, tile.bmax);
  tile.walkableHeight = kHeightInVoxels * kVoxelHeight;
  tile.walkableRadius = static_cast<float>(radius);
  tile.walkableClimb = kClimbInVoxels * kVoxelHeight;
  tile.cs = polygons.cs;
  tile.ch = polygons.ch;
  tile.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  Require(dtCreateNavMeshData(&tile, &data, &size));
  Require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
}

void AvoidCheaply(dtCrowd& crowd) {
  dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
  sampling.adaptiveDivs = 5;
  sampling.adaptiveRings = 2;
  sampling.adaptiveDepth = 1;
  crowd.setObstacleAvoidanceParams(0, &sampling);
}

dtCrowdAgentParams WalkerOf(const nav::Profile& profile) {
  const auto radius = static_cast<float>(profile.footprint());
  return {.radius = radius,
          .height = kHeightInVoxels * kVoxelHeight,
          .maxAcceleration = static_cast<float>(profile.body.acceleration),
          .maxSpeed = static_cast<float>(profile.speed),
          .collisionQueryRange = 12 * radius,
          .pathOptimizationRange = 30 * radius,
          .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                         DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO};
}

// The crowd's queue searches only a little on each update.
void AwaitPaths(dtCrowd& crowd, int count) {
  for (int agent = 0; agent < count; ++agent) {
    while (crowd.getAgent(agent)->targetState != DT_CROWDAGENT_TARGET_VALID) {
      Require(crowd.getAgent(agent)->targetState != DT_CROWDAGENT_TARGET_FAILED);
      crowd.update(1e-6F, nullptr);
    }
  }
}

}  // namespace

struct DetourMesh::Parts {
  void Prepare(const rcPolyMesh& built, const rcPolyMeshDetail* detail) {
    Load(built, detail, radius, *mesh);
    Require(dtStatusSucceed(query->init(mesh.get(), built.npolys + 4)));
    corridor.resize(built.npolys);
    corners.resize(3 * (corridor.size() + 2));
  }

  float radius = 0;
  float cell_size = 0;
  Owned<dtNavMesh> mesh{dtAllocNavMesh(), dtFreeNavMesh};
  Owned<dtNavMeshQuery> query{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
  dtQueryFilter filter;
  std::vector<dtPolyRef> corridor;  // With room for every polygon.
  std::vector<float> corners;
  int corner_count = 0;
};

DetourMesh::DetourMesh(const scenarios::GridMap& map, double radius)
    : parts_(
          std::make_unique<Parts>(static_cast<float>(radius), static_cast<float>(map.cell_size))) {
  rcContext context(false);
  parts_->Prepare(*BuildPolygons(context, Voxelize(context, map).get(), radius), nullptr);
}

DetourMesh::DetourMesh(const TriangleMesh& level, const MoverSettings& body)
    : parts_(std::make_unique<Parts>(static_cast<float>(body.radius), 1.0F)) {
  constexpr float kSampleEvery = 0.75F;
  constexpr float kHeightError = 0.05F;
  rcContext context(false);
  const Owned<rcCompactHeightfield> floor = Voxelize(context, level, body);
  const Owned<rcPolyMesh> built = BuildPolygons(context, floor.get(), body.radius);
  const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  Require(rcBuildPolyMeshDetail(&context, *built, *floor, kSampleEvery, kHeightError, *detail));
  parts_->Prepare(*built, detail.get());
}

DetourMesh::~DetourMesh() = default;

int DetourMesh::polygons() const { return static_cast<int>(parts_->corridor.size()); }

DetourMesh::Place DetourMesh::Locate(Vec2 point) const {
  const Point reach = {parts_->cell_size, 2, parts_->cell_size};
  dtPolyRef polygon = 0;
  Point nearest = {};
  parts_->query->findNearestPoly(ToDetour(WithZ(point, 0)).data(), reach.data(), &parts_->filter,
                                 &polygon, nearest.data());
  return {polygon, FromDetour(nearest.data())};
}

DetourMesh::Place DetourMesh::MiddleOf(int polygon) const {
  const dtNavMesh& mesh = *parts_->mesh;
  const dtMeshTile* tile = mesh.getTile(0);
  const dtPoly& outline = tile->polys[polygon];
  Vec3 middle;
  for (const uint16_t corner : std::span(outline.verts, outline.vertCount))
    middle += FromDetour(tile->verts + 3 * corner) / outline.vertCount;
  const dtPolyRef reference = mesh.getPolyRefBase(tile) | static_cast<dtPolyRef>(polygon);
  Point nearest = {};
  parts_->query->closestPointOnPoly(reference, ToDetour(middle).data(), nearest.data(), nullptr);
  return {reference, FromDetour(nearest.data())};
}

bool DetourMesh::FindPath(const Place& start, const Place& goal) {
  Parts& parts = *parts_;
  const Point from = ToDetour(start.point);
  const Point to = ToDetour(goal.point);
  int count = 0;
  parts.corner_count = 0;
  parts.query->findPath(start.polygon, goal.polygon, from.data(), to.data(), &parts.filter,
                        parts.corridor.data(), &count, polygons());
  if (count == 0 || parts.corridor[count - 1] != goal.polygon) return false;
  return dtStatusSucceed(parts.query->findStraightPath(
      from.data(), to.data(), parts.corridor.data(), count, parts.corners.data(), nullptr, nullptr,
      &parts.corner_count, polygons() + 2));
}

double DetourMesh::PathLength() const {
  double length = 0;
  const float* corner = parts_->corners.data();
  for (int leg = 1; leg < parts_->corner_count; ++leg, corner += 3)
    length += Length(FromDetour(corner + 3).xy() - FromDetour(corner).xy());
  return length;
}

struct DetourCrowd::Parts {
  Owned<dtCrowd> crowd{dtAllocCrowd(), dtFreeCrowd};
};

DetourCrowd::DetourCrowd(DetourMesh& mesh, const nav::Profile& profile,
                         std::span<const Vec3> starts, std::span<const Vec3> goals)
    : parts_(std::make_unique<Parts>()) {
  dtCrowd& crowd = *parts_->crowd;
  const int count = static_cast<int>(starts.size());
  Require(crowd.init(count, mesh.parts_->radius, mesh.parts_->mesh.get()));
  AvoidCheaply(crowd);
  const dtCrowdAgentParams waiting = {.radius = mesh.parts_->radius};
  for (int agent = 0; agent < count; ++agent) {
    const DetourMesh::Place start = mesh.Locate(starts[agent].xy());
    const DetourMesh::Place goal = mesh.Locate(goals[agent].xy());
    Require(crowd.addAgent(ToDetour(start.point).data(), &waiting) == agent);
    Require(crowd.requestMoveTarget(agent, goal.polygon, ToDetour(goal.point).data()));
  }
  AwaitPaths(crowd, count);
  const dtCrowdAgentParams walking = WalkerOf(profile);
  for (int agent = 0; agent < count; ++agent) crowd.updateAgentParameters(agent, &walking);
}

DetourCrowd::~DetourCrowd() = default;

void DetourCrowd::Update(double seconds) {
  parts_->crowd->update(static_cast<float>(seconds), nullptr);
}

Vec2 DetourCrowd::Position(int agent) const {
  return FromDetour(parts_->crowd->getAgent(agent)->npos).xy();
}

}  // namespace foothold::bench

#endif  // FOOTHOLD_HAS_DETOUR
