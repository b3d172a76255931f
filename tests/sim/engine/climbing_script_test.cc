// The runtime's interface as script steps.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <format>
#include <nlohmann/json.hpp>

#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kBlock =
    R"(bodies { name: "block" box { x: 3 y: 4 z: 1.4 } position { x: 2.5 z: 0.7 } })";
const std::string kParkourFile = R"(file: "tests/acceptance/parkour.json")";

// One agent, "a", at the origin.
std::string Scripted(const std::string& steps, const std::string& climbing = kParkourFile,
                     const std::string& world = kBlock) {
  return std::format(R"(max_ticks: 120 world {{ {} }} profiles {{ name: "p" climbing {{ {} }} }}
                        agents {{ name: "a" profile: "p" start {{ }} script {{ {} }} }})",
                     world, climbing, steps);
}

reports::AgentResult Played(const std::string& scenario) {
  const reports::RunResult run = RunText(scenario);
  EXPECT_EQ(Get(run, "collisions"), 0);
  return run.agents.at("a");
}

nlohmann::json Inspected(const reports::AgentResult& agent, const std::string& name) {
  return nlohmann::json::parse(agent.inspections.at(name));
}

// The quoted name of a file with the acceptance profile, or one part of it, after some changes.
std::string ChangedProfile(const ScratchFolder& folder,
                           const std::map<std::string, nlohmann::json>& changes,
                           const std::string& part = "") {
  nlohmann::json profile = nlohmann::json::parse(Contents("tests/acceptance/parkour.json"));
  for (const auto& [pointer, value] : changes)
    profile[nlohmann::json::json_pointer(pointer)] = value;
  return std::format("\"{}\"",
                     std::string(folder.Write("changed.json",
                                              profile[nlohmann::json::json_pointer(part)].dump())));
}

TEST(ClimbingScript, CancelsAndListsWhatWasRefused) {
  const reports::AgentResult agent = Played(Scripted(R"(
      steps { cancel: PLAYER_REQUEST } steps { tick: 1 begin: "vault" } steps { tick: 2 begin: "mantle" }
      steps { tick: 3 press: CLIMB_UP } steps { tick: 15 cancel: MOTION_BLOCKED }
      steps { tick: 60 walk { x: -1 } } steps { tick: 80 press: CLIMB } steps { tick: 100 release: true } steps { tick: 101 press: CLIMB })"));
  EXPECT_THAT(agent.refusals, ElementsAre("climbing.execution.none", "climbing.candidate.no_match",
                                          "climbing.execution.not_holding",
                                          "climbing.candidate.no_match", "climbing.runtime.stale"));
  EXPECT_THAT(agent.events, ElementsAre("started", "cancelled"));
  EXPECT_NEAR(agent.position.x, -0.99, 0.02) << "it walks on without its runtime";
}

TEST(ClimbingScript, ReloadsWithoutDisturbingTheRunningAction) {
  const ScratchFolder folder;
  const std::string action =
      ChangedProfile(folder, {{"/actions/1/landingForward", 1.5}}, "/actions/1");
  const std::string reload = "reload: " + action;
  const reports::AgentResult during = Played(Scripted(std::format(
      R"(steps {{ press: CLIMB }} steps {{ tick: 5 set_profile: "tests/acceptance/parkour.json" }}
      steps {{ tick: 6 {} }} steps {{ tick: 7 inspect: "i" }})",
      reload)));
  EXPECT_THAT(during.refusals, ElementsAre("climbing.execution.busy"));
  EXPECT_EQ(Inspected(during, "i")["generation"], 2);
  EXPECT_NEAR(during.position.x, 1.83, 1e-3);
  EXPECT_NEAR(Played(Scripted("steps { " + reload + " } steps { press: CLIMB }")).position.x, 2.83,
              1e-3);
}

