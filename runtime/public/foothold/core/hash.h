// A stable 64-bit hash of a sequence of values. It detects divergence; it resists no adversary.
#ifndef FOOTHOLD_CORE_HASH_H_
#define FOOTHOLD_CORE_HASH_H_

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "foothold/core/vec.h"

namespace foothold {

// A bijection in which each bit of the input affects every bit of the output.
constexpr uint64_t Scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

class Hasher {
 public:
  template <typename... Values>
  Hasher& Add(const Values&... values) {
    (AddOne(values), ...);
    return *this;
  }

  uint64_t value() const { return Scramble(state_); }

 private:
  // Each step is a bijection of the state, so one changed word always changes the hash.
  template <typename T>
    requires std::integral<T> || std::is_enum_v<T>
  void AddOne(T word) {
    state_ = std::rotl((state_ ^ static_cast<uint64_t>(word)) * 0x9e3779b97f4a7c15, 29);
  }
  void AddOne(double number) { AddOne(std::bit_cast<uint64_t>(number)); }
  void AddOne(Vec2 v) { Add(v.x, v.y); }
  void AddOne(const Vec3& v) { Add(v.x, v.y, v.z); }
  void AddOne(std::string_view text) {
    AddOne(text.size());
    for (const char byte : text) AddOne(static_cast<uint8_t>(byte));
  }

  uint64_t state_ = 0x666f6f74686f6c64;
};

}  // namespace foothold

#endif  // FOOTHOLD_CORE_HASH_H_
