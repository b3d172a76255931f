#include "sim/replay/page/replay_page.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "sim/replay/page/capture.h"
#include "sim/replay/record_stream.h"
#include "tests/sim/replay/workspace.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

scenarios::Scenario ScenarioOfText(const std::string& text) {
  return *scenarios::ParseScenario(text, scenarios::Format::kText, "s.txtpb");
}

RunToCapture PlainRun(const scenarios::Scenario& scenario) {
  const RunOptions options = RunOptions::Of(scenario.spec);
  return {scenario, options, [=, &scenario] { return Simulation::Create(scenario, options); }};
}

// A replay fails unless its run has the hash of an unwatched one, on every tick.
TEST(Capturing, ChangesNoHash) {
  std::vector<std::string> notes;
  for (const std::string name : {"ledge_breaks", "animated_vault", "graph_reloaded"}) {
    const scenarios::Scenario scenario =
        *scenarios::LoadScenario("scenarios/library/" + name + ".txtpb");
    const Result<reports::ReplayData> replay = CaptureReplay(PlainRun(scenario), {}, notes);
    ASSERT_TRUE(replay.ok()) << replay.error().ToString();
    EXPECT_EQ(replay->ending, reports::ReplayData::Ending::kRunEnded);
    EXPECT_FALSE(replay->agents.front().climbs.empty()) << name;
  }

  const scenarios::Scenario scenario = ScenarioOfText(kClosingDoor);
  RunToCapture fickle = PlainRun(scenario);
  fickle.start = [&, options = fickle.options]() mutable {
    return Simulation::Create(scenario, std::exchange(options, {.strategy = "none"}));
  };
  const Error error = CaptureReplay(fickle, {}, notes).error();
  EXPECT_EQ(error.code, kDiverged);
  EXPECT_EQ(error.message, "observing the run changed its state at tick 60");
}

TEST(Capturing, StopsAtEachLimit) {
  const scenarios::Scenario scenario = ScenarioOfText(R"(max_ticks: 100000000
      world { grid { open { columns: 12 rows: 12 } } } crowds { count: 5 on_arrival: NEW_GOAL })");
  std::vector<std::string> notes;
  const auto ticks_within = [&](const CaptureLimits& limits) {
    const reports::ReplayData replay =
        *CaptureReplay(PlainRun(scenario), {.limits = limits}, notes);
    EXPECT_EQ(replay.ending, reports::ReplayData::Ending::kRunGoesOn);
    return replay.scores.size();
  };
  EXPECT_EQ(ticks_within({.ticks = 30}), 30);
  EXPECT_EQ(ticks_within({.agent_ticks = 100}), 20);
  EXPECT_EQ(ticks_within({.bytes = 100}), 1);
  EXPECT_THAT(notes, testing::IsEmpty());
  EXPECT_EQ(ticks_within({.agents = 2, .agent_ticks = 100}), 50);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("shows 2 of the 5 agents")));
}

TEST(Capturing, DrawsAHugeMapCoarsely) {
  const scenarios::Scenario scenario =
      ScenarioOfText("max_ticks: 1 world { grid { open { columns: 1025 rows: 1024 } } }");
  std::vector<std::string> notes;
  EXPECT_EQ(CaptureReplay(PlainRun(scenario), {}, notes)->map.blocks.size(), 513 * 512);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("one cell in each square of 2 by 2")));
}

class WritingThePage : public Workspace {
 protected:
  WritingThePage() {
    folder.Write("s.txtpb", kClosingDoor);
    Fine("run s.txtpb --trace t");
  }
};

TEST_F(WritingThePage, GivesTheSameBytesForTheSameRuns) {
  EXPECT_THAT(Fine("replay t --html"), HasSubstr("the rerun matches"));
  Fine("replay t --html again/page.html --against none");
  EXPECT_EQ(Read("t.html"), Read("again/page.html"));
  const std::vector<std::string> strategies = {"corridor", "none"};
  // A result folder's page differs only in its link.
  std::string page = *ReplayPageOf(ScenarioOfText(kClosingDoor), 0, strategies);
  const std::string link = R"(<nav><a href="report.html">Back to the report</a></nav>)";
  EXPECT_EQ(Read("t.html"), page.erase(page.find(link), link.size()));
  EXPECT_THAT(Read("t.html"), Not(HasSubstr("class=\"note\"")));
}

TEST_F(WritingThePage, BeginsWhereAResumedTraceDoes) {
  Fine("run s.txtpb --save-at 50 --save saved");
  Fine("run --resume saved --trace late");
  Fine("replay late --html");
  EXPECT_THAT(Read("late.html"), HasSubstr("from tick 50 to its end"));
  ExpectRefusal("replay late --html --from 49", 2, "late: has ticks 50 to");
  ExpectRefusal("replay t late --html --from 49", 2, "late: has ticks 50 to");
}

TEST_F(WritingThePage, RefusesWhatItCannotShowAndLosesNothing) {
  const std::string trace = Read("t");
  ExpectRefusal("replay t --html t", 2, "would replace the recording");
  ExpectRefusal("replay t --html other.trace", 2, "a second trace goes before --html");
  EXPECT_EQ(Read("t"), trace);
  ExpectRefusal("replay t t", 2, "--html");
  ExpectRefusal("replay t t --html --against cell", 2, "--against");
  ExpectRefusal("replay t --html --against cel", 2, "--against");
  ExpectRefusal("replay t --html --agent b", 2, "no agent 'b'");
  ExpectRefusal("replay t --html --from 9000", 2, "not 9000");
  ExpectRefusal("replay t --html --from 9 --to 8", 2, "tick 8 is before the first, 9");
  ExpectRefusal("replay t --html s.txtpb/page.html", 2, "cannot create the folder");
  Rewrite("t", [](replay::v1::Record& record) {
    if (record.has_hashes()) record.mutable_hashes()->set_values(200, 1);
  });
  ExpectRefusal("replay t --html", 1, "first differs");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "t.html"));
}

TEST_F(WritingThePage, CompareSetsTheLeaderBesideAnInstructiveRival) {
  const auto page_of = [&](const std::string& strategies) {
    Fine("compare s.txtpb --seeds 1 --out out --strategies " + strategies);
    return Read("out/replay.html");
  };
  EXPECT_THAT(page_of("always,none,corridor"), HasSubstr("door: corridor beside none<"));
  EXPECT_THAT(page_of("corridor,cell,always"), HasSubstr(" beside always<"));
  EXPECT_THAT(page_of("cell"), HasSubstr("door: cell<"));
}

}  // namespace
}  // namespace foothold::sim
