#include "sim/soak/shrink.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scenarios/loading/text/files.h"
#include "sim/engine/simulation.h"
#include "sim/soak/reduce.h"

namespace foothold::sim {
namespace {

using scenarios::Scenario;

Result<Scenario> Load(const v1::Scenario& spec) {
  return scenarios::ParseScenario(spec.SerializeAsString(), scenarios::Format::kBinary, "shrunk");
}

// One for each bound, so that a value that is too high is never traded for one that is too low.
std::vector<v1::Expectation> SingleBounds(const v1::Scenario& spec) {
  std::vector<v1::Expectation> bounds;
  for (const v1::Expectation& whole : spec.expect()) {
    const auto add = [&]() -> v1::Expectation& {
      bounds.emplace_back().set_value(whole.value());
      return bounds.back();
    };
    if (whole.has_equals()) add().set_equals(whole.equals());
    if (whole.has_min()) add().set_min(whole.min());
    if (whole.has_max()) add().set_max(whole.max());
  }
  return bounds;
}

// Every tick at which something is to happen.
template <typename Change>
void ChangeTicks(v1::Scenario& spec, const Change& change) {
  for (v1::Event& event : *spec.mutable_events()) event.set_tick(change(event.tick()));
  for (v1::Agent& agent : *spec.mutable_agents()) {
    if (!agent.has_script()) continue;
    for (v1::Script::Step& step : *agent.mutable_script()->mutable_steps())
      step.set_tick(change(step.tick()));
  }
  if (!spec.has_audit()) return;
  for (uint32_t& tick : *spec.mutable_audit()->mutable_restore_at_ticks()) tick = change(tick);
}

// False if the costs are too many. Rows have no origin, so the caller must shift the world.
bool DrawAsRows(const scenarios::GridMap& map, v1::Grid& grid) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
  std::map<double, char> letters = {{scenarios::GridMap::kWall, '#'}, {1, '.'}};
  v1::Grid drawn;
  if (map.cell_size != 1) drawn.set_cell_size(map.cell_size);
  if (grid.has_wall_height()) drawn.set_wall_height(grid.wall_height());
  for (int row = 0; row < map.rows; ++row) {
    std::string& text = *drawn.add_rows();
    for (int column = 0; column < map.columns; ++column) {
      const double cost = map.At(column, row);
      if (!letters.contains(cost)) {
        if (drawn.costs().size() == kLetters.size()) return false;
        letters[cost] = kLetters[drawn.costs().size()];
        (*drawn.mutable_costs())[std::string(1, letters[cost])] = cost;
      }
      text += letters[cost];
    }
  }
  grid = drawn;
  return true;
}

void Shift(Vec2 offset, v1::Vec3* point) {
  // To a nanometre, so that 0.3 - 0.1 reads as 0.2.
  point->set_x(std::round((point->x() + offset.x) * 1e9) / 1e9 + 0.0);
  point->set_y(std::round((point->y() + offset.y) * 1e9) / 1e9 + 0.0);
}

void ShiftBody(Vec2 offset, v1::Body& body) {
  if (body.has_position() || !body.has_loop()) Shift(offset, body.mutable_position());
  if (body.has_hinge()) Shift(offset, body.mutable_hinge()->mutable_position());
  if (!body.has_loop()) return;
  for (v1::Loop::Stop& stop : *body.mutable_loop()->mutable_stops())
    Shift(offset, stop.mutable_position());
}

// All but the grid.
void ShiftWorld(Vec2 offset, v1::Scenario& spec) {
  if (offset == Vec2{}) return;
  for (v1::Body& body : *spec.mutable_world()->mutable_bodies()) ShiftBody(offset, body);
  for (v1::Movers& movers : *spec.mutable_movers()) {
    for (v1::Vec3& waypoint : *movers.mutable_waypoints()) Shift(offset, &waypoint);
    if (movers.has_tracks()) Shift(offset, movers.mutable_tracks()->mutable_offset());
  }
  for (v1::Mesh& mesh : *spec.mutable_world()->mutable_meshes())
    Shift(offset, mesh.mutable_position());
  for (v1::Agent& agent : *spec.mutable_agents()) {
    Shift(offset, agent.mutable_start());
    if (agent.has_goal()) Shift(offset, agent.mutable_goal());
  }
  for (v1::Event& event : *spec.mutable_events()) {
    if (event.has_move()) Shift(offset, event.mutable_move()->mutable_to());
    if (event.has_set_goal()) Shift(offset, event.mutable_set_goal()->mutable_goal());
    if (!event.has_set_cost()) continue;
    Shift(offset, event.mutable_set_cost()->mutable_min());
    Shift(offset, event.mutable_set_cost()->mutable_max());
  }
}

// Takes `count` cells off one of the four sides, and moves the rest of the world along.
void Crop(int side, int count, v1::Scenario& spec) {
  v1::Grid& grid = *spec.mutable_world()->mutable_grid();
  const bool low = side < 2;
  const double metres = low ? count * (grid.has_cell_size() ? grid.cell_size() : 1) : 0;
  if (side % 2 == 0) {
    for (std::string& row : *grid.mutable_rows()) row.erase(low ? 0 : row.size() - count, count);
    return ShiftWorld({-metres, 0}, spec);
  }
  grid.mutable_rows()->DeleteSubrange(low ? 0 : grid.rows_size() - count, count);
  ShiftWorld({0, -metres}, spec);
}

void Pave(const nav::CellRect& cells, v1::Grid& grid) {
  cells.ForEach([&](nav::Cell cell) {
    if (cell.y < grid.rows_size() && cell.x < std::ssize(grid.rows(cell.y)))
      (*grid.mutable_rows(cell.y))[cell.x] = '.';
  });
}

// With the starts and first goals that the seed gave them.
void NameCrowds(const Simulation& simulation, v1::Scenario& spec) {
  const nav::Roster& roster = simulation.navigator().roster();
  const auto put = [](const Vec3& point, v1::Vec3* field) {
    field->set_x(point.x);
    field->set_y(point.y);
    field->set_z(point.z);
  };
  for (nav::AgentId id = spec.agents_size(); id < roster.size(); ++id) {
    v1::Agent& agent = *spec.add_agents();
    agent.set_name(simulation.scenario_agents().NameOf(id));
    agent.set_profile(simulation.world().profiles().names()[roster[id].profile]);
    put(roster[id].body.feet, agent.mutable_start());
    put(roster[id].goal, agent.mutable_goal());
  }
  spec.clear_crowds();
}

class Shrinker {
 public:
  Shrinker(v1::Scenario spec, const Trial& trial, const std::function<bool()>& out_of_time)
      : out_of_time_(out_of_time), best_{std::move(spec), *trial.failure}, ticks_(trial.ticks) {}

