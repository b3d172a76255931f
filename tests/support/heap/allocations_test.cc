#include "tests/support/heap/allocations.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace foothold {
namespace {

// The optimiser removes an allocation that nothing can see.
const void* volatile seen = nullptr;
void See(const void* block) { seen = block; }

TEST(Allocations, CountsEveryWayToTheHeap) {
  struct alignas(128) Wide {
    char byte = 0;
  };
  EXPECT_EQ(AllocationsOf([] { See(std::vector<int>(100).data()); }), 1);
  EXPECT_EQ(AllocationsOf([] { See(std::make_unique<Wide>().get()); }), 1);
  EXPECT_EQ(AllocationsOf([] {
              char* const copy = strdup("made inside the C library");
              See(copy);
              std::free(copy);
            }),
            1);
  EXPECT_EQ(AllocationsOf([] { See(std::vector<int>().data()); }), 0);
}

TEST(Allocations, MeasuresWhatIsHeld) {
  constexpr int64_t kSize = 1 << 20;
  const int64_t before = HeapBytesInUse();
  const std::vector<char> block(kSize);
  See(block.data());
  EXPECT_GE(HeapBytesInUse() - before, kSize);
  EXPECT_LT(HeapBytesInUse() - before, kSize + 8192);
}

}  // namespace
}  // namespace foothold
