#include "reports/format/text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "reports/format/json.h"
#include "reports/format/text_table.h"
#include "reports/model/metric_listing.h"
#include "runtime/core/random.h"
#include "tests/support/files.h"

namespace foothold::reports {
namespace {

TEST(TextTest, ValidUtf8AgreesWithTheJsonParser) {
  constexpr std::string_view kBytes =
      "a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5\xff";
  RandomStream random(1, "bytes");
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text(1 + random.Below(4), ' ');
    for (char& byte : text) byte = kBytes[random.Below(kBytes.size())];
    ASSERT_EQ(ValidUtf8(text) == text, Json::accept('"' + text + '"'));
    ASSERT_TRUE(Json::accept('"' + ValidUtf8(text) + '"'));
  }
}

TEST(TextTest, PrintableSpellsOutWhatCouldSteerATerminal) {
  EXPECT_EQ(Printable("é\n\x1b\u009b\u200f"), "é\\n\\x1b\\x9b\\u200f");
  EXPECT_EQ(Abridged("倉庫倉庫", 6), "倉庫…");
}

TEST(TextTest, MeasuresMarksAndWideCharactersOfAnyScript) {
  EXPECT_EQ(DisplayWidth("e\u0301"), 1);
  EXPECT_EQ(DisplayWidth("\u0e19\u0e49"), 1);  // A Thai letter with a tone mark.
  EXPECT_EQ(DisplayWidth("\u231a"), 2);        // A watch.
  EXPECT_EQ(DisplayWidth("a\xff"), 2);
}

TEST(TextTest, RoundingNeverHidesAValue) {
  EXPECT_EQ(ShortNumber(0), "0");
  EXPECT_EQ(ShortNumber(0.0004), "0.0004");
  EXPECT_EQ(ShortNumber(-12.54), "-12.5");
  EXPECT_EQ(ShortNumber(99.96), "100");
  EXPECT_EQ(ShortNumber(9999.6), "10k");
  EXPECT_EQ(ShortNumber(999999), "1M");
  EXPECT_EQ(Percent(0.99999), ">99.9%");
  EXPECT_EQ(Percent(0.00001), "<0.1%");
  EXPECT_EQ(Percent(1), "100%");
}

TEST(TextTableTest, AlignsByDisplayWidth) {
  TextTable table({{"name"}, {"n", Align::kRight}, {"note"}});
  table.AddRow({"倉庫é", "100", ""});
  table.AddRow({"a\n", "2", "x"});
  EXPECT_EQ(table.ToString(),
            "name     n  note\n"
            "倉庫é  100\n"
            "a\\n      2  x\n");
}

TEST(MetricListingTest, ListsEveryMetricWithinTheTerminal) {
  const std::string text = MetricsText();
  for (const MetricInfo& info : kMetrics)
    EXPECT_THAT(text, testing::HasSubstr("\n  " + std::string(info.name) + " "));
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(DisplayWidth(line), 100) << line;
}

TEST(MetricListingTest, TheManualHoldsTheTable) {
  constexpr const char* kManual = "docs/metrics.md";
  const std::string manual = Contents(kManual);
  const size_t start = manual.find("| Metric | Unit |");
  const size_t end = manual.find("\n\n", start);
  ASSERT_NE(end, std::string::npos) << kManual << " has no table of metrics";
  const char* update = std::getenv("FOOTHOLD_UPDATE_DOCS");
  const std::string wanted = manual.substr(0, start) + MetricsMarkdown() + manual.substr(end + 1);
  if (update != nullptr && std::string(update) == "1") std::ofstream(kManual) << wanted;
  EXPECT_EQ(Contents(kManual), wanted) << "rewrite it: FOOTHOLD_UPDATE_DOCS=1 ./dev test -R Manual";
}

}  // namespace
}  // namespace foothold::reports
