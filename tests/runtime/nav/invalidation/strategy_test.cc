#include <gmock/gmock.h>

#include "foothold/nav/registry.h"
#include "tests/runtime/nav/test_maps.h"
#include "tests/support/heap/allocations.h"

namespace foothold::nav {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

// A body of radius 0.7 is 10 m along a path from (2.5, 8.5) to (40.5, 8.5).
class StrategyTest : public testing::Test {
 protected:
  StrategyTest() {
    made_.editor.SetCost({30, 8}, 2);
    made_.editor.Begin();
    for (const char* name : {"world", "chunk", "chunk:size=4", "centerline", "cell", "corridor",
                             "lookahead", "none"}) {
      strategies_[name] = StrategyRegistry().Find(name)->Make(made_.map, 0.1);
    }
    AddPath(8.5);
    journeys_[0].progress = 10;
  }

  void AddPath(double y) {
    Sweeper sweeper;
    journeys_.push_back({Path::Make(made_.map, 0, {{{2.5, y}}, {{40.5, y}}}, {}, 0, sweeper)});
    for (const auto& [name, strategy] : strategies_)
      strategy->OnApplied(journeys_.size() - 1, journeys_.back().path.value());
  }
  // Commits the edits, and runs a tick.
  std::vector<std::string> WhoFlags() {
    const Observation observation = {++tick_, made_.editor.Commit(), journeys_};
    std::vector<std::string> names;
    for (const auto& [name, strategy] : strategies_) {
      if (!strategy->Detect(observation).suspect.empty()) names.push_back(name);
    }
    return names;
  }
  std::vector<std::string> WhoFlagsAWallAt(Cell cell) {
    made_.editor.SetColumn(cell, Column::Wall(2));
    return WhoFlags();
  }

  TestMap made_{{64, 128}, ProfileOfRadius(0.7)};
  std::map<std::string, std::unique_ptr<Strategy>> strategies_;
  std::vector<Journey> journeys_;
  Tick tick_ = 0;
};

TEST_F(StrategyTest, EachFlagsWhatItsDefinitionSays) {
  EXPECT_THAT(WhoFlags(), testing::IsEmpty());
  EXPECT_THAT(WhoFlagsAWallAt({50, 50}), UnorderedElementsAre("world"));
  EXPECT_THAT(WhoFlagsAWallAt({36, 14}), UnorderedElementsAre("world", "chunk"));
  EXPECT_THAT(WhoFlagsAWallAt({36, 11}), UnorderedElementsAre("world", "chunk", "chunk:size=4"));
  EXPECT_THAT(WhoFlagsAWallAt({36, 9}),
              UnorderedElementsAre("world", "chunk", "chunk:size=4", "cell", "corridor"));
  EXPECT_THAT(WhoFlagsAWallAt({20, 8}),
              UnorderedElementsAre("world", "chunk", "chunk:size=4", "centerline", "cell",
                                   "corridor", "lookahead"));
}

TEST_F(StrategyTest, CorridorIgnoresWhatIsBehindBetterOrOverhead) {
  EXPECT_THAT(WhoFlagsAWallAt({5, 8}), testing::AllOf(testing::Contains("cell"),
                                                      testing::Not(testing::Contains("corridor"))));
  made_.editor.SetCost({30, 8}, 1.5);
  EXPECT_THAT(WhoFlags(), testing::Not(testing::Contains("corridor")));
  made_.editor.SetColumn({25, 8}, Column().Add({.ceiling_mm = 3000}).Add({.floor_mm = 3200}));
  EXPECT_THAT(WhoFlags(), testing::Not(testing::Contains("corridor")));
  made_.editor.SetCost({30, 8}, 3);
  EXPECT_THAT(WhoFlags(), testing::Contains("corridor"));
  made_.editor.SetColumn({26, 9}, Column::Wall(-5));
  EXPECT_THAT(WhoFlags(), testing::Contains("corridor")) << "lost support";
}

TEST_F(StrategyTest, LookaheadFlagsAChangedChunkOnceWhenItComesNear) {
  EXPECT_THAT(WhoFlagsAWallAt({36, 14}), testing::Not(testing::Contains("lookahead")));
  journeys_[0].progress = 23.7;  // 2.5 + 23.7 + 5 + 0.7 is short of the chunk at x = 32.
  EXPECT_THAT(WhoFlags(), testing::IsEmpty());
  journeys_[0].progress = 23.9;
  EXPECT_THAT(WhoFlags(), UnorderedElementsAre("lookahead"));
  EXPECT_THAT(WhoFlags(), testing::IsEmpty());
}

TEST_F(StrategyTest, PeriodicAndAlwaysNeedNoChange) {
  strategies_["always"] = StrategyRegistry().Find("always")->Make(made_.map, 0.1);
  strategies_["periodic"] = StrategyRegistry().Find("periodic:seconds=0.3")->Make(made_.map, 0.1);
  std::vector<size_t> counts(6);
  for (size_t& count : counts) count = WhoFlags().size();
  EXPECT_THAT(counts, testing::ElementsAre(1, 1, 2, 1, 1, 2));
}

TEST_F(StrategyTest, ADroppedPathIsForgotten) {
  for (const auto& [name, strategy] : strategies_) strategy->OnDropped(0);
  journeys_[0] = {};
  EXPECT_THAT(WhoFlagsAWallAt({20, 8}), testing::IsEmpty());
}

TEST_F(StrategyTest, DistantPathsAddNothingToTheWorkOfAChange) {
  for (int y = 40; y < 120; ++y) AddPath(y + 0.5);
  WhoFlagsAWallAt({20, 8});
  for (const char* name : {"chunk", "cell", "corridor", "centerline"})
    EXPECT_EQ(strategies_[name]->work().checks, 1) << name;
  EXPECT_EQ(strategies_["world"]->work().checks, 81);
}

TEST_F(StrategyTest, OnceWarmNeitherAChangeNorItsFlagsAllocate) {
  const auto wall_comes_and_goes = [&](Cell cell) {
    for (const Column& column : {Column::Wall(2), Column::Plain()}) {
      made_.editor.SetColumn(cell, column);
      const Observation observation = {++tick_, made_.editor.Commit(), journeys_};
      for (const auto& [name, strategy] : strategies_) strategy->Detect(observation);
    }
  };
  wall_comes_and_goes({16, 8});
  EXPECT_EQ(AllocationsOf([&] { wall_comes_and_goes({20, 8}); }), 0);
  EXPECT_GE(strategies_["corridor"]->work().checks, 4);
}

TEST(StrategyRegistry, ReadsTypedParametersAndNamesWhatIsWrong) {
  const StrategyRegistry registry;
  const Result<StrategyInfo> found = registry.Find("lookahead:size=8,metres=2.5");
  EXPECT_EQ(found->parameters[0].value, 2.5);
  EXPECT_EQ(found->parameters[1].value, 8);
  EXPECT_THAT(registry.Find("coridor").error().message, HasSubstr("did you mean 'corridor'?"));
  EXPECT_THAT(registry.Find("chunk:sise=8").error().message, HasSubstr("did you mean 'size'?"));
  EXPECT_THAT(registry.Find("chunk:size=4:size=8").error().message, HasSubstr("twice"));
  for (const char* text : {"chunk:size=0", "chunk:size=2.5", "chunk:size=nan", "chunk:size=8x",
                           "chunk:size", "chunk:size="}) {
    EXPECT_THAT(registry.Find(text).error().message,
                HasSubstr("size must be a whole number from 1 to 8192"))
        << text;
  }
}

}  // namespace
}  // namespace foothold::nav
