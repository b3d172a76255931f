#include "sim/soak/soak.h"

#include <gmock/gmock.h>

#include <set>

#include "reports/format/json.h"
#include "sim/audit/findings.h"
#include "tests/sim/cli/program.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

TEST(Soak, DoesNotDependOnJobsAndShardsPartitionTheSeeds) {
  const ScratchFolder folder;
  const SoakOptions options = {.first_seed = 11, .seeds = 7, .out = folder.path()};
  const SoakReport whole = *Soak(options);
  EXPECT_EQ(whole.seeds, 7);
  EXPECT_EQ(whole.last_seed, 17);
  EXPECT_THAT(whole.failures, testing::IsEmpty());

  SoakOptions other = options;
  other.jobs = 3;
  EXPECT_EQ(SoakJson(*Soak(other)), SoakJson(whole));

  SoakReport sum;
  for (other.shards = 3; other.shard < 3; ++other.shard) {
    const SoakReport part = *Soak(other);
    EXPECT_EQ(part.first_seed, 11 + other.shard);
    sum.seeds += part.seeds;
    sum.digest += part.digest;
    for (const auto& [name, tally] : part.situations) sum.situations[name].seeds += tally.seeds;
  }
  EXPECT_EQ(sum.seeds, whole.seeds);
  EXPECT_EQ(sum.digest, whole.digest);
  for (const auto& [name, tally] : whole.situations)
    EXPECT_EQ(sum.situations[name].seeds, tally.seeds) << name;
}

TEST(Soak, EachSeedHasItsOwnFeaturesAndAllAreUsed) {
  std::set<std::vector<std::string>> subsets;
  std::set<std::string> used;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const GeneratedScenario generated = Generate(seed, 0);
    subsets.insert(generated.features);
    used.insert(generated.features.begin(), generated.features.end());
  }
  EXPECT_GT(subsets.size(), 95);
  EXPECT_THAT(used, testing::UnorderedElementsAreArray(FeatureNames()));
}

TEST(Soak, AWrittenScenarioRunsToTheSameHash) {
  const ScratchFolder folder;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const SeedRun run = RunSeed(seed);
    const std::string file = *Write(run.generated, FolderOfSeed(folder.path(), seed));
    const Outcome outcome =
        Foothold({"run", file, "--json", "--set", std::format("max_ticks={}", run.trial.ticks)});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(std::format("{:016x}", run.trial.hash)));
  }
}

// With seed 2 the agent is given less time than its search takes.
GeneratedScenario ImpatientAtTwo(uint64_t seed, int attempt) {
  GeneratedScenario generated = {ScenarioOf(R"(world { grid { open { columns: 6 rows: 3 } } }
                                     agents { name: "a" start { x: 0.5 y: 1.5 } goal { x: 5.5 y: 1.5 } }
                                     navigation { min_latency_ticks: 9 } audit {})")
                                     .spec};
  if (attempt == 0) generated.spec.mutable_agents(0)->mutable_goal()->set_x(9);
  if (seed == 2) generated.spec.mutable_audit()->set_patience_ticks(5);
  return generated;
}

TEST(Soak, AFailureComesWithTheCommandThatRepeatsIt) {
  const ScratchFolder folder;
  const SoakReport report =
      *Soak({.seeds = 4, .out = folder.path() / "it's here", .generate = ImpatientAtTwo});
  ASSERT_EQ(report.failures.size(), 1);
  const auto& [seed, failure, file] = report.failures[0];
  EXPECT_EQ(seed, 2);
  EXPECT_EQ(failure.kind, "all_arrive");
  EXPECT_THAT(SoakText(report), HasSubstr("  foothold run '" + folder.path().string() +
                                          "/it'\\''s here/seed_2/scenario.txtpb'\n"));
  const std::string trace = folder.path() / "trace";
  for (const Outcome& outcome :
       {Foothold({"run", file}), Foothold({"run", file, "--trace", trace})}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(failure.message));
  }
  EXPECT_EQ(Foothold({"replay", trace}).status, 0);

  const reports::Json json = reports::Json::parse(SoakJson(report));
  EXPECT_EQ(json["failures"][0]["seed"], "2");
  EXPECT_EQ(json["situations"]["calm.reached"]["seeds"], 3);
  EXPECT_EQ(json["never_reached"].size(), Catalogue().size() - 1);
}

TEST(Soak, SaysHowManySeedsNeverCameToRest) {
  const auto short_at_four = [](uint64_t seed, int attempt) {
    GeneratedScenario generated = ImpatientAtTwo(seed, attempt);
    if (seed == 4) generated.spec.set_max_ticks(5);
    return generated;
  };
  EXPECT_THAT(SoakText(*Soak({.first_seed = 3, .seeds = 3, .generate = short_at_four})),
              HasSubstr("\n1 seed ran out of time before all was calm.\n"));
}

TEST(Soak, StopsWhenTimeRunsOut) {
  int asked = 0;
  const SoakReport report = *Soak({.first_seed = 3,
                                   .seeds = 100,
                                   .out_of_time = [&] { return ++asked > 2; },
                                   .generate = ImpatientAtTwo});
  EXPECT_EQ(report.seeds, 2);
  EXPECT_EQ(report.last_seed, 4);
}

TEST(SoakCommand, WritesItsReportAndRefusesBadOptions) {
  const ScratchFolder folder;
  const Outcome outcome = Foothold(
      {"soak", "--seeds", "2", "--seed", "16", "--shard", "1/2", "--json", "--out", folder.path()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(reports::Json::parse(outcome.out)["first_seed"], "17");
  EXPECT_EQ(Contents(folder.path() / "soak_1_of_2.json"), outcome.out);
  for (const std::vector<std::string>& bad : std::vector<std::vector<std::string>>{
           {"soak", "--shard", "2/2"},
           {"soak", "--shard", "1"},
           {"soak", "--seeds", "0"},
           {"soak", "--minutes", "nan"},
           {"soak", "--seed", "18446744073709551615", "--seeds", "2"},
           {"soak", "--out", folder.Write("file", "x")},
           {"shrink"}}) {
    EXPECT_EQ(Foothold(bad).status, 2) << bad.back();
  }
}

TEST(Soak, ACrowdWithNowhereToGoIsRefused) {
  EXPECT_THAT(Refusal(R"(world { grid { rows: "#.#" } } crowds { count: 1 on_arrival: NEW_GOAL })"),
              HasSubstr("1 agents do not fit"));
}

// Each of these is what a soak once found, shrunk.
TEST(Soak, PastFindingsStayMended) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/sim/soak/findings")) {
    if (entry.path().extension() != ".txtpb") continue;
    const Outcome outcome = Foothold({"run", entry.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    // The audit alone would pass an agent that is excused where it should arrive.
    const std::string text = Contents(entry.path());
    EXPECT_THAT(text, HasSubstr("\naudit {")) << entry.path();
    if (text.find("\nagents {") != std::string::npos ||
        text.find("\ncrowds {") != std::string::npos)
      EXPECT_THAT(text, HasSubstr("\nexpect {")) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace foothold::sim
