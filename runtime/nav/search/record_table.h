#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_RECORD_TABLE_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_RECORD_TABLE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace foothold::nav {

// A record for each state of a search. They come in pages, so that memory follows the ground
// covered and not the map's size, and they are kept from one search to the next. A Record has a
// field `search` of at least 28 bits; unless that equals search(), its state is unvisited.
template <typename Record>
class RecordTable {
 public:
  // Begins a search whose states are all below `states`.
  void Reset(uint64_t states) {
    if (++search_ == uint32_t{1} << 28) {
      pages_.clear();
      search_ = 1;
    }
    pages_.resize(std::max<size_t>(pages_.size(), states / kPageSize + 1));
  }

  uint32_t search() const { return search_; }

  // The reference holds until Reset().
  Record& operator[](uint64_t state) {
    std::unique_ptr<Page>& page = pages_[state / kPageSize];
    if (page == nullptr) [[unlikely]]
      page = std::make_unique<Page>();
    return (*page)[state % kPageSize];
  }

 private:
  static constexpr size_t kPageSize = 1024;
  using Page = std::array<Record, kPageSize>;

  uint32_t search_ = 0;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_RECORD_TABLE_H_
