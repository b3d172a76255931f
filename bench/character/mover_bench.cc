// Characters walk blindly through a field of boxes, and turn round every two seconds. Many are
// pressed against a box.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bench/character/scenes.h"
#include "bench/peers/jolt.h"
#include "bench/support/agreement.h"
#include "bench/support/measure.h"
#include "foothold/motion/mover.h"

namespace foothold::bench {
namespace {

constexpr int64_t kTicksEachWay = 120;

struct Walkers {
  explicit Walkers(int64_t box_count) : field(box_count), states(Sized(256, 32)) {
    for (size_t i = 0; i < states.size(); ++i)
      states[i] = PlaceMover(field.world, settings, field.queries[i].capsule.feet);
  }

  Vec2 VelocityOf(size_t walker, int64_t tick) const {
    return field.queries[walker].direction.xy() * (tick / kTicksEachWay % 2 == 0 ? 2 : -2);
  }

  // Calls move(walker, velocity) for each of the next `count` ticks, and advances `tick`.
  template <typename Move>
  void Run(int64_t& tick, int64_t count, const Move& move) const {
    for (const int64_t end = tick + count; tick < end; ++tick) {
      for (size_t i = 0; i < states.size(); ++i) move(i, VelocityOf(i, tick));
    }
  }

  BoxField field;
  MoverSettings settings;
  std::vector<MoverState> states;
};

void MoverTick(benchmark::State& state) {
  Walkers walkers(state.range(0));
  size_t walker = 0;
  int64_t tick = 0;
  Measure(state, [&] {
    Walk(walkers.field.world, walkers.settings, walkers.VelocityOf(walker, tick), false,
         kTickSeconds, walkers.states[walker]);
    if (++walker < walkers.states.size()) return;
    walker = 0;
    ++tick;
  });
}

void PathGuard(benchmark::State& state) {
  const BoxField field(state.range(0));
  size_t next = 0;
  Measure(state, [&] {
    const BoxField::Query& query = field.queries[next];
    benchmark::DoNotOptimize(ClearDistance(field.world, {}, WithZ(query.capsule.feet.xy(), 0),
                                           query.direction.xy() * 0.5));
    if (++next == field.queries.size()) next = 0;
  });
}

// A ground with an id, as the simulator's has, can lose a tie. That costs a tick one more search.
void VersusJoltMover(benchmark::State& state, int32_t ground_id) {
  if (const auto reason = WhyNoJolt()) return state.SkipWithMessage(*reason);
  Walkers walkers(state.range(0));
  walkers.field.world.SetTraits(walkers.field.ground, {.body_id = ground_id});
  std::vector<Vec3> starts;
  starts.reserve(walkers.states.size());
  for (const MoverState& walker : walkers.states) starts.push_back(walker.feet);
  const std::unique_ptr<JoltWorld> jolt = MakeJoltWorld(walkers.field.boxes);
  const std::unique_ptr<JoltCrowd> crowd = jolt->MakeCrowd(walkers.settings, starts);

  const int64_t ticks = Sized(kTicksEachWay / 2, 30);
  int64_t our_tick = 0;
  int64_t their_tick = 0;
  double blocked = 0;
  const auto ours = [&] {
    walkers.Run(our_tick, ticks, [&](size_t i, Vec2 velocity) {
      const MoveResult result = MoveBy(walkers.field.world, walkers.settings,
                                       velocity * kTickSeconds, kTickSeconds, walkers.states[i]);
      blocked += result.blocked ? 1 : 0;
    });
  };
  const auto theirs = [&] {
    walkers.Run(their_tick, ticks,
                [&](size_t i, Vec2 velocity) { crowd->Move(i, velocity, kTickSeconds); });
  };

  // The two have their own rules for steps and steep slopes, so some characters part ways.
  ours();
  theirs();
  Agreement agreement;
  for (size_t i = 0; i < starts.size(); ++i)
    agreement.Add(Distance(walkers.states[i].feet, crowd->FeetOf(i)) < 0.05);
  if (!agreement.Require(0.9, state)) return;

  Duel(state, ticks * std::ssize(starts), ours, theirs);
  state.counters["blocked_share"] = blocked / static_cast<double>(our_tick * std::ssize(starts));
}

BENCHMARK(MoverTick)->Apply(Fields);
BENCHMARK(PathGuard)->Apply(Fields);
BENCHMARK_CAPTURE(VersusJoltMover, plain, kNoId)->Apply(Fields)->Iterations(8);
BENCHMARK_CAPTURE(VersusJoltMover, ground_with_id, 0)->Apply(Fields)->Iterations(8);

}  // namespace
}  // namespace foothold::bench
