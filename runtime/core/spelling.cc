#include "runtime/core/spelling.h"

#include <algorithm>
#include <vector>

namespace foothold {
namespace {

bool SameLetter(char a, char b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return lower(a) == lower(b);
}

size_t CountSlips(std::string_view a, std::string_view b) {
  std::vector slips(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        slips[i][j] = i + j;
        continue;
      }
      const size_t replaced = slips[i - 1][j - 1] + (SameLetter(a[i - 1], b[j - 1]) ? 0 : 1);
      slips[i][j] = std::min({replaced, slips[i - 1][j] + 1, slips[i][j - 1] + 1});
      if (i > 1 && j > 1 && SameLetter(a[i - 1], b[j - 2]) && SameLetter(a[i - 2], b[j - 1])) {
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
      }
    }
  }
  return slips[a.size()][b.size()];
}

}  // namespace

std::string DidYouMean(std::string_view name, std::span<const std::string> known) {
  constexpr size_t kLongestName = 100;  // Comparing takes quadratic time.
  if (name.size() > kLongestName) return "";
  const std::string* nearest = nullptr;
  size_t fewest = name.size() / 3 + 2;
  for (const std::string& candidate : known) {
    if (candidate.size() > kLongestName) continue;
    const size_t slips = CountSlips(name, candidate);
    if (slips < fewest && slips < candidate.size()) {
      fewest = slips;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? "; did you mean '" + *nearest + "'?" : "";
}

std::string Alternatives(std::string_view name, std::span<const std::string> known) {
  std::string list;
  for (const std::string& item : known) list += (list.empty() ? "" : ", ") + item;
  return "(there are: " + (list.empty() ? "none" : list) + ")" + DidYouMean(name, known);
}

}  // namespace foothold
