#ifndef FOOTHOLD_REPORTS_PLAYER_VARINT_WRITER_H_
#define FOOTHOLD_REPORTS_PLAYER_VARINT_WRITER_H_

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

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

 private:
  std::string bytes_;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_VARINT_WRITER_H_
