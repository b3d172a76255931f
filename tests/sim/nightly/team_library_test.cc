// A level team's nights: its own library, edited from day to day.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/regress/fields.h"
#include "reports/regress/night_folder.h"
#include "scenarios/schema/scenario.pb.h"
#include "sim/nightly/library.h"
#include "tests/sim/cli/program.h"
#include "tests/support/browser/browser.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using reports::Json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kLampPost =
    R"(world { bodies { name: "lamp" cylinder { radius: 0.1 height: 3 } position { x: 0.5 y: 5.5 z: 1.5 } })";

class TeamLibraryTest : public testing::Test {
 protected:
  // `release_0.1` has what that release made of these levels.
  TeamLibraryTest() {
    fs::copy("tests/sim/nightly/team", scratch_.path(), fs::copy_options::recursive);
  }

  std::string At(const std::string& name) const { return scratch_.path() / name; }
  void Edit(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = Contents(At(file));
    ASSERT_EQ(absl::StrReplaceAll({{from, to}}, &text), 1) << from;
    scratch_.Write(file, text);
  }
  void KeepOnly(const std::string& level) const {
    for (const char* name : {"market", "pier", "yard"})
      if (name != level) fs::remove(At("levels/") + name + ".txtpb");
  }
  Outcome Night(std::vector<std::string> words = {},
                const std::string& baseline = "baseline") const {
    words.insert(words.begin(), {"nightly", "--library", At("levels"), "--out", At("night"),
                                 "--baseline", At(baseline), "--repeats=0"});
    return Foothold(words);
  }
  Outcome Accept(const std::string& results = "night") const {
    return Foothold({"accept", At(results), "--baseline", At("baseline")});
  }
  void Establish(const std::vector<std::string>& words = {}) const {
    EXPECT_EQ(Night(words).status, 3);
    EXPECT_EQ(Accept().status, 0);
  }
  Json Findings(const std::string& verdict) const {
    return Json::parse(Contents(At("night/verdict.json")))["verdicts"][verdict]["findings"];
  }
  // The command must succeed, and give the hash that the finding shows.
  static void ExpectCommandRepeats(const Json& finding) {
    const std::vector<std::string> words =
        absl::StrSplit(finding["command"].get<std::string>(), ' ');
    const Outcome run = Foothold({words.begin() + 1, words.end()});
    EXPECT_EQ(run.status, 0) << finding["command"] << run.err;
    EXPECT_EQ(Json::parse(run.out)["state_hash"], finding["values"].back()["now"]);
  }

  ScratchFolder scratch_;
};

TEST_F(TeamLibraryTest, EveryScenarioIsFoundAndNothingElse) {
  scratch_.Write("levels/docks/north/yard.JSON", R"({"maxTicks": 1})");
  scratch_.Write("levels/docks/manifest.json", R"({"name": "assets", "files": []})");
  scratch_.Write("levels/docks/cut.json", R"({"name": )");
  scratch_.Write("levels/sizes.txtpb", R"(scenarios { file: "market.txtpb" } seeds: 2)");
  scratch_.Write("levels/.git/stash.txtpb", "max_ticks: 1");
  scratch_.Write("shared/arena.txtpb", "max_ticks: 1");
  fs::create_directory_symlink(At("shared"), At("levels/linked"));
  fs::create_directory_symlink(At("levels"), At("levels/docks/loop"));
  fs::copy(At("release_0.1"), At("levels/results"), fs::copy_options::recursive);
  scratch_.Write("levels/results/compare/quay.txtpb", "max_ticks: 1");
  scratch_.Write("levels/results/night/soak/seed_1/scenario.txtpb", "max_ticks: 1");
  scratch_.Write("levels/tsconfig.json", "{ // A comment.\n\"compilerOptions\": {} }");
  const Library library = *FindLibrary(At("levels"));
  std::vector<std::string> names;
  names.reserve(library.scenarios.size());
  for (const Library::Entry& entry : library.scenarios) names.push_back(entry.name);
  EXPECT_THAT(names, ElementsAre("docks/cut", "docks/north/yard", "linked/arena", "market", "pier",
                                 "results/compare/quay", "yard"));
  EXPECT_THAT(
      library.not_scenarios,
      ElementsAre("climbing/climber.json (a climbing document)",
                  "climbing/ladder.json (a climbing document)", HasSubstr("docks/manifest.json"),
                  "sizes.txtpb (a study)", HasSubstr("tsconfig.json")));
  EXPECT_FALSE(library.is_own);
  EXPECT_TRUE(FindLibrary("scenarios/library/")->is_own);
  scratch_.Write("levels/yard.pbtxt", "max_ticks: 1");
  EXPECT_THAT(FindLibrary(At("levels")).error().message, HasSubstr("needs another name"));
}

