#ifndef FOOTHOLD_TESTS_RUNTIME_CLIMBING_ALLOCATIONS_H_
#define FOOTHOLD_TESTS_RUNTIME_CLIMBING_ALLOCATIONS_H_

#include <cstddef>

namespace foothold::climbing {

// How often this thread has called operator new, which this test program replaces.
size_t AllocationCount();

}  // namespace foothold::climbing

#endif  // FOOTHOLD_TESTS_RUNTIME_CLIMBING_ALLOCATIONS_H_
