// One part of an audit. An inspector is told all that happens in a run, and changes nothing.
#ifndef FOOTHOLD_SIM_AUDIT_INSPECTOR_H_
#define FOOTHOLD_SIM_AUDIT_INSPECTOR_H_

#include <memory>
#include <string>
#include <string_view>

#include "foothold/climbing/runtime.h"
#include "sim/audit/findings.h"
#include "sim/audit/reference_geometry.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// What the inspectors of one run share.
struct AuditedRun {
  const Simulation& simulation;
  ReferenceGeometry geometry;
  Findings findings;
  Tick now = 0;  // The tick that is being run, or has just been.
};

class Inspector : public TickWatcher {
 public:
  // `run` must outlive the inspector.
  explicit Inspector(AuditedRun& run) : run_(run) {}

  virtual void BeforeTick() {}
  virtual void AfterTick() {}
  virtual void Conclude() {}
  // False while the inspector waits for something to happen.
  virtual bool satisfied() const { return true; }

 protected:
  void Fail(Invariant invariant, std::string detail);
  // The same, with the agent's name and place before `detail`.
  void Fail(Invariant invariant, nav::AgentId agent, std::string_view detail);
  // Requires a name from the catalogue.
  void Note(std::string_view situation);
  void NoteIf(bool reached, std::string_view situation) {
    if (reached) Note(situation);
  }

  AuditedRun& run() const { return run_; }
  Tick now() const { return run_.now; }
  const v1::Scenario& spec() const { return simulation().scenario().spec; }
  const Simulation& simulation() const { return run_.simulation; }
  const ReferenceGeometry& geometry() const { return run_.geometry; }
  const nav::NavMap& map() const { return simulation().world().map(); }
  const nav::NavMap& believed_map() const { return simulation().world().believed_map(); }
  const nav::Roster& roster() const { return simulation().navigator().roster(); }
  const nav::Scheduler& scheduler() const { return simulation().navigator().scheduler(); }
  // Null unless the agent has a climbing runtime that was not released.
  const climbing::Runtime* RuntimeOf(nav::AgentId agent) const;

 private:
  AuditedRun& run_;
};

std::unique_ptr<Inspector> InspectBodies(AuditedRun& run);
std::unique_ptr<Inspector> InspectMap(AuditedRun& run);
std::unique_ptr<Inspector> InspectPaths(AuditedRun& run);
std::unique_ptr<Inspector> InspectSearches(AuditedRun& run);
std::unique_ptr<Inspector> InspectClimbing(AuditedRun& run);
std::unique_ptr<Inspector> InspectRestoring(AuditedRun& run);
std::unique_ptr<Inspector> InspectArrival(AuditedRun& run);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_INSPECTOR_H_
