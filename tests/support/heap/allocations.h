#ifndef FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_
#define FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_

#include <cstdint>

namespace foothold {

// How often this thread has asked the heap for memory, through `new` or any of C's functions. So it
// also sees the prebuilt libraries.
int64_t AllocationsSoFar();

// What all threads have been given and have not returned, up to 4 GiB.
int64_t HeapBytesInUse();

template <typename Work>
int64_t AllocationsOf(Work&& work) {
  const int64_t before = AllocationsSoFar();
  work();
  return AllocationsSoFar() - before;
}

}  // namespace foothold

#endif  // FOOTHOLD_TESTS_SUPPORT_HEAP_ALLOCATIONS_H_
