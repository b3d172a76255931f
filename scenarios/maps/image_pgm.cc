#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/maps/image.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

// Reads the first image. The format lets more follow, so any bytes after its pixels are ignored.
class PgmReader {
 public:
  PgmReader(std::string_view content, std::string file_name)
      : content_(content), rest_(content), file_name_(std::move(file_name)) {}

  Result<Image> Read() {
    const std::string magic = absl::AsciiStrToUpper(NextWord());
    if (magic != "P2" && magic != "P5") return Fail("is not a PGM (P2 or P5), PNG or BMP image");
    constexpr int kLargestInt = std::numeric_limits<int>::max();
    Image image;
    FOOTHOLD_ASSIGN_OR_RETURN(image.columns, NextInteger("the width", 1, kLargestInt));
    FOOTHOLD_ASSIGN_OR_RETURN(image.rows, NextInteger("the height", 1, kLargestInt));
    FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(file_name_, image.columns, image.rows));
    FOOTHOLD_ASSIGN_OR_RETURN(image.white, NextInteger("the maximum", 1, 65535));
    FOOTHOLD_RETURN_IF_ERROR(magic == "P2" ? ReadPlainPixels(image) : ReadBinaryPixels(image));
    return image;
  }

 private:
  Error Fail(std::string message) const { return {"map.invalid", file_name_, std::move(message)}; }

  Error TooFewPixels(const Image& image) const {
    return Fail(std::format("holds fewer pixels than the {} x {} of its header", image.columns,
                            image.rows));
  }

  void SkipTo(std::string_view stops) {
    rest_.remove_prefix(std::min(rest_.find_first_of(stops), rest_.size()));
  }

  // Skips blanks and comments. Returns whether anything follows.
  bool FindWord() {
    while ((rest_ = absl::StripLeadingAsciiWhitespace(rest_)).starts_with('#')) SkipTo("\r\n");
    return !rest_.empty();
  }

  std::string_view NextWord() {
    FindWord();
    const std::string_view start = rest_;
    SkipTo(" \t\r\n\v\f#");
    return start.substr(0, start.size() - rest_.size());
  }

  Result<int> NextInteger(std::string_view name, int least, int most) {
    const std::string_view word = NextWord();
    const std::optional<absl::int128> value = ParseInteger(word);
    if (value && *value >= least && *value <= most) return static_cast<int>(*value);
    const auto line = 1 + std::count(content_.begin(), rest_.begin(), '\n');
    return Error{"map.invalid", std::format("{}:{}", file_name_, line),
                 std::format("{} must be a whole number from {} to {}, not {}", name, least, most,
                             Quoted(word))};
  }

  Status ReadPlainPixels(Image& image) {
    while (std::ssize(image.pixels) < image.columns * image.rows) {
      if (!FindWord()) return TooFewPixels(image);
      FOOTHOLD_ASSIGN_OR_RETURN(image.pixels.emplace_back(),
                                NextInteger("a pixel", 0, image.white));
    }
    return {};
  }

  Status ReadBinaryPixels(Image& image) {
    const size_t depth = image.white > 255 ? 2 : 1;
    const size_t size = depth * image.columns * image.rows;
    // One blank ends the header. A longer line end counts as one if the pixels still fit after it.
    const size_t line_end =
        rest_.starts_with('#') ? rest_.find('\n') : rest_.find_first_not_of(" \t\r");
    const bool ends_line = line_end < rest_.size() && rest_[line_end] == '\n';
    const size_t start = ends_line && rest_.size() - line_end > size ? line_end + 1 : 1;
    if (rest_.size() < start + size) return TooFewPixels(image);
    image.pixels.reserve(size / depth);
    for (size_t at = start; at < start + size; at += depth) {
      int32_t pixel = static_cast<uint8_t>(rest_[at]);
      if (depth == 2) pixel = pixel * 256 + static_cast<uint8_t>(rest_[at + 1]);
      if (pixel > image.white) {
        return Fail(std::format("has a pixel of {}, above its maximum of {}", pixel, image.white));
      }
      image.pixels.push_back(pixel);
    }
    return {};
  }

  std::string_view content_;
  std::string_view rest_;
  std::string file_name_;
};

}  // namespace

Result<Image> DecodePgm(std::string_view bytes, const std::string& file_name) {
  if (!absl::StartsWithIgnoreCase(bytes, "P5")) {
    const Result<std::string> text = DecodeText(bytes, file_name);
    // Decoding would change binary pixels.
    if (text.ok() && !absl::StartsWithIgnoreCase(absl::StripAsciiWhitespace(*text), "P5")) {
      return PgmReader(*text, file_name).Read();
    }
  }
  return PgmReader(bytes, file_name).Read();
}

}  // namespace foothold::scenarios
