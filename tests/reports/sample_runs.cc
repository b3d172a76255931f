#include "tests/reports/sample_runs.h"

#include <cmath>

#include "reports/model/metric_listing.h"
#include "runtime/core/random.h"

namespace foothold::reports {

ComparisonRuns LevelRuns(const std::vector<std::string>& strategies, size_t seeds) {
  MetricValues level;
  for (const Metric metric : AllMetrics()) level.Set(metric, 0);
  level.Set("trips", 100);
  level.Set("invalidations", 5);
  ComparisonRuns runs{
      .scenario = "level", .strategies = strategies, .driver = "none", .work_price = 100};
  runs.closed_loop.resize(strategies.size());
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    runs.seeds.push_back(seed);
    const RunResult run{.seed = seed, .state_hash = seed, .metrics = level};
    runs.shadow_runs.push_back(run);
    for (size_t i = 0; i < strategies.size(); ++i) {
      runs.closed_loop[i].push_back(run);
      runs.shadow_runs.back().shadow[strategies[i]] = level;
    }
  }
  return runs;
}

void SetValues(ComparisonRuns& runs, size_t strategy, Metric metric,
               const std::vector<double>& values) {
  for (size_t seed = 0; seed < values.size(); ++seed) {
    runs.closed_loop[strategy][seed].metrics.Set(metric, values[seed]);
    runs.shadow_runs[seed].shadow[runs.strategies[strategy]].Set(metric, values[seed]);
  }
}

void SetScore(RunResult& run, double progress, double time_spent, double work) {
  run.metrics.Set("progress", progress);
  run.metrics.Set("safe_progress", progress);
  run.metrics.Set("time_spent", time_spent);
  run.metrics.Set("work", work);
  run.metrics.Set("efficiency", progress / time_spent);
  run.metrics.Set("score", progress / (time_spent + 100 * work * 1e-6));
}

ComparisonRuns WarehouseRuns() {
  ComparisonRuns runs = LevelRuns({"none", "world", "chunk", "centerline", "cell", "corridor",
                                   "lookahead", "periodic", "always"},
                                  10);
  runs.scenario = "warehouse";
  runs.description = "Sixty pickers cross a warehouse while pallets come and go in its aisles.";
  runs.scene = WarehouseScene(96, 64, 60);
  runs.manifest = {"0.1.0",
                   "0123abc",
                   "Clang 22.1.0",
                   "3.12.0",
                   "linux-x86_64",
                   2,
                   "name: \"warehouse\"\ncrowds {\n  count: 60\n}\n"};
  const auto fill = [&](Metric metric, double noise, const std::vector<double>& means) {
    for (size_t strategy = 0; strategy < means.size(); ++strategy) {
      RandomStream shared(1, metric.info().name);
      RandomStream own(2, metric.info().name, strategy);
      std::vector<double> values(runs.seeds.size());
      for (double& value : values) {
        const double load = shared.Uniform(0.8, 1.2);
        value = std::round(means[strategy] * load * own.Uniform(1 - noise, 1 + noise));
      }
      SetValues(runs, strategy, metric, values);
    }
  };
  fill("trips", 0.02, {371, 409, 410, 398, 411, 411, 405, 409, 352});
  fill("guard_stops", 0.5, {96, 0, 0, 21, 0, 0, 0, 7, 3});
  fill("detected", 0, {0, 120, 120, 90, 120, 120, 110, 105, 120});
  fill("detected_at_once", 0, {0, 120, 120, 80, 120, 120, 40, 10, 120});
  fill("missed", 0.7, {96, 0, 0, 21, 0, 0, 0, 7, 0});
  fill("false_alarms", 0.2, {0, 48200, 3150, 0, 212, 0, 0, 0, 2160000});
  fill("revalidations", 0.1, {96, 48500, 3400, 260, 520, 310, 180, 240, 1730000});
  fill("expansions", 0.1, {4.1e5, 5.2e5, 5.2e5, 4.9e5, 5.2e5, 5.2e5, 4.6e5, 4.8e5, 4.4e5});
  fill("checks", 0.1, {0, 48500, 9100, 830, 1900, 26400, 1.1e6, 7.4e5, 2.2e6});
  for (auto& row : runs.closed_loop) {
    for (RunResult& run : row) {
      const MetricValues own = run.metrics;
      run.metrics.Set("arrival_rate", *own.Get("trips") > 340 ? 1 : 0.95);
      SetScore(run, 6 * *own.Get("trips"), 3000, *own.Get("expansions") + *own.Get("checks"));
    }
  }
  return runs;
}

Scene WarehouseScene(int columns, int rows, int agents) {
  Scene scene{.columns = columns, .rows = rows, .cell_size = 0.5, .origin = {-10, 4}, .tick = 1800};
  RandomStream random(1, "scene");
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const bool wall =
          x == 0 || y == 0 || x == columns - 1 || y == rows - 1 || (x % 16 > 3 && y % 8 > 4);
      const bool costly = x > columns / 2 && x < columns * 3 / 4 && y < rows / 4;
      const Scene::Cell floor = costly ? Scene::Cell::kCostly : Scene::Cell::kFloor;
      scene.cells.push_back(wall                           ? Scene::Cell::kWall
                            : random.Chance(0.5 / columns) ? Scene::Cell::kObstacle
                                                           : floor);
    }
  }
  const auto anywhere = [&](int pitch, int cells) {
    return random.Between(0, cells / pitch - 1) * pitch + random.Uniform(1.5, 3.5);
  };
  for (int agent = 0; agent < agents; ++agent) {
    const Vec2 from = {anywhere(4, columns), anywhere(8, rows)};
    const Vec2 to = {anywhere(4, columns), anywhere(8, rows)};
    const double aisle = anywhere(16, columns);
    std::vector<Vec2>& path = scene.paths.emplace_back();
    for (const Vec2 cell : {from, Vec2{aisle, from.y}, Vec2{aisle, to.y}, to})
      path.push_back(scene.origin + cell * scene.cell_size);
  }
  return scene;
}

}  // namespace foothold::reports
