// Scenarios and runs. scenario.py and running.py give them their face.
#include <google/protobuf/json/json.h>

#include <memory>
#include <sstream>

#include "reports/format/run_output.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/portable_names.h"
#include "sim/cli/command_line.h"
#include "sim/experiment/run.h"
#include "sim/experiment/shipped.h"
#include "sim/python/native/binding.h"
#include "sim/python/native/copying.h"

namespace foothold::python {
namespace {

using scenarios::Scenario;
using Words = std::vector<std::string>;

std::string JsonOf(const Scenario& scenario) {
  std::string json;
  const absl::Status printed = google::protobuf::json::MessageToJsonString(
      scenario.spec, &json, {.preserve_proto_field_names = true});
  FOOTHOLD_CHECK(printed.ok(), "a valid scenario can be written as JSON");
  return json;
}

sim::RunOptions OptionsFor(const Scenario& scenario, std::optional<uint64_t> seed,
                           const std::optional<std::string>& strategy, const Words& shadows) {
  sim::RunOptions options = sim::RunOptions::Of(scenario.spec);
  options.seed = seed.value_or(options.seed);
  options.strategy = strategy.value_or(options.strategy);
  options.shadows.insert(options.shadows.end(), shadows.begin(), shadows.end());
  return options;
}

// Lets Ctrl-C and other threads in. Requires the GIL.
void Pause() {
  {
    const nb::gil_scoped_release let_others_run;
  }
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

std::string Run(const Scenario& scenario, std::optional<uint64_t> seed,
                const std::optional<std::string>& strategy, const Words& shadows) {
  const Result<reports::RunResult> result = sim::RunScenario(
      scenario, OptionsFor(scenario, seed, strategy, shadows), [](int64_t, int64_t) { Pause(); });
  return reports::RunJson(Require(result));
}

class Stepper {
 public:
  Stepper(Scenario scenario, std::optional<uint64_t> seed,
          const std::optional<std::string>& strategy, const Words& shadows)
      : scenario_(std::move(scenario)),
        simulation_(Require(
            sim::Simulation::Create(scenario_, OptionsFor(scenario_, seed, strategy, shadows)))) {}

  // Each Python strategy must be admitted with a factory that gives a copy of its present state.
  Stepper(const Stepper& original)
      : scenario_(original.scenario_),
        simulation_(Require(sim::Simulation::Create(scenario_, original.Idle().options()))) {
    CopyState(original.Idle(), *simulation_);
  }

  void Step(int64_t ticks) {
    for (; ticks > 0 && !Idle().finished(); --ticks) {
      stepping_ = true;
      simulation_->Step();
      stepping_ = false;
      Pause();
    }
  }

  // A strategy, or another thread while a strategy runs, must not see half a tick.
  const sim::Simulation& Idle() const {
    if (stepping_)
      RaiseRefusal("conflict", "simulation.busy", "the simulation is in the middle of a tick");
    return *simulation_;
  }
  const Scenario& scenario() const { return scenario_; }

 private:
  const Scenario scenario_;
  std::unique_ptr<sim::Simulation> simulation_;
  bool stepping_ = false;
};

using AgentView = std::tuple<std::string, Point, bool, std::vector<Point>>;

std::vector<AgentView> AgentsOf(const Stepper& stepper) {
  const sim::Simulation& simulation = stepper.Idle();
  const nav::Roster& roster = simulation.navigator().roster();
  std::vector<AgentView> agents;
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    std::vector<Point> ahead;
    if (const auto& [path, progress] = roster.journeys()[id]; path) {
      for (const nav::Waypoint& waypoint : path->Between(progress, kInfinity))
        ahead.push_back(ToPoint(waypoint.position));
    }
    agents.emplace_back(simulation.scenario_agents().NameOf(id), ToPoint(roster[id].body.feet),
                        roster[id].arrived, ahead);
  }
  return agents;
}

std::tuple<int, std::string, std::string> Command(const Words& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  sim::ExitStatus status = {};
  {
    const nb::gil_scoped_release for_its_threads;
    status = sim::RunCommandLine(arguments, {out, err});
  }
  return {static_cast<int>(status), out.str(), err.str()};
}

void BindScenario(nb::module_& module) {
  nb::class_<Scenario>(module, "Scenario")
      .def_static("load",
                  [](const std::filesystem::path& name) {
                    return Require(scenarios::LoadScenario(
                        Require(sim::FileOrShipped(name, sim::ShippedScenarios() / "library"))));
                  })
      .def_static(
          "parse",
          [](const std::string& text, bool json, const std::filesystem::path& folder,
             const Words& overrides) {
            const auto format = json ? scenarios::Format::kJson : scenarios::Format::kText;
            return Require(scenarios::ParseScenario(text, format, "scenario", folder, overrides));
          })
      .def("json", JsonOf)
      .def("as_written",
           [](const Scenario& scenario, const std::filesystem::path& folder) {
             return scenarios::ToCanonicalText(*scenario.as_written, folder);
           })
      .def("text", [](const Scenario& scenario, const std::filesystem::path& folder) {
        return scenarios::TextForFolder(scenario, folder);
      });
}

}  // namespace

void BindScenarios(nb::module_& module) {
  BindScenario(module);
  nb::class_<Stepper>(module, "Stepper")
      .def(nb::init<Scenario, std::optional<uint64_t>, std::optional<std::string>, Words>(),
           "scenario"_a, "seed"_a.none(), "strategy"_a.none(), "shadows"_a)
      .def(nb::init<const Stepper&>(), "original"_a)
      .def("step", &Stepper::Step)
      .def("driver", [](const Stepper& self) { return self.Idle().options().strategy; })
      .def("finished", [](const Stepper& self) { return self.Idle().finished(); })
      .def("failed", [](const Stepper& self) { return self.Idle().failure().has_value(); })
      .def("ticks", [](const Stepper& self) { return self.Idle().ticks(); })
      .def("hash", [](const Stepper& self) { return self.Idle().hash(); })
      .def("agents", AgentsOf)
      .def("result", [](const Stepper& self) {
        const sim::Simulation& run = self.Idle();
        return reports::RunJson(run.finished() ? sim::ResultOf(run, self.scenario().spec)
                                               : run.Report());
      });
  module.def("run", Run, "scenario"_a, "seed"_a.none(), "strategy"_a.none(), "shadows"_a);
  module.def("command", Command);
}

}  // namespace foothold::python
