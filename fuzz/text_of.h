#ifndef FOOTHOLD_FUZZ_TEXT_OF_H_
#define FOOTHOLD_FUZZ_TEXT_OF_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace foothold {

// A view of the bytes that libFuzzer hands to a target.
inline std::string_view TextOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace foothold

#endif  // FOOTHOLD_FUZZ_TEXT_OF_H_
