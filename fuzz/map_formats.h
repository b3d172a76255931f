// What must hold for every kind of map file, whatever the bytes.
#ifndef FOOTHOLD_FUZZ_MAP_FORMATS_H_
#define FOOTHOLD_FUZZ_MAP_FORMATS_H_

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "fuzz/accepted.h"
#include "fuzz/text_mutator.h"
#include "fuzz/text_of.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/maps/image.h"

namespace foothold::scenarios {

// Calls read(file) for a file with these bytes, which is the only one that there is.
template <typename Read>
auto ReadFromMemory(std::string_view bytes, Read read) {
  const FileBundle bundle = {"/", {{"/input", std::string(bytes)}}};
  const BundleScope scope = BundleScope::Sealed(bundle);
  return read("input");
}

// What is refused has a reason. What is accepted is written in a form that reads as something that
// is written in the same way. Returns both readings.
template <typename Read, typename Write>
auto CheckFixedPoint(const uint8_t* data, size_t size, Read read, Write write) {
  const auto first = ReadFromMemory(TextOf(data, size), read);
  std::optional<decltype(std::pair(*first, *first))> both;
  if (!Accepted(first)) return both;
  const std::string canonical = write(*first);
  both.emplace(*first, *ReadFromMemory(canonical, read));
  FOOTHOLD_CHECK(write(both->second) == canonical, "a round trip is a fixed point");
  return both;
}

template <typename Write>
void CheckImage(const uint8_t* data, size_t size, Write write) {
  const auto both = CheckFixedPoint(data, size, ReadImage, write);
  if (!both) return;
  const auto& [image, again] = *both;
  FOOTHOLD_CHECK(std::ssize(image.pixels) == image.columns * image.rows,
                 "an image has all its pixels");
  FOOTHOLD_CHECK(
      std::ranges::min(image.pixels) >= 0 && std::ranges::max(image.pixels) <= image.white,
      "a pixel is no brighter than white");
  FOOTHOLD_CHECK(again.pixels == image.pixels && again.white == image.white &&
                     again.transparent == image.transparent,
                 "a round trip keeps every pixel");
}

// Mutates a .map or a .patch. Most often it then makes each rectangle and its sizes agree again.
inline std::string MutateRectangles(std::string_view text, RandomStream& random) {
  std::vector<std::string> lines = absl::StrSplit(MutateText(text, random), '\n');
  const bool mends = random.Chance(0.7);
  for (size_t at = 2; mends && at + 1 < lines.size(); ++at) {
    if (lines[at] != "map") continue;
    size_t end = at + 1;
    for (; end < lines.size() && !lines[end].empty() && !lines[end].starts_with("patch"); ++end)
      lines[end].resize(lines[at + 1].size(), '.');
    lines[at - 2] = std::format("height {}", end - at - 1);
    lines[at - 1] = std::format("width {}", lines[at + 1].size());
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_FUZZ_MAP_FORMATS_H_
