// A run that stops at each question. learning.py makes a Gymnasium environment of it.
#include <algorithm>
#include <memory>

#include "reports/format/run_output.h"
#include "sim/engine/simulation.h"
#include "sim/engine/strategies.h"
#include "sim/engine/translation.h"
#include "sim/python/native/binding.h"
#include "sim/python/native/copying.h"
#include "sim/python/native/learning/delay_meter.h"
#include "sim/python/native/learning/questioner.h"

namespace foothold::python {
namespace {

// Keeps the GIL throughout, so that no other thread sees half a tick.
class Episode {
 public:
  Episode(std::shared_ptr<const scenarios::Scenario> scenario, uint64_t seed,
          Questioning questioning)
      : scenario_(std::move(scenario)), questioning_(std::move(questioning)) {
    const std::string name = "gymnasium_policy";
    const auto make = [this](const nav::StrategyContext& context) {
      auto made = std::make_unique<Questioner>(context, questioning_);
      questioner_ = made.get();
      return made;
    };
    const auto admitted = Require(sim::ExternalStrategy::Register(
        {.name = name, .flags_when = "the policy says so", .make = make}, {.python = true}));
    simulation_ = Require(sim::Simulation::Create(*scenario_, {.seed = seed, .strategy = name}));
  }

  std::unique_ptr<Episode> Copy() const {
    if (failed()) RaiseRefusal("conflict", "simulation.failed", "a failed run cannot be copied");
    auto copy = std::make_unique<Episode>(scenario_, simulation_->options().seed, questioning_);
    CopyState(*simulation_, *copy->simulation_);
    copy->delays_ = delays_;
    copy->seconds_lost_ = seconds_lost_;
    copy->paid_ = paid_;
    return copy;
  }

  // Runs until there is a question, or the run has finished.
  void Advance() {
    const v1::Scenario& spec = scenario_->spec;
    while (!simulation_->finished() && questioner_->question() == nullptr) {
      simulation_->Step();
      if (failed()) return;
      const double lost = delays_.Measure(roster(), sim::TickSeconds(spec));
      if (simulation_->ticks() > spec.warmup_ticks()) seconds_lost_ += lost;
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  }

  // The agent, the tick and the features as float64. A finished run has only the tick.
  std::tuple<std::optional<nav::AgentId>, Tick, nb::bytes> Question() const {
    const Questioner::Question* asked = pending();
    if (asked == nullptr) return {std::nullopt, simulation_->ticks(), nb::bytes("")};
    return {asked->agent, simulation_->ticks(),
            nb::bytes(asked->features.data(), asked->features.size() * sizeof(double))};
  }

  // Does nothing if there is no question.
  void Answer(nav::Decision decision) {
    if (pending() != nullptr) questioner_->Answer(decision);
  }

  // What has been earned since the last call. Once the run has finished, the total is its score.
  double TakeReward() {
    const double earned = simulation_->finished()
                              ? simulation_->Report().metrics.Get("score").value_or(0)
                              : -seconds_lost_ / MostAgentSeconds();
    return earned - std::exchange(paid_, earned);
  }

  bool failed() const { return simulation_->failure().has_value(); }
  std::string ResultJson() const { return reports::RunJson(simulation_->Report()); }

 private:
  const nav::Roster& roster() const { return simulation_->navigator().roster(); }
  const Questioner::Question* pending() const {
    return simulation_->finished() ? nullptr : questioner_->question();
  }
  double MostAgentSeconds() const {
    const v1::Scenario& spec = scenario_->spec;
    const double ticks = std::max(1.0, 1.0 * spec.max_ticks() - spec.warmup_ticks());
    return std::max<double>(1, roster().size()) * ticks * sim::TickSeconds(spec);
  }

  const std::shared_ptr<const scenarios::Scenario> scenario_;
  const Questioning questioning_;
  std::unique_ptr<sim::Simulation> simulation_;
  Questioner* questioner_ = nullptr;  // The simulation owns it.
  DelayMeter delays_;
  double seconds_lost_ = 0;
  double paid_ = 0;
};

std::vector<std::tuple<std::string, double, double>> FeaturesOf(const Questioning& questioning) {
  std::vector<std::tuple<std::string, double, double>> features;
  for (const auto& [name, low, high] : ListFeatures(questioning.features))
    features.emplace_back(name, low, high);
  return features;
}

}  // namespace

void BindEpisodes(nb::module_& module) {
  nb::class_<Questioning>(module, "Questioning")
      .def("__init__",
           [](Questioning* self, double every_seconds, size_t obstacles,
              std::vector<std::string> kinds, bool detours) {
             new (self) Questioning{every_seconds, {obstacles, std::move(kinds), detours}};
           })
      .def("features", FeaturesOf);
  nb::class_<Episode>(module, "Episode")
      .def(nb::init<std::shared_ptr<const scenarios::Scenario>, uint64_t, Questioning>())
      .def("__deepcopy__", [](const Episode& self, nb::handle /*memo*/) { return self.Copy(); })
      .def("advance", &Episode::Advance)
      .def("question", &Episode::Question)
      .def("answer", &Episode::Answer)
      .def("take_reward", &Episode::TakeReward)
      .def("failed", &Episode::failed)
      .def("result", &Episode::ResultJson);
}

}  // namespace foothold::python
