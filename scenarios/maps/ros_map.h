// ROS map_server maps: a .yaml file that describes an image.
#ifndef FOOTHOLD_SCENARIOS_MAPS_ROS_MAP_H_
#define FOOTHOLD_SCENARIOS_MAPS_ROS_MAP_H_

#include <filesystem>
#include <string>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "scenarios/maps/grid_map.h"

namespace foothold::scenarios {

struct RosMetadata {
  enum class Mode { kTrinary, kScale, kRaw };

  std::string image;  // As written: absolute, or relative to the .yaml file.
  Mode mode = Mode::kTrinary;
  double resolution = 0;
  Vec2 origin;
  double yaw = 0;  // Of the origin, in radians. Like Nav2's costmaps, the grid ignores it.
  bool negate = false;
  double occupied_threshold = 0;
  double free_threshold = 0;
};

struct RosMap {
  RosMetadata metadata;
  // Row 0 is the image's bottom row. Occupied and unknown cells are wall. In the modes `scale` and
  // `raw`, a cell that is p percent occupied costs 100 / (100 - p).
  GridMap grid;
};

// By the extension: .yaml or .yml.
bool IsRosMapFile(const std::filesystem::path& file);

Result<RosMap> ReadRosMap(const std::filesystem::path& file);

Result<RosMetadata> ReadRosMetadata(const std::filesystem::path& file);
std::string RosMetadataText(const RosMetadata& metadata);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_ROS_MAP_H_
