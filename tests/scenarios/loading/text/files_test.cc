#include "scenarios/loading/text/files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "scenarios/loading/text/words.h"
#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using ::testing::HasSubstr;

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(DecodeText, GivesTheSameTextForEveryEncoding) {
  const std::string expected = "aé\n€😀\n";
  EXPECT_EQ(*DecodeText("\uFEFFaé\r\n€😀\r", "f"), expected);
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(*DecodeText(Utf16(u"\uFEFFaé\r\n€😀\n", big_endian), "f"), expected);
  }
}

TEST(DecodeText, RefusesUtf16WithoutAByteOrderMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(Fault(DecodeText(Utf16(u"seed: 1", big_endian), "f")),
              "[file.encoding] f: is not text in UTF-8, or in UTF-16 with a byte-order mark; save "
              "it as UTF-8");
  }
}

TEST(DecodeText, RefusesWhatIsNotText) {
  EXPECT_THAT(Fault(DecodeText(std::string("abc\0", 4), "f")),
              HasSubstr("[file.encoding] f: is not text in UTF-8"));
  EXPECT_FALSE(DecodeText("\xFF\xFEx", "f").ok());
  EXPECT_FALSE(DecodeText("\xFF\xFE\x3D\xD8", "f").ok());
}

TEST(ReadBytes, RefusesAnOversizedFileUnread) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.Write("big.map", "");
  std::filesystem::resize_file(file, (256 << 20) + 1);
  EXPECT_THAT(Fault(ReadBytes(file)), HasSubstr("exceeds the limit of 256 MiB"));
}

TEST(Quoted, KeepsAMessageOnOneShortLine) {
  EXPECT_EQ(Quoted("é\n\xff"), "'é\\x0a\\xff'");
  EXPECT_LT(Quoted(std::string(10'000, 'x')).size(), 300);
}

}  // namespace
}  // namespace foothold::scenarios
