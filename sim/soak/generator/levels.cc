// Floors in place of the ground, height fields, and boxes that are given as triangles.
#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <string>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/nav/grid.h"
#include "sim/engine/translation.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

void AddSlab(ScenarioBuilder& builder, Vec2 low, Vec2 high, double top) {
  constexpr double kThickness = 0.4;
  if (high.x - low.x < 0.01 || high.y - low.y < 0.01) return;
  builder.AddBox("floor", WithZ(high - low, kThickness),
                 WithZ((low + high) / 2, top - kThickness / 2));
}

// Four slabs round a hole, which may lead to a cellar.
void AddFloor(ScenarioBuilder& builder) {
  const scenarios::GridMap& floor = builder.floor;
  const nav::Grid grid = {floor.columns, floor.rows, floor.cell_size, floor.origin};
  const auto [low, high] = grid.Area(grid.all());
  builder.spec().mutable_world()->set_ground(v1::World::NONE);
  const std::optional<Vec3> place = builder.FreePlace(1);
  if (!place || builder.Chance(0.2)) return AddSlab(builder, low, high, 0);
  // Whole centimetres keep the slabs' edges together when their middles are rounded.
  const Vec2 middle = {nav::Floor(place->x * 100) / 100.0, nav::Floor(place->y * 100) / 100.0};
  const Vec2 half = {builder.Number(0.2, 0.9), builder.Number(0.2, 0.9)};
  const Vec2 from = middle - half;
  const Vec2 to = middle + half;
  AddSlab(builder, low, {from.x, high.y}, 0);
  AddSlab(builder, {to.x, low.y}, high, 0);
  AddSlab(builder, {from.x, low.y}, {to.x, from.y}, 0);
  AddSlab(builder, {from.x, to.y}, {to.x, high.y}, 0);
  builder.Take(*place, Length(half));
  if (builder.Chance(0.5)) return;
  const double depth = builder.Number(0.6, 3.5);
  AddSlab(builder, from - Vec2{1, 1}, to + Vec2{1, 1}, -depth);
  builder.tops.push_back(WithZ(middle, -depth));
}

v1::Mesh& AddMesh(ScenarioBuilder& builder, const std::string& name, const std::string& file) {
  v1::World& world = *builder.spec().mutable_world();
  if (world.ground() == v1::World::AUTO && !world.has_grid()) world.set_ground(v1::World::PLANE);
  v1::Mesh& mesh = *world.add_meshes();
  mesh.set_name(name);
  mesh.set_file(file);
  return mesh;
}

// Its rim lies on the floor.
void AddHill(ScenarioBuilder& builder, const Vec3& place) {
  const int side = builder.Between(3, 5);
  std::string image = std::format("P2\n{0} {0}\n100\n", side);
  nav::CellRect{{0, 0}, {side - 1, side - 1}}.ForEach([&](nav::Cell at) {
    const bool on_rim = at.x % (side - 1) == 0 || at.y % (side - 1) == 0;
    image += std::format("{}\n", on_rim ? 0 : builder.Between(40, 100));
  });
  v1::Mesh& hill = AddMesh(builder, "hill", builder.AddFile("hill.pgm", image));
  hill.set_scale(builder.Number(0.6, 1));
  hill.set_white_height(builder.Number(0.1, 0.8));
  hill.set_yaw_degrees(builder.Yaw());
  Put(place, hill.mutable_position());
  builder.Take(place, 0.71 * hill.scale() * (side - 1));
}

// Quads as an exporter might leave them: some inside out, some twice, and one with no area.
std::string BoxAsObj(ScenarioBuilder& builder, const v1::Body& box, const Pose& frame) {
  constexpr std::array<std::array<int, 4>, 6> kFaces = {
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  const Pose pose = Inverse(frame) * ToBody(box).pose;
  const Vec3 size = ToVec3(box.box());
  std::string text;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 at =
        ToWorld(pose, {((corner & 1) - 0.5) * size.x, ((corner >> 1 & 1) - 0.5) * size.y,
                       ((corner >> 2) - 0.5) * size.z});
    text += std::format("v {:.6f} {:.6f} {:.6f}\n", at.x, at.z, -at.y);
  }
  for (std::array<int, 4> face : kFaces) {
    for (int copies = builder.Chance(0.1) ? 2 : 1; copies > 0; --copies) {
      if (builder.Chance(0.2)) std::ranges::reverse(face);
      text += std::format("f {} {} {} {}\n", face[0] - 8, face[1] - 8, face[2] - 8, face[3] - 8);
    }
  }
  return text + "f -1 -2 -2\n";
}

std::set<std::string> NamesInUse(const v1::Scenario& spec) {
  std::set<std::string> names;
  for (const v1::Event& event : spec.events())
    names.insert({event.spawn(), event.remove(), event.move().body()});
  for (const v1::AnchorGraph& graph : spec.world().anchor_graphs()) names.insert(graph.body());
  return names;
}

}  // namespace

void GenerateLevel(ScenarioBuilder& builder) {
  if (builder.Has("no_ground")) AddFloor(builder);
  if (!builder.Has("hills")) return;
  if (const std::optional<Vec3> place = builder.FreePlace(1.5)) AddHill(builder, *place);
}

// A box that something names becomes a mesh of its own, and the others become one level.
void TurnBoxesIntoMeshes(ScenarioBuilder& builder) {
  if (!builder.Has("meshes")) return;
  const std::set<std::string> named = NamesInUse(builder.spec());
  auto& bodies = *builder.spec().mutable_world()->mutable_bodies();
  std::string level;
  for (auto body = bodies.begin(); body != bodies.end();) {
    if (!body->has_box() || body->motion() == v1::Body::DYNAMIC || body->has_velocity() ||
        builder.Chance(0.15)) {
      ++body;
      continue;
    }
    if (named.contains(body->name())) {
      const Pose frame = {ToVec3(body->position()), Quat::FromYaw(Radians(body->yaw_degrees()))};
      v1::Mesh& mesh =
          AddMesh(builder, body->name(),
                  builder.AddFile(body->name() + ".obj", BoxAsObj(builder, *body, frame)));
      mesh.set_up(v1::Mesh::Y);
      *mesh.mutable_position() = body->position();
      mesh.set_yaw_degrees(body->yaw_degrees());
      mesh.set_absent(body->absent());
    } else {
      level += BoxAsObj(builder, *body, {});
    }
    body = bodies.erase(body);
  }
  if (!level.empty())
    AddMesh(builder, "level", builder.AddFile("level.obj", level)).set_up(v1::Mesh::Y);
}

}  // namespace foothold::sim
