// The codes of errors about stored results.
#ifndef FOOTHOLD_REPORTS_STORE_ERRORS_H_
#define FOOTHOLD_REPORTS_STORE_ERRORS_H_

#include <string_view>

namespace foothold::reports {

// Nothing can be said: the things come from other studies, builds or platforms, or they disagree.
inline constexpr std::string_view kNotComparable = "not_comparable";
// The folder is not there, or holds no results.
inline constexpr std::string_view kNoResults = "results.absent";
// A file cannot be read, or is not what was written. This is bad input.
inline constexpr std::string_view kBadResults = "results.invalid";

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_ERRORS_H_
