// A PGM image, plain or binary, survives a round trip through the plain form.
#include <absl/strings/str_join.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>

#include "fuzz/map_formats.h"

namespace foothold::scenarios {
namespace {

std::string PlainPgm(const Image& image) {
  return std::format("P2\n{} {}\n{}\n{}\n", image.columns, image.rows, image.white,
                     absl::StrJoin(image.pixels, " "));
}

// Now and then it makes a binary image of another size and depth, whose pixels are the old bytes.
std::string MutatePgm(std::string_view bytes, RandomStream& random) {
  if (random.Chance(0.8)) return MutateText(bytes, random);
  const int columns = random.Between(1, 5);
  const int rows = random.Between(1, 5);
  const int white = std::array{1, 200, 255, 256, 65535}[random.Below(5)];
  std::string pixels(bytes.substr(random.Below(bytes.size() + 1)));
  pixels.resize(columns * rows * (white > 255 ? 2 : 1));
  return std::format("P5 {} {} {}\n{}", columns, rows, white, pixels);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutatePgm);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // PNG and BMP have their own targets.
  if (size == 0 || (data[0] != 0x89 && data[0] != 'B')) CheckImage(data, size, PlainPgm);
  return 0;
}

}  // namespace foothold::scenarios
