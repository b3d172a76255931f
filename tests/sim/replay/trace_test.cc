#include <gmock/gmock.h>

#include <filesystem>
#include <format>

#include "sim/replay/recording.h"
#include "tests/sim/replay/workspace.h"

namespace foothold::sim {
namespace {

using replay::v1::Record;
using testing::HasSubstr;

class Trace : public Workspace {
 protected:
  Trace() { folder.Write("door.txtpb", kClosingDoor); }

  std::string CodeFor(const std::string& bytes) {
    const auto recording = DecodeRecording(folder.Write("altered", bytes));
    return recording.ok() ? "accepted" : recording.error().code;
  }
};

TEST_F(Trace, ChangesNothingAndIsTheSameEveryTime) {
  const std::string run =
      "run door.txtpb --json --seed 4 --strategy cell --shadow world --set max_ticks=900";
  EXPECT_EQ(Fine(run + " --trace a --save-at 70 --save c"), Fine(run));
  Fine(run + " --trace deep/b");
  EXPECT_EQ(Read("a"), Read("deep/b"));
  EXPECT_THAT(Fine("replay a"),
              HasSubstr(nlohmann::json::parse(Fine(run))["state_hash"].get<std::string>()));
  EXPECT_THAT(Fine("check a"), HasSubstr("trace of scenario 'door', seed 4, strategy cell"));
  EXPECT_THAT(Fine("check c"),
              HasSubstr("checkpoint of scenario 'door', seed 4, strategy cell: after 70 ticks"));
  EXPECT_THAT(Fine("check a --canonical"), HasSubstr("max_ticks: 900"));
}

TEST_F(Trace, HoldsAMeshAndTheBufferThatItNames) {
  const std::array<float, 9> corners = {-9, -2, 9, 9, -2, 9, 0, -2, -9};
  folder.Write("in/art/data/floor.bin",
               {reinterpret_cast<const char*>(corners.data()), sizeof(corners)});
  folder.Write("in/art/floor.gltf", R"({"asset": {"version": "2.0"}, "scene": 0,
      "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri": "data/floor.bin"}]})");
  folder.Write("in/s/run.txtpb", R"(world { meshes { name: "m" file: "../art/floor.gltf" } }
      agents { name: "a" start { z: -2 } goal { x: 3 y: -3 z: -2 } }
      expect { value: "metrics.arrived" min: 1 })");
  const std::string result = Fine("run in/s/run.txtpb --json --trace t --save-at 40 --save c");
  std::filesystem::remove_all(folder.path() / "in");
  Fine("replay t");
  EXPECT_EQ(Fine("run --resume c --json"), result);
}

