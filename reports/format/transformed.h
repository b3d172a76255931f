#ifndef FOOTHOLD_REPORTS_FORMAT_TRANSFORMED_H_
#define FOOTHOLD_REPORTS_FORMAT_TRANSFORMED_H_

#include <functional>
#include <ranges>
#include <type_traits>
#include <vector>

namespace foothold::reports {

// The result of `function` for each item, in order: Transformed(factors, &Factor::name).
template <std::ranges::sized_range Items, typename Function>
auto Transformed(const Items& items, const Function& function) {
  std::vector<std::decay_t<std::invoke_result_t<const Function&, decltype(*items.begin())>>>
      results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_TRANSFORMED_H_
