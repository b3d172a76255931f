// What a tick and a save of a NavWorld cost after many agents have come and gone, beside one in
// which none has. A `speedup` of 1 means that removed agents cost nothing.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "bench/support/measure.h"
#include "foothold/navigation.h"

namespace foothold::bench {
namespace {

// Fifty agents walk their own lanes, for longer than the benchmark lasts. Before them, `waves`
// times `wave_size` others were added, sent off, stepped and removed.
nav::NavWorld WalkersAfter(const ShapeWorld& world, int64_t waves, int64_t wave_size) {
  nav::NavWorld navigation = *nav::NavWorld::Create({.world = &world, .grid = {100, 100, 1}});
  const auto send = [&](double y) {
    const nav::AgentHandle agent = *navigation.AddAgent({.feet = {1, y, 0}});
    FOOTHOLD_CHECK(navigation.GoTo(agent, {99, y, 0}).ok(), "a new agent takes an order");
  };
  for (int64_t wave = 0; wave < waves; ++wave) {
    for (int64_t i = 0; i < wave_size; ++i) send(1 + static_cast<double>(i));
    navigation.Step();
    for (const nav::AgentHandle agent : navigation.agents())
      FOOTHOLD_CHECK(navigation.RemoveAgent(agent).ok(), "a present agent can be removed");
  }
  for (int i = 0; i < 50; ++i) send(1 + i);
  for (int tick = 0; tick < 10; ++tick) navigation.Step();
  return navigation;
}

void AfterTurnover(benchmark::State& state, int64_t calls, void (*call)(nav::NavWorld&)) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  world.ClearChanges();
  const int64_t wave_size = Sized(state.range(0), 2);
  nav::NavWorld used = WalkersAfter(world, Sized(100'000, 4) / wave_size, wave_size);
  nav::NavWorld fresh = WalkersAfter(world, 0, 0);
  const auto repeat = [&](nav::NavWorld& navigation) {
    for (int64_t i = 0; i < calls; ++i) call(navigation);
  };
  Duel(state, calls, [&] { repeat(used); }, [&] { repeat(fresh); });
}

void TickAfterTurnover(benchmark::State& state) {
  AfterTurnover(state, Sized(100, 1), [](nav::NavWorld& navigation) { navigation.Step(); });
}

void SaveAfterTurnover(benchmark::State& state) {
  AfterTurnover(state, Sized(10, 1), [](nav::NavWorld& navigation) {
    benchmark::DoNotOptimize(navigation.Save()->size());
  });
}

// The argument is how many came at once.
BENCHMARK(TickAfterTurnover)->Name("VersusNoTurnover/tick")->Arg(50)->Arg(100'000)->Iterations(21);
BENCHMARK(SaveAfterTurnover)->Name("VersusNoTurnover/save")->Arg(50)->Arg(100'000)->Iterations(21);

}  // namespace
}  // namespace foothold::bench
