// A PNG image survives a round trip. Mutants have sound checksums and compression.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/map_formats.h"
#include "fuzz/text_of.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr size_t kHeaderBytes = 13;

// The data of an IDAT chunk are held uncompressed.
struct Chunk {
  std::string type;
  std::string data;
};

std::string BigEndian(uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

uint32_t WordAt(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  for (const char byte : bytes.substr(at, 4)) word = word << 8 | static_cast<uint8_t>(byte);
  return word;
}

// `transform` is zlib's compress() or uncompress().
template <typename Transform>
std::string ThroughZlib(std::string_view bytes, size_t most, Transform transform) {
  std::string result(most, '\0');
  uLongf size = most;
  transform(reinterpret_cast<Bytef*>(result.data()), &size,
            reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return result.substr(0, size);
}

std::vector<Chunk> ChunksOf(std::string_view png) {
  constexpr size_t kMostPixelBytes = 1 << 14;
  std::vector<Chunk> chunks;
  for (size_t at = kPngSignature.size(); at + 12 <= png.size();
       at += size_t{12} + WordAt(png, at)) {
    Chunk& chunk = chunks.emplace_back(std::string(png.substr(at + 4, 4)),
                                       std::string(png.substr(at + 8, WordAt(png, at))));
    if (chunk.type == "IDAT") chunk.data = ThroughZlib(chunk.data, kMostPixelBytes, uncompress);
  }
  return chunks;
}

std::string PngOf(const std::vector<Chunk>& chunks) {
  std::string png(kPngSignature);
  for (const auto& [type, data] : chunks) {
    const std::string body =
        type + (type == "IDAT" ? ThroughZlib(data, compressBound(data.size()), compress) : data);
    png += BigEndian(body.size() - 4, 4) + body +
           BigEndian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
  }
  return png;
}

Chunk HeaderChunk(int columns, int rows, int depth, int colour_type, bool interlaced) {
  return {"IHDR", BigEndian(columns, 4) + BigEndian(rows, 4) + BigEndian(depth, 1) +
                      BigEndian(colour_type, 1) + BigEndian(interlaced ? 1 : 0, 3)};
}

// As grey, with alpha if the image has it.
std::string EncodePng(const Image& image) {
  const int bytes = image.white == 65535 ? 2 : 1;
  const bool has_alpha = !image.transparent.empty();
  std::string samples;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % image.columns == 0) samples += '\0';
    samples += BigEndian(image.pixels[i], bytes);
    if (has_alpha) samples += BigEndian(image.IsTransparent(i) ? 0 : image.white, bytes);
  }
  return PngOf({HeaderChunk(image.columns, image.rows, 8 * bytes, has_alpha ? 4 : 0, false),
                {"IDAT", samples},
                {"IEND", ""}});
}

std::string MutatePng(std::string_view png, RandomStream& random) {
  std::vector<Chunk> chunks = ChunksOf(png);
  if (chunks.empty() || random.Chance(0.1)) return MutateBytes(png);
  const auto chunk = chunks.begin() + random.Between(0, static_cast<int>(chunks.size()) - 1);
  switch (random.Below(6)) {
    case 0:
      chunks.erase(chunk);
      break;
    case 1:
      chunks.insert(chunk, {std::array{"PLTE", "tRNS", "gAMA", "sBIT", "IDAT"}[random.Below(5)],
                            std::string(random.Below(13), static_cast<char>(random.Next()))});
      break;
    case 2:
      chunks[0] = HeaderChunk(random.Between(1, 4), random.Between(1, 4), 1 << random.Below(5),
                              std::array{0, 2, 3, 4, 6}[random.Below(5)], random.Chance(0.3));
      // Enough for any of those, and libpng forgives too much.
      for (Chunk& it : chunks)
        if (it.type == "IDAT") it.data.resize(160);
      break;
    default:
      chunk->data = MutateBytes(chunk->data);
      if (chunk->type == "IHDR") chunk->data.resize(kHeaderBytes);
  }
  return PngOf(chunks);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutatePng);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr uint64_t kMostPixels = 1 << 18;
  const std::string_view png = TextOf(data, size);
  if (!png.starts_with(kPngSignature)) return 0;
  // The largest images that are allowed take seconds and a gigabyte.
  const bool slow = size >= 24 && uint64_t{WordAt(png, 16)} * WordAt(png, 20) > kMostPixels &&
                    std::max(WordAt(png, 16), WordAt(png, 20)) <= kMostCellsPerSide;
  if (!slow) CheckImage(data, size, EncodePng);
  return 0;
}

}  // namespace foothold::scenarios