TEST_F(TeamLibraryTest, OnlyTheTeamsScenariosDecideItsColour) {
  KeepOnly("market");
  fs::rename(At("levels/market.txtpb"), At("levels/warehouse.txtpb"));
  Establish({"--seeds=1"});
  EXPECT_EQ(reports::regress::ReadNight(At("night"))->cases.size(), 1);
  EXPECT_EQ(Night({"--seeds=1"}).status, 0);
  scratch_.Write("levels/docks/empty.txtpb", R"(max_ticks: 1 expect { value: "ticks" min: 2 })");
  EXPECT_EQ(Night({"--seeds=1"}).status, 1);
  EXPECT_EQ(Findings("invariants")[0]["subject"], "library scenario docks/empty");
  EXPECT_EQ(Findings("invariants")[0]["code"], "expectation.below_min");
}

TEST_F(TeamLibraryTest, ALampPostIsNamedAndPassesButABrokenLadderFails) {
  KeepOnly("yard");
  // With the default jump, the guard needs no ladder.
  Edit("levels/yard.txtpb", "climbing {}",
       R"(climbing { document { key: "jumpSpeed" value: "6.5" } })");
  Establish({"--seeds=1"});
  Edit("levels/yard.txtpb", "world {", kLampPost);
  const Outcome lamp = Night({"--seeds=1"});
  EXPECT_EQ(lamp.status, 0) << lamp.out;
  EXPECT_THAT(lamp.out, HasSubstr("yard.txtpb: world.bodies[lamp] added"));
  EXPECT_EQ(Findings("behaviour")[0]["values"].back()["name"], "state_hash");

  Edit("levels/climbing/ladder.json", R"("rungCount": 8)", R"("rungCount": 3)");
  const Outcome ladder = Night({"--seeds=1"});
  EXPECT_EQ(ladder.status, 1);
  EXPECT_THAT(ladder.out, AllOf(HasSubstr("guard no longer arrives"),
                                HasSubstr("ladder.json: ladders[ladder].rungCount 8 → 3")));
  EXPECT_EQ(Findings("behaviour")[0]["code"], "outcome.fewer_arrivals");
  ExpectCommandRepeats(Findings("behaviour")[0]);
}

TEST_F(TeamLibraryTest, ACrowdDrawnAnewIsNoiseButASlowerCrowdFails) {
  KeepOnly("market");
  Edit("levels/market.txtpb", "max_ticks", R"(expect { value: "seed" equals: "0" } max_ticks)");
  Establish();
  Edit("levels/market.txtpb", "world {", kLampPost);
  EXPECT_EQ(Night().status, 0);
  EXPECT_THAT(Findings("behaviour")[0]["detail"].get<std::string>(),
              HasSubstr("mean_ticks_to_arrive"));
  EXPECT_EQ(Accept().status, 0);
  Edit("levels/market.txtpb", "count: 3 }",
       R"(count: 3 profile: "slow" } profiles { name: "slow" speed: 1.6 })");
  EXPECT_EQ(Night().status, 1);
  EXPECT_EQ(Findings("behaviour")[0]["code"], "outcome.longer_trips");
  ExpectCommandRepeats(Findings("behaviour")[0]);
  EXPECT_EQ(Night({"--judge-only", "--trip-tolerance=30"}).status, 0);
}

