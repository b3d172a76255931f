#ifndef FOOTHOLD_RUNTIME_CORE_SORTING_H_
#define FOOTHOLD_RUNTIME_CORE_SORTING_H_

#include <algorithm>
#include <vector>

namespace foothold {

// Makes a list into a set, in rising order. It does not allocate.
template <typename T>
void SortAndDeduplicate(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_SORTING_H_