  Shrunk Run() && {
    KeepOneExpectation();
    const IsInteresting still_fails = [this] { return StillFails(); };
    // Numbers are slow to simplify, so they wait until nothing more can be removed.
    for (bool reduced = true; reduced;) {
      reduced = EndSooner();
      reduced |= RemoveParts(spec(), still_fails);
      reduced |= ListCrowds();
      reduced |= ShrinkGrid();
      reduced = reduced || BeginSooner() || SimplifyNumbers(spec(), still_fails);
    }
    spec().mutable_expect()->Add(expectations_.begin(), expectations_.end());
    return std::move(best_);
  }

 private:
  v1::Scenario& spec() { return best_.spec; }

  bool StillFails() {
    if (out_of_time_ && out_of_time_()) best_.complete = false;
    if (!best_.complete) return false;
    v1::Scenario whole = spec();
    whole.mutable_expect()->Add(expectations_.begin(), expectations_.end());
    // Going back to the default would undo EndSooner(), again and again.
    if (!whole.has_max_ticks()) return false;
    const uint64_t digest = Hasher().Add(std::string_view(ScenarioText(whole))).value();
    if (passing_.contains(digest)) return false;
    const Result<Scenario> scenario = Load(whole);
    best_.runs += scenario.ok() ? 1 : 0;
    const Result<Trial> trial = scenario.ok() ? Try(*scenario) : scenario.error();
    if (!trial.ok() || !trial->failure || trial->failure->kind != best_.failure.kind) {
      passing_.insert(digest);
      return false;
    }
    best_.failure = *trial->failure;
    ticks_ = trial->ticks;
    return true;
  }

  template <typename Edit>
  bool Attempt(const Edit& edit) {
    const v1::Scenario before = spec();
    edit();
    if (ScenarioText(spec()) != ScenarioText(before) && StillFails()) return true;
    spec() = before;
    return false;
  }

  // It is kept apart, so that no step changes it.
  void KeepOneExpectation() {
    const std::vector<v1::Expectation> all(spec().expect().begin(), spec().expect().end());
    const std::vector<v1::Expectation> bounds = SingleBounds(spec());
    spec().clear_expect();
    if (all.empty() || StillFails()) return;
    for (const v1::Expectation& bound : bounds) {
      expectations_ = {bound};
      if (StillFails()) return;
    }
    expectations_ = all;
  }

