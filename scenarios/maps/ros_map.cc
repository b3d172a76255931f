#include "scenarios/maps/ros_map.h"

#include <cmath>
#include <cstdint>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/maps/image.h"

namespace foothold::scenarios {
namespace {

constexpr double kOccupied = 100;

// The value that Nav2's map_server would publish, with unknown as kOccupied or more.
double PercentOccupied(const Image& image, size_t index, const RosMetadata& metadata) {
  const int32_t pixel = image.pixels[index];
  const int32_t white = image.white;
  if (metadata.mode == RosMetadata::Mode::kRaw) return std::round(255.0 * pixel / white);
  if (image.IsTransparent(index)) return kOccupied;

  const double occupancy = static_cast<double>(metadata.negate ? pixel : white - pixel) / white;
  if (occupancy <= metadata.free_threshold) return 0;
  if (metadata.mode == RosMetadata::Mode::kTrinary || occupancy >= metadata.occupied_threshold) {
    return kOccupied;
  }
  return std::round(kOccupied * (occupancy - metadata.free_threshold) /
                    (metadata.occupied_threshold - metadata.free_threshold));
}

GridMap ToGrid(const Image& image, const RosMetadata& metadata) {
  GridMap grid{image.columns, image.rows, metadata.resolution, metadata.origin};
  grid.cells.resize(image.pixels.size());
  size_t pixel = 0;
  for (int row = grid.rows - 1; row >= 0; --row) {
    for (int column = 0; column < grid.columns; ++column) {
      const double percent = PercentOccupied(image, pixel++, metadata);
      grid.At(column, row) =
          percent < kOccupied ? kOccupied / (kOccupied - percent) : GridMap::kWall;
    }
  }
  return grid;
}

}  // namespace

bool IsRosMapFile(const std::filesystem::path& file) {
  const std::string extension = LowerCaseExtension(file);
  return extension == ".yaml" || extension == ".yml";
}

Result<RosMap> ReadRosMap(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const RosMetadata metadata, ReadRosMetadata(file));
  const std::filesystem::path image_file = file.parent_path() / metadata.image;
  FOOTHOLD_RETURN_IF_ERROR(CheckNamedFile(file.string() + ": image", image_file));
  FOOTHOLD_ASSIGN_OR_RETURN(const Image image, ReadImage(image_file));
  return RosMap{metadata, ToGrid(image, metadata)};
}

}  // namespace foothold::scenarios
