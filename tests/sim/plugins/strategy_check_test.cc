#include <gmock/gmock.h>

#include <stdexcept>

#include "sim/engine/strategies.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Flags everything on a change, and also whenever `also` says so of a counter that it never saves.
class Planted : public nav::StatelessStrategy {
 public:
  explicit Planted(bool (*also)(int ticks)) : also_(also) {}

 private:
  void Judge(const nav::Observation& observation) override {
    if (also_(++ticks_) || !observation.changes.empty()) FlagAll(observation);
  }

  bool (*also_)(int ticks);
  int ticks_ = 0;
};

Outcome CheckOnTheDoor(const std::string& strategy) {
  return Foothold({"check", "door_closes", "--strategy", strategy, "--seeds", "1"});
}

Outcome CheckPlanted(bool (*also)(int ticks)) {
  const auto make = [=](const nav::StrategyContext&) { return std::make_unique<Planted>(also); };
  const auto guest =
      *ExternalStrategy::Register({.name = "planted", .sound = true, .make = make}, {});
  return CheckOnTheDoor("planted");
}

TEST(CheckStrategy, PassesOneWithoutAFault) {
  const Outcome outcome = CheckPlanted([](int) { return false; });
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("Of 1 invalid paths it flagged 1 at once and missed 0."));
}

TEST(CheckStrategy, FindsStateThatRunsShare) {
  const Outcome outcome = CheckPlanted([](int) {
    static int calls = 0;
    return ++calls % 3 == 0;
  });
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("determinism +FAILED"));
  EXPECT_THAT(outcome.out, HasSubstr("door_closes.txtpb --strategy planted --seed 0 --seeds 1"));
}

TEST(CheckStrategy, FindsStateThatIsNotSaved) {
  const Outcome outcome = CheckPlanted([](int ticks) { return ticks > 200; });
  EXPECT_THAT(outcome.out, ContainsRegex("determinism +passed"));
  EXPECT_THAT(outcome.out, ContainsRegex("save and restore +FAILED"));
}

TEST(CheckStrategy, AnExceptionFailsTheRunAndNotTheProgram) {
  const Outcome outcome = CheckPlanted([](int) -> bool { throw std::runtime_error("oh no"); });
  EXPECT_THAT(outcome.out, ContainsRegex("runs +FAILED"));
  EXPECT_THAT(outcome.out, ContainsRegex("as the driver, tick 0: an exception was thrown: oh no"));
}

TEST(CheckStrategy, SoDoesAnythingElseThatIsThrown) {
  EXPECT_THAT(CheckPlanted([](int) -> bool { throw 7; }).out,
              ContainsRegex("runs +FAILED.*other than a std::exception"));
}

TEST(CheckStrategy, OneThatCannotBeMadeIsBadInput) {
  using Made = std::unique_ptr<nav::Strategy>;
  const std::vector<nav::StrategyInfo> broken = {
      {.name = "void", .make = [](const auto&) { return Made(); }},
      {.name = "typo", .make = [](const auto&) -> Made { throw std::runtime_error("boom"); }}};
  for (const nav::StrategyInfo& info : broken) {
    const auto guest = *ExternalStrategy::Register(info, {});
    const Outcome outcome = Foothold({"check", "door_closes", "--strategy", info.name});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("strategy '" + info.name + "' could not be created"));
  }
}

TEST(CheckStrategy, FindsMissesAndAFalseClaimToBeSound) {
  EXPECT_THAT(CheckOnTheDoor("none").out, ContainsRegex("misses +FAILED"));
  EXPECT_EQ(Foothold({"check", "door_closes", "--strategy", "none", "--allow-misses"}).status, 0);

  nav::StrategyInfo boastful = *OwnStrategies().Find("lookahead:metres=2:size=1");
  boastful.name = "boastful";
  boastful.sound = true;
  const auto guest = *ExternalStrategy::Register(boastful, {});
  const Outcome outcome = CheckOnTheDoor("boastful");
  EXPECT_THAT(outcome.out, ContainsRegex("misses +passed"));
  EXPECT_THAT(outcome.out, ContainsRegex("sound +FAILED"));
}

TEST(CheckStrategy, DoesNotBlameAStrategyForWhatTheMapLearnsLate) {
  constexpr std::string_view kDoor = R"(
    world { grid { open { columns: 16 rows: 4 } }
      bodies { name: "door" box { x: 1 y: 2 z: 2 } position { x: 9.5 y: 1 z: 1 } absent: true } }
    agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 14.5 y: 1.5 } }
    events { tick: 30 spawn: "door" })";
  const ScratchFolder folder;
  for (const char* knowledge : {" knowledge { delay_seconds: 0.5 }", " knowledge { loss: 1 }"}) {
    const std::string file = folder.Write("door.txtpb", std::string(kDoor) + knowledge);
    const Outcome outcome = Foothold({"check", file, "--strategy", "corridor"});
    EXPECT_THAT(outcome.out, HasSubstr("Of 3 invalid paths it flagged 3 at once"));
    EXPECT_THAT(outcome.out, ContainsRegex("sound +passed")) << outcome.err;
    EXPECT_EQ(outcome.status, 0);
  }
}

// Tests every cell of every path by a loop of its own, which the engine cannot see.
class Toiler : public nav::StatelessStrategy {
 public:
  Toiler(const nav::NavMap& map, bool declares) : map_(map), declares_(declares) {}

 private:
  void Judge(const nav::Observation& observation) override {
    for (const auto& [path, progress] : observation.journeys) {
      for (int step = 0; path && step < 100; ++step) {
        costs_ += map_.cost(map_.grid().CellAt(path->PointAt(path->length() * step / 100).xy()));
        if (declares_) Count(nav::Operation::kFloodNode, 10);
      }
    }
    FlagAll(observation);
  }

  const nav::NavMap& map_;
  bool declares_;
  double costs_ = 0;
};

// The margins are a hundredfold, so the machine's speed decides nothing.
TEST(CheckStrategy, FindsWorkThatIsNotDeclared) {
  for (const bool declares : {false, true}) {
    const auto make = [=](const nav::StrategyContext& context) {
      return std::make_unique<Toiler>(context.map, declares);
    };
    const auto guest = *ExternalStrategy::Register({.name = "toiler", .make = make}, {});
    const Outcome outcome = CheckOnTheDoor("toiler");
    EXPECT_EQ(outcome.status, declares ? 0 : 1);
    EXPECT_THAT(outcome.out,
                ContainsRegex(declares ? "declared work +passed" : "declared work +FAILED"));
  }
}

TEST(CheckStrategy, RunsInWhichNothingBecomesInvalidPassNothing) {
  EXPECT_EQ(Foothold({"check", "door_opens", "--strategy", "none", "--seeds", "1"}).status, 3);
}

}  // namespace
}  // namespace foothold::sim