TEST_F(Trace, HoldsTracksAndPatches) {
  folder.Write("in/people.csv", "time,id,x,y\n0,ann,1,4\n3,ann,5,4\n");
  folder.Write("in/b.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
  folder.Write("in/b.scen",
               "version 2\nheight 6\nwidth 6\ncost 1 octile\npatch b.patch\ncommands\nP 0 0 3 1\n");
  folder.Write("in/run.txtpb", R"(world { grid { open { columns: 6 rows: 6 } } }
      agents { name: "a" start { x: 0.5 y: 1.5 } goal { x: 5.5 y: 1.5 } }
      movers { tracks { file: "people.csv" } } churn { replay { scen_file: "b.scen" } })");
  const std::string result = Fine("run in/run.txtpb --json --trace t --save-at 40 --save c");
  std::filesystem::remove_all(folder.path() / "in");
  Fine("replay t");
  EXPECT_EQ(Fine("run --resume c --json"), result);
}

TEST_F(Trace, NeedsNoneOfTheScenariosFiles) {
  const std::string wedge =
      "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 1 0\nv 1 1 0\nv 1 1 1\nf 1 2 3\nf 4 6 5\nf 1 4 5 2\nf 2 5 6 "
      "3\nf 1 3 6 4\n";
  folder.Write("in/assets/wedge.obj", wedge);
  const std::filesystem::path far = folder.Write("in/far/other.obj", wedge);
  folder.Write(
      "in/parts/crate.xml",
      R"(<mujoco><body pos="1.2 3.2 2"><freejoint/><geom type="mesh" mesh="far"/></body></mujoco>)");
  folder.Write("in/model.xml", R"(<mujoco><compiler meshdir="assets"/>
      <asset><mesh name="wedge" file="wedge.obj"/><mesh name="far" file=")" +
                                   far.string() + R"("/></asset>
      <worldbody><geom type="mesh" mesh="wedge" pos="1 3 0"/><include file="parts/crate.xml"/></worldbody></mujoco>)");
  std::string image = "P2 6 6 255";
  for (int i = 0; i < 36; ++i) image += i == 21 ? " 0" : " 254";
  folder.Write("in/maps/site.pgm", image);
  folder.Write("in/maps/site.yaml",
               "{image: site.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: "
               "0.65, free_thresh: 0.2}");
  folder.Write("in/maps/site.scen", "version 1\n0 site.map 6 6 0 5 5 0 8\n");
  folder.Write("in/s/run.txtpb",
               R"(max_ticks: 120 crowds { count: 1 scen_file: "../maps/site.scen" }
      world { grid { open { columns: 2 rows: 2 } } mjcf_file: "../model.xml" }
      churn { obstacles_per_second: 20 })");
  const std::string run = "run in/s/run.txtpb --set world.grid.file=in/maps/site.yaml --json";
  const std::string result = Fine(run);
  EXPECT_EQ(Fine(run + " --trace t --save-at 40 --save c"), result);
  EXPECT_EQ(Fine(run + " --resume c"), result);

  for (const char* name :
       {"in/assets/wedge.obj", "in/far/other.obj", "in/parts/crate.xml", "in/maps/site.pgm"}) {
    const std::string was = Read(name);
    folder.Write(name, was + "\n");
    ExpectRefusal(run + " --resume c", 2,
                  std::filesystem::path(name).filename().string() + " has other contents");
    folder.Write(name, "spoilt");
    Fine("replay t");
    folder.Write(name, was);
  }
  std::filesystem::remove_all(folder.path() / "in");
  Fine("replay t");
  EXPECT_EQ(Fine("run --resume c --json"), result);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "in"));
}

TEST_F(Trace, SaysNothingOfWhereItsFilesWere) {
  for (const std::string home : {"alice", "deep/down/bob"}) {
    folder.Write(home + "/parts/floor.xml", "<mujoco><worldbody/></mujoco>");
    folder.Write(home + "/s/m.xml", R"(<mujoco><include file="../parts/floor.xml"/></mujoco>)");
    folder.Write(home + "/pictures/m.pgm", "P2 3 1 1  1 1 1");
    folder.Write(home + "/maps/m.yaml",
                 "{image: ../pictures/m.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, "
                 "occupied_thresh: 0.65, free_thresh: 0.2}");
    const std::filesystem::path file = folder.Write(
        home + "/s/run.txtpb",
        R"(max_ticks: 9 agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 2.5 y: 0.5 } }
        world { grid { file: "../maps/m.yaml" } mjcf_file: "m.xml" })");
    Fine(std::format("run '{0}' --trace {1}/t --save-at 3 --save {1}/c", file.string(), home));
    Fine(std::format("run --resume {0}/c --trace {0}/late", home));
  }
  // A scenario from far away, with the user's files.
  const std::string far = std::filesystem::absolute("scenarios/library/graph_reloaded.txtpb");
  Foothold(
      "run '" + far +
      "' --set world.mjcf_file=alice/s/m.xml --set max_ticks=9 --set expect= --trace alice/far "
      "--save-at 3 --save alice/far_c");
  for (const std::string name : {"t", "c", "late"})
    EXPECT_TRUE(Read("alice/" + name) == Read("deep/down/bob/" + name)) << name;
  for (const std::string name : {"t", "c", "late", "far", "far_c"}) {
    for (const std::string& secret :
         {folder.path().string(), std::filesystem::current_path().string()})
      EXPECT_EQ(Read("alice/" + name).find(secret), std::string::npos) << name << " has " << secret;
    Rewrite("alice/" + name, [](Record& record) {
      EXPECT_FALSE(record.piece().name().starts_with('/')) << record.piece().name();
    });
    Fine((name.ends_with('c') ? "run --resume alice/" : "replay alice/") + name);
  }
}

