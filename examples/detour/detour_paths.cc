// Detour plans, and Foothold validates and follows. A crate lands on the agent's path. The NavWorld
// reports that, and refuses the paths of the stale navigation mesh until the game has rebuilt it.
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <foothold/navigation.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace {

namespace nav = foothold::nav;
using foothold::Aabb;
using foothold::Vec3;

constexpr nav::Grid kGrid = {.columns = 160, .rows = 80, .cell_size = 0.125};

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void Require(bool done) {
  if (done) return;
  std::fputs("Recast or Detour failed\n", stderr);
  std::exit(1);
}

// Detour's Y is up. Foothold's Z is.
using Point = std::array<float, 3>;
Point ToDetour(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.z), static_cast<float>(-v.y)};
}
Vec3 FromDetour(const Point& point) { return {point[0], -point[2], point[1]}; }

// A navigation mesh of the floor, without the parts under `boxes`.
Owned<rcPolyMesh> BuildPolygons(const std::vector<Aabb>& boxes) {
  constexpr float kVoxel = 0.1F;
  constexpr int kHeight = 18;
  constexpr int kClimb = 3;
  rcContext context(false);
  const Point low = ToDetour({0, 10, -kVoxel});
  const Point high = ToDetour({20, 0, 4});
  const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
  Require(rcCreateHeightfield(&context, *field, 200, 100, low.data(), high.data(), kVoxel, kVoxel));
  for (int z = 0; z < field->height; ++z) {
    for (int x = 0; x < field->width; ++x)
      Require(rcAddSpan(&context, *field, x, z, 0, 1, RC_WALKABLE_AREA, kClimb));
  }
  const Owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  Require(rcBuildCompactHeightfield(&context, kHeight, kClimb, *field, *floor));
  for (const Aabb& box : boxes) {
    rcMarkBoxArea(&context, ToDetour({box.min.x, box.max.y, -1}).data(),
                  ToDetour({box.max.x, box.min.y, 1}).data(), RC_NULL_AREA, *floor);
  }
  // Detour's paths touch the mesh's corners. So it must keep the body's radius and skin from every
  // obstacle, and a cell of Foothold's map and the error of its own edges besides.
  const double clearance = nav::Profile{}.footprint() + kGrid.cell_size + kVoxel;
  Require(rcErodeWalkableArea(&context, static_cast<int>(std::ceil(clearance / kVoxel)), *floor));
  Require(rcBuildRegionsMonotone(&context, *floor, 0, 0, 400));
  const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  Require(rcBuildContours(&context, *floor, 1, 0, *contours));
  Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  Require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons));
  std::fill_n(polygons->flags, polygons->npolys, 1);
  return polygons;
}

Owned<dtNavMesh> BuildMesh(const std::vector<Aabb>& boxes) {
  const Owned<rcPolyMesh> polygons = BuildPolygons(boxes);
  dtNavMeshCreateParams tile = {};
  tile.verts = polygons->verts;
  tile.vertCount = polygons->nverts;
  tile.polys = polygons->polys;
  tile.polyFlags = polygons->flags;
  tile.polyAreas = polygons->areas;
  tile.polyCount = polygons->npolys;
  tile.nvp = polygons->nvp;
  std::copy_n(polygons->bmin, 3, tile.bmin);
  std::copy_n(polygons->bmax, 3, tile.bmax);
  tile.cs = polygons->cs;
  tile.ch = polygons->ch;
  unsigned char* data = nullptr;
  int size = 0;
  Require(dtCreateNavMeshData(&tile, &data, &size));
  Owned<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
  Require(dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA)));
  return mesh;
}

std::vector<Vec3> FindDetourPath(const dtNavMesh& mesh, const Vec3& start, const Vec3& goal) {
  constexpr int kMost = 256;
  const Owned<dtNavMeshQuery> query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
  Require(dtStatusSucceed(query->init(&mesh, kMost)));
  const dtQueryFilter filter;
  const Point reach = {1, 1, 1};
  std::array<dtPolyRef, 2> ends = {};
  Point from = {};
  Point to = {};
  query->findNearestPoly(ToDetour(start).data(), reach.data(), &filter, &ends[0], from.data());
  query->findNearestPoly(ToDetour(goal).data(), reach.data(), &filter, &ends[1], to.data());
  std::array<dtPolyRef, kMost> corridor = {};
  std::array<float, 3 * kMost> corners = {};
  int count = 0;
  query->findPath(ends[0], ends[1], from.data(), to.data(), &filter, corridor.data(), &count,
                  kMost);
  Require(count > 0 && corridor[count - 1] == ends[1]);
  query->findStraightPath(from.data(), to.data(), corridor.data(), count, corners.data(), nullptr,
                          nullptr, &count, kMost);
  std::vector<Vec3> points;
  for (int i = 0; i < 3 * count; i += 3)
    points.push_back(FromDetour({corners[i], corners[i + 1], corners[i + 2]}));
  return points;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only `*` on a failed Result throws.
int main() {
  std::vector<Aabb> boxes = {{{6, 0, 0}, {7, 6, 3}}};
  foothold::ShapeWorld world;
  world.AddBody(foothold::GroundShape{});
  world.AddBox(boxes[0]);
  Owned<dtNavMesh> mesh = BuildMesh(boxes);

  nav::NavWorld navigation = *nav::NavWorld::Create({.world = &world, .grid = kGrid});
  const nav::AgentHandle agent = *navigation.AddAgent({.feet = {1, 1, 0}});
  const auto plan = [&] {
    const Vec3 feet = navigation.StatusOf(agent)->feet;
    const foothold::Status status =
        navigation.SetPath(agent, FindDetourPath(*mesh, feet, {19, 1, 0}));
    std::printf("%s\n", status.ok() ? "Accepted" : status.error().ToString().c_str());
    return status.ok();
  };
  if (!plan()) return 1;

  for (int tick = 0; tick < 2000; ++tick) {
    if (tick == 120) world.AddBox(boxes.emplace_back(Aabb{{12, 2, 0}, {14, 6, 2}}));
    for (const nav::Event& event : navigation.Step()) {
      if (event.kind == nav::Event::Kind::kArrived) std::puts("Arrived");
      if (event.kind != nav::Event::Kind::kPathInvalid) continue;
      std::printf("The path is invalid at tick %d\n", tick);
      if (plan()) continue;
      mesh = BuildMesh(boxes);
      if (!plan()) return 1;
    }
    world.ClearChanges();
  }
}
