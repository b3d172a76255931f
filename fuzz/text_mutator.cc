#include "fuzz/text_mutator.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "scenarios/loading/text/words.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace foothold {
namespace {

constexpr std::array kAwkwardNumbers = {
    "0",      "1",     "2",          "-1",         "-0",
    "0.5",    "255",   "256",        "8192",       "8193",
    "65535",  "65536", "2147483647", "2147483648", "18446744073709551616",
    "1e-320", "1e308", "1e999",      "nan",        "inf"};

void MutateWord(std::string& line, RandomStream& random) {
  const std::vector<std::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t,:[]{}\""), absl::SkipEmpty());
  if (words.empty()) return;
  const std::string_view word = words[random.Below(words.size())];
  const bool swaps_number = scenarios::ParseNumber(word) && random.Chance(0.8);
  line.replace(
      word.data() - line.data(), word.size(),
      swaps_number ? kAwkwardNumbers[random.Below(kAwkwardNumbers.size())] : MutateBytes(word));
}

}  // namespace

std::string MutateBytes(std::string_view bytes) {
  constexpr size_t kRoomToGrow = 32;
  std::string mutant(bytes);
  mutant.resize(bytes.size() + kRoomToGrow);
  mutant.resize(
      LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(mutant.data()), bytes.size(), mutant.size()));
  return mutant;
}

std::string MutateText(std::string_view text, RandomStream& random) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  const auto any_line = [&] {
    return lines.begin() + random.Between(0, static_cast<int>(lines.size()) - 1);
  };
  const auto line = any_line();
  switch (random.Below(8)) {
    case 0:
      return MutateBytes(text);
    case 1:
      lines.insert(any_line(), std::string(*line));
      break;
    case 2:
      lines.erase(line);
      break;
    case 3:
      std::iter_swap(line, any_line());
      break;
    default:
      MutateWord(*line, random);
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace foothold