TEST_F(Trace, KeepsAContendersFileApartFromTheScenariosOfTheSameName) {
  nlohmann::json profile = nlohmann::json::parse(Fine("list climbing"));
  folder.Write("s/body.json", profile.dump());
  profile["groundAcceleration"] = 1;
  folder.Write("body.json", profile.dump());
  folder.Write("s/run.txtpb", R"(max_ticks: 20 profiles { name: "p" climbing { file: "body.json" } }
      world { grid { open { columns: 9 rows: 3 } } }
      agents { name: "a" profile: "p" start { x: 1.5 y: 1.5 } goal { x: 7.5 y: 1.5 } })");
  const std::string run = "run s/run.txtpb --strategy 'cell:profiles[0].climbing.file=body.json'";
  ASSERT_NE(FineJson(run + " --trace t")["state_hash"], FineJson("run s/run.txtpb")["state_hash"]);
  std::filesystem::remove(folder.path() / "body.json");
  Fine("replay t");
}

TEST_F(Trace, GivesARivalTheFileThatAModelIncludesFromTwoFoldersUp) {
  folder.Write("assets/part.xml", "<mujoco><worldbody/></mujoco>");
  folder.Write("levels/docks/m.xml", R"(<mujoco><include file="../../assets/part.xml"/></mujoco>)");
  folder.Write("levels/docks/run.txtpb", R"(max_ticks: 9
      world { grid { open { columns: 4 rows: 1 } } mjcf_file: "m.xml" }
      agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 2.5 y: 0.5 } })");
  Fine("run levels/docks/run.txtpb --trace t");
  std::filesystem::remove_all(folder.path() / "assets");
  Fine("replay t --html");
  EXPECT_THAT(Read("t.html"), HasSubstr("corridor"));
}

TEST_F(Trace, AFileThatItLacksIsNotLookedForOnTheDisk) {
  folder.Write("part.xml", "<mujoco><worldbody/></mujoco>");
  folder.Write("model.xml", R"(<mujoco><include file="part.xml"/></mujoco>)");
  Fine("run door.txtpb --set world.mjcf_file=model.xml --trace t");
  for (const std::string name : {"part.xml", "model.xml"}) {
    Rewrite("t", [&](Record& record) {
      if (record.piece().name().ends_with(name))
        record.mutable_piece()->set_name((folder.path() / "made").string());
    });
    ExpectRefusal("replay t", 2, name);
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "made"));
}

TEST_F(Trace, OfAFailedRunReplaysToTheSameFailure) {
  // MuJoCo gives up at 1e10 m/s, which this body reaches after 1.11 s, or 66.7 ticks.
  folder.Write("model.xml", R"(<mujoco><option gravity="0 0 9e9"/><worldbody><body pos="0 0 5">
      <joint type="slide"/><geom size="0.1" contype="0" conaffinity="0"/></body></worldbody></mujoco>)");
  ExpectRefusal("run door.txtpb --set world.mjcf_file=model.xml --trace t", 1, "tick 66: MuJoCo");
  EXPECT_THAT(Fine("replay t"), HasSubstr("fails in the same way at tick 66: MuJoCo"));
  ExpectRefusal("explain t --agent a --tick 66", 2, "tick 66 failed");
  Fine("replay t --html");
  EXPECT_THAT(Read("t.html"), HasSubstr("The run with corridor failed at tick 66: MuJoCo"));
  Rewrite("t", [](Record& record) {
    if (record.has_end()) record.mutable_end()->set_failure("something else");
  });
  ExpectRefusal("replay t", 1, "failure is something else in the trace");
}

