#include "sim/inspect/drawing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <span>
#include <tuple>
#include <variant>

#include "reports/format/text.h"
#include "reports/inspect/level_output.h"

namespace foothold::sim {
namespace {

using reports::Geometry;
using reports::Model;

// Marks lie this far above a floor, so that it does not hide them.
constexpr Vec3 kAboveFloor = {0, 0, 0.05};

// Draws one shape in its own frame.
struct ShapeDrawer {
  // Turns an outline of radii (x) and heights (y) about the Z axis.
  void Lathe(std::span<const Vec2> outline) const {
    constexpr int kSides = 16;
    const auto at = [](Vec2 point, int side) {
      const double angle = 2 * kPi * side / kSides;
      return Vec3{point.x * Cos(angle), point.x * Sin(angle), point.y};
    };
    for (size_t i = 0; i + 1 < outline.size(); ++i) {
      for (int side = 0; side < kSides; ++side) {
        geometry.AddQuad({at(outline[i], side), at(outline[i], side + 1),
                          at(outline[i + 1], side + 1), at(outline[i + 1], side)});
      }
    }
  }

  void operator()(const GroundShape& /*ground*/) const {
    geometry.AddQuad({WithZ(area.min, 0), Vec3{area.max.x, area.min.y, 0}, WithZ(area.max, 0),
                      Vec3{area.min.x, area.max.y, 0}});
  }
  void operator()(const BoxShape& box) const {
    const auto first = static_cast<uint32_t>(geometry.vertices.size());
    const auto [x, y, z] = box.half_extents;
    for (const int corner : {0, 1, 2, 3, 4, 5, 6, 7})
      geometry.vertices.push_back(
          {corner % 2 == 1 ? x : -x, corner % 4 > 1 ? y : -y, corner > 3 ? z : -z});
    for (const uint32_t corner : {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                  2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5})
      geometry.triangles.push_back(first + corner);
  }
  void operator()(const SphereShape& sphere) const { (*this)(CapsuleShape{sphere.radius, 0}); }
  void operator()(const CapsuleShape& capsule) const {
    constexpr int kRings = 4;
    std::vector<Vec2> outline;
    for (const int end : {-1, 1}) {
      for (int ring = 0; ring <= kRings; ++ring) {
        const double angle = kPi / 2 * (ring + std::min(end, 0) * kRings) / kRings;
        outline.push_back(Vec2{Cos(angle), Sin(angle)} * capsule.radius +
                          Vec2{0, end * capsule.half_length});
      }
    }
    Lathe(outline);
  }
  void operator()(const CylinderShape& cylinder) const {
    const auto [radius, half] = cylinder;
    Lathe(std::array<Vec2, 4>{{{0, -half}, {radius, -half}, {radius, half}, {0, half}}});
  }
  void operator()(const HullShape& shape) const {
    const uint32_t first = AddVertices(shape.hull->vertices);
    for (const ConvexHull::Face& face : shape.hull->faces) {
      for (const uint32_t corner : face.corners) geometry.triangles.push_back(first + corner);
    }
  }
  void operator()(const MeshShape& shape) const {
    const uint32_t first = AddVertices(shape.mesh->vertices());
    for (const TriangleMesh::Triangle& triangle : shape.mesh->triangles()) {
      for (const uint32_t corner : triangle) geometry.triangles.push_back(first + corner);
    }
  }

  uint32_t AddVertices(std::span<const Vec3> vertices) const {
    geometry.vertices.insert(geometry.vertices.end(), vertices.begin(), vertices.end());
    return static_cast<uint32_t>(geometry.vertices.size() - vertices.size());
  }

  const Rect& area;
  Geometry& geometry;
};

// Cells whose floors lie in one plane.
struct FloorTile {
  int region = 0;
  nav::CellRect cells;
  Vec3 point;
  Vec2 gradient;

