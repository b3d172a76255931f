// The navigator against a model, under any order of orders, map changes and late results.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <array>
#include <set>

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"
#include "tests/runtime/nav/test_links.h"

namespace foothold::nav {
namespace {

constexpr Grid kGrid = {10, 8};
constexpr int kAgents = 3;
constexpr std::array<double, 2> kFootprints = {0.33, 0.63};

// A link leads along a row, over all the columns where boxes stand.
constexpr int kLinkStart = 1;
constexpr int kLinkEnd = 8;

// Only what was asked for. It knows nothing of searches or paths.
struct Model {
  std::array<Cell, kAgents> goals = {{{1, 1}, {1, 3}, {1, 5}}};
  std::array<ProfileId, kAgents> profiles{};
  std::set<Cell> boxes;
  std::array<uint64_t, kGrid.rows> links{};  // Their generations, or 0. For the narrow body.

  // The wide body touches the four cells beside its own.
  bool Fits(AgentId agent, Cell cell) const {
    const auto is_free = [&](Cell at) { return kGrid.Contains(at) && !boxes.contains(at); };
    bool fits = is_free(cell);
    for (int side = 0; profiles[agent] == 1 && side < kDirections; side += 2)
      fits = fits && is_free(cell + kSteps[side]);
    return fits;
  }
  bool CanReachGoal(AgentId agent, Cell from) const {
    std::set<Cell> seen;
    for (std::vector<Cell> open = {from}; !open.empty();) {
      const Cell cell = open.back();
      open.pop_back();
      if (!Fits(agent, cell) || !seen.insert(cell).second) continue;
      for (int side = 0; side < kDirections; side += 2) open.push_back(cell + kSteps[side]);
      if (cell.x == kLinkStart && profiles[agent] == 0 && links[cell.y] != 0)
        open.push_back({kLinkEnd, cell.y});
    }
    return seen.contains(goals[agent]);
  }
};

double GapToCell(Vec2 point, Cell cell) {
  return Length(Vec2{std::max({cell.x - point.x, 0.0, point.x - cell.x - 1}),
                     std::max({cell.y - point.y, 0.0, point.y - cell.y - 1})});
}

class Game : public PathObserver {
 public:
  Game(const Settings& settings, const std::string& strategy, std::string_view planner)
      : settings_(settings),
        map_(kGrid, {{.body = {.radius = 0.3}, .speed = 6}, {.body = {.radius = 0.6}, .speed = 5}}),
        navigator_(map_, world_, settings,
                   StrategyRegistry().Find(strategy)->Make(map_, settings.tick_seconds),
                   *MakePlanner(planner)) {
    world_.AddBody(GroundShape{});
    world_.ClearChanges();
    editor_.Begin();
    navigator_.AddObserver(*this);
    navigator_.SetLinkDriver(driver_);
    for (const Cell start : Model().goals) {
      const Vec3 feet = WithZ(kGrid.Centre(start), 0);
      navigator_.SetGoal(navigator_.AddAgent(0, feet), feet);
    }
  }

  Navigator& navigator() { return navigator_; }

  // A box waits for agents to leave its cell, as a spawn does.
  void Run(const Model& model, int ticks) {
    model_ = model;
    for (int i = 0; i < ticks; ++i) {
      FollowModel();
      const int64_t expansions = navigator_.scheduler().counts().expansions;
      const int64_t cells = navigator_.rechecks().cells();
      Surveyor(world_, editor_).SurveyChanges();
      world_.ClearChanges();
      navigator_.Update(tick_++, editor_.Commit());
      RC_ASSERT(navigator_.scheduler().counts().expansions - expansions <=
                settings_.budget.expansions_per_tick);
      RC_ASSERT(navigator_.rechecks().cells() - cells <= settings_.checks_per_tick);
      RC_ASSERT(navigator_.scheduler().permits() <= settings_.budget.workers);
    }
  }

  void ExpectToSettle(const Model& model) {
    const auto is_quiet = [&] {
      bool quiet = navigator_.scheduler().permits() + navigator_.scheduler().snapshots() == 0;
      for (AgentId id = 0; id < kAgents; ++id)
        quiet = quiet && !navigator_.roster().journeys()[id].path &&
                !navigator_.scheduler().waiting(id) && !navigator_.roster()[id].on_link();
      return quiet;
    };
    Run(model, 1);
    for (int round = 0; round < 400 && !is_quiet(); ++round) Run(model, 10);
    RC_ASSERT(is_quiet());
    for (AgentId id = 0; id < kAgents; ++id) {
      const Agent& agent = navigator_.roster()[id];
      RC_ASSERT(agent.arrived || !model.CanReachGoal(id, kGrid.CellAt(agent.body.feet.xy())));
    }
  }

  void OnApplied(AgentId agent, const Path& path) override {
    RC_ASSERT(path.profile() == model_.profiles[agent]);
    RC_ASSERT(path.segments().back().leg.to.xy() == kGrid.Centre(model_.goals[agent]));
    for (const Path::Segment& segment : path.segments()) {
      const int row = kGrid.CellAt(segment.leg.from.xy()).y;
      if (segment.is_link()) RC_ASSERT(segment.leg.link.generation == model_.links[row]);
    }
    for (const auto& [box, body] : boxes_) {
      const double least =
          std::min(kFootprints[path.profile()], GapToCell(path.PointAt(0).xy(), box)) - 1e-5;
      for (int sample = 0; sample <= 200; ++sample) {
        const double along = path.length() * sample / 200;
        if (!path.segments()[path.SegmentAt(along)].is_link())
          RC_ASSERT(GapToCell(path.PointAt(along).xy(), box) >= least);
      }
    }
  }
  void OnDropped(AgentId /*agent*/) override {}

