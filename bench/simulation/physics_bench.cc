// A 512 by 512 map with about 25,000 scattered wall cells. The argument is the number of crates.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "bench/support/measure.h"
#include "foothold/core/check.h"
#include "foothold/core/vec.h"
#include "runtime/core/random.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {
namespace {

constexpr int kSide = 512;

WorldDefinition ScatteredMap(int64_t crates) {
  RandomStream random(1, "scattered map");
  WorldDefinition map = {{{"walls"}}};
  for (int x = 0; x < kSide; ++x) {
    for (int y = 0; y < kSide; ++y) {
      const Vec3 corner = {1.0 * x, 1.0 * y, 0};
      if (random.Chance(0.0954)) {
        map.bodies[0].shapes.push_back(BoxFilling({corner, corner + Vec3{1, 1, 2}}));
      } else if (x == y && crates-- > 0) {
        map.bodies.push_back(
            {"", {{BoxShape{{0.4, 0.4, 0.4}}}}, {corner + Vec3{0.5, 0.5, 0.4}}, Motion::kDynamic});
      }
    }
  }
  return map;
}

void CreateWorld(benchmark::State& state) {
  const WorldDefinition map = ScatteredMap(state.range(0));
  for (auto _ : state) FOOTHOLD_CHECK((*PhysicsWorld::Create(map))->Step().ok(), "the world steps");
}

void StepRestingWorld(benchmark::State& state) {
  const auto world = *PhysicsWorld::Create(ScatteredMap(state.range(0)));
  for (int tick = 0; tick < 180; ++tick) FOOTHOLD_CHECK(world->Step().ok(), "the world settles");
  bench::Measure(state, [&] { FOOTHOLD_CHECK(world->Step().ok(), "the world steps"); });
}

// To spawn one crate anew keeps them all awake.
void StepBusyWorld(benchmark::State& state) {
  const auto world = *PhysicsWorld::Create(ScatteredMap(state.range(0)));
  bench::Measure(state, [&] {
    world->Spawn(1);
    FOOTHOLD_CHECK(world->Step().ok(), "the world steps");
    world->ClearChanges();
  });
}

void ChurnObstacle(benchmark::State& state) {
  const auto world = *PhysicsWorld::Create(ScatteredMap(0));
  RandomStream random(1, "churn");
  bench::Measure(state, [&] {
    const Vec3 corner = {random.Uniform(0, kSide), random.Uniform(0, kSide), 0};
    world->RemoveObstacle(world->AddObstacle({corner, corner + Vec3{1, 1, 2}}));
    world->ClearChanges();
  });
}

void SpansOfEveryCell(benchmark::State& state) {
  const auto world = *PhysicsWorld::Create(ScatteredMap(0));
  std::vector<SolidSpan> spans;
  for (auto _ : state) {
    for (int x = 0; x < kSide; ++x) {
      for (int y = 0; y < kSide; ++y)
        world->collision().SpansOver({{x + 0.001, y + 0.001}, {x + 0.999, y + 0.999}}, spans);
    }
  }
}

BENCHMARK(CreateWorld)->Arg(0)->Arg(10)->Unit(benchmark::kMillisecond);
BENCHMARK(StepRestingWorld)->Arg(0)->Arg(10);
BENCHMARK(StepBusyWorld)->Arg(1)->Arg(10);
BENCHMARK(ChurnObstacle);
BENCHMARK(SpansOfEveryCell)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace foothold::sim