  Vec3 At(Vec2 place) const { return WithZ(place, point.z + Dot(gradient, place - point.xy())); }
  bool Continues(const FloorTile& other) const {
    constexpr double kSamePlane = 0.004;
    return region == other.region && Distance(gradient, other.gradient) < 4 * kSamePlane &&
           std::abs(other.At(point.xy()).z - point.z) < kSamePlane;
  }
};

FloorTile TileAt(const ProfileSurvey& survey, nav::Location at) {
  const nav::NavMap& map = survey.subject().map();
  const Vec3 point = map.StandingPoint(survey.subject().id(), at);
  FloorTile tile = {survey.regions().Of(at), {at.cell, at.cell}, point};
  if (const nav::Surface* floor = map.FloorUnder(survey.subject().id(), point)) {
    const Rect patch = map.PatchAt(point.xy()).area();
    const Vec2 size = (patch.max - patch.min) * map.grid().cell_size;
    tile.gradient = {nav::Metres(floor->rise_x_mm) / size.x,
                     nav::Metres(floor->rise_y_mm) / size.y};
  }
  return tile;
}

// Joins cells into runs along X, and then equal runs along Y.
std::vector<FloorTile> FloorTiles(const ProfileSurvey& survey) {
  std::vector<FloorTile> runs;
  std::array<size_t, nav::Column::kMaxLayers> latest{};
  survey.regions().ForEachStandingPoint([&](nav::Location at) {
    const FloorTile tile = TileAt(survey, at);
    size_t& last = latest.at(at.layer);
    if (!runs.empty() && runs[last].cells.max + nav::Cell{1, 0} == at.cell &&
        tile.Continues(runs[last])) {
      runs[last].cells.max = at.cell;
    } else {
      last = runs.size();
      runs.push_back(tile);
    }
  });
  std::vector<FloorTile> tiles;
  std::map<std::tuple<int, int, int>, size_t> above;  // By region and columns.
  for (const FloorTile& run : runs) {
    const auto [known, added] =
        above.try_emplace({run.region, run.cells.min.x, run.cells.max.x}, tiles.size());
    if (!added && tiles[known->second].cells.max.y + 1 == run.cells.min.y &&
        run.Continues(tiles[known->second]) && run.gradient.x == tiles[known->second].gradient.x) {
      ++tiles[known->second].cells.max.y;
    } else {
      known->second = tiles.size();
      tiles.push_back(run);
    }
  }
  return tiles;
}

Model::Item DrawRefused(const reports::RefusedRecord& refused) {
  constexpr double kArm = 0.12;
  constexpr double kStem = 0.4;
  const bool matters = refused.matters;
  Model::Item item = {
      .layer = matters ? Model::Layer::kRefused : Model::Layer::kOtherRefused,
      .name = reports::RefusedTitle(refused),
      .text = refused.text + ". At " + reports::PlaceText(refused.middle().from) + ".",
      .colour = matters ? tint::kRefused : tint::kOtherRefused};
  for (const auto& [from, to] : refused.places) {
    // A cross, with a stem on the side that the climber comes from. That of a way up lies under
    // the edge, and that of a way down over it.
    const Vec2 way = from.xy() == to.xy() ? Vec2{1, 0} : Normalized((to - from).xy());
    Vec3 cross = to;
    if (refused.kind == "up") cross -= WithZ(way * kAboveFloor.z, kArm);
    if (refused.kind == "down") cross = WithZ(Lerp(from.xy(), to.xy(), 0.4), from.z + 2 * kArm);
    if (refused.kind == "passage") cross = Lerp(from, to, 0.5) + Vec3{0, 0, 2 * kArm};
    const Vec3 back = refused.kind == "up" ? Normalized(from - cross) : WithZ(-way, 0);
    item.geometry.AddLine(refused.kind == "anchor" ? from : cross + back * kStem, cross);
    for (const double side : {-1, 1}) {
      const Vec3 arm = Vec3{-way.y * side, way.x * side, 1} * kArm;
      item.geometry.AddLine(cross - arm, cross + arm);
      if (refused.kind != "anchor") continue;
      // A node has no one side, so it is crossed out from all.
      item.geometry.AddLine(cross - WithZ(way * side, 1) * kArm,
                            cross + WithZ(way * side, 1) * kArm);
    }
  }
  return item;
}

}  // namespace

void DrawShape(const PosedShape& shape, const Rect& area, Geometry& geometry) {
  const size_t first = geometry.vertices.size();
  std::visit(ShapeDrawer{area, geometry}, shape.shape);
  const Pose pose = std::holds_alternative<GroundShape>(shape.shape)
                        ? Pose{{0, 0, shape.pose.position.z}}
                        : shape.pose;
  for (Vec3& vertex : std::span(geometry.vertices).subspan(first)) vertex = ToWorld(pose, vertex);
}

Model::Item DrawLink(const reports::LinkRecord& link) {
  Model::Item item = {
      .layer = Model::Layer::kLinks,
      .name = "Link: " + reports::LinkTitle(link),
      .text = std::format(
          "From {} to {}{}. It costs {:.2f} m.", reports::PlaceText(link.course.front()),
          reports::PlaceText(link.course.back()),
          link.actions.empty() ? "" : ", by " + reports::ListInWords(link.actions), link.cost),
      .colour = tint::kLink};
  std::vector<Vec3> course = link.course;
  for (Vec3& point : course) point += kAboveFloor;
  item.geometry.AddArrow(course);
  return item;
}

Model::Item DrawGraph(const climbing::AnchorGraph& graph, const Pose& pose) {
  constexpr double kWhisker = 0.2;
  const climbing::GraphDefinition& definition = graph.definition();
  Model::Item item = {.layer = Model::Layer::kAnchors,
                      .name = std::format("Anchor graph '{}'", graph.name()),
                      .text = std::format("{} and {}. A node's whisker points to the climber.",
                                          reports::Counted(definition.nodes.size(), "node"),
                                          reports::Counted(definition.edges.size(), "edge")),
                      .colour = tint::kAnchor};
  const auto grip_of = [&](size_t node) { return ToWorld(pose, definition.nodes[node].grip); };
  for (size_t node = 0; node < definition.nodes.size(); ++node) {
    const climbing::Grip grip = grip_of(node);
    item.geometry.AddLine(grip.left_hand, grip.right_hand);
    item.geometry.AddLine(grip.position, grip.position + grip.normal * kWhisker);
  }
  for (const climbing::AnchorEdge& edge : definition.edges) {
    item.geometry.AddLine(grip_of(*definition.FindNode(edge.from)).position,
                          grip_of(*definition.FindNode(edge.to)).position);
  }
  return item;
}

std::vector<Model::Item> DrawFloorsAndRefusals(const ProfileSurvey& survey) {
  // Pale, so that the marks on them stand out.
  constexpr std::array<uint32_t, 10> kRegionTints = {0x9ccbee, 0xf3d98b, 0xa9dcb5, 0xe7b3d6,
                                                     0xf5bd96, 0xbdb6f0, 0x8fd8d8, 0xd3df8f,
                                                     0xd9bfa5, 0xf2a9ae};
  constexpr Vec3 kFloorLift = {0, 0, 0.015};
  const reports::ProfileReport& report = survey.report();
  std::vector<Model::Item> items;
  for (int id = 1; const reports::RegionRecord& region : report.regions) {
    items.push_back(
        {.layer = Model::Layer::kFloors,
         .name = std::format("Region {}", id),
         .text = std::format("{:.1f} m², around {}. It leads to {}.", region.area,
                             reports::PlaceText(region.point), reports::WaysOutText(report, id)),
         .colour = kRegionTints.at((id - 1) % kRegionTints.size())});
    ++id;
  }
  for (const FloorTile& tile : FloorTiles(survey)) {
    const auto [min, max] = survey.subject().map().grid().Area(tile.cells);
    items[tile.region - 1].geometry.AddQuad(
        {tile.At(min) + kFloorLift, tile.At({max.x, min.y}) + kFloorLift, tile.At(max) + kFloorLift,
         tile.At({min.x, max.y}) + kFloorLift});
  }
  for (const reports::RefusedRecord& refused : report.refused)
    items.push_back(DrawRefused(refused));
  return items;
}

}  // namespace foothold::sim
