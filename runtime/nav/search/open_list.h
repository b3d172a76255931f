#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_OPEN_LIST_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_OPEN_LIST_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace foothold::nav {

// The frontier of a best-first search. Entries are totally ordered by estimated total, then cost to
// go, then state. A state whose cost falls is pushed again, and the caller skips the old entry.
class OpenList {
 public:
  struct Entry {
    double total;
    double to_go;
    uint64_t state;

    bool operator==(const Entry&) const = default;
    bool IsAfter(const Entry& other) const {
      if (total != other.total) return total > other.total;
      return to_go != other.to_go ? to_go > other.to_go : state > other.state;
    }
  };

  bool empty() const { return heap_.empty(); }
  const Entry& top() const { return heap_.front(); }
  // In no particular order.
  std::span<const Entry> entries() const { return heap_; }
  void Clear() { heap_.clear(); }

  void Push(double cost, double to_go, uint64_t state) { Push({cost + to_go, to_go, state}); }
  void Push(const Entry& entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), Later());
  }
  void Pop() {
    std::pop_heap(heap_.begin(), heap_.end(), Later());
    heap_.pop_back();
  }

 private:
  struct Later {
    bool operator()(const Entry& a, const Entry& b) const { return a.IsAfter(b); }
  };

  std::vector<Entry> heap_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_OPEN_LIST_H_
