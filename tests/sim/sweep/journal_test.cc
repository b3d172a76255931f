#include "sim/sweep/journal.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using Records = std::vector<std::pair<uint64_t, std::string>>;

const Records kAwkwardRecords = {
    {1, "plain"}, {UINT64_MAX, ""}, {3, std::string("\n\\n\\\\\n\r\0\\", 9)}, {4, "last"}};

void AppendRecords(const std::filesystem::path& file, const Records& records) {
  const auto journal = *Journal::Open(file, [](uint64_t, std::string_view) { return Status(); });
  for (const auto& [key, value] : records) EXPECT_TRUE(journal->Append(key, value).ok());
}

Records RecordsIn(const std::filesystem::path& file) {
  Records records;
  const Status read = ReadJournal(file, [&](uint64_t key, std::string_view value) {
    records.emplace_back(key, value);
    return Status();
  });
  EXPECT_TRUE(read.ok());
  return records;
}

TEST(SweepJournal, KeepsRecordsOfAnySize) {
  const ScratchFolder folder;
  const Records records = {{7, std::string(200'000, '\n')}, {8, "after"}};
  AppendRecords(folder.path() / "j", records);
  EXPECT_TRUE(RecordsIn(folder.path() / "j") == records);
}

TEST(SweepJournal, CutAtAnyByteKeepsWhatWasWholeAndTakesMore) {
  const ScratchFolder folder;
  std::vector<size_t> ends;  // Of each record, without its line end.
  for (const auto& record : kAwkwardRecords) {
    AppendRecords(folder.path() / "whole", {record});
    ends.push_back(std::filesystem::file_size(folder.path() / "whole") - 1);
  }
  const std::string whole = Contents(folder.path() / "whole");
  for (size_t size = 0; size <= whole.size(); ++size) {
    const auto file = folder.Write("cut", whole.substr(0, size));
    const auto kept =
        kAwkwardRecords.begin() + (std::ranges::upper_bound(ends, size) - ends.begin());
    EXPECT_EQ(RecordsIn(file), Records(kAwkwardRecords.begin(), kept)) << size;
    AppendRecords(file, {kept, kAwkwardRecords.end()});
    EXPECT_EQ(RecordsIn(file), kAwkwardRecords) << size;
    EXPECT_TRUE(Contents(file).starts_with(whole.substr(0, size)));
  }
}

TEST(SweepJournal, ADamagedByteCostsOnlyTheRecordsThatItTouches) {
  const ScratchFolder folder;
  AppendRecords(folder.path() / "whole", kAwkwardRecords);
  const std::string whole = Contents(folder.path() / "whole");
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 1;
    const Records records = RecordsIn(folder.Write("damaged", damaged));
    EXPECT_LT(records.size(), kAwkwardRecords.size());
    EXPECT_GE(records.size(), kAwkwardRecords.size() - (whole[at] == '\n' ? 2 : 1));
    for (const auto& record : records) EXPECT_EQ(std::ranges::count(kAwkwardRecords, record), 1);
  }
}

}  // namespace
}  // namespace foothold::sim
