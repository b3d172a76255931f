// A level and what was found on it, as coloured triangles and lines. The 3D view and the glTF file
// both show one. Lengths are in metres, and Z is up.
#ifndef FOOTHOLD_REPORTS_VIEW3D_MODEL_H_
#define FOOTHOLD_REPORTS_VIEW3D_MODEL_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/vec.h"
#include "reports/player/tracks.h"

namespace foothold::reports {

struct Geometry {
  // Adds a line through the points.
  void AddLine(std::span<const Vec3> points);
  void AddLine(const Vec3& from, const Vec3& to) { AddLine(std::array{from, to}); }
  // The same, with an arrowhead at its end.
  void AddArrow(std::span<const Vec3> points);
  // The corners go round the face.
  void AddQuad(const std::array<Vec3, 4>& corners);

  bool operator==(const Geometry&) const = default;

  std::vector<Vec3> vertices;
  std::vector<uint32_t> triangles;  // Three indices each.
  std::vector<uint32_t> lines;      // Two indices each.
};

struct Model {
  // assets/model_data.js must have the same order.
  enum class Layer : uint8_t {
    kLevel,
    kFloors,
    kLinks,
    kAnchors,
    kRefused,       // It keeps two regions apart, or belongs to an anchor graph.
    kOtherRefused,  // There is a way round it, or next to no floor on one side.
    kPaths,
    kAgents,
  };
  static constexpr auto kLayerNames = std::to_array<std::string_view>(
      {"Level", "Floors", "Links", "Anchors", "Refused", "Other refused", "Paths", "Agents"});
  static constexpr int kEveryProfile = -1;
  static constexpr int64_t kForever = int64_t{1} << 40;

  // From `tick` on, an item's vertices are rotated about the origin and then shifted.
  struct Motion {
    int64_t tick = 0;
    Vec3 shift;
    std::array<double, 4> rotation = {0, 0, 0, 1};  // A quaternion's x, y, z and w.
  };
  struct Item {
    Layer layer = Layer::kLevel;
    int profile = kEveryProfile;  // An index into `profiles`.
    std::string name;
    std::string text;
    uint32_t colour = 0;  // 0xRRGGBB, in sRGB.
    Geometry geometry;
    // It is there on the ticks from `from`, and before `until`.
    int64_t from = 0;
    int64_t until = kForever;
    std::vector<Motion> motion;
  };

  std::vector<std::string> profiles;
  std::vector<Item> items;
};

// Writes the model for assets/model_data.js, to the millimetre.
void WriteModel(const Model& model, VarintWriter& stream);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_VIEW3D_MODEL_H_
