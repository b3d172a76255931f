// The reasons that `inspect` and `explain` give, against numbers that follow from each level.
#include <gmock/gmock.h>

#include "tests/sim/inspect/inspecting.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;

// The first refusal of a kind, or one whose fields are all null.
json FirstRefused(const json& report, const std::string& kind) {
  for (const json& refused : report["refused"]) {
    if (refused["kind"] == kind) return refused;
  }
  return json::object();
}

std::string ClimberWith(const std::string& key, const std::string& value) {
  return std::format(
      R"(profiles {{ name: "climber" climbing {{ document {{ key: "{}" value: "{}" }} }} }})", key,
      value);
}

TEST_F(Inspecting, GivesAnEdgesHeightAndWhatEachActionTakes) {
  Level(Box("block", {6, 0, 0}, {12, 8, 3.31}));
  json report = Report();
  ASSERT_EQ(report["regions"].size(), 2);
  EXPECT_THAT(report["links"], IsEmpty());
  ASSERT_EQ(report["refused"].size(), 2) << "one run up, and one down";
  json up = FirstRefused(report, "up");
  // The jump is 7² / (2 × 24) m, and the hands reach 2.1 m.
  EXPECT_EQ(up["reason"],
            "3.31 m high; a jump and ledge_grab takes up to 3.12; mantle takes up to 1.80; vault "
            "takes up to 1.05");
  EXPECT_EQ(up["code"], "too_high");
  EXPECT_EQ(up["measured"], 3.31);
  EXPECT_EQ(up["limit"], 3.121);
  EXPECT_EQ(up["body"], "block");
  EXPECT_EQ(up["separates"], true);
  EXPECT_EQ(up["places"].size(), 8);
  EXPECT_EQ(up["to"]["x"], 6);
  EXPECT_THAT(FirstRefused(report, "down")["reason"].get<std::string>(),
              HasSubstr("3.31 m down; hanging by ledge_grab takes up to 2.57"));

  EXPECT_THAT(Inspect({"--at", "5.5, 4, 0"}).out, HasSubstr("Up at 'block', from region 1 to 2"));
  EXPECT_THAT(Inspect({"--at", "1,4,0"}).out, HasSubstr("No link and no refusal"));

  // A limit that is raised past the height gives links, and the refusal is gone.
  report =
      Report({"--set", R"(profiles[0].climbing={ document { key: "jumpSpeed" value: "7.7" } })"});
  EXPECT_EQ(FirstRefused(report, "up"), json::object());
  EXPECT_EQ(report["joins"][0]["ways"], json({{"jump_and_grab", 8}}));
}

// The example of docs/inspect.md. The terrace is 2.4 m up, and the jump is 3² / (2 × 24) m.
TEST_F(Inspecting, SaysWhyALowJumpMissesTheTerraceOfAMeshLevel) {
  folder.Write("keep.obj", Contents("scenarios/library/levels/keep.obj"));
  folder.Write("level.txtpb", R"(world { meshes { name: "keep" file: "keep.obj" up: Y } })" +
                                  ClimberWith("jumpSpeed", "3"));
  EXPECT_THAT(Inspect({"--at", "12,14,0"}).out,
              HasSubstr("2.40 m high; a jump and ledge_grab takes up to 2.29"));
  EXPECT_THAT(
      Inspect({"--at", "12,14,0", "--set", "profiles[0].climbing.document.jumpSpeed=7"}).out,
      HasSubstr("Link: jump_and_grab"));
}

TEST_F(Inspecting, SaysWhatStopsAnActionWhoseHeightFits) {
  const std::string platform = Box("platform", {6, 0, 0}, {12, 8, 1.5});
  const auto reason = [&] {
    const json report = Report();
    for (const json& refused : report["refused"]) {
      if (refused["kind"] == "up" && refused["to"]["z"] == 1.5) return refused["reason"];
    }
    return json();
  };
  Level(platform);
  EXPECT_THAT(Report()["refused"], IsEmpty());
  Level(platform + Box("lid", {5, 0, 2.7}, {12, 8, 9}));
  EXPECT_EQ(reason(), "1.50 m high; the underside of 'lid' leaves no room for mantle");
  Level(platform + Box("eave", {4, 0, 2.2}, {5.6, 8, 9}));
  EXPECT_EQ(reason(), "1.50 m high; the underside of 'eave' is in the way of mantle");
  Level(Box("fence", {6, 0, 0}, {6.2, 8, 1.5}));
  EXPECT_EQ(reason(),
            "1.50 m high; mantle finds no floor to land on 0.48 m past the edge, where the top is "
            "0.20 m deep");
  Level(platform, ClimberWith("actions[mantle].minSpeed", "3"));
  EXPECT_EQ(reason(), "1.50 m high; the profile walks at 2.00 m/s, and mantle needs 3.00");
  Level(Box("ledge", {6, 0, 0}, {7, 8, 1.5}), ClimberWith("actions[mantle].minDepth", "1.5"));
  EXPECT_EQ(reason(), "1.50 m high; the top is 1.00 m deep, and mantle needs 1.50");
  Level(platform, ClimberWith("actions[mantle].requiredSupportTags", R"([\"material:3\"])"));
  EXPECT_EQ(reason(), "1.50 m high; a tag that mantle requires is missing");
  Level(platform, ClimberWith("actions[mantle].requiredNotifies", R"([\"land\"])"));
  EXPECT_THAT(Inspect().out, HasSubstr("it may not begin mantle (no validated clip"));
}

