// The climbing runtime's whole probe, with its path check, and the ticks of its actions.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "bench/character/scenes.h"
#include "bench/peers/jolt.h"
#include "bench/support/agreement.h"
#include "bench/support/measure.h"
#include "foothold/climbing/runtime.h"
#include "foothold/core/check.h"

namespace foothold::bench {
namespace {

using climbing::Runtime;
using enum ClimbingSites::Layout;

void Probe(benchmark::State& state, ClimbingSites::Layout layout) {
  const ClimbingSites sites(layout);
  std::vector<Runtime> climbers = sites.Climbers(sites.world);
  climbing::Move move;
  size_t next = 0;
  Measure(state, [&] {
    benchmark::DoNotOptimize(climbers[next].Probe({sites.world}, move));
    if (++next == climbers.size()) next = 0;
  });
}

// An action that has ended is begun again, with the clock stopped.
void ActionTick(benchmark::State& state) {
  const ClimbingSites sites(kScattered);
  std::vector<Runtime> climbers;
  std::vector<Runtime*> running;
  climbing::Context context = {sites.world};
  climbing::Frame frame;
  int64_t allocations = 0;
  size_t next = 0;
  for (auto _ : state) {
    if (running.empty()) {
      state.PauseTiming();
      climbers = sites.Climbers(sites.world);
      for (Runtime& climber : climbers) {
        if (climber.Begin(context).ok()) running.push_back(&climber);
      }
      FOOTHOLD_CHECK(!running.empty(), "some actions begin");
      state.ResumeTiming();
    }
    Runtime& climber = *running[next];
    allocations += AllocationsOf([&] {
      FOOTHOLD_CHECK(climber.Step(context, kTickSeconds, {}, frame).ok(), "the action goes on");
      benchmark::DoNotOptimize(climber.DrainEvents());
    });
    if (climber.execution() == nullptr) {
      running[next] = running.back();
      running.pop_back();
    } else {
      ++next;
    }
    if (next < running.size()) continue;
    next = 0;
    ++context.tick;
  }
  state.counters["allocations"] = PerIteration(allocations);
}

void VersusJoltProbe(benchmark::State& state, ClimbingSites::Layout layout) {
  if (const auto reason = WhyNoJolt()) return state.SkipWithMessage(*reason);
  const ClimbingSites sites(layout);
  const std::unique_ptr<JoltWorld> jolt = MakeJoltWorld(sites.boxes);
  std::vector<Runtime> ours = sites.Climbers(sites.world);
  std::vector<Runtime> theirs = sites.Climbers(*jolt);

  Agreement agreement;
  climbing::Move move;
  climbing::Move their_move;
  const auto tally = [&](const char* counter, int64_t count) {
    state.counters[counter] += static_cast<double>(count) / static_cast<double>(ours.size());
  };
  for (size_t i = 0; i < ours.size(); ++i) {
    const climbing::Answer answer = ours[i].Probe({sites.world}, move);
    agreement.Add(
        answer.code == theirs[i].Probe({*jolt}, their_move).code &&
        (!answer.ok() || (move.action->id == their_move.action->id &&
                          Distance(move.trajectory.end(), their_move.trajectory.end()) < 0.01)));
    const climbing::ProbeWork work = ours[i].Inspect().counters.last_probe;
    tally("found_share", answer.ok() ? 1 : 0);
    tally("shapes_ahead", work.broad_phase_hits);
    tally("queries", work.queries);
    tally("peer_queries", theirs[i].Inspect().counters.last_probe.queries);
  }
  if (!agreement.Require(0.98, state)) return;

  const auto probe_all = [&](std::vector<Runtime>& climbers, const CollisionWorld& world) {
    for (Runtime& climber : climbers) benchmark::DoNotOptimize(climber.Probe({world}, move));
  };
  Duel(
      state, std::ssize(ours), [&] { probe_all(ours, sites.world); },
      [&] { probe_all(theirs, *jolt); });
}

BENCHMARK_CAPTURE(Probe, scattered, kScattered);
BENCHMARK_CAPTURE(Probe, stacked, kStacked);
BENCHMARK_CAPTURE(Probe, walled, kWalled);
BENCHMARK(ActionTick);
BENCHMARK_CAPTURE(VersusJoltProbe, scattered, kScattered)->Iterations(15);
BENCHMARK_CAPTURE(VersusJoltProbe, stacked, kStacked)->Iterations(15);
BENCHMARK_CAPTURE(VersusJoltProbe, walled, kWalled)->Iterations(15);

}  // namespace
}  // namespace foothold::bench
