#include "tests/support/heap/allocations.h"

#include <malloc.h>

#include <cerrno>
#include <cstddef>

namespace {
thread_local int64_t allocations = 0;
}  // namespace

int64_t foothold::AllocationsSoFar() { return allocations; }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)

// A sanitizer owns the heap, and calls this if it is defined.
void __sanitizer_malloc_hook(const volatile void* /*block*/, size_t /*size*/) { ++allocations; }
size_t __sanitizer_get_current_allocated_bytes();

static size_t BytesInUse() { return __sanitizer_get_current_allocated_bytes(); }

#else

static size_t BytesInUse() {
  const struct mallinfo heap = mallinfo();
  return size_t{static_cast<unsigned>(heap.uordblks)} + static_cast<unsigned>(heap.hblkhd);
}

// glibc lets a program replace its functions, and keeps its own under these names.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}

void* calloc(size_t count, size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}

void* realloc(void* block, size_t size) noexcept {
  ++allocations;
  return __libc_realloc(block, size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocations;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  void* const found = aligned_alloc(alignment, size);
  if (found == nullptr) return ENOMEM;
  *block = found;
  return 0;
}

#endif
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

int64_t foothold::HeapBytesInUse() { return static_cast<int64_t>(BytesInUse()); }