TEST_F(Inspecting, TellsAWalkerOfStepsDropsAndSlopesButNotOfStairs) {
  const std::string walker = R"(profiles { name: "walker" max_drop: 0.4 })";
  Level(Box("dais", {6, 0, 0}, {12, 8, 0.5}), walker);
  EXPECT_EQ(FirstRefused(Report(), "up")["reason"], "0.50 m high; a step is at most 0.35");
  EXPECT_EQ(FirstRefused(Report(), "down")["reason"], "0.50 m down; max_drop is 0.40");
  const json dropping = Report({"--set", "profiles[0].max_drop=1"});
  EXPECT_EQ(FirstRefused(dropping, "down"), json::object());
  EXPECT_TRUE(dropping["joins"][0]["ways"].contains("drop"));

  Level(Box("bank", {3, -1, -4}, {11, 9, 0}, "pitch_degrees: -55"), walker);
  EXPECT_THAT(Report()["refused"].dump(), HasSubstr("a slope of 55°; the profile walks up to 45°"));

  std::string stair;
  for (int step = 0; step < 8; ++step)
    stair += Box(std::format("step{}", step), {4 + 0.3 * step, 0, 0}, {12, 8, 0.2 * (step + 1)});
  Level(stair, walker);
  EXPECT_EQ(Report()["regions"].size(), 1);
  EXPECT_THAT(Report()["refused"], IsEmpty());
}

TEST_F(Inspecting, MeasuresAPassageThatIsTooNarrowOrTooLowOrHasAGap) {
  const std::string walls =
      Box("south", {6, 0, 0}, {6.3, 4, 5}) + Box("north", {6, 4.5, 0}, {6.3, 8, 5});
  Level(walls, "");
  EXPECT_EQ(FirstRefused(Report(), "passage")["reason"], "0.50 m wide; the body needs 0.66");
  // The same opening, in a thin wall at 45 degrees.
  Level(
      R"(bodies { name: "a" box { x: 10 y: 0.1 z: 5 } position { x: 2.2877 y: 0.2877 z: 2.5 } yaw_degrees: 45 }
           bodies { name: "b" box { x: 10 y: 0.1 z: 5 } position { x: 9.7123 y: 7.7123 z: 2.5 } yaw_degrees: 45 })",
      "");
  EXPECT_EQ(FirstRefused(Report(), "passage")["reason"], "0.50 m wide; the body needs 0.66");
  Level(Box("lintel", {6, 0, 1.6}, {6.3, 8, 5}), "");
  EXPECT_EQ(FirstRefused(Report(), "passage")["reason"], "1.60 m of headroom; the body needs 1.83");
  Level(Box("west", {0, 0, 0}, {5, 8, 4}) + Box("east", {6.2, 0, 0}, {12, 8, 4}), "");
  EXPECT_NEAR(FirstRefused(Report(), "passage").value("measured", 0.0), 1.2, 0.021);
}