TEST(ClimbingScript, LookAndModeChangeTheCost) {
  const reports::AgentResult agent = Played(Scripted(R"(
      steps { look { y: 1 } } steps { probe: "flow" } steps { mode: PRECISION } steps { probe: "precision" } steps { inspect: "off" })"));
  EXPECT_EQ(Inspected(agent, "flow")["candidates"][0]["cost"]["intent_mismatch"], 0);
  EXPECT_EQ(Inspected(agent, "precision")["candidates"][0]["cost"]["intent_mismatch"], 1'500'000);
  EXPECT_EQ(Inspected(agent, "flow")["verdicts"]["vault"], "out_of_height_range");
  EXPECT_FALSE(Inspected(agent, "off").contains("verdicts"));
  EXPECT_THAT(agent.actions, IsEmpty());
}

TEST(ClimbingScript, SuppliesStaminaConditionsAndClips) {
  const ScratchFolder folder;
  const std::string file =
      "file: " + ChangedProfile(folder, {{"/staminaPolicy", 1},
                                         {"/staminaAdapter", "arms"},
                                         {"/actions/1/staminaCost", 3},
                                         {"/actions/1/requiredConditionTags", {"dry"}},
                                         {"/actions/1/requiredNotifies", {"land"}}});
  const std::string steps =
      R"(steps { begin: "" } steps { tick: 1 cancel: PLAYER_REQUEST } steps { tick: 30 begin: "" } steps { tick: 70 begin: "" })";
  const std::string clip = R"( clips { action: "mantle" notifies { name: "land" time: 0.9 } })";
  const std::string dry = R"( conditions { approved: "dry" })";
  EXPECT_EQ(Played(Scripted(steps, file)).refusals.at(0), "climbing.animation.notify_missing");
  EXPECT_EQ(Played(Scripted(steps, file + clip)).refusals.at(0),
            "climbing.provider.conditions_missing");
  EXPECT_EQ(Played(Scripted(steps, file + clip + dry)).refusals.at(0),
            "climbing.provider.stamina_missing");
  const reports::AgentResult agent = Played(Scripted(
      steps, file + clip + dry + R"( stamina { id: "arms" capacity: 4 regain_per_second: 2 })"));
  EXPECT_THAT(agent.refusals, ElementsAre("climbing.stamina.insufficient"));
  EXPECT_THAT(agent.actions, ElementsAre("mantle", "mantle"));
}

TEST(ClimbingScript, AProfileFileSetsTheCapsuleAndItsFilter) {
  const ScratchFolder folder;
  const std::string walk = "steps { walk { x: 2 } }";
  EXPECT_NEAR(Played(Scripted(walk, "file: " + ChangedProfile(folder, {{"/capsuleRadius", 0.5}})))
                  .position.x,
              0.47, 1e-5);
  const std::string curtain =
      R"(bodies { name: "curtain" id: 7 box { x: 0.1 y: 4 z: 3 } position { x: 1 z: 1.5 } })";
  EXPECT_GT(
      Played(Scripted(walk, "file: " + ChangedProfile(folder, {{"/queryFilter/ignoredBodyId", 7}}),
                      curtain))
          .position.x,
      3);
}

TEST(ClimbingScript, ARestoreTakesTheClimberBack) {
  const reports::AgentResult agent = Played(Scripted(R"(
      steps { press: CLIMB } steps { tick: 20 snapshot: "s" } steps { tick: 20 inspect: "then" }
      steps { tick: 60 restore: "s" } steps { tick: 60 inspect: "now" })"));
  EXPECT_EQ(Inspected(agent, "now")["position"], Inspected(agent, "then")["position"]);
  EXPECT_THAT(agent.events, ElementsAre("started", "landed", "completed", "landed", "completed"));

  const std::string gone = Scripted(
      R"(steps { press: CLIMB } steps { tick: 20 snapshot: "s" } steps { tick: 60 restore: "s" })");
  EXPECT_THAT(
      Played(gone + R"(events { tick: 30 remove: "block" } events { tick: 55 spawn: "block" })")
          .refusals,
      ElementsAre("stale_handle"));
}

// Another process wrote the file, in a world with the block alone. Every later version must open
// it.
TEST(ClimbingScript, AStoredSnapshotGoesOnInARebuiltWorld) {
  const std::string more =
      R"(bodies { name: "first" sphere_radius: 1 position { y: 9 } })" + kBlock;
  const reports::AgentResult agent = Played(Scripted(
      R"(steps { restore_file: "tests/runtime/climbing/saving/version_4.json" })", "", more));
  EXPECT_THAT(agent.refusals, ElementsAre("climbing.execution.busy"))
      << "its buffered jump runs out";
  EXPECT_EQ(agent.terminal_code, "climbing.completed");
  EXPECT_NEAR(Distance(agent.position, {1.83, 0, 1.4}), 0, 1e-6);
}

TEST(ClimbingScript, OtherAgentsAreInTheWayButNotClimbed) {
  const std::string other = R"(agents { name: "b" start { x: 1.9 z: 1.4 } script { } })";
  EXPECT_THAT(Played(Scripted("steps { press: CLIMB }") + other).actions, IsEmpty());
  EXPECT_THAT(
      Played(Scripted("steps { press: CLIMB }") + other + "navigation { ghost_agents: true }")
          .actions,
      ElementsAre("mantle"));

  const std::string arriving =
      R"(agents { name: "b" start { x: 1.6 y: 1.5 z: 1.4 } script { steps { walk { y: -4 } } steps { tick: 21 walk { } } } })";
  EXPECT_EQ(Played(Scripted("steps { press: CLIMB }") + arriving).terminal_code,
            "climbing.warp.budget_exceeded");
  const reports::AgentResult walker =
      Played(Scripted("steps { walk { x: 2 } } steps { press: CLIMB }", "", "") +
             R"(agents { name: "b" start { x: 1 } script { } })");
  EXPECT_NEAR(walker.position.x, 0.398, 1e-3);
}

TEST(ClimbingScript, ANewProfileEndsTheActionAndStaysCompact) {
  const std::string change =
      R"(profiles { name: "q" climbing { } } events { tick: 30 set_profile { agent: "a" profile: "q" } })";
  EXPECT_THAT(Played(Scripted("steps { press: CLIMB }") + change).events,
              ElementsAre("started", "cancelled"));
  const std::string roof =
      R"(bodies { name: "roof" box { x: 20 y: 20 z: 3 } position { x: 11 z: 2.8 } })";
  const reports::AgentResult crawler = Played(
      Scripted(
          R"(steps { walk { x: 3 } } steps { tick: 8 press: CROUCH } steps { tick: 119 inspect: "i" })",
          "", roof) +
      change);
  EXPECT_GT(crawler.position.x, 5);
  EXPECT_EQ(Inspected(crawler, "i")["compact"], true);
}

TEST(ClimbingScript, WhatItNamesMustExist) {
  const std::string graph =
      R"(bodies { name: "wall" box { x: 4 y: 1 z: 3 } position { y: 5 } } anchor_graphs { name: "g" body: "wall" file: "tests/acceptance/ledge.json" })";
  const auto refusal = [&](const std::string& steps, const std::string& climbing = "") {
    return Refusal(Scripted(steps, climbing, graph));
  };
  EXPECT_THAT(refusal(R"(steps { begin: "mantel" })"),
              HasSubstr("steps[0].begin: unknown action 'mantel'; did you mean 'mantle'?"));
  EXPECT_THAT(refusal(R"(steps { anchor { graph: "g" node: "frist" } })"),
              HasSubstr("did you mean 'first'?"));
  EXPECT_THAT(refusal(R"(steps { restore: "s" })"), HasSubstr("unknown snapshot 's'"));
  EXPECT_THAT(refusal(R"(steps { probe: "x" } steps { inspect: "x" })"),
              HasSubstr("'x' is used twice"));
  EXPECT_THAT(refusal(R"(steps { reload: "tests/acceptance/ledge.json" })"),
              HasSubstr("ledge.json"));
  EXPECT_THAT(refusal("", R"(clips { action: "vault" root { time: 0.5 } root { time: 0.5 } })"),
              HasSubstr("root[1].time: must be later"));
  EXPECT_THAT(Refusal(R"(agents { name: "a" script { steps { cancel: PLAYER_REQUEST } } })"),
              HasSubstr("needs an agent whose profile has `climbing`"));
  EXPECT_THAT(
      Played(R"(max_ticks: 5 agents { name: "a" script { steps { press: CLIMB } } })").refusals,
      ElementsAre("climbing.profile.missing"));
}

TEST(ClimbingScript, SavingTheRunInMidClimbChangesNothing) {
  for (const char* name :
       {"parkour_course", "animated_vault", "graph_reloaded", "awkward_ledges"}) {
    ExpectSavingChangesNothing(
        *scenarios::LoadScenario(std::format("scenarios/library/{}.txtpb", name)), 13);
  }
}

// The situations must come out right for other bodies too, though the figures then differ.
TEST(BodySituations, NobodyEndsInsideAnythingWhateverTheSizeAndTheTickRate) {
  for (const char* name :
       {"corners_and_gaps", "seams_and_edges", "lifts_and_pushers", "awkward_ledges"}) {
    for (const char* change : {"profiles[0].radius=0.15", "profiles[0].skin=0",
                               "profiles[0].height=1.2", "tick_rate_hz=20", "tick_rate_hz=240"}) {
      const std::vector<std::string> overrides = {change};
      const scenarios::Scenario scenario =
          *scenarios::LoadScenario(std::format("scenarios/library/{}.txtpb", name), overrides);
      EXPECT_EQ(Get(Finish(*Start(scenario)), "collisions"), 0) << name << " " << change;
    }
  }
}

}  // namespace
}  // namespace foothold::sim
