// Whole ticks of a crowd, searches included.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "bench/maps/public_map.h"
#include "bench/peers/detour.h"
#include "bench/peers/jolt.h"
#include "bench/simulation/busy_run.h"
#include "bench/support/agreement.h"
#include "bench/support/measure.h"
#include "foothold/core/check.h"
#include "sim/cli/command_line.h"
#include "sim/engine/world/world.h"

namespace foothold::bench {
namespace {

Workload CrowdOn(const PublicMap& map, double obstacles_per_second = 10) {
  return {"open { columns: 1 rows: 1 }",
          Sized(1000, 10),
          obstacles_per_second,
          {"world.grid.file=" + map.file.string()}};
}

template <typename Read>
auto OfEachAgent(const BusyRun& run, Read read) {
  const nav::Roster& roster = run.simulation().navigator().roster();
  std::vector<std::invoke_result_t<Read, const nav::Agent&>> values;
  values.reserve(roster.size());
  for (nav::AgentId id = 0; id < roster.size(); ++id) values.push_back(read(roster[id]));
  return values;
}

std::vector<Vec3> FeetOf(const BusyRun& run) {
  return OfEachAgent(run, [](const nav::Agent& agent) { return agent.body.feet; });
}

void CrowdTick(benchmark::State& state, bool ghosts) {
  const std::optional<PublicMap> map = ReadPublicMap(state, "den520d");
  if (!map) return;
  Workload workload = CrowdOn(*map);
  workload.overrides.push_back(std::format("navigation.ghost_agents={}", ghosts));
  BusyRun run(workload);
  run.WarmUp();
  Measure(state, [&] { run.Step(); });
  state.counters["agent_ticks"] = {static_cast<double>(workload.agents),
                                   benchmark::Counter::kIsIterationInvariantRate};
}

// Jolt's characters make the very steps that our agents make, among the same walls.
void VersusJoltsMoverAlone(benchmark::State& state) {
  if (const auto reason = WhyNoJolt()) return state.SkipWithMessage(*reason);
  std::optional<PublicMap> map = ReadPublicMap(state, "den520d");
  if (!map) return;
  const Workload workload = CrowdOn(*map);
  const int64_t ticks = Sized(60, 2);
  BusyRun run(workload);
  BusyRun validator(workload);
  run.WarmUp();
  validator.WarmUp();
  std::vector<std::vector<Vec3>> places = {FeetOf(validator)};
  while (std::ssize(places) <= ticks * state.max_iterations) {
    validator.Step();
    places.push_back(FeetOf(validator));
  }

  const auto jolt = MakeJoltWorld(sim::TakeWalls(map->grid, sim::GridOf(map->grid).all(), 3));
  const auto crowd = jolt->MakeCrowd({}, places.front());
  size_t tick = 0;
  const auto theirs = [&] {
    for (const size_t end = tick + ticks; tick < end; ++tick) {
      for (size_t i = 0; i < places[tick].size(); ++i)
        crowd->Move(i, (places[tick + 1][i] - places[tick][i]).xy() / kTickSeconds, kTickSeconds);
    }
  };
  Duel(state, workload.agents * ticks, [&] { run.Step(ticks); }, theirs);
  Agreement agreement;
  const std::vector<Vec3> feet = FeetOf(run);
  for (size_t i = 0; i < feet.size(); ++i)
    agreement.Add(Distance(feet[i], crowd->FeetOf(i)) < 0.05);
  agreement.Require(0.9, state);
}

// From the same places to the same goals, in a still world, since Detour's mesh cannot change.
void VersusDetourCrowd(benchmark::State& state) {
#ifdef FOOTHOLD_HAS_DETOUR
  const std::optional<PublicMap> map = ReadPublicMap(state, "den520d");
  if (!map) return;
  const Workload workload = CrowdOn(*map, 0);
  const int64_t ticks = 30;
  BusyRun run(workload);
  run.WarmUp();
  const nav::Profile profile;
  DetourMesh mesh(map->grid, profile.footprint());
  const std::vector<Vec3> starts = FeetOf(run);
  DetourCrowd crowd(mesh, profile, starts,
                    OfEachAgent(run, [](const nav::Agent& agent) { return agent.goal; }));

  Duel(
      state, workload.agents * ticks, [&] { run.Step(ticks); },
      [&] {
        for (int64_t tick = 0; tick < ticks; ++tick) crowd.Update(kTickSeconds);
      });
  double ours = 0;
  double theirs = 0;
  const std::vector<Vec3> ends = FeetOf(run);
  for (size_t i = 0; i < starts.size(); ++i) {
    ours += Distance(starts[i].xy(), ends[i].xy());
    theirs += Distance(starts[i].xy(), crowd.Position(static_cast<int>(i)));
  }
  state.counters["way_ratio"] = ours / theirs;
  if (ours < 0.9 * theirs || theirs < 0.8 * ours)
    Fail(state, "one crowd got much farther than the other");
#else
  state.SkipWithMessage("librecast-dev was not installed when the build was configured");
#endif
}

// `speedup` is how many times as long the run takes with them.
void VersusOracleAndShadows(benchmark::State& state) {
  const std::optional<PublicMap> map = ReadPublicMap(state, "den520d");
  if (!map) return;
  const Workload workload = CrowdOn(*map);
  const int64_t ticks = Sized(60, 2);
  BusyRun bare(workload);
  BusyRun watched(workload, {"world", "chunk", "centerline", "cell"});
  bare.WarmUp();
  watched.WarmUp();
  Duel(state, workload.agents * ticks, [&] { bare.Step(ticks); }, [&] { watched.Step(ticks); });
  FOOTHOLD_CHECK(bare.simulation().hash() == watched.simulation().hash(),
                 "watching changes nothing");
}

// The whole command with its report, by the wall clock, so it needs two idle cores.
void VersusOneJob(benchmark::State& state) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / std::format("foothold_bench_{}", getpid());
  std::vector<std::string> command = {"compare", "warehouse", "--out", folder};
  if (IsTiny())
    command.insert(command.end(), {"--seeds=2", "--strategies=world,cell", "--set=max_ticks=2"});
  const auto seconds_with = [&](const char* jobs, std::ostream& table) {
    std::vector<std::string> words = command;
    words.emplace_back(jobs);
    std::ostringstream messages;
    const auto began = std::chrono::steady_clock::now();
    FOOTHOLD_CHECK(sim::RunCommandLine(words, {table, messages}) == sim::ExitStatus::kFine,
                   "the comparison runs");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  double one = 0;
  double two = 0;
  std::array<std::ostringstream, 2> tables;
  for (auto _ : state) {
    one += seconds_with("--jobs=1", tables[0]);
    two += seconds_with("--jobs=2", tables[1]);
  }
  std::filesystem::remove_all(folder);
  state.counters["speedup"] = one / two;
  if (tables[0].view() != tables[1].view()) Fail(state, "the two print different tables");
}

BENCHMARK_CAPTURE(CrowdTick, solid, false)->Iterations(1200)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(CrowdTick, ghosts, true)->Iterations(1200)->Unit(benchmark::kMicrosecond);
BENCHMARK(VersusJoltsMoverAlone)->Iterations(15)->Unit(benchmark::kMillisecond);
BENCHMARK(VersusDetourCrowd)->Iterations(15)->Unit(benchmark::kMillisecond);
BENCHMARK(VersusOracleAndShadows)->Iterations(15)->Unit(benchmark::kMillisecond);
BENCHMARK(VersusOneJob)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace foothold::bench
