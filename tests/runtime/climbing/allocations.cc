#include "tests/runtime/climbing/allocations.h"

#include <cstdlib>
#include <new>

namespace foothold::climbing {
namespace {

thread_local size_t allocation_count = 0;

void* CountedAllocation(size_t size) {
  ++allocation_count;
  return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

size_t AllocationCount() { return allocation_count; }

}  // namespace foothold::climbing

void* operator new(size_t size) {
  void* const memory = foothold::climbing::CountedAllocation(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return foothold::climbing::CountedAllocation(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
