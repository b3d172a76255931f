// Checks the invariants of docs/soak.md on every tick of a run, and notes rare situations.
//
//   Auditor auditor(*simulation);
//   while (!simulation->finished() && !auditor.findings().violation) auditor.Step();
//   auditor.Conclude(result);
#ifndef FOOTHOLD_SIM_AUDIT_AUDITOR_H_
#define FOOTHOLD_SIM_AUDIT_AUDITOR_H_

#include <memory>

#include "reports/model/records.h"
#include "sim/audit/inspector.h"

namespace foothold::sim {

class Auditor {
 public:
  // Becomes the watcher of `simulation`, which must be scored, must not have stepped, and must
  // outlive the auditor.
  explicit Auditor(Simulation& simulation);
  ~Auditor();

  // Runs one tick of the simulation, and checks it unless an invariant has broken already.
  void Step();
  // Whether no event is left, the world is still, and every agent has arrived or is excused.
  bool calm() const;
  // Makes the last checks. If an invariant has broken, `result` becomes that of a failed run.
  void Conclude(reports::RunResult& result);

  const Findings& findings() const { return run_.findings; }
  // Forwards each call to every inspector. Tests plant faults through it.
  Inspector& inspectors();

 private:
  class InspectorGroup;

  Simulation& simulation_;
  AuditedRun run_;
  std::unique_ptr<InspectorGroup> inspectors_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_AUDITOR_H_
