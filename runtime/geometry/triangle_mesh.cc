#include "foothold/geometry/triangle_mesh.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/shape.h"
#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/eight_boxes.h"

namespace foothold {
namespace {

using Indices = TriangleMesh::Triangle;

// In metres. The index holds floats, and must be able to add them.
constexpr double kFarthestCorner = 1e12;

Error BadMesh(std::string cause) { return {"geometry.bad_mesh", "", std::move(cause)}; }

Error TooManyTriangles() {
  return BadMesh("there are more than " + std::to_string(TriangleMesh::kMostTriangles) +
                 " triangles");
}

Aabb BoxAround(const std::array<Vec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  return {Min(a, Min(b, c)), Max(a, Max(b, c))};
}

// A narrower triangle has no normal to speak of, and the touch of its neighbours covers it.
bool HasArea(const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double kLeastWidth = 1e-9;
  const double longest = std::max({Distance(a, b), Distance(b, c), Distance(c, a)});
  return Length(Cross(b - a, c - a)) > kLeastWidth * longest;
}

// Makes each triangle name the first of the vertices that are equal to its corner.
void Weld(std::span<const Vec3> vertices, std::vector<Indices>& triangles) {
  std::vector<uint32_t> first(vertices.size(), UINT32_MAX);
  std::vector<std::tuple<double, double, double, uint32_t>> used;
  for (const Indices& triangle : triangles) {
    for (const uint32_t index : triangle) {
      if (std::exchange(first[index], index) == index) continue;
      used.emplace_back(vertices[index].x, vertices[index].y, vertices[index].z, index);
    }
  }
  std::ranges::sort(used);
  for (size_t i = 1; i < used.size(); ++i) {
    const uint32_t earlier = std::get<3>(used[i - 1]);
    const uint32_t index = std::get<3>(used[i]);
    if (vertices[index] == vertices[earlier]) first[index] = first[earlier];
  }
  for (Indices& triangle : triangles) {
    for (uint32_t& index : triangle) index = first[index];
  }
}

// Keeps the first of the triangles that have the same three vertices.
void DropRepeats(std::vector<Indices>& triangles) {
  std::vector<std::pair<Indices, uint32_t>> keys;
  keys.reserve(triangles.size());
  for (const Indices& triangle : triangles)
    std::ranges::sort(keys.emplace_back(triangle, static_cast<uint32_t>(keys.size())).first);
  std::ranges::sort(keys);
  for (size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].first == keys[i - 1].first) triangles[keys[i].second] = {};
  }
  std::erase(triangles, Indices{});
}

// Returns the vertices that are used, and renumbers the triangles to match.
std::vector<Vec3> TakeUsed(std::span<const Vec3> vertices, std::vector<Indices>& triangles) {
  std::vector<Vec3> used;
  std::vector<uint32_t> renumbered(vertices.size(), UINT32_MAX);
  for (Indices& triangle : triangles) {
    for (uint32_t& index : triangle) {
      if (renumbered[index] == UINT32_MAX) {
        renumbered[index] = static_cast<uint32_t>(used.size());
        used.push_back(vertices[index]);
      }
      index = renumbered[index];
    }
  }
  return used;
}

}  // namespace

Result<std::shared_ptr<const TriangleMesh>> TriangleMesh::Create(
    std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  if (triangles.size() > kMostTriangles) return TooManyTriangles();
  std::vector<Triangle> kept;
  kept.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    for (const uint32_t index : triangle) {
      if (index >= vertices.size()) {
        return BadMesh("a triangle names vertex " + std::to_string(index) + " of " +
                       std::to_string(vertices.size()));
      }
      if (!(Length(vertices[index]) < kFarthestCorner))
        return BadMesh("a corner is not finite, or is more than 1e12 m from the origin");
    }
    if (HasArea(vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]))
      kept.push_back(triangle);
  }
  if (kept.empty()) return BadMesh("there is no triangle that has an area");
  Weld(vertices, kept);
  DropRepeats(kept);
  std::vector<Vec3> used = TakeUsed(vertices, kept);
  return std::shared_ptr<const TriangleMesh>(new TriangleMesh(std::move(used), std::move(kept)));
}

Result<std::shared_ptr<const TriangleMesh>> TriangleMesh::Create(const HeightField& field) {
  const auto& [columns, rows, spacing, heights] = field;
  if (columns < 2 || rows < 2 || heights.size() / columns != rows || heights.size() % columns != 0)
    return BadMesh("a height field needs at least 2 x 2 points, and a height for each");
  if (!(spacing.x > 0 && spacing.y > 0)) return BadMesh("a height field's spacing is positive");
  if (2 * (columns - 1) * (rows - 1) > kMostTriangles) return TooManyTriangles();
  const auto centred = [](size_t index, size_t count) {
    return static_cast<double>(index) - static_cast<double>(count - 1) / 2;
  };
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      const auto high = static_cast<uint32_t>(vertices.size());
      vertices.push_back(
          {centred(column, columns) * spacing.x, centred(row, rows) * spacing.y, heights[high]});
      if (row == 0 || column == 0) continue;
      const auto low = static_cast<uint32_t>(high - columns - 1);
      triangles.insert(triangles.end(), {{low, low + 1, high}, {low, high, high - 1}});
    }
  }
  return Create(vertices, triangles);
}

TriangleMesh::TriangleMesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles)
    : vertices_(std::move(vertices)),
      triangles_(std::move(triangles)),
      bounds_{vertices_[0], vertices_[0]},
      tree_(std::make_unique<BoxTree>()) {
  std::vector<BoxTree::Item> items;
  items.reserve(triangles_.size());
  for (uint32_t triangle = 0; triangle < triangles_.size(); ++triangle) {
    items.push_back({triangle, BoxAround(CornersOf(triangle))});
    bounds_ = Union(bounds_, items.back().box);
  }
  tree_->Insert(items);
}

TriangleMesh::~TriangleMesh() = default;

void TriangleMesh::TrianglesIn(const Aabb& box, std::vector<uint32_t>& found) const {
  found.clear();
  tree_->ForEachIn(BoxRegion(box), [&](uint32_t triangle) {
    if (BoxesMeet(BoxAround(CornersOf(triangle)), box)) found.push_back(triangle);
  });
  std::ranges::sort(found);
}

}  // namespace foothold
