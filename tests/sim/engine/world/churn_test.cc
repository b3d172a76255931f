#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "scenarios/maps/benchmark.h"
#include "sim/engine/world/lifetime.h"
#include "tests/sim/engine/world/bodies.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

TEST(Lifetime, HasTheMeanAndTheQuantilesOfItsDistribution) {
  struct Case {
    Lifetime lifetime;
    double median;
    double ninth_decile;
  };
  // Exponential: 6 ln 2 and 6 ln 10. Log-normal: 6 e^(-1/8), and that times e^(1.28155 / 2).
  // Pareto, whose least is 4: 4 * 2^(1/3) and 4 * 10^(1/3).
  for (const auto& [lifetime, median, ninth_decile] :
       {Case{{v1::Churn::FIXED, 6}, 6, 6}, Case{{v1::Churn::EXPONENTIAL, 6}, 4.1589, 13.8155},
        Case{{v1::Churn::LOG_NORMAL, 6, 0.5}, 5.2950, 10.0497},
        Case{{.distribution = v1::Churn::PARETO, .mean_seconds = 6, .alpha = 3}, 5.0397, 8.6177}}) {
    SCOPED_TRACE(v1::Churn::Lifetime_Name(lifetime.distribution));
    RandomStream random(1, "lifetimes");
    std::vector<double> draws(200'000);
    for (double& draw : draws) draw = lifetime.Draw(random);
    std::ranges::sort(draws);
    EXPECT_NEAR(std::accumulate(draws.begin(), draws.end(), 0.0) / 200'000, 6, 0.05);
    EXPECT_NEAR(draws[100'000], median, 0.01 * median);
    EXPECT_NEAR(draws[180'000], ninth_decile, 0.01 * ninth_decile);
  }
}

TEST(Lifetime, AgreesWithTheLibrarysPower) {
  const Lifetime pareto = {.distribution = v1::Churn::PARETO, .mean_seconds = 3, .alpha = 1.5};
  RandomStream drawing(2, "lifetimes");
  RandomStream twin = drawing;
  for (int i = 0; i < 1000; ++i)
    EXPECT_NEAR(pareto.Draw(drawing) / std::pow(1 - twin.Uniform(), -1 / 1.5), 1, 1e-13);
}

constexpr std::string_view kTwoKinds = R"(
  max_ticks: 1500 tick_rate_hz: 10
  world { grid { open { columns: 40 rows: 40 } } }
  churn {
    obstacles_per_second: 4
    kinds { name: "cart" share: 3 size_cells: 2 lifetime: FIXED mean_lifetime_seconds: 1 }
    kinds { name: "never" share: 0 size_cells: 99 }
    kinds { name: "pallet" lifetime: PARETO mean_lifetime_seconds: 6 alpha: 3 }
  }
  agents { name: "a" start { x: -5 y: -5 } script {} })";

TEST(ChurnKinds, EachHasItsNameShareSizeAndLifetime) {
  const scenarios::Scenario scenario = ScenarioOf(kTwoKinds);
  const auto run = Start(scenario);
  const CollisionWorld& world = run->world().collision();
  struct Seen {
    std::string kind;
    double side = 0;
    int ticks = 0;
  };
  std::map<BodyHandle, Seen> boxes;
  std::vector<ShapeHandle> shapes;
  while (!run->finished()) {
    run->Step();
    world.ShapesIn({{0, 0, 1}, {40, 40, 2}}, {}, shapes);
    for (const ShapeHandle shape : shapes) {
      const BodyHandle body = world.BodyOf(shape);
      const Aabb box = *world.ExtentOf(body);
      boxes[body] = {std::string(world.KindOf(body)), box.max.x - box.min.x, boxes[body].ticks + 1};
    }
  }
  double carts = 0;
  for (const auto& [body, seen] : boxes) {
    carts += seen.kind == "cart" ? 1 : 0;
    if (world.IsValid(body)) continue;
    EXPECT_TRUE(seen.kind == "cart" ? seen.side == 2 && seen.ticks == 10
                                    : seen.kind == "pallet" && seen.side == 1 && seen.ticks >= 40)
        << seen.kind << " " << seen.side << " " << seen.ticks;
  }
  EXPECT_NEAR(carts / static_cast<double>(boxes.size()), 0.75, 0.06);
}

TEST(ChurnKinds, WithoutAnyABoxIsABlock) {
  const scenarios::Scenario scenario = ScenarioOf(kTwoKinds, {"churn.kinds=", "max_ticks=30"});
  const auto run = Start(scenario);
  Finish(*run);
  const CollisionWorld& world = run->world().collision();
  std::vector<ShapeHandle> shapes;
  world.ShapesIn({{0, 0, 1}, {40, 40, 2}}, {}, shapes);
  EXPECT_EQ(world.KindOf(world.BodyOf(shapes.at(0))), "block");
}

TEST(ChurnKinds, SavingChangesNothing) {
  ExpectSavingChangesNothing(ScenarioOf(kTwoKinds, {"max_ticks=100", "churn.keep_connected=true",
                                                    "churn.mix={block: 2 raise_cost: 1}"}),
                             9);
}

// Runs a benchmark's patches, one a tick, and compares the walls with a plain copy of each patch.
void ExpectWallsFollowPatches(const std::filesystem::path& scen, int period) {
  const scenarios::Benchmark benchmark = *scenarios::LoadBenchmark(scen);
  scenarios::GridMap map = benchmark.map;
  const scenarios::Scenario scenario = ScenarioOf(
      "tick_rate_hz: 10 churn { replay { patches_per_second: 10 } }"
      "agents { name: 'a' start { x: -5 y: -5 } script {} }",
      {"churn.replay.scen_file=" + scen.string(),
       std::format("world.grid.open={{columns: {} rows: {}}}", map.columns, map.rows)});
  const auto run = Start(scenario);
  for (const scenarios::BenchmarkCommand& command : benchmark.commands) {
    const auto* placement = std::get_if<scenarios::PatchPlacement>(&command);
    if (placement == nullptr) continue;
    const scenarios::GridMap& patch = benchmark.patches[placement->patch];
    GridOf(patch).all().ForEach([&](nav::Cell cell) {
      map.At(placement->corner.column + cell.x, placement->corner.row + cell.y) =
          patch.At(cell.x, cell.y);
    });
    run->Step();
    if (run->ticks() % period != 0) continue;
    int wrong = 0;
    GridOf(map).all().ForEach([&](nav::Cell cell) {
      const bool is_floor = TopOf(*run, GridOf(map).Centre(cell)).point.z < 1;
      wrong += is_floor != map.IsFloor(cell.x, cell.y) ? 1 : 0;
    });
    EXPECT_EQ(wrong, 0) << "after " << run->ticks() << " patches";
  }
}

std::filesystem::path WriteSmallBenchmark(const ScratchFolder& folder) {
  folder.Write("b.patch",
               "type patch\npatches 3\npatch 0\nheight 3\nwidth 3\nmap\n@@@\n@@@\n@@@\n"
               "patch 1\nheight 1\nwidth 2\nmap\n.@\npatch 2\nheight 2\nwidth 2\nmap\n..\n..\n");
  return folder.Write("b.scen",
                      "version 2\nheight 5\nwidth 7\ncost 1 octile\npatch b.patch\ncommands\n"
                      "P 0 0 1 1\nQ 0 0 0 1 0 1\nP 1 1 2 2\nP 1 0 3 0\nP 1 2 3 1\nP 1 1 5 0\n");
}

TEST(PatchReplay, TheWallsAreThoseOfThePatchesSoFar) {
  const ScratchFolder folder;
  ExpectWallsFollowPatches(WriteSmallBenchmark(folder), 1);
}

TEST(PatchReplay, ReplaysThePublicBenchmark) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  ExpectWallsFollowPatches(PublicMaps() / "dynamic/dao_arena2.scen", 73);
}

TEST(PatchReplay, AWallWaitsForAnAgentAndAllEndOnTime) {
  const ScratchFolder folder;
  const std::string text = std::format(R"(
    max_ticks: 80 tick_rate_hz: 10
    world {{ grid {{ open {{ columns: 7 rows: 5 }} }} }}
    churn {{ until_tick: 60 replay {{ scen_file: "{}" patches_per_second: 0.5 }} }}
    agents {{ name: "a" start {{ x: 1.5 y: 1.5 }} script {{ steps {{ tick: 5 walk {{ x: -1 }} }} }} }})",
                                       WriteSmallBenchmark(folder).string());
  const scenarios::Scenario scenario = ScenarioOf(text);
  const auto run = Start(scenario);
  for (const auto& [tick, height] : {std::pair{5, 0}, {20, 3}, {21, 0}}) {
    RunUntil(*run, tick);
    EXPECT_NEAR(TopOf(*run, {2.5, 2.5}).point.z, height, 1e-6) << tick;
  }
  const reports::RunResult result = Finish(*run);
  EXPECT_NEAR(TopOf(*run, {1.5, 1.5}).point.z, 0, 1e-6);
  EXPECT_EQ(Get(result, "obstacles"), 3);
  EXPECT_EQ(Get(result, "spawns_deferred"), 1);
  ExpectSavingChangesNothing(scenario, 3);
  EXPECT_THAT(Refusal(std::format("churn {{ replay {{ scen_file: '{}' }} }}",
                                  (folder.path() / "b.scen").string())),
              testing::HasSubstr("grid { open { columns: 7 rows: 5 } }"));
}

}  // namespace
}  // namespace foothold::sim
