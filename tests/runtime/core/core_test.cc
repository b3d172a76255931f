#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "foothold/core/archive.h"
#include "foothold/core/bounded_vector.h"
#include "foothold/core/hash.h"
#include "foothold/core/math.h"
#include "runtime/core/random.h"
#include "runtime/core/spelling.h"
#include "runtime/core/substitute.h"

namespace foothold {
namespace {

TEST(Math, AgreesWithTheCLibrary) {
  RandomStream random(1, "math");
  for (int i = 0; i < 10000; ++i) {
    const double x = random.Uniform(-20, 20);
    const double y = random.Uniform(-20, 20);
    EXPECT_NEAR(Sin(x), std::sin(x), 4e-15);
    EXPECT_NEAR(Cos(x), std::cos(x), 4e-15);
    EXPECT_NEAR(Atan2(y, x), std::atan2(y, x), 2e-15);
    EXPECT_NEAR(Log(std::exp(x)), x, 1e-14);
  }
}

TEST(Math, QuarterTurnsAreExact) {
  EXPECT_EQ(Cos(Radians(90)), 0);
  EXPECT_EQ(Sin(Radians(180)), 0);
  EXPECT_EQ(Sin(Radians(270)), -1);
  EXPECT_EQ(Cos(Radians(-270)), 0);
}

TEST(RandomStream, EachPartOfTheKeyMatters) {
  const std::set<uint64_t> draws = {
      RandomStream(1, "a", 0, 0).Next(), RandomStream(2, "a", 0, 0).Next(),
      RandomStream(1, "b", 0, 0).Next(), RandomStream(1, "a", 1, 0).Next(),
      RandomStream(1, "a", 0, 1).Next(), RandomStream(1, "a", 0, 0).Next()};
  EXPECT_EQ(draws.size(), 5);
}

// The first draw of many streams, as a schedule keyed by tick takes them.
TEST(RandomStream, DistributionsHaveTheirMoments) {
  constexpr int kDraws = 100000;
  double exponential = 0;
  double poisson = 0;
  double poisson_spread = 0;
  std::array<int, 3> thirds{};
  for (int i = 0; i < kDraws; ++i) {
    exponential += RandomStream(1, "e", i).Exponential(5);
    const auto count = static_cast<double>(RandomStream(1, "p", i).Poisson(2));
    poisson += count;
    poisson_spread += (count - 2) * (count - 2);
    ++thirds.at(RandomStream(1, "b", i).Between(-1, 1) + 1);
  }
  EXPECT_NEAR(exponential / kDraws, 5, 0.06);
  EXPECT_NEAR(poisson / kDraws, 2, 0.02);
  EXPECT_NEAR(poisson_spread / kDraws, 2, 0.05);
  for (const int count : thirds) EXPECT_NEAR(count, kDraws / 3.0, 600);
}

TEST(Hasher, SeesOrderAndSingleBits) {
  EXPECT_NE(Hasher().Add(1, 2).value(), Hasher().Add(2, 1).value());
  EXPECT_NE(Hasher().Add(1.0).value(), Hasher().Add(std::nextafter(1.0, 2.0)).value());
  EXPECT_NE(Hasher().Add("ab", "c").value(), Hasher().Add("a", "bc").value());
}

struct Sample {
  std::string name;
  std::vector<Vec3> points;
  std::optional<int> count;
  bool flag = false;