 private:
  void FollowModel() {
    for (int row = 0; row < kGrid.rows; ++row) {
      const Link link =
          LinkBetween(map_, {{kLinkStart, row}}, {{kLinkEnd, row}}, 2, 0, model_.links[row]);
      editor_.RemoveLink(link.from.cell, link.ref.id);
      if (model_.links[row] != 0) editor_.SetLink(link);
    }
    std::erase_if(boxes_, [&](const auto& box) {
      return !model_.boxes.contains(box.first) && world_.RemoveBody(box.second);
    });
    for (const Cell cell : model_.boxes) {
      bool has_room = !boxes_.contains(cell);
      for (AgentId id = 0; id < kAgents; ++id)
        has_room = has_room && GapToCell(navigator_.roster()[id].body.feet.xy(), cell) > 0.63;
      if (has_room)
        boxes_[cell] =
            world_.AddBox({{cell.x + 0.0, cell.y + 0.0, 0}, {cell.x + 1.0, cell.y + 1.0, 3}});
    }
  }

  Settings settings_;
  ShapeWorld world_;
  NavMap map_;
  MapEditor editor_{map_};
  FakeDriver driver_;
  Navigator navigator_;
  Model model_;
  std::map<Cell, BodyHandle> boxes_;
  Tick tick_ = 0;
};

int Pick(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

struct SetGoal : rc::state::Command<Model, Game> {
  AgentId agent = Pick(0, kAgents - 1);
  Cell goal = {Pick(0, kGrid.columns - 1), Pick(0, kGrid.rows - 1)};

  void apply(Model& model) const override { model.goals[agent] = goal; }
  void run(const Model& /*model*/, Game& game) const override {
    game.navigator().SetGoal(agent, WithZ(kGrid.Centre(goal), 0));
  }
  void show(std::ostream& out) const override {
    out << "SetGoal " << agent << ' ' << goal.x << ' ' << goal.y;
  }
};

struct SetProfile : rc::state::Command<Model, Game> {
  AgentId agent = Pick(0, kAgents - 1);
  ProfileId profile = Pick(0, 1);

  void apply(Model& model) const override { model.profiles[agent] = profile; }
  void run(const Model& /*model*/, Game& game) const override {
    game.navigator().SetProfile(agent, profile);
  }
  void show(std::ostream& out) const override { out << "SetProfile " << agent << ' ' << profile; }
};

struct ToggleBox : rc::state::Command<Model, Game> {
  Cell cell = {Pick(3, 6), Pick(0, kGrid.rows - 1)};

  void apply(Model& model) const override {
    if (model.boxes.erase(cell) == 0) model.boxes.insert(cell);
  }
  void show(std::ostream& out) const override { out << "ToggleBox " << cell.x << ' ' << cell.y; }
};

struct SetLink : rc::state::Command<Model, Game> {
  int row = Pick(0, kGrid.rows - 1);
  uint64_t generation = Pick(0, 2);

  void apply(Model& model) const override { model.links[row] = generation; }
  void show(std::ostream& out) const override { out << "SetLink " << row << ' ' << generation; }
};

struct RunTicks : rc::state::Command<Model, Game> {
  int ticks = Pick(1, 15);

  void run(const Model& model, Game& game) const override { game.Run(model, ticks); }
  void show(std::ostream& out) const override { out << "RunTicks " << ticks; }
};

RC_GTEST_PROP(NavigatorModel, NothingStaleIsAppliedBudgetsHoldAndAllSettles, ()) {
  const Settings settings = {.tick_seconds = 1.0 / 30,
                             .budget = {.workers = Pick(1, 3),
                                        .expansions_per_tick = Pick(3, 60),
                                        .starts_per_tick = Pick(1, 3),
                                        .queue_length = Pick(1, 3),
                                        .expansions_per_search = Pick(0, 1) * Pick(1, 20),
                                        .min_latency_ticks = Pick(0, 1) * Pick(1, 20),
                                        .cooldown_ticks = Pick(0, 10)},
                             .checks_per_tick = Pick(2, 50),
                             .response = static_cast<Response>(Pick(0, 2)),
                             .waiting = static_cast<Waiting>(Pick(0, 1)),
                             .merge_radius = Pick(0, 1) * 4.0,
                             .solid_agents = false};
  const StrategyRegistry strategies;
  const std::string strategy =
      strategies.all()[Pick(0, static_cast<int>(strategies.all().size()) - 1)].name;
  const std::string_view planner =
      Planners()[Pick(0, static_cast<int>(Planners().size()) - 1)].name;
  RC_LOG() << strategy << " with " << planner;
  Game game(settings, strategy, planner);
  Model model;
  const auto commands = *rc::state::gen::commands(
      model,
      rc::state::gen::execOneOfWithArgs<SetGoal, SetProfile, ToggleBox, SetLink, RunTicks>());
  rc::state::runAll(commands, model, game);
  rc::state::applyAll(commands, model);
  game.ExpectToSettle(model);
}

}  // namespace
}  // namespace foothold::nav
