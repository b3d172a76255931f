#ifndef FOOTHOLD_RUNTIME_CORE_SORTING_H_
#define FOOTHOLD_RUNTIME_CORE_SORTING_H_

#include <algorithm>
#include <vector>

namespace foothold {

// Sorts `items` and removes duplicates, without allocating.
template <typename T>
void SortAndDeduplicate(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_SORTING_H_