  bool operator==(const Sample&) const = default;
  void Persist(Archive& archive) {
    archive.Field("name", name).Field("points", points).Field("count", count).Field("flag", flag);
  }
};

TEST(Archive, RestoresExactlyAndRefusesEveryTruncation) {
  Sample saved{"crate", {{0.1, kInfinity, 3}}, 7, true};
  Archive writer;
  writer.Field("sample", saved);
  const std::string_view bytes = writer.bytes();
  for (size_t size = 0; size <= bytes.size(); ++size) {
    Sample restored;
    const Status status = Archive(bytes.substr(0, size)).Field("sample", restored).Finish();
    EXPECT_EQ(status.ok(), size == bytes.size());
    EXPECT_EQ(restored == saved, size == bytes.size());
  }
  Sample restored;
  const Status status = Archive(bytes.substr(0, 30)).Field("sample", restored).Finish();
  EXPECT_EQ(status.error().ToString(), "sample.points[0].y: the saved state is cut short");
}

template <typename Number>
bool IsRestoredAsACount(Number number) {
  return Archive(Archive().Field("n", number).bytes()).Field("n", number).Finish().ok();
}

TEST(Archive, RefusesACountThatCouldOverflowASum) {
  constexpr int64_t kLimit = Archive::kLargestCount;
  EXPECT_TRUE(IsRestoredAsACount(kLimit - 1));
  EXPECT_TRUE(IsRestoredAsACount(1 - kLimit));
  EXPECT_TRUE(IsRestoredAsACount(INT32_MIN));
  EXPECT_FALSE(IsRestoredAsACount(kLimit));
  EXPECT_FALSE(IsRestoredAsACount(INT64_MIN));
  EXPECT_FALSE(IsRestoredAsACount(uint64_t{INT64_MAX}));
  EXPECT_FALSE(IsRestoredAsACount(UINT64_MAX));

  std::vector<uint64_t> hashes = {UINT64_MAX};
  const std::string bytes = Archive().Unbounded("hashes", hashes).bytes();
  std::vector<uint64_t> restored;
  EXPECT_TRUE(Archive(bytes).Unbounded("hashes", restored).Finish().ok());
  EXPECT_EQ(restored, hashes);
}

TEST(Archive, ListsEachValueUnderItsPath) {
  Sample saved{"crate", {{0.1, 2, 3}}, -7, true};
  std::vector<Archive::Entry> listing;
  Archive(&listing).Field("s", saved);
  std::string text;
  for (const auto& [path, value, end] : listing)
    text.append(path).append("=").append(value).append(";");
  EXPECT_EQ(text,
            "s.name=crate;s.points=1 long;s.points[0].x=0.1;s.points[0].y=2;s.points[0].z=3;"
            "s.count=true;s.count=-7;s.flag=true;");
  EXPECT_EQ(listing[0].end, 8 + 5);
  EXPECT_EQ(listing[2].end, 8 + 5 + 8 + 8);
}

TEST(Substitute, WritesWhatStdFormatDoes) {
  const std::string name = "a {} b";
  EXPECT_EQ(Substitute("{}: {}, {} and {}.", name, -7, 0.1F, "text"), "a {} b: -7, 0.1 and text.");
  for (const double number : {0.0, -0.0, 1.5, 1e21, 1e-7, 123456789.125, 1.0 / 3, kInfinity}) {
    EXPECT_EQ(NumberText(number), std::format("{}", number));
    const auto single = static_cast<float>(number);
    EXPECT_EQ(NumberText(single, std::chars_format::general, 9), std::format("{:.9g}", single));
  }
  EXPECT_THROW(Substitute("{} {}", 1), InvariantViolation);
  EXPECT_THROW(Substitute("none", 1), InvariantViolation);
}

TEST(BoundedVector, KeepsTheLeastInOrderAndTiesAsTheyCame) {
  BoundedVector<std::pair<int, char>, 3> least;
  for (const auto& item : {std::pair{5, 'a'}, {2, 'b'}, {9, 'c'}, {2, 'd'}, {5, 'e'}, {7, 'f'}})
    least.InsertSorted(item, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::string names;
  for (const auto& item : least) names += item.second;
  EXPECT_EQ(names, "bda");
  EXPECT_THROW(least.push_back({}), InvariantViolation);
  least.EraseAt(0);
  EXPECT_EQ(least[0].second, 'd');
  EXPECT_EQ(least.room(), 1);
}

TEST(Spelling, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> known = {"cell", "corridor", "chunk"};
  EXPECT_EQ(DidYouMean("coridor", known), "; did you mean 'corridor'?");
  EXPECT_EQ(DidYouMean("CHUKN", known), "; did you mean 'chunk'?");
  EXPECT_EQ(DidYouMean("banana", known), "");
}

}  // namespace
}  // namespace foothold
