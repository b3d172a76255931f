#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_BUCKET_LIST_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_BUCKET_LIST_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "runtime/nav/search/open_list.h"

namespace foothold::nav {

// A priority queue with exactly the order of an OpenList. It is faster when totals rise slowly, as
// they do in A*. Entries wait unsorted in a ring of buckets, by total, and only the current bucket
// is sorted. Entries too far ahead for the ring wait in a heap.
class BucketList {
 public:
  using Entry = OpenList::Entry;
  static constexpr int kBuckets = 1024;

  // Empties the list. `reach` is the range of totals that the ring covers, and affects only speed.
  void Reset(double reach) {
    buckets_per_cost_ = std::min(kBuckets / reach, std::numeric_limits<double>::max());
    current_ = 0;
    due_.clear();
    occupied_ = {};
    waiting_.clear();
    vacant_ = kNone;
    far_.Clear();
  }

  // Requires cost >= 0 and to_go >= 0.
  void Push(double cost, double to_go, uint64_t state) {
    const Entry entry = {cost + to_go, to_go, state};
    const int64_t bucket = BucketOf(entry);
    if (bucket <= current_) {
      MakeDue(entry);
    } else if (bucket - current_ < kBuckets) {
      Shelve(entry, static_cast<size_t>(bucket) % kBuckets);
    } else {
      far_.Push(entry);
    }
  }

  // Finds the first entry for which is_spent(state) is false, or returns false. A spent state must
  // stay spent, because its entries may be dropped before they reach the front.
  template <typename IsSpent>
  bool Seek(IsSpent is_spent) {
    while (!due_.empty() && is_spent(due_.back().state)) due_.pop_back();
    while (due_.empty()) {
      if (!TakeNextBucket(is_spent)) return false;
    }
    return true;
  }

  // Removes the entry that Seek() has just found, and returns its state.
  uint64_t Pop() {
    const uint64_t state = due_.back().state;
    due_.pop_back();
    return state;
  }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  static constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

  struct Waiting {
    Entry entry;
    uint32_t next;
  };

  int64_t BucketOf(const Entry& entry) const {
    return static_cast<int64_t>(std::min(entry.total * buckets_per_cost_, 0x1p62));
  }

  void MakeDue(const Entry& entry) {
    due_.emplace_back();
    Entry* place = &due_.back();
    for (; place != due_.data() && entry.IsAfter(place[-1]); --place) *place = place[-1];
    *place = entry;
  }

  void Shelve(const Entry& entry, size_t shelf) {
    if (vacant_ == kNone) {
      vacant_ = static_cast<uint32_t>(waiting_.size());
      waiting_.push_back({.next = kNone});
    }
    const uint32_t place = vacant_;
    vacant_ = waiting_[place].next;
    waiting_[place] = {entry, firsts_[shelf] | (IsOccupied(shelf) ? 0 : kNone)};
    firsts_[shelf] = place;
    occupied_[shelf / 64] |= uint64_t{1} << shelf % 64;
  }

  bool IsOccupied(size_t shelf) const { return (occupied_[shelf / 64] >> shelf % 64 & 1) != 0; }

  int64_t NextInRing() const {
    for (int64_t bucket = current_; bucket < current_ + kBuckets; bucket = (bucket | 63) + 1) {
      const size_t shelf = static_cast<size_t>(bucket) % kBuckets;
      const uint64_t ahead = occupied_[shelf / 64] >> shelf % 64;
      if (ahead != 0) return bucket + std::countr_zero(ahead);
    }
    return kNever;
  }

  template <typename IsSpent>
  bool TakeNextBucket(IsSpent is_spent) {
    const int64_t next = std::min(NextInRing(), far_.empty() ? kNever : BucketOf(far_.top()));
    if (next == kNever) return false;
    current_ = next;
    for (; !far_.empty() && BucketOf(far_.top()) == next; far_.Pop()) {
      if (!is_spent(far_.top().state)) due_.push_back(far_.top());
    }
    const size_t shelf = static_cast<size_t>(next) % kBuckets;
    for (uint32_t place = IsOccupied(shelf) ? firsts_[shelf] : kNone; place != kNone;) {
      Waiting& waiting = waiting_[place];
      if (!is_spent(waiting.entry.state)) due_.push_back(waiting.entry);
      const uint32_t following = waiting.next;
      waiting.next = vacant_;
      vacant_ = place;
      place = following;
    }
    occupied_[shelf / 64] &= ~(uint64_t{1} << shelf % 64);
    if (due_.size() > 1)
      std::sort(due_.begin(), due_.end(), [](auto& a, auto& b) { return a.IsAfter(b); });
    return true;
  }

  double buckets_per_cost_ = 1;
  int64_t current_ = 0;
  std::vector<Entry> due_;  // Entries up to the current bucket. The first to pop is at the back.
  std::array<uint64_t, kBuckets / 64> occupied_{};  // A bit for each bucket of the ring.
  std::array<uint32_t, kBuckets> firsts_{};         // Each bucket's first entry in waiting_.
  std::vector<Waiting> waiting_;
  uint32_t vacant_ = kNone;  // The head of the free list in waiting_.
  OpenList far_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_BUCKET_LIST_H_
