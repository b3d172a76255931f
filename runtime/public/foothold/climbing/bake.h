// Builds an anchor graph from ledges and ladders, as docs/climbing-formats.md describes.
//
// Vectors are in the body's frame, with +Z up. Their components are float32 values.
#ifndef FOOTHOLD_CLIMBING_BAKE_H_
#define FOOTHOLD_CLIMBING_BAKE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

struct BakeSettings {
  float hand_spacing = 0.42F;
  float hanging_feet_drop = 1.45F;
  float ladder_mount_offset = 0.45F;
  int64_t slots = 1;

  bool operator==(const BakeSettings&) const = default;
};

struct LedgeSource {
  std::string id;
  std::vector<Vec3> points;   // From the climber's left to its right.
  Vec3 normal = {0, 1, 0};    // Out of the wall.
  std::vector<Vec3> normals;  // If not empty, one for each point in place of `normal`.
  bool closed = false;
  Tags tags;

  bool operator==(const LedgeSource&) const = default;
};

struct LadderSource {
  std::string id;
  Vec3 bottom_center;
  Vec3 up = {0, 0, 1};
  Vec3 normal = {0, 1, 0};
  float rung_spacing = 0.3F;
  float width = 0.5F;
  int64_t rung_count = 6;
  Tags tags;

  bool operator==(const LadderSource&) const = default;
};

struct BakeRequest {
  std::string graph_id;
  std::string source_geometry_content_id;
  BakeSettings settings;
  std::vector<LedgeSource> ledges;
  std::vector<LadderSource> ladders;

  bool operator==(const BakeRequest&) const = default;
};

struct BakedGraph {
  GraphDefinition graph;  // In canonical order, with the request's hash.
  size_t ledge_node_count = 0;
  size_t ladder_node_count = 0;  // Rungs only.
  std::vector<Error> warnings;   // One for each ledge whose points run from right to left.
};

// The order of the ledges, ladders and tags does not affect the result. Error::where is the field's
// path in the request's document.
Result<BakedGraph> Bake(const BakeRequest& request);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_BAKE_H_
