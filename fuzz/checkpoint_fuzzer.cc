// Restores states that no run would save, as if their checksums were sound. A refused restore
// changes nothing. An accepted one can be saved and stepped, though an invariant may fail the run.
//
// The layout of the state changes with the code, so an input is a list of edits to a state that
// this program has saved. Its first line is the number of that state. Each further line is either
// "PATH NTH VALUE", which sets the NTH value with that path, or "length BYTES".
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <format>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/text_mutator.h"
#include "fuzz/text_of.h"
#include "scenarios/loading/text/words.h"
#include "sim/replay/run_setup.h"

namespace foothold::sim {
namespace {

// Small, and with as many kinds of state as can be had.
constexpr std::string_view kBusyRoom = R"(
  seed: 3 max_ticks: 200
  world {
    grid { rows: "........" rows: "..##...." rows: "..#....." rows: "........" rows: "........" }
    bodies { name: "lift" box { x: 1 y: 1 z: 0.2 } position { x: 6.5 y: 0.5 z: 0.1 } motion: KINEMATIC }
  }
  agents { name: "player" start { x: 0.5 y: 4.5 } script { steps { walk { x: 0.5 } } steps { tick: 30 press: JUMP } } }
  agents { name: "hound" start { x: 7.5 y: 0.5 } chase: "player" }
  crowds { count: 2 on_arrival: NEW_GOAL }
  events { tick: 20 move { body: "lift" to { x: 5.5 y: 0.5 z: 0.1 } duration_ticks: 60 } }
  churn { obstacles_per_second: 8 mean_lifetime_seconds: 0.7 mix { block: 1 raise_cost: 1 } keep_connected: true }
  navigation { workers: 2 expansions_per_tick: 4 min_latency_ticks: 3 checks_per_tick: 6 shadow: "lookahead" client {} })";

const std::vector<std::vector<std::string>> kVariants = {
    {},
    {"navigation.planner=dstar_lite", "navigation.strategy=cell", "navigation.response=replan",
     "profiles[0]={name: 'climber' climbing {}}", "agents[0].profile=climber"},
    {"navigation.planner=navmesh", "navigation.response=repair", "navigation.ghost_agents=true",
     "world.bodies[1]={name: 'crate' sphere_radius: 0.3 position { x: 4.5 y: 2.5 z: 1 } motion: "
     "DYNAMIC}"}};
constexpr std::array<Tick, 2> kMoments = {12, 75};

struct SavedRun {
  struct Value {
    size_t begin = 0;
    size_t size = 0;
    std::string text;
  };

  RunSetup setup;
  std::string state;
  std::map<std::string, std::vector<Value>, std::less<>> values;  // By path.
};

void SaveInto(SavedRun& saved, Tick ticks) {
  const std::unique_ptr<Simulation> simulation = *StartRun(saved.setup);
  while (simulation->ticks() < ticks) simulation->Step();
  std::vector<Archive::Entry> listing;
  Archive archive(&listing);
  simulation->Persist(archive);
  saved.state = archive.bytes();
  size_t begin = 0;
  for (const auto& [path, text, end] : listing) {
    saved.values[path].push_back({begin, end - begin, text});
    begin = end;
  }
}

const SavedRun& SavedRunFor(std::string_view input) {
  static const std::deque<SavedRun> kRuns = [] {
    std::deque<SavedRun> runs;
    for (const std::vector<std::string>& overrides : kVariants) {
      const auto scenario =
          *scenarios::ParseScenario(kBusyRoom, scenarios::Format::kText, "room", {}, overrides);
      for (const Tick ticks : kMoments)
        SaveInto(runs.emplace_back(RunSetup{{}, scenario, RunOptions::Of(scenario.spec)}), ticks);
    }
    return runs;
  }();
  return kRuns[static_cast<uint8_t>(input.empty() ? 0 : input[0] - '0') % kRuns.size()];
}

// A whole number is written as an integer, and any other as a double.
void ApplyEdit(const SavedRun& saved, std::string_view line, std::string& state) {
  const std::vector<std::string_view> words = absl::StrSplit(line, ' ');
  size_t number = 0;
  if (words.size() < 2 || !absl::SimpleAtoi(words[1], &number)) return;
  if (words[0] == "length") return state.resize(std::min(number, 2 * saved.state.size()));
  const auto values = saved.values.find(words[0]);
  // A kept finding whose field has been renamed would otherwise pass without testing anything.
  static const bool kPathsMustExist = std::getenv("FOOTHOLD_PATHS_MUST_EXIST") != nullptr;
  FOOTHOLD_CHECK(!kPathsMustExist || values != saved.values.end(), "a kept input's path exists");
  if (words.size() != 3 || values == saved.values.end()) return;
  const SavedRun::Value& value = values->second[number % values->second.size()];
  int64_t bits = 0;
  if (!absl::SimpleAtoi(words[2], &bits))
    bits = std::bit_cast<int64_t>(scenarios::ParseNumber(words[2]).value_or(0));
  if (value.begin + value.size <= state.size())
    std::memcpy(&state[value.begin], &bits, std::min(value.size, sizeof bits));
}

std::string MutateEdits(std::string_view input, RandomStream& random) {
  static constexpr std::array kValues = {
      "0",   "1",   "2",    "3",   "-1",     "7",   "100",   "2147483647", "9223372036854775807",
      "0.0", "0.5", "-1.0", "3.5", "1e-300", "1e9", "1e300", "inf",        "-inf"};
  if (input.empty() || random.Chance(0.25)) return MutateText(input, random);
  const auto& values = SavedRunFor(input).values;
  const auto& [path, all] =
      *std::next(values.begin(), random.Between(0, static_cast<int>(values.size()) - 1));
  return std::format("{}\n{} {} {}", input, path, random.Below(all.size()),
                     kValues[random.Below(kValues.size())]);
}

void CheckRestore(const SavedRun& saved, const std::string& state) {
  constexpr int kTicksToStep = 20;
  const Result<std::unique_ptr<Simulation>> restored = RestoreRun(saved.setup, state);
  if (!restored.ok()) {
    FOOTHOLD_CHECK(state != saved.state && restored.error().code == "state.damaged",
                   "only a damaged state is refused");
    FOOTHOLD_CHECK(SaveState(**RestoreRun(saved.setup, saved.state)) == saved.state,
                   "a refused restore changes nothing");
    return;
  }
  Simulation& simulation = **restored;
  const std::string again = SaveState(simulation);
  FOOTHOLD_CHECK(state != saved.state || again == state, "a sound state is restored exactly");
  for (int i = 0; i < kTicksToStep && !simulation.finished(); ++i) simulation.Step();
  FOOTHOLD_CHECK(state != saved.state || !simulation.failure(), "a sound state runs on");
  FOOTHOLD_CHECK(simulation.Report().ticks == simulation.ticks(), "a restored run can be reported");
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateEdits);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input = TextOf(data, size);
  const SavedRun& saved = SavedRunFor(input);
  std::string state = saved.state;
  for (const std::string_view line : absl::StrSplit(input, '\n')) ApplyEdit(saved, line, state);
  CheckRestore(saved, state);
  return 0;
}

}  // namespace foothold::sim
