// Any sequence of orders, map changes and ticks on a navigator with a small budget. Nothing stale
// is applied, no budget is exceeded, and once the orders stop every permit and snapshot is given
// back.
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"
#include "fuzz/choices.h"

namespace foothold::nav {
namespace {

constexpr Grid kGrid = {10, 8};
constexpr int kAgents = 3;

Settings ChooseSettings(Choices& choices) {
  return {.tick_seconds = 0.05,
          .budget = {.workers = 1 + choices.Take(3),
                     .expansions_per_tick = 4 + choices.Take(60),
                     .starts_per_tick = 1 + choices.Take(3),
                     .queue_length = 1 + choices.Take(3),
                     .expansions_per_search = choices.Take(20),
                     .min_latency_ticks = choices.Take(6),
                     .cooldown_ticks = choices.Take(6),
                     .latency_jitter_ticks = choices.Take(6)},
          .checks_per_tick = 10 + choices.Take(100),
          .response = static_cast<Response>(choices.Take(3)),
          .waiting = static_cast<Waiting>(choices.Take(2)),
          .merge_radius = static_cast<double>(choices.Take(3)),
          .solid_agents = false};
}

std::unique_ptr<Strategy> ChooseStrategy(Choices& choices, const NavMap& map, double tick_seconds) {
  static const StrategyRegistry kRegistry;
  return kRegistry.all()[choices.Take(static_cast<int>(kRegistry.all().size()))].Make(map,
                                                                                      tick_seconds);
}

class OrderSequence : PathObserver, SearchObserver {
 public:
  explicit OrderSequence(Choices choices)
      : choices_(choices),
        settings_(ChooseSettings(choices_)),
        map_(kGrid, {{.body = {.radius = 0.3}, .speed = 6}, {.body = {.radius = 0.4}, .speed = 4}}),
        planner_(Planners()[choices_.Take(static_cast<int>(Planners().size()))].name),
        navigator_(map_, world_, settings_, ChooseStrategy(choices_, map_, settings_.tick_seconds),
                   *MakePlanner(planner_)) {
    world_.AddBody(GroundShape{});
    world_.ClearChanges();
    editor_.Begin();
    navigator_.AddObserver(*this);
    navigator_.WatchSearches(*this);
    for (int row = 0; row < kAgents; ++row)
      navigator_.AddAgent(0, WithZ(kGrid.Centre({0, 2 * row}), 0));
  }

  void Run() {
    constexpr int kMostCalls = 64;
    for (int call = 0; call < kMostCalls && !choices_.empty(); ++call) Call();
    for (AgentId id = 0; id < kAgents; ++id) navigator_.Remove(id);
    // A cancelled search notices within 256 expansions.
    const Budget& budget = settings_.budget;
    Advance(256 * budget.workers / budget.expansions_per_tick + budget.min_latency_ticks +
            budget.latency_jitter_ticks + 2);
    FOOTHOLD_CHECK(navigator_.scheduler().permits() == 0 && navigator_.scheduler().snapshots() == 0,
                   "every permit and snapshot is given back");
  }

 private:
  Cell TakeCell() { return {choices_.Take(kGrid.columns), choices_.Take(kGrid.rows)}; }

  void Call() {
    const int choice = choices_.Take(4);
    const AgentId id = choices_.Take(kAgents);
    if (choice == 0) navigator_.SetGoal(id, goals_[id] = WithZ(kGrid.Centre(TakeCell()), 0));
    if (choice == 1) navigator_.SetProfile(id, profiles_[id] = choices_.Take(2));
    if (choice == 2) ToggleBox(TakeCell());
    if (choice == 3) Advance(1 + choices_.Take(12));
  }

  void ToggleBox(Cell cell) {
    if (const auto box = boxes_.extract(cell)) {
      world_.RemoveBody(box.mapped());
      return;
    }
    for (AgentId id = 0; id < kAgents; ++id) {
      if (Distance(navigator_.roster()[id].body.feet.xy(), kGrid.Centre(cell)) < 1.2) return;
    }
    const Rect area = kGrid.Area({cell, cell});
    boxes_[cell] = world_.AddBox({WithZ(area.min, 0), WithZ(area.max, 3)});
  }

  void Advance(int64_t ticks) {
    for (const Tick end = tick_ + ticks; tick_ < end; ++tick_) {
      const int64_t expansions = navigator_.scheduler().counts().expansions;
      Surveyor(world_, editor_).SurveyChanges();
      world_.ClearChanges();
      navigator_.Update(tick_, editor_.Commit());
      FOOTHOLD_CHECK(navigator_.scheduler().counts().expansions - expansions <=
                         settings_.budget.expansions_per_tick,
                     "no tick exceeds its budget");
      FOOTHOLD_CHECK(std::exchange(starts_, 0) <= settings_.budget.starts_per_tick,
                     "no tick starts too many searches");
      FOOTHOLD_CHECK(navigator_.scheduler().permits() == std::ssize(begun_at_),
                     "each search in flight has one permit");
    }
  }

  static std::pair<AgentId, uint64_t> KeyOf(const Job& job) {
    return {job.query.agent, job.stamp.request};
  }

  void OnBegun(const Job& job) override {
    ++starts_;
    FOOTHOLD_CHECK(begun_at_.emplace(KeyOf(job), tick_).second, "a request has one search");
    FOOTHOLD_CHECK(std::ssize(begun_at_) <= settings_.budget.workers, "each search has a worker");
  }
  void OnFinished(const Job& job, JobOutcome outcome, int64_t /*expansions*/) override {
    const Tick waited = tick_ - begun_at_.at(KeyOf(job));
    FOOTHOLD_CHECK(
        outcome == JobOutcome::kCancelled || waited >= settings_.budget.min_latency_ticks,
        "no result comes before its latency has passed");
    begun_at_.erase(KeyOf(job));
  }
  void OnDelivered(const Job& /*job*/, DeliveryResult /*delivery*/) override {}

  void OnApplied(AgentId id, const Path& path) override {
    FOOTHOLD_CHECK(path.profile() == profiles_[id] && path.segments().back().leg.to == goals_[id],
                   "a path is for the latest order");
    for (const Path::Segment& segment : path.segments()) {
      const Capsule body = {segment.leg.from + Vec3{0, 0, 0.01},
                            map_.profile(path.profile()).body.radius - 0.01, 1.8};
      FOOTHOLD_CHECK(!world_.Sweep(body, segment.leg.to - segment.leg.from, {}),
                     "a path is clear in the world as it is now");
    }
  }
  void OnDropped(AgentId /*id*/) override {}

  Choices choices_;
  Settings settings_;
  ShapeWorld world_;
  NavMap map_;
  MapEditor editor_{map_};
  std::string_view planner_;
  Navigator navigator_;
  std::array<Vec3, kAgents> goals_;
  std::array<ProfileId, kAgents> profiles_{};
  std::map<Cell, BodyHandle> boxes_;
  std::map<std::pair<AgentId, uint64_t>, Tick> begun_at_;  // Of the searches in flight.
  int starts_ = 0;                                         // On this tick.
  Tick tick_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  OrderSequence(Choices({data, size})).Run();
  return 0;
}

}  // namespace foothold::nav