  // With a little to spare, since a smaller scenario may fail a little later.
  bool EndSooner() {
    const auto end = static_cast<uint32_t>(ticks_ + ticks_ / 4 + 1);
    return end < spec().max_ticks() && Attempt([&] { spec().set_max_ticks(end); });
  }

  bool BeginSooner() {
    uint32_t first = UINT32_MAX;
    ChangeTicks(spec(), [&](uint32_t tick) {
      if (tick > 0) first = std::min(first, tick);
      return tick;
    });
    if (first == UINT32_MAX) return false;
    return std::ranges::any_of(std::array{first, first / 2}, [&](uint32_t sooner) {
      return Attempt([&] {
        ChangeTicks(spec(), [&](uint32_t tick) { return tick - std::min(tick, sooner); });
      });
    });
  }

  // Which agents a crowd has depends on the map, so they are listed before that is touched.
  bool ListCrowds() {
    constexpr size_t kMostListed = 500;
    const Result<Scenario> scenario = Load(spec());
    if (spec().crowds().empty() || !scenario.ok()) return false;
    const auto simulation = Simulation::Create(*scenario, RunOptions::Of(scenario->spec));
    return simulation.ok() && (*simulation)->navigator().roster().size() <= kMostListed &&
           Attempt([&] { NameCrowds(**simulation, spec()); });
  }

  bool ShrinkGrid() {
    const auto grid = [&]() -> v1::Grid& { return *spec().mutable_world()->mutable_grid(); };
    if (!spec().world().has_grid() || grid().has_open()) return false;
    if (grid().rows().empty()) return WriteOutGrid();
    const auto extent = [&](int side) {
      return side % 2 == 0 ? static_cast<int>(grid().rows(0).size()) : grid().rows_size();
    };
    bool reduced = false;
    for (int side = 0; side < 4; ++side) {
      for (int count = extent(side) / 2; count > 0; count /= 2)
        reduced |= count < extent(side) && Attempt([&] { Crop(side, count, spec()); });
    }
    // Squares stay wider than a 24th of the side, or a large map would take for ever.
    const int side = std::max(extent(0), extent(1));
    for (int size = side; size > side / 24; size /= 2) {
      for (int y = 0; y < extent(1); y += size) {
        for (int x = 0; x < extent(0); x += size)
          reduced |= Attempt([&] { Pave({{x, y}, {x + size - 1, y + size - 1}}, grid()); });
      }
    }
    return OpenIfBare() || reduced;
  }

  bool WriteOutGrid() {
    const Result<Scenario> scenario = Load(spec());
    if (!scenario.ok()) return false;
    const scenarios::GridMap map = *scenarios::BuildGrid(*scenario, spec().seed());
    return Attempt([&] {
      if (DrawAsRows(map, *spec().mutable_world()->mutable_grid())) ShiftWorld(-map.origin, spec());
    });
  }

  bool OpenIfBare() {
    const auto& rows = spec().world().grid().rows();
    const bool bare = std::all_of(rows.begin(), rows.end(), [](const std::string& row) {
      return row.find_first_not_of('.') == std::string::npos;
    });
    return bare && Attempt([&] {
             v1::Grid& grid = *spec().mutable_world()->mutable_grid();
             grid.mutable_open()->set_columns(grid.rows(0).size());
             grid.mutable_open()->set_rows(grid.rows_size());
             grid.clear_rows();
           });
  }

  const std::function<bool()>& out_of_time_;
  Shrunk best_;
  Tick ticks_;  // That the best took to fail.
  std::vector<v1::Expectation> expectations_;
  std::set<uint64_t> passing_;  // Digests of the scenarios that need not be tried again.
};

}  // namespace

Result<std::optional<Shrunk>> Shrink(const Scenario& scenario,
                                     const std::function<bool()>& out_of_time) {
  // Each file is read from the disk only once.
  scenarios::FileBundle files = {std::filesystem::current_path()};
  const auto scope = scenarios::BundleScope::Gathering(files);
  FOOTHOLD_ASSIGN_OR_RETURN(const Trial trial, Try(scenario));
  if (!trial.failure) return std::optional<Shrunk>();
  return std::optional(Shrinker(scenario.spec, trial, out_of_time).Run());
}

}  // namespace foothold::sim
