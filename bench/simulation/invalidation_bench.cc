// One wall comes or goes among live paths. Each path has three legs, and is up to 200 m long.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "bench/support/measure.h"
#include "foothold/core/check.h"
#include "foothold/nav/registry.h"
#include "runtime/core/random.h"

namespace foothold::bench {
namespace {

using nav::AgentId;

class LivePaths {
 public:
  // The walls and `near` paths lie in one half of the map, and `distant` paths in the other.
  LivePaths(std::string_view strategy, int64_t near, int64_t distant)
      : strategy_(nav::StrategyRegistry().Find(strategy)->Make(map_, kTickSeconds)) {
    editor_.Begin();
    for (int64_t i = 0; i < near + distant; ++i) AddPath(i < near ? 0 : side_);
  }

  // Raises a wall somewhere, or takes the last one away. The two below list what that broke.
  void Change() {
    if (!walled_) wall_ = {random_.Between(0, side_ - 1), random_.Between(0, side_ - 1)};
    walled_ = !walled_;
    editor_.SetColumn(wall_, walled_ ? nav::Column::Wall(2) : nav::Column::Plain());
    changes_ = editor_.Commit();
  }
  const std::vector<AgentId>& RevalidateFlagged() {
    broken_.clear();
    for (const AgentId id : strategy_->Detect({++tick_, changes_, journeys_}).suspect) Check(id);
    return broken_;
  }
  const std::vector<AgentId>& RevalidateAll() {
    broken_.clear();
    for (AgentId id = 0; id < journeys_.size(); ++id) Check(id);
    return broken_;
  }
  void WarmUp() {
    for (int64_t left = Sized(5000, 2); left > 0; --left) {
      Change();
      RevalidateFlagged();
    }
  }

 private:
  void AddPath(double west) {
    const auto inside = [&](double coordinate) { return std::clamp(coordinate, 2.0, side_ - 2.0); };
    Vec2 at = {random_.Uniform(0, side_), random_.Uniform(0, side_)};
    nav::Route route;
    for (int corner = 0; corner < 4; ++corner) {
      at = {inside(at.x + random_.Uniform(-48, 48)), inside(at.y + random_.Uniform(-48, 48))};
      route.push_back({{west + at.x, at.y, 0}});
    }
    journeys_.push_back({nav::Path::Make(map_, 0, route, {}, 0, sweeper_)});
    if (journeys_.back().path) strategy_->OnApplied(journeys_.size() - 1, *journeys_.back().path);
  }
  void Check(AgentId id) {
    if (journeys_[id].path && CheckRemainder(map_, *journeys_[id].path, 0, sweeper_).hazard)
      broken_.push_back(id);
  }

  const int side_ = static_cast<int>(Sized(512, 64));
  RandomStream random_{1, "live paths"};
  nav::NavMap map_{{2 * side_, side_}, {nav::Profile{}}};
  nav::MapEditor editor_{map_};
  nav::Sweeper sweeper_;
  std::unique_ptr<nav::Strategy> strategy_;
  std::vector<nav::Journey> journeys_;
  nav::Cell wall_;
  bool walled_ = false;
  std::span<const nav::CellChange> changes_;
  Tick tick_ = 0;
  std::vector<AgentId> broken_;
};

// The edit, the flags and the revalidation of what was flagged. The argument counts distant paths.
void MapChange(benchmark::State& state, std::string_view strategy) {
  LivePaths paths(strategy, Sized(10'000, 50), Sized(state.range(0), 0));
  paths.WarmUp();
  Measure(state, [&] {
    paths.Change();
    paths.RevalidateFlagged();
  });
}

void VersusRevalidatingAll(benchmark::State& state, std::string_view strategy) {
  constexpr int kChanges = 8;
  LivePaths ours(strategy, Sized(10'000, 50), 0);
  LivePaths peer(strategy, Sized(10'000, 50), 0);
  ours.WarmUp();
  peer.WarmUp();
  std::vector<AgentId> our_finds;
  std::vector<AgentId> peer_finds;
  our_finds.reserve(10'000);
  const auto find_with = [](LivePaths& paths, auto revalidate, std::vector<AgentId>& finds) {
    for (int i = 0; i < kChanges; ++i) {
      paths.Change();
      for (const AgentId id : (paths.*revalidate)()) finds.push_back(id);
    }
  };
  Duel(
      state, kChanges, [&] { find_with(ours, &LivePaths::RevalidateFlagged, our_finds); },
      [&] { find_with(peer, &LivePaths::RevalidateAll, peer_finds); });
  FOOTHOLD_CHECK(our_finds == peer_finds, "both find the same broken paths");
  state.counters["broken"] = static_cast<double>(our_finds.size());
}

BENCHMARK_CAPTURE(MapChange, cell, "cell")->Arg(0)->Arg(90'000);
BENCHMARK_CAPTURE(MapChange, corridor, "corridor")->Arg(0)->Arg(90'000);
BENCHMARK_CAPTURE(VersusRevalidatingAll, cell, "cell")->Iterations(25);
BENCHMARK_CAPTURE(VersusRevalidatingAll, corridor, "corridor")->Iterations(25);

}  // namespace
}  // namespace foothold::bench
