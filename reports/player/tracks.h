// The compact encodings of what changes on every tick of a replay. Each class has its reader in
// assets/.
#ifndef FOOTHOLD_REPORTS_PLAYER_TRACKS_H_
#define FOOTHOLD_REPORTS_PLAYER_TRACKS_H_

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::reports {

// Writes integers as zigzag varints, and strings after their length. assets/varint_reader.js reads
// it.
class VarintWriter {
 public:
  // Requires a magnitude below 2^52, which JavaScript can hold.
  VarintWriter& Number(int64_t value) {
    uint64_t rest = value < 0 ? -2 * value - 1 : 2 * value;
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
    return *this;
  }
  // Writes `value` minus `last`, and then sets `last` to `value`.
  VarintWriter& Change(int64_t value, int64_t& last) {
    Number(value - last);
    last = value;
    return *this;
  }
  VarintWriter& Hundredths(double value) { return Number(std::llround(value * 100)); }
  VarintWriter& Bytes(std::string_view bytes) {
    Number(std::ssize(bytes)).bytes_ += bytes;
    return *this;
  }

  const std::string& bytes() const { return bytes_; }
  // The bytes deflated and in base 64, as a page holds them. No name in it can be taken for markup.
  std::string Packed() const;

 private:
  std::string bytes_;
};

// One agent as it is seen from above, tick by tick. Positions are in cells of the map, except that
// heights are in metres.
struct AgentFrame {
  // assets/agent_track.js must have the same values.
  enum Mark : uint8_t {
    kDetected = 1,
    kMissed = 2,
    kFalseAlarm = 4,
    kDependsOnWholeMap = 8,
    kGone = 16,
  };
  struct Stop {
    Vec3 place;
    bool walked_to = true;  // False if it is reached by a link or a drop.

    bool operator==(const Stop&) const = default;
  };
  // The first column and row, then how many of each.
  using Area = std::array<int, 4>;

  Vec3 position;
  double radius = 0;
  uint8_t marks = 0;
  std::optional<Vec3> hazard;
  std::vector<Stop> ahead;   // What is left of its path.
  std::vector<Area> region;  // The cells that its strategy depends on, in any order.
};

class AgentTrack {
 public:
  void Add(AgentFrame frame);

  // For each frame: the marks, the changes in position and radius, and any hazard. Then how many
  // stops were passed, or else a new path. Then the areas that entered or left the region.
  const VarintWriter& stream() const { return stream_; }

 private:
  void AddPlace(const Vec3& place);
  void AddPath(const std::vector<AgentFrame::Stop>& ahead);
  void AddRegion(std::vector<AgentFrame::Area>& region);

  VarintWriter stream_;
  AgentFrame last_;
  std::array<int64_t, 4> body_{};
  std::array<int64_t, 4> area_{};
};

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

// Stores a text for every tick, losslessly and in a few bytes each.
//
// From one tick to the next, an explanation mostly changes in its numbers. So each line is split
// into a pattern, which is stored once, and numbers, which are stored as changes.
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

#endif  // FOOTHOLD_REPORTS_PLAYER_TRACKS_H_
