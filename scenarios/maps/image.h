// The pictures of ROS maps.
#ifndef FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_
#define FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// Brightness as it is stored, with no gamma correction. A colour counts as its luma.
struct Image {
  int columns = 0;
  int rows = 0;
  int32_t white = 255;
  std::vector<int32_t> pixels;  // Row by row from the top: 0 to `white`.
  // Whether each pixel is less than fully opaque. Empty if the image has no alpha channel.
  std::vector<bool> transparent;

  bool IsTransparent(size_t pixel) const { return !transparent.empty() && transparent[pixel]; }
};

// By Rec. 601, for channels from 0 to `white`, which is 255 or 65,535. It rounds at 16 bits and
// then truncates, as does GraphicsMagick, with which Nav2 reads its maps.
inline int32_t Luma(uint32_t red, uint32_t green, uint32_t blue, uint32_t white = 255) {
  const uint32_t scale = 65535 / white;
  return static_cast<int32_t>(((299 * red + 587 * green + 114 * blue) * scale + 500) / 1000 /
                              scale);
}

// PGM (plain or binary), PNG or BMP, told apart by content.
Result<Image> ReadImage(const std::filesystem::path& file);

Result<Image> DecodeBmp(std::string_view bytes, const std::string& file_name);
Result<Image> DecodePgm(std::string_view bytes, const std::string& file_name);
Result<Image> DecodePng(std::string_view bytes, const std::string& file_name);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_IMAGE_H_
