// Reproducible randomness, with no use of the standard library's distributions.
#ifndef FOOTHOLD_RUNTIME_CORE_RANDOM_H_
#define FOOTHOLD_RUNTIME_CORE_RANDOM_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace foothold {

// A SplitMix64 stream. Streams with different keys are independent, so drawing more for one purpose
// or entity never shifts what another draws.
class RandomStream {
 public:
  RandomStream(uint64_t seed, std::string_view purpose, uint64_t entity = 0, uint64_t occasion = 0);

  uint64_t Next();
  // Uniform in [0, bound). Requires bound > 0.
  uint64_t Below(uint64_t bound);
  // Uniform in [low, high].
  int Between(int low, int high);
  // Uniform in [0, 1), and in [low, high).
  double Uniform();
  double Uniform(double low, double high) { return low + (high - low) * Uniform(); }
  bool Chance(double probability) { return Uniform() < probability; }
  double Exponential(double mean);
  // Takes time in proportion to the mean.
  int64_t Poisson(double mean);

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (size_t count = items.size(); count > 1; --count) {
      std::swap(items[count - 1], items[Below(count)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_RANDOM_H_
