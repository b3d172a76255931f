// A vector of fixed capacity with inline storage, so that per-tick code need not allocate.
#ifndef FOOTHOLD_CORE_BOUNDED_VECTOR_H_
#define FOOTHOLD_CORE_BOUNDED_VECTOR_H_

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "foothold/core/check.h"

namespace foothold {

// Inserts `item` among the first `count` of `sorted`, after all that are not greater. If `sorted`
// is full, the greatest is dropped, which may be `item`.
template <typename T, typename Less>
void InsertSorted(T item, std::span<T> sorted, size_t& count, const Less& less) {
  size_t place = count;
  if (count < sorted.size()) ++count;
  for (; place > 0 && less(item, sorted[place - 1]); --place) {
    if (place < count) sorted[place] = std::move(sorted[place - 1]);
  }
  if (place < count) sorted[place] = std::move(item);
}

template <typename T, size_t kMost>
class BoundedVector {
 public:
  static constexpr size_t kCapacity = kMost;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  size_t room() const { return kCapacity - size_; }

  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }
  T& operator[](size_t index) { return items_[Checked(index)]; }
  const T& operator[](size_t index) const { return items_[Checked(index)]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  // Requires room.
  void push_back(T item) {
    FOOTHOLD_CHECK(size_ < kCapacity, "a bounded list has room");
    items_[size_++] = std::move(item);
  }

  template <typename Less>
  void InsertSorted(T item, Less less) {
    foothold::InsertSorted<T>(std::move(item), items_, size_, less);
  }

  // Keeps the other items in order.
  void EraseAt(size_t index) {
    for (size_t i = Checked(index) + 1; i < size_; ++i) items_[i - 1] = std::move(items_[i]);
    Truncate(size_ - 1);
  }

  // Keeps at most the first `size` items, and resets the others to free what they own.
  void Truncate(size_t size) {
    while (size_ > size) items_[--size_] = T();
  }
  void clear() { Truncate(0); }

 private:
  size_t Checked(size_t index) const {
    FOOTHOLD_CHECK(index < size_, "an index is within its list");
    return index;
  }

  std::array<T, kCapacity> items_{};
  size_t size_ = 0;
};

}  // namespace foothold

#endif  // FOOTHOLD_CORE_BOUNDED_VECTOR_H_
