// Windows bitmaps: with a palette, plain or run-length encoded, or with 16, 24 or 32 bits a pixel.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <utility>

#include "scenarios/maps/image.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

class BmpReader {
 public:
  BmpReader(std::string_view bytes, std::string file_name)
      : bytes_(bytes), file_name_(std::move(file_name)) {}

  Result<Image> Read() {
    FOOTHOLD_RETURN_IF_ERROR(ReadHeader());
    FOOTHOLD_RETURN_IF_ERROR(bits_ <= 8 ? ReadPalette() : ReadMasks());
    const bool runs = compression_ == kRuns8 || compression_ == kRuns4;
    FOOTHOLD_RETURN_IF_ERROR(runs ? ReadRuns() : ReadPlainRows());
    return std::move(image_);
  }

 private:
  enum Compression : uint32_t { kNone = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3 };
  static constexpr size_t kFileHeaderBytes = 14;
  static constexpr size_t kCoreHeaderBytes = 12;  // Of OS/2, with 16-bit sizes.
  static constexpr size_t kInfoHeaderBytes = 40;

  Error Fail(std::string_view cause) const {
    return {"map.invalid", file_name_, std::format("damaged BMP image: {}", cause)};
  }
  Error CutShort() const { return Fail("the file is cut short"); }

  bool Has(size_t at, size_t size) const { return at + size <= bytes_.size(); }
  // Little-endian, of at most four bytes.
  uint32_t NumberAt(size_t at, size_t size) const {
    FOOTHOLD_CHECK(Has(at, size), "a number lies inside the file");
    uint32_t number = 0;
    while (size-- > 0) number = number << 8 | static_cast<uint8_t>(bytes_[at + size]);
    return number;
  }

