// Reads a result folder, given as its files one after another, each after a line "==> NAME". What
// is accepted must be written and read again without a change.
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz/text_mutator.h"
#include "fuzz/text_of.h"
#include "reports/store/result_folder.h"

namespace foothold::reports {
namespace {

std::vector<OutputFile> FilesIn(std::string_view text) {
  std::vector<OutputFile> files;
  for (const std::string_view part : absl::StrSplit(text, "==> ")) {
    const std::pair<std::string, std::string> file = absl::StrSplit(part, absl::MaxSplits('\n', 1));
    files.push_back({file.first, file.second});
  }
  return files;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Result<StudyRuns> study = DecodeResults(FilesIn(TextOf(data, size)));
  if (!study.ok()) {
    FOOTHOLD_CHECK(!study.error().where.empty() && !study.error().message.empty(),
                   "a refusal has a place and a cause");
    return 0;
  }
  const std::vector<OutputFile> once = ResultFiles(*study);
  const std::vector<OutputFile> twice = ResultFiles(*DecodeResults(once));
  FOOTHOLD_CHECK(std::ranges::equal(once, twice, {}, &OutputFile::content, &OutputFile::content),
                 "a round trip keeps every byte");
  return 0;
}

}  // namespace foothold::reports
