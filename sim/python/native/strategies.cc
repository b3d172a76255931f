// Lets a Python object be a strategy. strategy.py has the class that users derive from.
#include "sim/engine/strategies.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "foothold/nav/tile_index.h"
#include "runtime/core/sorting.h"
#include "sim/python/native/binding.h"
#include "sim/python/native/copying.h"
#include "sim/python/native/decisions.h"

namespace foothold::python {
namespace {

using CellPair = std::pair<int, int>;

// Calls one strategy's Python code, and keeps the first exception for its user. Guarded by the GIL.
class Caller {
 public:
  // From any thread. The engine sees a plain exception, and fails the run.
  template <typename Call>
  auto InPython(const Call& call) {
    const nb::gil_scoped_acquire gil;
    if (thrown_) throw std::runtime_error("the strategy has raised an exception");
    try {
      return call();
    } catch (nb::python_error& error) {
      thrown_.emplace(std::move(error));
      throw std::runtime_error("the strategy raised an exception");
    }
  }

  void RaiseWhatWasThrown() {
    if (!thrown_) return;
    thrown_->restore();
    thrown_.reset();
    throw nb::python_error();
  }

 private:
  std::optional<nb::python_error> thrown_;
};

// May be copied and dropped on any thread.
std::shared_ptr<nb::object> Shared(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* held) {
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

// A copy, so that a strategy may keep it.
struct PathCopy {
  std::vector<CellPair> Cells(double begin, double end) const {
    if (std::isnan(begin) || std::isnan(end))
      throw nb::value_error("begin and end must be numbers");
    std::vector<CellPair> cells;
    path.ForEachLeg(begin, end, [&](const nav::Leg& leg, double) {
      nav::ForEachCellUnder(grid, leg, radius,
                            [&](nav::Cell cell) { cells.emplace_back(cell.x, cell.y); });
      return true;
    });
    SortAndDeduplicate(cells);
    return cells;
  }

  Point PointAt(double along) const {
    if (std::isnan(along)) throw nb::value_error("along must be a number");
    return ToPoint(path.PointAt(std::clamp(along, 0.0, path.length())));
  }

  void Persist(Archive& archive) {
    archive.Field("path", path).Field("radius", radius).Field("origin", grid.origin);
    archive.Field("columns", grid.columns).Field("rows", grid.rows).Field("cell", grid.cell_size);
  }

  nav::Path path;
  nav::Grid grid;
  double radius = 0;
};

class PythonStrategy;

// Good during one call of `judge`.
class TickView {
 public:
  TickView(PythonStrategy& strategy, const nav::Observation& observation)
      : strategy_(&strategy), observation_(observation) {}

  void Expire() { strategy_ = nullptr; }
  PythonStrategy& strategy() const {
    if (strategy_ == nullptr) RaiseStale("an observation is valid only during its call of judge()");
    return *strategy_;
  }
  const nav::Observation& observation() const {
    strategy();
    return observation_;
  }
  const nav::Journey& journey(nav::AgentId agent) const {
    if (agent >= observation().journeys.size() || !observation_.journeys[agent].path)
      throw nb::value_error("that agent has no path");
    return observation_.journeys[agent];
  }

 private:
  PythonStrategy* strategy_;
  nav::Observation observation_;
};

class PythonStrategy : public nav::Strategy {
 public:
  using Strategy::CountChecks;
  using Strategy::Decide;
  using Strategy::Flag;
  using Strategy::FlagImprovable;

  PythonStrategy(const nav::StrategyContext& context, std::shared_ptr<Caller> caller,
                 std::shared_ptr<nb::object> object)
      : map_(context.map),
        tick_seconds_(context.tick_seconds),
        caller_(std::move(caller)),
        object_(std::move(object)) {}

  void OnApplied(nav::AgentId agent, const nav::Path& path) override {
    if (IsCopyingState()) return;
    caller_->InPython([&] { object_->attr("on_applied")(agent, CopyOf(path)); });
  }
  void OnDropped(nav::AgentId agent) override {
    caller_->InPython([&] { object_->attr("on_dropped")(agent); });
  }

  const nav::NavMap& map() const { return map_; }
  double tick_seconds() const { return tick_seconds_; }
  PathCopy CopyOf(const nav::Path& path) const {
    return {path, map_.grid(), map_.profile(path.profile()).footprint()};
  }
  std::optional<double> DistanceToHazard(const nav::Journey& journey, double within) {
    if (std::isnan(within)) throw nb::value_error("within must be a number");
    const nav::Verdict verdict = nav::CheckRemainder(map_, *journey.path, journey.progress,
                                                     sweeper_, journey.progress + within);
    CountChecks(verdict.cells);
    return verdict.hazard ? std::optional(verdict.hazard->at - journey.progress) : std::nullopt;
  }

 private:
  void Judge(const nav::Observation& observation) override {
    caller_->InPython([&] {
      const auto view = std::make_shared<TickView>(*this, observation);
      const auto expire = [](TickView* used) { used->Expire(); };
      const std::unique_ptr<TickView, decltype(expire)> however_it_ends(view.get());
      object_->attr("judge")(view);
    });
  }

  void PersistOwn(Archive& archive) override {
    if (IsCopyingState()) return;
    caller_->InPython([&] {
      std::string state;
      if (!archive.restoring()) {
        const nb::bytes saved(object_->attr("save")());
        state.assign(saved.c_str(), saved.size());
      }
      archive.Field("state", state);
      if (archive.restoring() && archive.ok())
        object_->attr("restore")(nb::bytes(state.data(), state.size()));
    });
  }

  const nav::NavMap& map_;
  double tick_seconds_;
  std::shared_ptr<Caller> caller_;
  std::shared_ptr<nb::object> object_;
  nav::Sweeper sweeper_;
};

// The engine knows the strategy until it is dismissed.
struct Admission {
  Admission(const std::string& name, bool sound, nb::callable factory) {
    const auto make = [calls = caller,
                       held = Shared(std::move(factory))](const nav::StrategyContext& context) {
      return std::make_unique<PythonStrategy>(context, calls,
                                              calls->InPython([&] { return Shared((*held)()); }));
    };
    guest = Require(sim::ExternalStrategy::Register(
        {.name = name, .flags_when = "its Python class says so", .sound = sound, .make = make},
        {.python = true}));
  }

  std::shared_ptr<Caller> caller = std::make_shared<Caller>();
  std::unique_ptr<sim::ExternalStrategy> guest;
};

nb::bytes Pickled(PathCopy& path) {
  Archive archive;
  path.Persist(archive);
  return nb::bytes(archive.bytes().data(), archive.bytes().size());
}

void Unpickle(PathCopy& self, const nb::bytes& state) {
  PathCopy path;
  Archive archive(std::string_view(state.c_str(), state.size()));
  path.Persist(archive);
  Require(archive.Finish());
  new (&self) PathCopy(std::move(path));
}

void BindPath(nb::module_& module) {
  nb::class_<PathCopy>(module, "Path",
                       "A path as it was applied. Positions on it are metres from its start.")
      .def("__getstate__", Pickled)
      .def("__setstate__", Unpickle)
      .def_prop_ro("length", [](const PathCopy& self) { return self.path.length(); })
      .def_prop_ro("waypoints",
                   [](const PathCopy& self) {
                     std::vector<Point> points;
                     for (const nav::Waypoint& waypoint : self.path.Between(0, kInfinity))
                       points.push_back(ToPoint(waypoint.position));
                     return points;
                   })
      .def("point_at", &PathCopy::PointAt, "along"_a,
           "The point that many metres from the start, or else the nearer end.")
      .def("cells", &PathCopy::Cells, "begin"_a = 0.0, "end"_a.sig("float('inf')") = kInfinity,
           "The (column, row) of each cell under the footprint, from `begin` to `end`.");
}

std::vector<CellPair> ChangesOf(const TickView& view) {
  std::vector<CellPair> cells;
  for (const nav::CellChange& change : view.observation().changes)
    cells.emplace_back(change.cell.x, change.cell.y);
  return cells;
}

std::vector<nav::AgentId> AgentsWithPaths(const TickView& view) {
  std::vector<nav::AgentId> agents;
  for (nav::AgentId agent = 0; agent < view.observation().journeys.size(); ++agent) {
    if (view.observation().journeys[agent].path) agents.push_back(agent);
  }
  return agents;
}

std::vector<nav::AgentId> WaitingAgents(const TickView& view) {
  return {view.observation().waiting.begin(), view.observation().waiting.end()};
}

std::vector<ObstacleCopy> ObstaclesOf(const TickView& view) {
  std::vector<ObstacleCopy> obstacles;
  for (const nav::Obstacle& obstacle : view.observation().obstacles) {
    obstacles.push_back(
        ObstacleCopy::Of(obstacle, view.observation().tick, view.strategy().tick_seconds()));
  }
  return obstacles;
}

nav::Cell CellOf(const TickView& view, CellPair pair) {
  const nav::Cell cell = {pair.first, pair.second};
  if (!view.strategy().map().grid().Contains(cell))
    throw nb::value_error("that cell is not on the map");
  return cell;
}

std::vector<double> FloorsOf(const TickView& view, CellPair cell) {
  const nav::Column column = view.strategy().map().column(CellOf(view, cell));
  std::vector<double> heights;
  for (const nav::Surface& floor : column.surfaces())
    heights.push_back(nav::Metres(floor.floor_mm));
  return heights;
}

void BindObservation(nb::module_& module) {
  using Self = const TickView&;
  using nav::AgentId;
  nb::class_<TickView>(module, "Observation",
                       "One tick, as judge() sees it. Stale once judge() returns.")
      .def_prop_ro("tick", [](Self self) { return self.observation().tick; })
      .def_prop_ro("tick_seconds", [](Self self) { return self.strategy().tick_seconds(); })
      .def_prop_ro("changes", ChangesOf, "The (column, row) of each cell that has just changed.")
      .def_prop_ro("agents", AgentsWithPaths, "The agents that have a path.")
      .def_prop_ro("waiting", WaitingAgents, "The agents that wait for a hazard to go.")
      .def_prop_ro("obstacles", ObstaclesOf, "The believed obstacles, in order of id.")
      .def(
          "path",
          [](Self self, AgentId agent) {
            return self.strategy().CopyOf(*self.journey(agent).path);
          },
          "agent"_a)
      .def(
          "progress", [](Self self, AgentId agent) { return self.journey(agent).progress; },
          "agent"_a, "How far the agent is along its path, in metres.")
      .def(
          "cost",
          [](Self self, CellPair cell) { return self.strategy().map().cost(CellOf(self, cell)); },
          "cell"_a)
      .def("floors", FloorsOf, "cell"_a,
           "The heights of the cell's floors, lowest first. A wall's floor is its top.")
      .def(
          "distance_to_hazard",
          [](Self self, AgentId agent, double within) {
            return self.strategy().DistanceToHazard(self.journey(agent), within);
          },
          "agent"_a, "within"_a.sig("float('inf')") = kInfinity,
          "Sweeps the agent's path, which counts as checks. Returns None if the path is clear.")
      .def(
          "count_checks", [](Self self, uint32_t count) { self.strategy().CountChecks(count); },
          "count"_a)
      .def(
          "flag",
          [](Self self, AgentId agent) {
            self.journey(agent);
            self.strategy().Flag(agent);
          },
          "agent"_a, "Reports that the agent's path may be invalid.")
      .def(
          "decide",
          [](Self self, AgentId agent, nav::Decision decision) {
            self.journey(agent);
            self.strategy().Decide(agent, decision);
          },
          "agent"_a, "decision"_a.noconvert(),
          "Chooses what the agent does. The tick's last decision holds, in place of any flag().")
      .def(
          "flag_improvable",
          [](Self self, AgentId agent) {
            self.journey(agent);
            self.strategy().FlagImprovable(agent);
          },
          "agent"_a, "Asks for a search for a better path. Never a false alarm.");
}

}  // namespace

void BindStrategies(nb::module_& module) {
  BindPath(module);
  BindObservation(module);
  nb::class_<Admission>(module, "Admission")
      .def(nb::init<const std::string&, bool, nb::callable>(),
           nb::sig("def __init__(self, name: str, sound: bool, factory: "
                   "collections.abc.Callable[[], object], /) -> None"))
      .def("raise_what_was_thrown", [](Admission& self) { self.caller->RaiseWhatWasThrown(); })
      .def("dismiss", [](Admission& self) { self.guest.reset(); });
}

}  // namespace foothold::python
