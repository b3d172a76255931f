#include <png.h>

#include <csetjmp>
#include <cstring>

#include "scenarios/maps/image.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

// libpng's simplified interface would correct gamma, and so move greys across the thresholds.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError, OnWarning)),
        info_(png_create_info_struct(png_)) {
    FOOTHOLD_CHECK(info_ != nullptr, "libpng starts");
    png_set_read_fn(png_, this, OnRead);
    png_set_user_limits(png_, kMostCellsPerSide, kMostCellsPerSide);
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  // An error jumps back here, past any destructor.
  bool Decompress() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_read_png(png_, info_, PNG_TRANSFORM_EXPAND, nullptr);
    return true;
  }

  const std::string& fault() const { return fault_; }
  // Known once the header is read, even if it was refused.
  uint32_t columns() const { return png_get_image_width(png_, info_); }
  uint32_t rows() const { return png_get_image_height(png_, info_); }

  Image ToImage() const {
    const int channels = png_get_channels(png_, info_);
    const int colours = channels >= 3 ? 3 : 1;
    const bool wide = png_get_bit_depth(png_, info_) == 16;
    const int32_t full = wide ? 65535 : 255;

    Image image{static_cast<int>(columns()), static_cast<int>(rows()), full};
    image.pixels.reserve(static_cast<size_t>(image.columns) * image.rows);
    for (int row = 0; row < image.rows; ++row) {
      const png_byte* at = png_get_rows(png_, info_)[row];
      const auto next_sample = [&] {
        const int32_t first = *at++;
        return wide ? first * 256 + *at++ : first;
      };
      for (int column = 0; column < image.columns; ++column) {
        int32_t shade = next_sample();
        if (colours == 3) {
          const int32_t green = next_sample();
          shade = Luma(shade, green, next_sample(), full);
        }
        image.pixels.push_back(shade);
        if (channels > colours) image.transparent.push_back(next_sample() != full);
      }
    }
    return image;
  }

 private:
  static void OnRead(png_structp png, png_bytep destination, size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (rest.size() < size) png_error(png, "the file is cut short");
    std::memcpy(destination, rest.data(), size);
    rest.remove_prefix(size);
  }

  static void OnError(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = message;
    png_longjmp(png, 1);
  }

  static void OnWarning(png_structp /*png*/, png_const_charp /*message*/) {}

  std::string_view rest_;
  std::string fault_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Result<Image> DecodePng(std::string_view bytes, const std::string& file_name) {
  PngReader reader(bytes);
  if (reader.Decompress()) return reader.ToImage();
  FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(file_name, reader.columns(), reader.rows()));
  return Error{"map.invalid", file_name, "damaged PNG image: " + reader.fault()};
}

}  // namespace foothold::scenarios