TEST_F(Trace, OfARunThatFailsItsAuditReplaysToTheSameFailure) {
  const std::string run =
      "run door.txtpb --json --set audit.patience_ticks=1 --set navigation.min_latency_ticks=30";
  EXPECT_EQ(Foothold(run + " --trace t").out, Foothold(run).out);
  EXPECT_THAT(Fine("replay t"),
              HasSubstr("fails its audit in the same way: tick 1: broken invariant 'all_arrive'"));
  EXPECT_THAT(Fine("check t"), HasSubstr("and a failure"));
  Rewrite("t", [](Record& record) {
    if (record.has_end()) record.mutable_end()->set_audit_failure("something else");
  });
  ExpectRefusal("replay t", 1, "failure is something else in the trace");
}

TEST_F(Trace, OfAKilledRunLeavesNoDraft) {
  const std::string command = std::format(
      "cd '{}' && timeout -s KILL 0.3 '{}' run door.txtpb --set max_ticks=100000000 "
      "--set 'events[0].tick=99999999' --trace t",
      folder.path().string(), FOOTHOLD_PROGRAM);
  EXPECT_NE(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Trace, ReplayNamesTheFirstTickAndSubsystemThatDiffer) {
  Fine("run door.txtpb --trace t");
  const auto names = (*DecodeRecording(folder.path() / "t"))->header.subsystems();
  const int width = names.size();
  const int column = static_cast<int>(std::ranges::find(names, "map") - names.begin());
  bool planted = false;
  Rewrite("t", [&](Record& record) {
    if (!record.has_hashes() || std::exchange(planted, true)) return;
    for (const int tick : {33, 90})
      record.mutable_hashes()->mutable_values()->at((tick + 1) * width + column) ^= 1;
  });
  ExpectRefusal("replay t", 1, "first differs at tick 33, in map\n");
  ExpectRefusal("explain t --agent a --tick 60", 1, "first differs at tick 33");
}

TEST_F(Trace, ReplayVerifiesTheScoresToo) {
  Fine("run door.txtpb --shadow world --trace t");
  Rewrite("t", [](Record& record) {
    if (!record.has_end()) return;
    for (auto& value : *record.mutable_end()->mutable_results())
      if (value.name() == "shadow.world.detected") value.set_number(7);
  });
  ExpectRefusal("replay t", 1, "shadow.world.detected is 7 in the trace, and 1 in the rerun");
}

TEST_F(Trace, FromAnotherPlatformIsNotComparable) {
  Fine("run door.txtpb --trace here");
  folder.Write("there", Read("here"));
  RewriteBuild("there", [](auto& build) { build.set_platform_fingerprint("Linux riscv64"); });
  for (const char* command : {"replay there", "diff here there", "explain there --agent a"})
    ExpectRefusal(command, 3, "not comparable");
  Fine("diff there there");
}

TEST_F(Trace, EveryCutIsTruncatedAndEveryChangedByteIsDamaged) {
  Fine("run door.txtpb --set max_ticks=2 --trace t");
  const std::string bytes = Read("t");
  ASSERT_EQ(CodeFor(bytes), "accepted");
  for (size_t at = 0; at < bytes.size(); at += at < 40 || at + 20 > bytes.size() ? 1 : 13) {
    ASSERT_EQ(CodeFor(bytes.substr(0, at)), "replay.truncated") << at;
    std::string altered = bytes;
    altered[at] = static_cast<char>(altered[at] ^ (1 << at % 8));
    ASSERT_EQ(CodeFor(altered), "replay.damaged") << at;
  }
  EXPECT_EQ(CodeFor(bytes + bytes), "replay.damaged");
}

TEST_F(Trace, EveryCommandSaysWhatIsWrongWithAFile) {
  Fine("run door.txtpb --trace t --save-at 5 --save c");
  for (const std::string good : {"t", "c"}) {
    std::string bytes = Read(good);
    folder.Write("truncated", bytes.substr(0, bytes.size() - 1));
    folder.Write("newer", bytes);
    Rewrite("newer", [](Record& record) {
      if (record.has_header()) record.mutable_header()->set_format_version(kRecordingFormat + 1);
    });
    bytes[bytes.size() / 2] ^= 4;
    folder.Write("damaged", bytes);
    for (const std::string fault : {"truncated", "newer", "damaged"}) {
      for (const char* command :
           {"check ", "replay ", "diff t ", "explain --agent a ", "run --resume "})
        ExpectRefusal(command + fault, 2, std::format("{0}: is {0}", fault));
    }
  }
  ExpectRefusal("replay c", 2, "is a checkpoint");
  ExpectRefusal("run --resume t", 2, "is a trace");
  ExpectRefusal("replay door.txtpb", 2, "is not a trace");
}

TEST_F(Trace, ReplacesNoInputAndLeavesNoDraft) {
  folder.Write("m.xml", "<mujoco/>");
  Fine("run door.txtpb --save-at 2 --save old");
  const std::string old = Read("old");
  ExpectRefusal("run door.txtpb --trace ./door.txtpb", 2, "the scenario's file");
  ExpectRefusal("run door.txtpb --set world.mjcf_file=m.xml --trace m.xml --force", 2,
                "would be lost");
  ExpectRefusal("run door.txtpb --trace old", 2, "old: is not a trace");
  ExpectRefusal("run door.txtpb --trace x --save-at 1 --save x", 2, "the checkpoint's file");
  ExpectRefusal("run door.txtpb --save-at 1 --save old --trace .", 2, "is a folder");
  ExpectRefusal("run door.txtpb --save-at 3000 --save old", 3, "was not written: the run ended");
  ExpectRefusal("run door.txtpb --save-at 3601 --save old", 2, "from 0 to 3600");
  Fine("run door.txtpb --save-at 1 --save c");
  ExpectRefusal("run --resume c --trace door.txtpb", 2, "would be lost");
  EXPECT_EQ(Read("old"), old);
  EXPECT_EQ(Read("door.txtpb"), kClosingDoor);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

// Never regenerate these: they stand for the files that users hold. Behaviour may have changed
// since, so they need not match, but they must be understood.
TEST_F(Trace, WithHashesOfAnotherVersionIsJudgedByItsResult) {
  const std::string stem = std::filesystem::absolute("tests/sim/replay/formats/1");
  Fine("run door.txtpb --trace a --save-at 50 --save c");
  Fine("run door.txtpb --trace b");
  for (const char* name : {"a", "c"}) {
    RewriteBuild(name, [](auto& build) {
      build.clear_hash_version();
      build.set_source_digest("older");
    });
  }
  EXPECT_THAT(Fine("replay a"), HasSubstr("are not compared. The rerun matches"));
  EXPECT_THAT(Fine("explain a --agent a --tick 60"), HasSubstr("replanned"));
  EXPECT_THAT(Foothold("run --resume c").err, HasSubstr("cannot verify"));
  ExpectRefusal("diff a b", 3, "hash state in different ways");
  // An early build wrote this one, and smoothed its path in another way.
  ExpectRefusal("replay '" + stem + ".trace'", 1, "first differs in its result");
  Fine("run --resume '" + stem + ".checkpoint'");
}

TEST_F(Trace, AFileOfEachFormatOpens) {
  for (uint32_t format = 1; format <= kRecordingFormat; ++format) {
    const std::string stem =
        std::filesystem::absolute(std::format("tests/sim/replay/formats/{}", format));
    EXPECT_THAT(Fine("check '" + stem + ".trace'"), HasSubstr("seed 7, strategy cell: 20 ticks"));
    EXPECT_THAT(Fine("check '" + stem + ".checkpoint'"), HasSubstr("after 10 ticks"));
    EXPECT_THAT(Foothold("replay '" + stem + ".trace'").status, testing::AnyOf(0, 1, 3));
    const Outcome resumed = Foothold("run --resume '" + stem + ".checkpoint'");
    if (resumed.status != 0) EXPECT_THAT(resumed.err, HasSubstr("not comparable"));
  }
}

}  // namespace
}  // namespace foothold::sim
