// Traces and checkpoints of a contender.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/sim/replay/workspace.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;
using ContenderTrace = Workspace;

TEST_F(ContenderTrace, HoldsItsClimbingProfileAndTheTasksMap) {
  folder.Write("agile.json", Fine("list climbing"));
  folder.Write("s.txtpb", R"(max_ticks: 90 tick_rate_hz: 30
      world { grid { open { columns: 24 rows: 12 } cell_size: 0.5 }
              bodies { name: "deck" box { x: 3 y: 3 z: 1.2 } position { x: 6 y: 3 z: 0.6 } } }
      profiles { name: "p" max_drop: 2 climbing {} }
      crowds { count: 4 profile: "p" on_arrival: NEW_GOAL }
      churn { obstacles_per_second: 6 mean_lifetime_seconds: 1 }
      audit { restore_at_ticks: 30 })");
  const std::string contender =
      "'cell:planner=jps:profiles[0].climbing.file=agile.json"
      ":profiles[0].climbing.document.capsuleRadius=0.2'";
  const nlohmann::json whole =
      FineJson("run s.txtpb --strategy " + contender + " --trace t --save-at 45 --save c");
  Fine("run s.txtpb --trace usual");
  Fine("replay usual --html --against " + contender);
  std::filesystem::remove(folder.path() / "agile.json");

  Fine("replay t");
  EXPECT_EQ(FineJson("run --resume c"), whole);
  EXPECT_EQ(FineJson("run --resume c --strategy " + contender), whole);
  ExpectRefusal("run --resume c --strategy cell", 2, "was saved from a different run");
  EXPECT_THAT(Fine("explain t --agent crowd0_0 --tick 5"), HasSubstr("a cell under its footprint"));
}

}  // namespace
}  // namespace foothold::sim