TEST_F(Inspecting, BlamesWhatReallyStopsAWalkUpARamp) {
  const auto between = [&](double gradient, double step, const std::string& more = "") {
    // A floor to x = 4, a ramp to x = 6, and a landing.
    const double top = 2 * gradient + step;
    std::string obj;
    for (const auto& [x, z] : {std::pair(0, 0.0), {4, 0.0}, {6, 2 * gradient}, {6, top}, {12, top}})
      obj += std::format("v {0} 0 {1}\nv {0} 8 {1}\n", x, z);
    folder.Write("ramp.obj", obj + "f 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\nf 7 9 10 8\n" + more);
    Level(R"(ground: NONE meshes { name: "ramp" file: "ramp.obj" up: Z })",
          std::format(R"(agents {{ name: "a" start {{ x: 1 y: 4 }} goal {{ x: 9 y: 4 z: {} }} }})",
                      top));
    const std::string out = Inspect().out;
    return out.substr(out.find("Agents with a path"));
  };
  // The capsule needs 1.83 + 0.66 * (sqrt(1 + 0.7²) - 1) between the two slopes.
  EXPECT_THAT(between(0.7, 0, "v 4 0 1.9\nv 6 0 3.3\nv 6 8 3.3\nv 4 8 1.9\nf 11 12 13 14\n"),
              HasSubstr("1.90 m of headroom; the body needs 1.98"));
  EXPECT_THAT(between(0.4, 0.4), HasSubstr("0.40 m high"));
  EXPECT_THAT(between(0.4, 0.32), HasSubstr("1 of 1"));
  const std::string steep = between(1.04, 0);
  EXPECT_THAT(steep, HasSubstr("from region 2 to 1"));
  EXPECT_THAT(steep, HasSubstr("a slope of 46°"));
}

TEST_F(Inspecting, NamesALadderThatFacesIntoItsWallOrIsOutOfReach) {
  const std::string house = Box("house", {6, 0, 0}, {12, 8, 3});
  const std::string climber = ClimberWith("jumpSpeed", "6");
  Level(house + Ladder(-90), climber);
  EXPECT_EQ(FirstRefused(Report(), "anchor"), json::object());
  EXPECT_EQ(Report()["links"][0]["graph"], "ladder");

  Level(house + Ladder(90), climber);
  json refused = Report()["refused"][0];
  EXPECT_EQ(refused["code"], "faces_wall");
  EXPECT_EQ(refused["graph"], "ladder");
  EXPECT_THAT(Inspect().out, HasSubstr("the ladder faces into its wall"));

  // Its lowest rung is 0.9 m above its foot, and the climber is 1.8 m tall and jumps 0.75 m.
  Level(Box("house", {6, 0, 0}, {12, 8, 5}) + Ladder(-90, 2), climber);
  EXPECT_THAT(
      Report()["refused"].dump(),
      HasSubstr("no way to take hold: it is 2.90 m above the floor, and the climber reaches 2.55"));

  Level(house + Ladder(-90) + Box("sign", {5.4, 3, 2.9}, {6, 5, 3.2}), climber);
  refused = Report()["refused"][0];
  EXPECT_EQ(refused["blocker"], "sign") << refused["reason"];
}

TEST_F(Inspecting, ExplainSaysWhatLiesBetweenAStrandedAgentAndItsGoal) {
  const auto explained = [&](const std::string& goal, std::vector<std::string> options = {}) {
    const std::string trace = Path("run.trace");
    EXPECT_EQ(Foothold({"run", Path("level.txtpb"), "--set", "agents[0].goal={" + goal + "}",
                        "--trace", trace})
                  .status,
              0);
    options.insert(options.begin(), {"explain", trace, "--agent", "a"});
    return Foothold(options).out;
  };
  // A door in a wall shuts at tick 10. Beyond it are a dais, and a table on the dais.
  Level(Box("south", {4, 0, 0}, {4.3, 5, 4}) + Box("north", {4, 6.5, 0}, {4.3, 8, 4}) +
            Box("door", {4, 5, 0}, {4.3, 6.5, 4}, "absent: true") +
            Box("dais", {8, 0, 0}, {12, 8, 0.6}) + Box("table", {9, 0, 1.6}, {12, 2, 1.7}),
        R"(agents { name: "a" start { x: 1 y: 5.75 } goal { x: 6 y: 4 } }
           events { tick: 10 spawn: "door" })");
  EXPECT_THAT(explained("x: 6 y: 5.75", {"--tick", "5"}), testing::Not(HasSubstr("No path")));
  EXPECT_THAT(explained("x: 6 y: 5.75"), HasSubstr("'door' is in the way"));
  const json why = json::parse(explained("x: 10 y: 6 z: 0.6", {"--tick", "5", "--json"}));
  EXPECT_EQ(why["obstruction"]["between"][0]["reason"], "0.60 m high; a step is at most 0.35");
  EXPECT_THAT(explained("x: 10 y: 6 z: 0.6", {"--tick", "20"}), HasSubstr("2 refused places away"));
  EXPECT_THAT(explained("x: 10.5 y: 1 z: 0.6"), HasSubstr("It cannot stand at its goal: "));
}

}  // namespace
}  // namespace foothold::sim
