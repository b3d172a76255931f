#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <functional>
#include <memory>

#include "sim/engine/agents/climbers.h"
#include "sim/replay/recorder.h"
#include "sim/replay/rerun.h"
#include "tests/sim/replay/workspace.h"

namespace foothold::sim {
namespace {

using replay::v1::Piece;
using replay::v1::Record;
using testing::HasSubstr;

class Checkpoint : public Workspace {
 protected:
  Checkpoint() { folder.Write("door.txtpb", kClosingDoor); }

  // Saves at the first tick at which `moment` holds, which there must be.
  void ExpectResumesWhen(const std::string& scenario,
                         const std::function<bool(const Simulation&)>& moment) {
    RunSetup setup = *LoadSetup(folder.Write("s.txtpb", scenario), {});
    const std::unique_ptr<Simulation> simulation = *StartAndComplete(setup);
    while (!simulation->finished() && !moment(*simulation)) simulation->Step();
    ASSERT_FALSE(simulation->finished());

    const std::string whole = Fine(
        std::format("run s.txtpb --json --trace whole --save c --save-at {}", simulation->ticks()));
    const Outcome resumed = Foothold("run --resume c --json --trace rest");
    EXPECT_EQ(resumed.out, whole);
    EXPECT_THAT(resumed.err, testing::Not(HasSubstr("run again")));
    EXPECT_EQ(Fine("run s.txtpb --resume c --json"), whole);
    Fine("diff whole rest");
    Fine("replay rest");
  }

