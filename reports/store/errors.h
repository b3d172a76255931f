// The codes of errors about stored results.
#ifndef FOOTHOLD_REPORTS_STORE_ERRORS_H_
#define FOOTHOLD_REPORTS_STORE_ERRORS_H_

#include <string_view>

namespace foothold::reports {

// The results come from different studies, builds or platforms, or contradict each other.
inline constexpr std::string_view kNotComparable = "not_comparable";
// The folder is not there, or holds no results.
inline constexpr std::string_view kNoResults = "results.absent";
// A file cannot be read, or is damaged. This is bad input.
inline constexpr std::string_view kBadResults = "results.invalid";

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_ERRORS_H_
