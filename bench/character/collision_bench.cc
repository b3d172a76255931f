// Character queries in a field of boxes: one for each 9 square metres, two thirds of them turned.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/core/math.h"
#include "runtime/core/random.h"
#include "runtime/core/vec.h"
#include "runtime/geometry/shape_world.h"
#include "runtime/motion/mover.h"

namespace foothold {
namespace {

constexpr size_t kQueryCount = 4096;

struct Query {
  Capsule capsule;  // Standing on the ground, clear of the boxes.
  Vec3 direction;   // Level.
  double length = 0;
};

struct BoxField {
  explicit BoxField(int64_t box_count) {
    RandomStream random(1, "box field");
    const double side = 3 * std::sqrt(static_cast<double>(box_count));
    std::vector<PosedShape> boxes;
    for (int64_t i = 0; i < box_count; ++i) {
      const Vec3 half = {random.Uniform(0.2, 1), random.Uniform(0.2, 1), random.Uniform(0.1, 1)};
      const Vec3 centre = {random.Uniform(0, side), random.Uniform(0, side), half.z};
      const double yaw = i % 3 == 0 ? 0 : random.Uniform(0, kPi);
      const double pitch = i % 3 == 2 ? random.Uniform(-0.6, 0.6) : 0;
      boxes.push_back({BoxShape{half}, {centre, Quat::FromYawPitchRoll(yaw, pitch, 0)}});
    }
    world.AddBody(GroundShape{});
    world.AddBody(boxes);

    while (queries.size() < kQueryCount) {
      const Capsule capsule = {{random.Uniform(0, side), random.Uniform(0, side), 0}, 0.3, 1.8};
      if (world.DeepestOverlap(capsule, {})) continue;
      const double heading = random.Uniform(-kPi, kPi);
      queries.push_back({capsule, {Cos(heading), Sin(heading), 0}, random.Uniform(0.1, 2)});
    }
  }

  ShapeWorld world;
  std::vector<Query> queries;
};

// Times ask(world, query), and reports the share of calls that returned true.
template <typename Ask>
void TimeQueries(benchmark::State& state, const Ask& ask) {
  const BoxField field(state.range(0));
  size_t next = 0;
  double hits = 0;
  for (auto _ : state) hits += ask(field.world, field.queries[next++ % kQueryCount]) ? 1 : 0;
  state.counters["hit_share"] = {hits, benchmark::Counter::kAvgIterations};
}

void CapsuleSweep(benchmark::State& state) {
  TimeQueries(state, [](const CollisionWorld& world, const Query& query) {
    return world.Sweep(query.capsule, query.direction * query.length, {}).has_value();
  });
}

void Ray(benchmark::State& state) {
  TimeQueries(state, [](const CollisionWorld& world, const Query& query) {
    return world.Raycast(query.capsule.feet + Vec3{0, 0, 0.9}, query.direction * 5, {}).has_value();
  });
}

void CapsuleOverlap(benchmark::State& state) {
  TimeQueries(state, [](const CollisionWorld& world, const Query& query) {
    Capsule moved = query.capsule;
    moved.feet += query.direction * query.length;
    return world.DeepestOverlap(moved, {}).has_value();
  });
}

void PathGuard(benchmark::State& state) {
  TimeQueries(state, [](const CollisionWorld& world, const Query& query) {
    return ClearDistance(world, {}, query.capsule.feet, query.direction.xy() * 0.5).blocked;
  });
}

// Characters walk blindly, and turn round every two seconds. Many are pressed against a box.
void MoverTick(benchmark::State& state) {
  constexpr size_t kWalkers = 256;
  const BoxField field(state.range(0));
  const MoverSettings settings;
  std::vector<MoverState> walkers(kWalkers);
  for (size_t i = 0; i < kWalkers; ++i)
    walkers[i] = PlaceMover(field.world, settings, field.queries[i].capsule.feet);
  size_t calls = 0;
  double blocked = 0;
  for (auto _ : state) {
    const size_t index = calls % kWalkers;
    const double speed = calls++ / kWalkers % 240 < 120 ? 2 : -2;
    const Vec2 velocity = field.queries[index].direction.xy() * speed;
    blocked +=
        Walk(field.world, settings, velocity, false, 1.0 / 60, walkers[index]).blocked ? 1 : 0;
  }
  state.counters["blocked_share"] = {blocked, benchmark::Counter::kAvgIterations};
}

BENCHMARK(CapsuleSweep)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK(Ray)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK(CapsuleOverlap)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK(PathGuard)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK(MoverTick)->RangeMultiplier(10)->Range(100, 10'000);

}  // namespace
}  // namespace foothold