  // Copies a checkpoint, with the lowest bit of one value flipped and hashes to match.
  void FlipBit(const std::string& from, const std::string& path, const std::string& to) {
    const std::unique_ptr<Recording> checkpoint = *OpenRecording(folder.path() / from);
    std::vector<Archive::Entry> listing;
    Archive archive(&listing);
    (*Resume(*checkpoint))->Persist(archive);
    const auto entry = std::ranges::find(listing, path, &Archive::Entry::path);
    ASSERT_NE(entry, listing.end());
    std::string state = archive.bytes();
    state[std::prev(entry)->end] ^= 1;
    ASSERT_TRUE(WriteCheckpoint(**RecordWriter::Open(folder.path() / to), checkpoint->setup,
                                *EmbedFiles(checkpoint->setup),
                                **RestoreRun(checkpoint->setup, state))
                    .ok());
  }
};

TEST_F(Checkpoint, ResumesInMidSearch) {
  for (const std::string planner : {"astar", "dstar_lite"}) {
    ExpectResumesWhen(std::format("{} navigation {{ expansions_per_tick: 1 planner: '{}' }}",
                                  kClosingDoor, planner),
                      [](const Simulation& run) {
                        const nav::RequestStatus request = run.navigator().scheduler().StatusOf(0);
                        return request.in_flight && request.expansions > 5 && !request.solved;
                      });
  }
}

TEST_F(Checkpoint, ResumesWithAResultInFlight) {
  ExpectResumesWhen(kClosingDoor + "navigation { min_latency_ticks: 30 shadow: 'lookahead' }",
                    [](const Simulation& run) {
                      const nav::RequestStatus request = run.navigator().scheduler().StatusOf(0);
                      return request.solved && request.expansions > 0;
                    });
}

TEST_F(Checkpoint, ResumesWithCratesInContact) {
  const std::string crates = R"(
    max_ticks: 200
    world {
      grid { open { columns: 12 rows: 6 } }
      bodies { name: "low" box { x: 1 y: 1 z: 1 } position { x: 6 y: 3 z: 0.5 } motion: DYNAMIC }
      bodies { name: "high" box { x: 1 y: 1 z: 1 } position { x: 6.6 y: 3.2 z: 1.7 } motion: DYNAMIC }
    }
    agents { name: "a" start { x: 0.5 y: 3.5 } goal { x: 11.5 y: 3.5 } })";
  // Only the lower crate can make the upper one turn.
  ExpectResumesWhen(crates, [](const Simulation& run) {
    return Length(
               run.world().collision().StateOf(run.world().physics().handle(1))->angular_velocity) >
           0.5;
  });
}

TEST_F(Checkpoint, ResumesInMidClimbWithoutItsDocuments) {
  for (const std::string name : {"high_block", "ledge_shimmy", "goal_on_a_block"}) {
    SCOPED_TRACE(name);
    for (const std::string document : {"parkour.json", "ledge.json"})
      folder.Write("documents/" + document, Contents("tests/acceptance/" + document));
    const std::string scenario = absl::StrReplaceAll(
        Contents("tests/acceptance/climbing/" + name + ".txtpb"), {{"../", "documents/"}});
    ExpectResumesWhen(scenario, [](const Simulation& run) {
      const Climber* climber = run.climbers().Find(0);
      const double time = climber != nullptr ? climber->runtime().Inspect().normalized_time : 0;
      return time > 0.4 && time < 0.9;
    });
    const std::string whole = Fine("run s.txtpb --json");
    std::filesystem::remove_all(folder.path() / "documents");
    EXPECT_EQ(Fine("run --resume c --json"), whole);
    Fine("replay whole");
  }
}

TEST_F(Checkpoint, ResumesAtTheFirstAndTheLastTick) {
  for (const char* tick : {"0", "100"}) {
    const std::string whole =
        Fine(std::string("run door.txtpb --set max_ticks=100 --json --save c --save-at ") + tick);
    EXPECT_EQ(Fine("run --resume c --json --save-at 100 --save c"), whole);
    EXPECT_EQ(Fine("run --resume c --json"), whole);
  }
}

TEST_F(Checkpoint, RefusesWhatDisagreesWithIt) {
  const std::string options = " --seed 3 --strategy cell --shadow world --set max_ticks=200";
  const std::string whole = Fine("run door.txtpb --json --save-at 70 --save c" + options);
  folder.Write("moved/copy.txtpb", "# A comment.\n" + kClosingDoor);
  EXPECT_EQ(Fine("run moved/copy.txtpb --json --resume c" + options), whole);
  EXPECT_EQ(Fine("run --json --resume c" + options), whole);
  ExpectRefusal("run door.txtpb --resume c", 2, "max_ticks: 200 -> 3600");
  ExpectRefusal("run --resume c --set navigation.workers=2", 2, "navigation.workers: 8 -> 2");
  ExpectRefusal("run --resume c --seed 4", 2, "the seed is 4, not 3");
  ExpectRefusal("run --resume c --strategy none", 2, "the strategy is 'none', not 'cell'");
  ExpectRefusal("run --resume c --shadow chunk", 2, "the shadows are {chunk}, not {world}");
  ExpectRefusal("run --resume c --save-at 69 --save d", 2, "from 70 to 200");
}

TEST_F(Checkpoint, FromOtherSourceCodeIsRunAgainAndItsStateIsNotRead) {
  const std::string whole = Fine("run door.txtpb --json --save-at 70 --save c");
  Rewrite("c", [](Record& record) {
    if (record.piece().kind() == Piece::STATE) record.mutable_piece()->set_data("another layout");
  });
  ExpectRefusal("run --resume c", 2, "is damaged");
  RewriteBuild("c", [](auto& build) { build.set_source_digest("other"); });
  const Outcome resumed = Foothold("run --resume c --json");
  EXPECT_EQ(resumed.out, whole);
  EXPECT_THAT(resumed.err, HasSubstr("run again and verified"));

  // As if the door closed earlier in this version.
  Rewrite("c", [](Record& record) {
    if (record.piece().kind() != Piece::SCENARIO) return;
    std::string& text = *record.mutable_piece()->mutable_data();
    text.replace(text.find("tick: 60"), 8, "tick: 59");
  });
  ExpectRefusal("run --resume c", 3, "not comparable");
  Fine("check c");
}

using Diffing = Checkpoint;

TEST_F(Diffing, LocatesOneBitPlantedInARunningState) {
  Fine("run door.txtpb --trace a --save-at 100 --save c");
  FlipBit("c", "navigation.navigator.roster.agents[0].body.feet.y", "planted");
  Fine("run --resume planted --trace b");
  for (const char* pair : {"a b", "c planted", "a planted"}) {
    const Outcome diff = Foothold(std::string("diff ") + pair);
    EXPECT_EQ(diff.status, 1);
    EXPECT_THAT(diff.out, testing::StartsWith("A and B already differ at tick 99, in agents"));
    EXPECT_THAT(diff.out,
                testing::EndsWith(".\n  navigation.navigator.roster.agents[0].body.feet.y: 1.5 in "
                                  "A, 1.5000000000000002 in B\n"));
  }
}

TEST_F(Diffing, LocatesOneBitThatNoHashCovers) {
  Fine("run door.txtpb --save-at 100 --save c");
  FlipBit("c", "scenario_agents.waiting_ticks", "planted");
  ExpectRefusal("diff c planted", 1,
                "their states differ at tick 99.\n  scenario_agents.waiting_ticks: ");
}

TEST_F(Diffing, LocatesOneBitInAScenario) {
  for (const auto& [name, x] : {std::pair("a", "7.5"), std::pair("b", "7.500000000000001")}) {
    folder.Write(
        "s.txtpb",
        kClosingDoor + "events { tick: 80 move { body: 'door' to { y: 1.5 z: 1 x: " + x + " } } }");
    Fine(std::format("run s.txtpb --trace {0} --save-at 150 --save {0}.checkpoint", name));
  }
  for (const char* pair : {"a b", "a.checkpoint b.checkpoint"}) {
    const Outcome diff = Foothold(std::string("diff ") + pair);
    EXPECT_EQ(diff.status, 1);
    EXPECT_THAT(diff.out,
                testing::ContainsRegex("^A and B first differ at tick 80, in physics.\n  "
                                       "world.physics[^\n]*x: 7.5 in A, 7.500000000000001 in B"));
  }
}

TEST_F(Diffing, TellsTheSameRunFromALongerOne) {
  Fine("run door.txtpb --trace a --save-at 300 --save c");
  Fine("run door.txtpb --trace shadowed --shadow world");
  Fine("run door.txtpb --trace short --set max_ticks=200");
  for (const char* pair : {"a a", "a shadowed", "a c", "c a", "c c"})
    Fine(std::string("diff ") + pair);
  ExpectRefusal("diff short a", 1, "end differently.\n  ticks: 200 in A");
  ExpectRefusal("diff short c", 1, "ticks: 200 in A, 300 in B");
}

TEST_F(Diffing, FindsTwoCheckpointsOfOneRunTheSame) {
  Fine("run door.txtpb --save-at 30 --save early");
  Fine("run door.txtpb --save-at 100 --save late");
  EXPECT_THAT(Fine("diff early late"), HasSubstr("the same, up to the state at tick 29"));
}

TEST_F(Diffing, LooksBackBeforeAResumedTraceAndListsEveryOptionThatDiffers) {
  Fine("run door.txtpb --trace a");
  Fine("run door.txtpb --strategy none --seed 3 --save-at 80 --save c");
  Fine("run --resume c --trace b");
  ExpectRefusal("diff a b", 1, "first differ at tick 60");
  ExpectRefusal("diff a b", 1, "the seed is 3, not 0; the strategy is 'none'");
}

TEST_F(Diffing, NamesTheTickWhereItCannotRerun) {
  Fine("run door.txtpb --trace a");
  Fine("run door.txtpb --trace b --strategy none");
  for (const char* name : {"a", "b"})
    RewriteBuild(name, [](auto& build) { build.set_platform_fingerprint("elsewhere"); });
  ExpectRefusal(
      "diff a b", 1,
      "at tick 60, in agents, scheduler, rechecks and traffic.\nThe fields cannot be compared");
}

}  // namespace
}  // namespace foothold::sim
