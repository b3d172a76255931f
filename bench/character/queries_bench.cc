// Sweeps, overlaps and rays in a field of boxes, alone and beside Jolt.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>

#include "bench/character/scenes.h"
#include "bench/peers/jolt.h"
#include "bench/support/agreement.h"
#include "bench/support/measure.h"

namespace foothold::bench {
namespace {

// Each gives a distance or a depth in metres, or nothing if it meets no shape.
using Ask = std::optional<double> (*)(const CollisionWorld&, const BoxField::Query&);

std::optional<double> AskSweep(const CollisionWorld& world, const BoxField::Query& query) {
  const std::optional<Hit> hit = world.Sweep(query.capsule, query.motion(), {});
  return hit ? std::optional(hit->fraction * query.length) : std::nullopt;
}

std::optional<double> AskOverlap(const CollisionWorld& world, const BoxField::Query& query) {
  Capsule moved = query.capsule;
  moved.feet += query.motion();
  const std::optional<Contact> contact = world.DeepestOverlap(moved, {});
  return contact ? std::optional(contact->depth) : std::nullopt;
}

std::optional<double> AskRay(const CollisionWorld& world, const BoxField::Query& query) {
  constexpr double kLength = 5;
  const std::optional<Hit> hit =
      world.Raycast(query.capsule.feet + Vec3{0, 0, 0.9}, query.direction * kLength, {});
  return hit ? std::optional(hit->fraction * kLength) : std::nullopt;
}

template <Ask kAsk>
void TimeAlone(benchmark::State& state) {
  const BoxField field(state.range(0));
  size_t next = 0;
  Measure(state, [&] {
    benchmark::DoNotOptimize(kAsk(field.world, field.queries[next]));
    if (++next == field.queries.size()) next = 0;
  });
}

template <Ask kAsk>
void TimeBesideJolt(benchmark::State& state) {
  if (const auto reason = WhyNoJolt()) return state.SkipWithMessage(*reason);
  const BoxField field(state.range(0));
  const std::unique_ptr<JoltWorld> jolt = MakeJoltWorld(field.boxes);

  Agreement agreement;
  double hits = 0;
  for (const BoxField::Query& query : field.queries) {
    const std::optional<double> ours = kAsk(field.world, query);
    const std::optional<double> theirs = kAsk(*jolt, query);
    agreement.Add(ours && theirs ? std::abs(*ours - *theirs) < 1e-3 : !ours && !theirs);
    hits += ours ? 1 : 0;
  }
  if (!agreement.Require(0.999, state)) return;

  const auto ask_all = [&](const CollisionWorld& world) {
    for (const BoxField::Query& query : field.queries) benchmark::DoNotOptimize(kAsk(world, query));
  };
  Duel(state, std::ssize(field.queries), [&] { ask_all(field.world); }, [&] { ask_all(*jolt); });
  state.counters["hit_share"] = hits / static_cast<double>(field.queries.size());
}

BENCHMARK(TimeAlone<AskSweep>)->Name("CapsuleSweep")->Apply(Fields);
BENCHMARK(TimeAlone<AskOverlap>)->Name("CapsuleOverlap")->Apply(Fields);
BENCHMARK(TimeAlone<AskRay>)->Name("Ray")->Apply(Fields);
BENCHMARK(TimeBesideJolt<AskSweep>)->Name("VersusJoltSweep")->Apply(Fields)->Iterations(15);
BENCHMARK(TimeBesideJolt<AskOverlap>)->Name("VersusJoltOverlap")->Apply(Fields)->Iterations(15);
BENCHMARK(TimeBesideJolt<AskRay>)->Name("VersusJoltRay")->Apply(Fields)->Iterations(15);

}  // namespace
}  // namespace foothold::bench
