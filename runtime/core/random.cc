#include "runtime/core/random.h"

#include "foothold/core/check.h"
#include "foothold/core/hash.h"
#include "foothold/core/math.h"

namespace foothold {

RandomStream::RandomStream(uint64_t seed, std::string_view purpose, uint64_t entity,
                           uint64_t occasion)
    : state_(Scramble(Scramble(Hasher().Add(seed, purpose).value() + entity) + occasion)) {}

uint64_t RandomStream::Next() { return Scramble(state_ += 0x9e3779b97f4a7c15); }

uint64_t RandomStream::Below(uint64_t bound) {
  FOOTHOLD_CHECK(bound > 0, "a random range is not empty");
  // The lowest 2^64 mod bound draws would favour small results.
  const uint64_t unfair = (0 - bound) % bound;
  uint64_t draw = Next();
  while (draw < unfair) draw = Next();
  return draw % bound;
}

int RandomStream::Between(int low, int high) {
  FOOTHOLD_CHECK(low <= high, "a random range is not empty");
  return static_cast<int>(low + static_cast<int64_t>(Below(int64_t{high} - low + 1)));
}

double RandomStream::Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

double RandomStream::Exponential(double mean) { return -mean * Log(1 - Uniform()); }

int64_t RandomStream::Poisson(double mean) {
  int64_t arrivals = 0;
  double time = Exponential(1);
  for (; time < mean; ++arrivals) time += Exponential(1);
  return arrivals;
}

}  // namespace foothold
