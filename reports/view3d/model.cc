#include "reports/view3d/model.h"

#include <algorithm>
#include <cmath>

#include "reports/format/text.h"

namespace foothold::reports {
namespace {

void WriteIndices(const std::vector<uint32_t>& indices, VarintWriter& stream) {
  stream.Number(std::ssize(indices));
  int64_t last = 0;
  for (const uint32_t index : indices) stream.Change(index, last);
}

// As the change from `last`, in thousandths.
void WritePoint(const Vec3& point, std::array<int64_t, 3>& last, VarintWriter& stream) {
  constexpr double kFarthest = 1e9;
  const std::array axes = {point.x, point.y, point.z};
  for (size_t axis = 0; axis < axes.size(); ++axis)
    stream.Change(std::llround(std::clamp(axes[axis], -kFarthest, kFarthest) * 1000), last[axis]);
}

}  // namespace

void Geometry::AddLine(std::span<const Vec3> points) {
  for (size_t i = 0; i < points.size(); ++i) {
    const auto index = static_cast<uint32_t>(vertices.size());
    vertices.push_back(points[i]);
    if (i > 0) lines.insert(lines.end(), {index - 1, index});
  }
}

void Geometry::AddArrow(std::span<const Vec3> points) {
  constexpr double kBarb = 0.12;
  AddLine(points);
  const Vec3& tip = points.back();
  const Vec2 onward = Normalized((tip - points.front()).xy()) * kBarb;
  const Vec2 aside = {-onward.y * 0.6, onward.x * 0.6};
  AddLine(std::array{tip + WithZ(aside - onward, 0), tip, tip - WithZ(aside + onward, 0)});
}

void Geometry::AddQuad(const std::array<Vec3, 4>& corners) {
  const auto first = static_cast<uint32_t>(vertices.size());
  vertices.insert(vertices.end(), corners.begin(), corners.end());
  triangles.insert(triangles.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

void WriteModel(const Model& model, VarintWriter& stream) {
  stream.Number(std::ssize(model.profiles));
  for (const std::string& profile : model.profiles) stream.Bytes(Printable(profile));
  stream.Number(std::ssize(model.items));
  std::array<int64_t, 3> last{};
  for (const Model::Item& item : model.items) {
    stream.Number(static_cast<int64_t>(item.layer)).Number(item.profile);
    stream.Bytes(Printable(item.name)).Bytes(Printable(item.text));
    stream.Number(item.colour).Number(item.from).Number(item.until);
    stream.Number(std::ssize(item.geometry.vertices));
    for (const Vec3& vertex : item.geometry.vertices) WritePoint(vertex, last, stream);
    WriteIndices(item.geometry.triangles, stream);
    WriteIndices(item.geometry.lines, stream);

    stream.Number(std::ssize(item.motion));
    int64_t tick = 0;
    std::array<int64_t, 3> shift{};
    std::array<int64_t, 4> rotation{};
    for (const Model::Motion& motion : item.motion) {
      stream.Change(motion.tick, tick);
      WritePoint(motion.shift, shift, stream);
      // Finely, since the rotation is about an origin that may be far away.
      for (size_t i = 0; i < rotation.size(); ++i)
        stream.Change(std::llround(motion.rotation[i] * 1e7), rotation[i]);
    }
  }
}

}  // namespace foothold::reports
