// Comparisons that a ranking by trips and false alarms gets wrong.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/sim/cli/program.h"
#include "tests/sim/engine/scoring/sweeping_strategy.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using nlohmann::json;

// Returns the `ranking` of summary.json.
json RankingOfComparison(std::vector<std::string> arguments) {
  const ScratchFolder folder;
  arguments.insert(arguments.begin(), "compare");
  arguments.insert(arguments.end(), {"--out", (folder.path() / "out").string()});
  const Outcome outcome = Foothold(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(Contents(folder.path() / "out/summary.json"))["ranking"];
}

TEST(RankingOfRealRuns, AStrategyThatCollidesIsLast) {
  const json ranking = RankingOfComparison({"tests/acceptance/ranking/forklifts.txtpb", "--set",
                                            "navigation.no_guard=true", "--seeds", "4"});
  EXPECT_EQ(ranking.back()["strategy"], "none");
  EXPECT_EQ(ranking.back()["rank"], ranking.size());
  EXPECT_GT(ranking.back()["metrics"]["collisions"]["mean"], 50);
}

TEST(RankingOfRealRuns, APluginThatSearchesOnEveryTickIsClearlyBehindAdaptive) {
  const auto guest = RegisterSweeper();
  const json ranking =
      RankingOfComparison({"warehouse", "--strategies", "sweeps:searches=1,adaptive"});
  EXPECT_EQ(ranking[0]["strategy"], "adaptive");
  EXPECT_EQ(ranking[1]["behind"][0]["cause"], "clearly_worse") << ranking;
}

TEST(RankingOfRealRuns, RivalsChangeNeitherAScoreNorAnOrder) {
  const auto ranked = [](const std::string& strategies) {
    std::vector<std::pair<std::string, double>> scores;
    for (const json& row : RankingOfComparison(
             {"warehouse", "--set", "max_ticks=900", "--seeds", "4", "--strategies", strategies})) {
      if (row["strategy"] == "corridor" || row["strategy"] == "centerline")
        scores.emplace_back(row["strategy"], row["score"]);
    }
    return scores;
  };
  const auto alone = ranked("centerline,corridor");
  EXPECT_EQ(alone.front().first, "corridor");
  EXPECT_EQ(ranked("adaptive,corridor,centerline"), alone);
}

TEST(RankingOfRealRuns, FinishingWithinTheWarmUpDoesNotPutAContenderLast) {
  const json ranking = RankingOfComparison({"door_closes", "--set", "warmup_ticks=750",
                                            "--strategies", "corridor,none", "--seeds", "2"});
  EXPECT_EQ(ranking[0]["strategy"], "corridor");
  EXPECT_TRUE(ranking[0]["score"].is_null());
  EXPECT_EQ(ranking[1]["rank"], 1) << "each made its one trip";
}

TEST(RankingOfRealRuns, OneTripEachTellsASlowerStrategyApart) {
  const json ranking =
      RankingOfComparison({"door_opens", "--strategies", "corridor,adaptive", "--seeds", "2"});
  EXPECT_EQ(ranking[0]["metrics"]["trips"]["mean"], ranking[1]["metrics"]["trips"]["mean"]);
  EXPECT_EQ(ranking[0]["strategy"], "adaptive");
  EXPECT_EQ(ranking[1]["rank"], 2);
  EXPECT_LT(ranking[1]["score"].get<double>(), 0.95 * ranking[0]["score"].get<double>());
}

}  // namespace
}  // namespace foothold::sim
