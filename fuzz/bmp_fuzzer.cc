// A BMP image of any kind survives a round trip through one of 32 bits a pixel.
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/map_formats.h"
#include "fuzz/text_of.h"

namespace foothold::scenarios {
namespace {

void AppendWord(int64_t word, std::string& bytes) {
  for (int byte = 0; byte < 4; ++byte) bytes += static_cast<char>(word >> 8 * byte);
}

// With the top row first, and a mask for alpha if the image has it.
std::string EncodeBmp(const Image& image) {
  constexpr int64_t kHeaderBytes = 56;
  constexpr int64_t kOpaque = 0xFF000000;
  const int64_t alpha_mask = image.transparent.empty() ? 0 : kOpaque;
  std::string bytes = "BM";
  for (const int64_t word : std::initializer_list<int64_t>{
           0, 0, 14 + kHeaderBytes, kHeaderBytes, image.columns, -image.rows, 32 << 16 | 1, 3, 0, 0,
           0, 0, 0, 0xFF0000, 0xFF00, 0xFF, alpha_mask})
    AppendWord(word, bytes);
  for (size_t i = 0; i < image.pixels.size(); ++i)
    AppendWord(image.pixels[i] * 0x010101 + (image.IsTransparent(i) ? 0 : kOpaque), bytes);
  return bytes;
}

// A few bytes of runs can stand for the largest image allowed, which takes seconds to check.
bool IsLarge(std::string_view bmp) {
  if (bmp.size() < 26) return false;
  const auto is_small = [](char second_byte) { return second_byte == 0 || second_byte == '\xFF'; };
  return !is_small(bmp[19]) && !is_small(bmp[23]);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bmp = TextOf(data, size);
  if (bmp.starts_with("BM") && !IsLarge(bmp)) CheckImage(data, size, EncodeBmp);
  return 0;
}

}  // namespace foothold::scenarios
