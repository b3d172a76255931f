#include <gmock/gmock.h>

#include "sim/engine/strategies.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

constexpr const char* kHorizon = FOOTHOLD_PLUGINS "horizon.so";

TEST(Plugin, IsKnownOnlyToTheCommandThatLoadsIt) {
  EXPECT_THAT(Foothold({"list", "--plugin", kHorizon}).out, HasSubstr(":metres=4"));
  EXPECT_THAT(Foothold({"--plugin", kHorizon, "list", "--plugin", kHorizon}).out,
              HasSubstr("horizon"));
  EXPECT_THAT(Foothold({"run", "door_closes", "--strategy", "horizon"}).err,
              HasSubstr("unknown strategy 'horizon'"));
}

TEST(Plugin, ItsRunsAreTracedSavedAndRepeated) {
  const ScratchFolder folder;
  const std::string trace = folder.path() / "door.trace";
  const std::string saved = folder.path() / "door.checkpoint";
  const Outcome run = Foothold({"run", "door_closes", "--plugin", kHorizon, "--strategy", "horizon",
                                "--json", "--trace", trace, "--save-at", "100", "--save", saved});
  EXPECT_THAT(run.out, HasSubstr("\"strategy\": \"horizon\""));
  EXPECT_EQ(Foothold({"run", "--resume", saved, "--plugin", kHorizon, "--json"}).out, run.out);
  EXPECT_EQ(Foothold({"replay", trace, "--plugin", kHorizon}).status, 0);
  EXPECT_THAT(Foothold({"replay", trace}).err, HasSubstr("unknown strategy 'horizon'"));
}

TEST(Plugin, ASweepDoesNotMixTheRowsOfTwoBuilds) {
  const ScratchFolder folder;
  const std::string plugin = folder.Write("my plugin.so", Contents(kHorizon));
  const std::string study = folder.Write(
      "study.txtpb", "strategies: ['none', 'horizon'] seeds: 1 scenarios { file: '" +
                         std::filesystem::absolute("scenarios/library/door_closes.txtpb").string() +
                         "' }");
  std::vector<std::string> sweep = {"sweep", study,   "--plugin",
                                    plugin,  "--out", folder.path() / "out"};
  std::vector<std::string> on_slurm = sweep;
  on_slurm.insert(on_slurm.end(), {"--slurm", "--dry-run"});
  EXPECT_THAT(Foothold(on_slurm).out, HasSubstr("--plugin '" + plugin + "'"));

  ASSERT_EQ(Foothold(sweep).status, 0);
  EXPECT_EQ(Foothold(sweep).status, 0);
  sweep[3] = folder.Write("rebuilt.so", Contents(kHorizon) + "other bytes");
  const Outcome mixed = Foothold(sweep);
  EXPECT_EQ(mixed.status, 3);
  EXPECT_THAT(mixed.err, HasSubstr("program"));
}

TEST(Plugin, WhatCannotBeUsedIsRefusedWithItsCause) {
  for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
           {"absent.so", "absent.so"},
           {"README.md", "README.md: cannot be loaded"},
           {FOOTHOLD_PLUGINS "outdated.so", "built against another version"},
           {FOOTHOLD_PLUGINS "usurper.so", "strategy 'oracle': another strategy has that name"}}) {
    const Outcome outcome = Foothold({"list", "--plugin", file});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(KnownStrategies().Find("harmless").ok());
}

TEST(ExternalStrategy, NeedsNamesThatCanBeWrittenAndDefaultsInRange) {
  const auto fault = [](const std::string& name, const std::vector<nav::Parameter>& parameters) {
    const auto guest = ExternalStrategy::Register(
        {.name = name, .parameters = parameters, .make = OwnStrategies().Find("none")->make}, {});
    return guest.ok() ? "" : guest.error().message;
  };
  const nav::Parameter size = {.name = "size", .value = 1, .max = 2};
  EXPECT_EQ(fault("mine_2", {size}), "");
  EXPECT_THAT(fault("a,b", {}), HasSubstr("letters, digits"));
  EXPECT_THAT(fault("mine", {size, size}), HasSubstr("twice"));
  EXPECT_THAT(fault("mine", {{.name = "size", .value = 1}}), HasSubstr("outside its range"));
}

}  // namespace
}  // namespace foothold::sim