  Status ReadHeader() {
    if (!Has(kFileHeaderBytes, 4)) return CutShort();
    pixels_at_ = NumberAt(10, 4);
    header_bytes_ = NumberAt(kFileHeaderBytes, 4);
    const bool core = header_bytes_ == kCoreHeaderBytes;
    if (!core && header_bytes_ < kInfoHeaderBytes)
      return Fail("the size of its header is not recognised");
    if (!Has(kFileHeaderBytes, header_bytes_)) return CutShort();
    const int64_t columns = static_cast<int32_t>(NumberAt(18, core ? 2 : 4));
    const int64_t rows = static_cast<int32_t>(core ? NumberAt(20, 2) : NumberAt(22, 4));
    bits_ = NumberAt(core ? 24 : 28, 2);
    compression_ = core ? kNone : NumberAt(30, 4);
    palette_size_ = core ? 0 : NumberAt(46, 4);
    if (columns <= 0 || rows == 0) return Fail("it has no pixels");
    FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(file_name_, static_cast<double>(columns),
                                            static_cast<double>(std::abs(rows))));
    top_first_ = rows < 0;
    image_ = {static_cast<int>(columns), static_cast<int>(std::abs(rows))};
    if (IsSupported()) return {};
    return Error{"map.invalid", file_name_,
                 std::format("a BMP image with {} bits a pixel and compression {} is not "
                             "supported; save it as a PNG",
                             bits_, compression_)};
  }

  bool IsSupported() const {
    switch (compression_) {
      case kNone:
        return std::ranges::count(std::array<size_t, 7>{1, 2, 4, 8, 16, 24, 32}, bits_) > 0;
      case kRuns8:
        return bits_ == 8;
      case kRuns4:
        return bits_ == 4;
      case kMasks:
        return bits_ == 16 || bits_ == 32;
      default:
        return false;
    }
  }

  Status ReadPalette() {
    const size_t entry_bytes = header_bytes_ == kCoreHeaderBytes ? 3 : 4;
    const size_t most = size_t{1} << bits_;
    const size_t count = palette_size_ == 0 ? most : std::min(palette_size_, most);
    if (!Has(pixels_at_, 0)) return CutShort();
    for (size_t at = kFileHeaderBytes + header_bytes_;
         palette_.size() < count && at + entry_bytes <= pixels_at_; at += entry_bytes)
      palette_.push_back(Luma(NumberAt(at + 2, 1), NumberAt(at + 1, 1), NumberAt(at, 1)));
    return palette_.empty() ? Fail("it has no palette") : Status();
  }

  Status ReadMasks() {
    masks_ = bits_ == 16 ? std::array<uint32_t, 4>{0x7C00, 0x03E0, 0x001F, 0}
                         : std::array<uint32_t, 4>{0xFF0000, 0x00FF00, 0x0000FF, 0};
    if (compression_ != kMasks) return {};
    // The masks follow the short header, and are part of the longer ones, which add alpha's.
    const size_t count = header_bytes_ >= kInfoHeaderBytes + 16 ? 4 : 3;
    const size_t first = kFileHeaderBytes + kInfoHeaderBytes;
    if (!Has(first, 4 * count)) return CutShort();
    for (size_t i = 0; i < count; ++i) masks_.at(i) = NumberAt(first + 4 * i, 4);
    return {};
  }

  size_t IndexOf(int64_t column, int64_t stored_row) const {
    return (top_first_ ? stored_row : image_.rows - 1 - stored_row) * image_.columns + column;
  }

  // From 0 to 255.
  static uint32_t Channel(uint32_t value, uint32_t mask) {
    return mask == 0 ? 0 : (uint64_t{value & mask} * 255 + mask / 2) / mask;
  }

  Status SetPixel(size_t index, uint32_t value) {
    if (bits_ <= 8) {
      if (value >= palette_.size()) return Fail("a pixel's colour is not in the palette");
      image_.pixels[index] = palette_[value];
      return {};
    }
    const auto [red, green, blue, alpha] = masks_;
    image_.pixels[index] = Luma(Channel(value, red), Channel(value, green), Channel(value, blue));
    if (alpha != 0) image_.transparent[index] = (value & alpha) != alpha;
    return {};
  }

  // The `index`th of the pixels that begin at byte `at`. The leftmost has a byte's highest bits.
  uint32_t PixelAt(size_t at, size_t index) const {
    const size_t bit = index * bits_;
    if (bits_ >= 8) return NumberAt(at + bit / 8, bits_ / 8);
    return NumberAt(at + bit / 8, 1) >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1);
  }

  Status ReadPlainRows() {
    const size_t row_bytes = (image_.columns * bits_ + 7) / 8;
    const size_t stride = (row_bytes + 3) / 4 * 4;
    if (!Has(pixels_at_, stride * (image_.rows - 1) + row_bytes)) return CutShort();
    image_.pixels.resize(static_cast<size_t>(image_.columns) * image_.rows);
    if (masks_[3] != 0) image_.transparent.resize(image_.pixels.size());
    for (int row = 0; row < image_.rows; ++row) {
      for (int column = 0; column < image_.columns; ++column) {
        FOOTHOLD_RETURN_IF_ERROR(
            SetPixel(IndexOf(column, row), PixelAt(pixels_at_ + stride * row, column)));
      }
    }
    return {};
  }

  // Pairs of bytes: a count and the pixels to repeat, or 0 and a command.
  Status ReadRuns() {
    enum Command : uint32_t { kEndOfRow = 0, kEndOfImage = 1, kSkip = 2 };
    image_.pixels.assign(static_cast<size_t>(image_.columns) * image_.rows, palette_.front());
    int64_t column = 0;
    int64_t row = 0;
    for (size_t at = pixels_at_; row < image_.rows;) {
      if (!Has(at, 2)) return CutShort();
      const uint32_t repeats = NumberAt(at, 1);
      const uint32_t command = NumberAt(at + 1, 1);
      at += 2;
      if (repeats == 0 && command == kEndOfImage) break;
      if (repeats == 0 && command == kEndOfRow) {
        column = 0;
        ++row;
      } else if (repeats == 0 && command == kSkip) {
        if (!Has(at, 2)) return CutShort();
        column += NumberAt(at, 1);
        row += NumberAt(at + 1, 1);
        at += 2;
      } else {
        // Any other command is a count of pixels that follow as they are, padded to 16 bits.
        const size_t count = repeats > 0 ? repeats : command;
        const size_t literal_bytes = repeats > 0 ? 0 : (count * bits_ + 15) / 16 * 2;
        if (!Has(at, literal_bytes)) return CutShort();
        // Some programs encode a row's padding too, so pixels beyond its end are dropped.
        for (size_t i = 0; i < count && column < image_.columns; ++i, ++column) {
          const uint32_t value = repeats > 0 ? PixelAt(at - 1, i % (8 / bits_)) : PixelAt(at, i);
          FOOTHOLD_RETURN_IF_ERROR(SetPixel(IndexOf(column, row), value));
        }
        at += literal_bytes;
      }
    }
    return {};
  }

  std::string_view bytes_;
  std::string file_name_;
  size_t pixels_at_ = 0;
  size_t header_bytes_ = 0;
  size_t bits_ = 0;  // Of a pixel.
  uint32_t compression_ = kNone;
  size_t palette_size_ = 0;  // As the header states it. 0 for the most that `bits_` can name.
  bool top_first_ = false;
  std::vector<int32_t> palette_;        // Lumas.
  std::array<uint32_t, 4> masks_ = {};  // Red, green, blue and alpha.
  Image image_;
};

}  // namespace

Result<Image> DecodeBmp(std::string_view bytes, const std::string& file_name) {
  return BmpReader(bytes, file_name).Read();
}

}  // namespace foothold::scenarios