TEST_F(TeamLibraryTest, ACrowdThatIsCutOffFromARoomFails) {
  KeepOnly("");
  scratch_.Write("levels/rooms.txtpb", R"(max_ticks: 99 tick_rate_hz: 10 crowds { count: 2 }
    world { grid { rows: "....#..." rows: "........" rows: "....#..." } }
    navigation { ghost_agents: true })");
  Establish({"--seeds=2"});
  Edit("levels/rooms.txtpb", "........", "....#...");
  EXPECT_EQ(Night({"--seeds=2"}).status, 1);
  EXPECT_EQ(Findings("behaviour")[0]["code"], "outcome.smaller_region");
  EXPECT_THAT(Findings("behaviour")[0]["detail"].get<std::string>(), HasSubstr("22 → 12 m²"));
}

TEST_F(TeamLibraryTest, NamedAgentsTripsAreComparedOneByOne) {
  KeepOnly("");
  scratch_.Write("levels/hall.txtpb", R"(max_ticks: 200 tick_rate_hz: 10
    world { grid { open { columns: 30 rows: 9 } } } navigation { ghost_agents: true }
    agents { name: "ann" start { x: 1.5 y: 1.5 } goal { x: 5.5 y: 1.5 } } # More.)");
  Establish({"--seeds=1"});
  const Json run = Json::parse(Contents(At("night/night.json")))["cases"][0];
  EXPECT_EQ(run["details"][0]["named_trip_ticks"]["ann"], run["metrics"]["mean_ticks_to_arrive"]);
  Edit("levels/hall.txtpb", "# More.",
       R"(agents { name: "bob" start { x: 1.5 y: 7.5 } goal { x: 28.5 y: 7.5 } })");
  EXPECT_EQ(Night({"--seeds=1"}).status, 0);
  EXPECT_EQ(Accept().status, 0);
  // Bob gains more than Ann loses, so the mean of the two falls.
  Edit("levels/hall.txtpb", "x: 28.5", "x: 9.5");
  Edit("levels/hall.txtpb", "world {", R"(world {
    bodies { name: "fence" box { x: 0.2 y: 5 z: 2 } position { x: 3.5 y: 2.5 z: 1 } })");
  const Outcome detour = Night({"--seeds=1"});
  EXPECT_EQ(detour.status, 1);
  EXPECT_THAT(detour.out, HasSubstr("trips over 5% longer (ticks of ann"));
}

TEST_F(TeamLibraryTest, AClimbThatIsCancelledOrUnfinishedFails) {
  KeepOnly("pier");
  Establish({"--seeds=1"});
  const std::string pier = Contents(At("levels/pier.txtpb"));
  for (const char* edit :
       {R"(max_ticks: 90 events { tick: 20 remove: "crate" })", "max_ticks: 20"}) {
    scratch_.Write("levels/pier.txtpb", absl::StrReplaceAll(pier, {{"max_ticks: 90", edit}}));
    EXPECT_EQ(Night({"--seeds=1"}).status, 1) << edit;
    EXPECT_EQ(Findings("behaviour")[0]["code"], "outcome.lost_climb");
  }
  EXPECT_EQ(Night({"--seeds=1"}, "release_0.1/night").status, 3);
  EXPECT_EQ(Findings("behaviour")[0]["code"], "outcome.not_comparable");
}

TEST_F(TeamLibraryTest, ErrorsInTheReportsHaveNoAbsoluteNames) {
  KeepOnly("");
  scratch_.Write("levels/typo.txtpb", "max_tocks: 1");
  const fs::path usual = fs::current_path();
  fs::current_path(scratch_.path());
  const Outcome night = Night({"--seeds=1", "--compare", At("levels/typo.txtpb")});
  fs::current_path(usual);
  EXPECT_THAT(night.out, HasSubstr("levels/typo.txtpb:1"));
  for (const std::string name :
       {"report.html", "report.md", "verdict.json", "junit.xml", "night.json"})
    EXPECT_THAT(Contents(At("night/" + name)), Not(HasSubstr(scratch_.path().string()))) << name;
}

TEST_F(TeamLibraryTest, AnEditThatCannotChangeARunExcusesNoHash) {
  KeepOnly("pier");
  Establish({"--seeds=1"});
  Edit("levels/pier.txtpb", "A player", "Somebody");
  Edit("levels/pier.txtpb", "max_ticks: 90", "max_ticks: 90 tick_rate_hz: 60  # The default.");
  Edit("levels/climbing/climber.json", R"("skin": 0.03)", R"("skin":    0.030)");
  EXPECT_EQ(Night({"--seeds=1"}).status, 0);
  Json baseline = Json::parse(Contents(At("baseline/night.json")));
  baseline["cases"][0]["state_hash"] = "0123456789abcdef";
  scratch_.Write("baseline/night.json", baseline.dump());
  EXPECT_EQ(Night({"--judge-only"}).status, 1);
  EXPECT_EQ(Findings("behaviour")[0]["code"], "behaviour.changed");
}

TEST_F(TeamLibraryTest, AComparisonSeesAnEditOfAFileThatItsModelIncludes) {
  scratch_.Write("model/main.xml", R"(<mujoco><include file="walls.xml"/></mujoco>)");
  scratch_.Write("model/walls.xml",
                 "<mujoco><worldbody>\n<geom type='box' size='.2 .2 1' pos='2 3 1'/>\n"
                 "</worldbody></mujoco>");
  const std::string file = scratch_.Write("hall.txtpb", R"(
    max_ticks: 60 tick_rate_hz: 10 world { mjcf_file: "model/main.xml" }
    agents { name: "a" start {} goal { x: 4 } } expect { value: "seed" equals: "9" })");
  const auto compare = [&](const char* out) {
    return Foothold({"compare", file, "--strategies=corridor", "--seeds=1", "--out", At(out)});
  };
  ASSERT_EQ(compare("before").status, 0);
  Edit("model/walls.xml", "size='.2 .2 1' pos='2 3 1'", "size='.2 1 1' pos='2 0 1'");
  ASSERT_EQ(compare("after").status, 0);
  EXPECT_EQ(Foothold({"regress", At("before"), At("after"), "--out", At("night")}).status, 1);
  const Json finding = Findings("behaviour")[0];
  EXPECT_EQ(finding["code"], "outcome.longer_trips");
  EXPECT_EQ(finding["edits"][0]["file"], At("model/walls.xml"));
  EXPECT_EQ(finding["edits"][0]["field"], "line 2");
  ExpectCommandRepeats(finding);
}

TEST_F(TeamLibraryTest, ALowerMaxHeightNamesTheLostActionAndTheEditOnThePage) {
  KeepOnly("pier");
  Establish({"--seeds=1"});
  Edit("levels/climbing/climber.json", R"("maxHeight": 1.8)", R"("maxHeight": 1.4)");
  Edit("levels/pier.txtpb", "A player", "<img src=x>");
  const Outcome night = Night({"--seeds=1"});
  EXPECT_EQ(night.status, 1);
  EXPECT_THAT(night.out, AllOf(HasSubstr("lost the action mantle"),
                               HasSubstr("climber.json: actions[mantle].maxHeight 1.8 → 1.4")));

  SKIP_WITHOUT_CHROMIUM();
  Browser browser;
  browser.Open(At("night/report.html"), kPhone);
  const auto row = [&](const std::string& table) {
    return browser.Evaluate("[...document.querySelector('." + table +
                            " tbody tr').cells].slice(-4).map(c => c.innerText).join('|')");
  };
  EXPECT_EQ(row("edits"),
            At("levels/climbing/climber.json") + "|actions[mantle].maxHeight|1.8|1.4");
  EXPECT_EQ(row("values"), "actions_completed|1|0|-100%");
  EXPECT_EQ(browser.Evaluate("document.body.innerText.includes('<img src=x>')"), true);
  EXPECT_EQ(browser.Evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
  EXPECT_EQ(browser.Evaluate("[...document.querySelectorAll('.finding td')].every(cell => "
                             "cell.getBoundingClientRect().right <= innerWidth)"),
            true);
  EXPECT_THAT(browser.Problems(), IsEmpty());
}

TEST_F(TeamLibraryTest, WhatTheLastReleaseStoredIsStillABaseline) {
  const Outcome same = Night({"--seeds=2"}, "release_0.1/night");
  // The guard now jumps to the roof, which in that release it reached by the ladder. The other
  // levels run as they did.
  EXPECT_EQ(same.status, 1) << same.out;
  for (const char* verdict : {"behaviour", "work"}) {
    ASSERT_EQ(Findings(verdict).size(), 1) << same.out;
    EXPECT_EQ(Findings(verdict)[0]["subject"], "library scenario yard");
  }
  EXPECT_THAT(same.out, HasSubstr("mean_ticks_to_arrive 319 → 222"));
  EXPECT_THAT(same.out, HasSubstr("actions_begun"));
  EXPECT_THAT(same.out, HasSubstr("hashes not compared"));
  Edit("levels/yard.txtpb", "world {", kLampPost);
  EXPECT_EQ(Night({"--seeds=2"}, "release_0.1/night").status, 0);
  EXPECT_EQ(Findings("behaviour")[0]["edits"][0]["file"], At("levels/yard.txtpb"));
  Edit("levels/climbing/climber.json", R"("maxHeight": 1.8)", R"("maxHeight": 1.4)");
  EXPECT_THAT(Night({"--seeds=2"}, "release_0.1/night").out,
              AllOf(HasSubstr("Red"), HasSubstr("does not record the files")));

  ASSERT_EQ(Foothold({"compare", At("levels/market.txtpb"), "--strategies=corridor", "--seeds=2",
                      "--out", At("now")})
                .status,
            0);
  const Outcome compared = Foothold({"regress", At("release_0.1/compare"), At("now")});
  EXPECT_EQ(compared.status, 0) << compared.out;
  EXPECT_THAT(compared.out, Not(HasSubstr("edit")));
}

TEST_F(TeamLibraryTest, ANightOrABaselineOfOtherRunsIsMovedAside) {
  KeepOnly("market");
  const std::vector<std::string> compared = {"--seeds=1", "--compare", At("levels/market.txtpb"),
                                             "--compare-seeds=1"};
  Establish(compared);
  EXPECT_THAT(Night(compared).err, Not(HasSubstr("moved")));
  EXPECT_THAT(Accept().err, IsEmpty());
  EXPECT_FALSE(fs::exists(At("night/comparisons/market/earlier-1")));
  const std::string night = Contents(At("night/night.json"));
  const std::string rows = Contents(At("night/comparisons/market/runs.csv"));
  const std::string baseline = Contents(At("baseline/night.json"));
  scratch_.Write("night/notes.txt", "mine");

  EXPECT_THAT(Night({"--seeds=1"}).err, HasSubstr("moved to " + At("night/earlier-1")));
  EXPECT_EQ(Contents(At("night/earlier-1/night.json")), night);
  EXPECT_EQ(Contents(At("night/earlier-1/comparisons/market/runs.csv")), rows);
  EXPECT_EQ(Contents(At("night/notes.txt")), "mine");
  EXPECT_EQ(reports::regress::ReadHistory(At("night"))->size(), 3);
  EXPECT_THAT(Accept().err, HasSubstr("moved to " + At("baseline.earlier-1")));
  EXPECT_EQ(Contents(At("baseline.earlier-1/night.json")), baseline);
  EXPECT_EQ(Foothold({"regress", At("baseline.earlier-1"), At("night/earlier-1")}).status, 0);
}

TEST_F(TeamLibraryTest, FewerSeedsReplaceNeitherTheNightNorTheBaseline) {
  KeepOnly("pier");
  Establish({"--seeds=2"});
  EXPECT_THAT(Night({"--seeds=1"}).err, HasSubstr("moved to " + At("night/earlier-1")));
  EXPECT_THAT(Accept().err, HasSubstr("moved to " + At("baseline.earlier-1")));
  EXPECT_THAT(Night({"--seeds=2"}).err, Not(HasSubstr("moved")));
  EXPECT_THAT(Accept().err, IsEmpty());
}

TEST_F(TeamLibraryTest, AcceptKeepsAnotherFilesRunsAndTheUsersColumns) {
  const auto compare = [&](const std::string& text, const char* out) {
    const std::string file = scratch_.Write("level.txtpb", text);
    return Foothold({"compare", file, "--strategies=corridor", "--seeds=1", "--out", At(out)});
  };
  const auto add_column = [&](const std::string& file, const std::string& heading) {
    const std::vector<std::string> lines = absl::StrSplit(Contents(At(file)), '\n');
    scratch_.Write(file, lines[0] + ',' + heading + '\n' + lines[1] + ",x\n");
  };
  ASSERT_EQ(compare("max_ticks: 1", "a").status, 0);
  ASSERT_EQ(compare("max_ticks: 2", "b").status, 0);
  ASSERT_EQ(Accept("a").status, 0);
  EXPECT_THAT(Accept("b").err, HasSubstr("moved to " + At("baseline.earlier-1")));
  add_column("baseline/runs.csv", "checked_by");
  add_column("b/runs.csv", "remark");
  const std::string rows = Contents(At("baseline/runs.csv"));
  EXPECT_THAT(Accept("b").err, HasSubstr("moved to " + At("baseline.earlier-2")));
  EXPECT_EQ(Contents(At("baseline.earlier-2/runs.csv")), rows);
  EXPECT_EQ(Contents(At("baseline/runs.csv")), Contents(At("b/runs.csv")));
  EXPECT_THAT(Accept("b").err, IsEmpty());
}

TEST_F(TeamLibraryTest, AcceptOnAFullDiskIsIncompleteAndKeepsTheBaseline) {
  ASSERT_EQ(Accept("release_0.1/compare").status, 0);
  const std::string manifest = Contents(At("baseline/manifest.json"));
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Outcome full = Accept("release_0.1/night");
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_EQ(full.status, 3) << full.err;
  EXPECT_EQ(Contents(At("baseline/manifest.json")), manifest);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 3);
}

// A list must have the same paths with one item as with two, or adding the second would be misread.
TEST(ScenarioFieldsTest, EveryListOfTheSchemaIsKnownAsOne) {
  std::vector<const google::protobuf::Descriptor*> open = {v1::Scenario::descriptor()};
  for (size_t next = 0; next < open.size(); ++next) {
    for (int i = 0; i < open[next]->field_count(); ++i) {
      const google::protobuf::FieldDescriptor& field = *open[next]->field(i);
      const std::string name(field.name());
      const bool is_text = field.type() == google::protobuf::FieldDescriptor::TYPE_STRING;
      EXPECT_EQ(reports::regress::FieldsOfScenario(name + (is_text ? ": \"a\"" : ": 1"))
                    .contains(name + "[0]"),
                field.is_repeated())
          << field.full_name() << ": see kScenarioLists";
      if (field.message_type() != nullptr) open.push_back(field.message_type());
    }
  }
}

}  // namespace
}  // namespace foothold::sim
