// Stores a text for every tick, losslessly and in a few bytes each.
//
// From one tick to the next, an explanation mostly changes in its numbers. So each line is split
// into a pattern, which is stored once, and numbers, which are stored as changes.
#ifndef FOOTHOLD_REPORTS_PLAYER_TEXT_TRACK_H_
#define FOOTHOLD_REPORTS_PLAYER_TEXT_TRACK_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reports/player/varint_writer.h"

namespace foothold::reports {

// Lines in which \1 stands for a whole number, and \2 for one with two decimals.
class Patterns {
 public:
  int64_t IndexOf(const std::string& pattern);
  // Each pattern, in the order of the indices.
  const VarintWriter& stream() const { return stream_; }

 private:
  std::unordered_map<std::string, int64_t> indices_;
  VarintWriter stream_;
};

class TextTrack {
 public:
  // Requires Printable lines, each with its newline, and the same `patterns` every time.
  void Add(std::string_view text, Patterns& patterns);

  // For each text, the number of its lines. For each line, the index of its pattern, and how its
  // numbers differ from those of the last line with that pattern.
  const VarintWriter& stream() const { return stream_; }

 private:
  void AddLine(std::string_view line, Patterns& patterns);

  VarintWriter stream_;
  std::map<int64_t, std::vector<int64_t>> last_numbers_;  // By pattern.
  // Scratch.
  std::string pattern_;
  std::vector<int64_t> numbers_;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_TEXT_TRACK_H_
