// The pictures of ROS maps.
#ifndef FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_
#define FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/result.h"

namespace foothold::scenarios {

// Brightness as it is stored, with no gamma correction. A colour counts as the sum of its channels.
struct Image {
  static constexpr int32_t kTransparent = -1;  // Anything short of opaque.

  int columns = 0;
  int rows = 0;
  int32_t white = 255;
  std::vector<int32_t> pixels;  // Row by row from the top: 0 to `white`, or kTransparent.
};

// PGM (plain or binary) or PNG, told apart by content.
Result<Image> ReadImage(const std::filesystem::path& file);

Result<Image> DecodePgm(std::string_view bytes, const std::string& file_name);
Result<Image> DecodePng(std::string_view bytes, const std::string& file_name);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_
