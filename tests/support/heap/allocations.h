#ifndef FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_
#define FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_

#include <cstdint>

namespace foothold {

// How often this thread has asked the heap for memory, through `new` or any of C's functions. So it
// also sees the prebuilt libraries.
int64_t AllocationsSoFar();

template <typename Work>
int64_t AllocationsOf(Work&& work) {
  const int64_t before = AllocationsSoFar();
  work();
  return AllocationsSoFar() - before;
}

}  // namespace foothold

#endif  // FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_
