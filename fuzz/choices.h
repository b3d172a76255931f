#ifndef FOOTHOLD_FUZZ_CHOICES_H_
#define FOOTHOLD_FUZZ_CHOICES_H_

#include <cstdint>
#include <span>

namespace foothold {

// Reads a fuzz input as a sequence of small choices, a byte each. Past its end, each is the first.
class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  // From 0 to count - 1.
  int Take(int count) {
    if (bytes_.empty()) return 0;
    const int value = bytes_[0] % count;
    bytes_ = bytes_.subspan(1);
    return value;
  }
  // From -most to most.
  double TakeSigned(double most) { return (Take(255) - 127) * most / 127; }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace foothold

#endif  // FOOTHOLD_FUZZ_CHOICES_H_
