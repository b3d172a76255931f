#include "sim/audit/auditor.h"

#include <algorithm>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "sim/engine/agents/climbers.h"

namespace foothold::sim {

void Inspector::Fail(Invariant invariant, std::string detail) {
  if (!run_.findings.violation) run_.findings.violation = {invariant, now(), std::move(detail)};
}

void Inspector::Fail(Invariant invariant, nav::AgentId agent, std::string_view detail) {
  const Vec3& feet = roster()[agent].body.feet;
  Fail(invariant,
       std::format("'{}' at ({:.3f}, {:.3f}, {:.3f}) {}",
                   simulation().scenario_agents().NameOf(agent), feet.x, feet.y, feet.z, detail));
}

void Inspector::Note(std::string_view situation) {
  if (run_.findings.situations.contains(situation)) return;
  FOOTHOLD_CHECK(IsInCatalogue(situation), "a situation is in the catalogue");
  run_.findings.situations.emplace(situation);
}

const climbing::Runtime* Inspector::RuntimeOf(nav::AgentId agent) const {
  const Climber* climber = simulation().climbers().Find(agent);
  return climber != nullptr && !climber->runtime().stale() ? &climber->runtime() : nullptr;
}

class Auditor::InspectorGroup final : public Inspector {
 public:
  explicit InspectorGroup(AuditedRun& run) : Inspector(run) {
    for (const auto make : {InspectBodies, InspectMap, InspectPaths, InspectSearches,
                            InspectClimbing, InspectRestoring, InspectArrival}) {
      inspectors_.push_back(make(run));
    }
  }

  void BeforeTick() override { Broadcast(&Inspector::BeforeTick); }
  void AfterTick() override { Broadcast(&Inspector::AfterTick); }
  void Conclude() override { Broadcast(&Inspector::Conclude); }
  bool satisfied() const override {
    return std::ranges::all_of(inspectors_, &Inspector::satisfied);
  }

  void OnApplied(nav::AgentId agent, const nav::Path& path) override {
    Broadcast(&Inspector::OnApplied, agent, path);
  }
  void OnBegun(const nav::Job& job) override { Broadcast(&Inspector::OnBegun, job); }
  void OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions) override {
    Broadcast(&Inspector::OnFinished, job, outcome, expansions);
  }
  void OnDelivered(const nav::Job& job, nav::DeliveryResult delivery) override {
    Broadcast(&Inspector::OnDelivered, job, delivery);
  }
  void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) override {
    Broadcast(&Inspector::OnDetected, changes, flags);
  }
  void OnResponded() override { Broadcast(&Inspector::OnResponded); }
  void OnRuntimeReplaced(nav::AgentId agent) override {
    Broadcast(&Inspector::OnRuntimeReplaced, agent);
  }
  void OnCall(nav::AgentId agent, const v1::Script::Step* step) override {
    Broadcast(&Inspector::OnCall, agent, step);
  }
  void OnAnswer(nav::AgentId agent, const v1::Script::Step* step,
                std::string_view refusal) override {
    Broadcast(&Inspector::OnAnswer, agent, step, refusal);
  }
  void OnEvent(nav::AgentId agent, const climbing::Event& event) override {
    Broadcast(&Inspector::OnEvent, agent, event);
  }

 private:
  // Stops at the first violation, since its consequences would only mislead.
  template <typename Method, typename... Arguments>
  void Broadcast(Method method, const Arguments&... arguments) {
    for (const std::unique_ptr<Inspector>& inspector : inspectors_) {
      if (!run().findings.violation) (*inspector.*method)(arguments...);
    }
  }

  std::vector<std::unique_ptr<Inspector>> inspectors_;
};

Auditor::Auditor(Simulation& simulation)
    : simulation_(simulation),
      run_{simulation,
           ReferenceGeometry(dynamic_cast<const ShapeWorld&>(simulation.world().collision()))},
      inspectors_(std::make_unique<InspectorGroup>(run_)) {
  FOOTHOLD_CHECK(simulation.ticks() == 0 && simulation.oracle(),
                 "an audited run is scored and has not stepped");
  simulation.Watch(*inspectors_);
}

Auditor::~Auditor() = default;

void Auditor::Step() {
  run_.now = simulation_.ticks();
  inspectors_->BeforeTick();
  simulation_.Step();
  if (simulation_.failure()) return;
  run_.geometry.Update();
  inspectors_->AfterTick();
}

bool Auditor::calm() const { return inspectors_->satisfied(); }

Inspector& Auditor::inspectors() { return *inspectors_; }

void Auditor::Conclude(reports::RunResult& result) {
  if (!simulation_.failure()) inspectors_->Conclude();
  constexpr std::string_view kMetric = "metric.";
  for (const auto& [name, meaning] : Catalogue()) {
    if (!name.starts_with(kMetric)) continue;
    if (result.metrics.Get(reports::Metric::Find(name.substr(kMetric.size())).value()) > 0)
      run_.findings.situations.insert(name);
  }
  if (!run_.findings.violation) return;
  result = {.scenario = result.scenario,
            .strategy = result.strategy,
            .seed = result.seed,
            .status = reports::RunStatus::kFailed,
            .failures = {run_.findings.violation->ToString()},
            .ticks = result.ticks,
            .state_hash = result.state_hash};
}

}  // namespace foothold::sim
