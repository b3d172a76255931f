#include "sim/experiment/runner.h"

#include "sim/experiment/run.h"

namespace foothold::sim {

void Runner::AuditIfAsked() {
  if (simulation_.scenario().spec.has_audit()) auditor_ = std::make_unique<Auditor>(simulation_);
}

reports::RunResult Runner::Conclude() {
  reports::RunResult result = ResultOf(simulation_, simulation_.scenario().spec);
  if (auditor_) auditor_->Conclude(result);
  return result;
}

const Findings& Runner::findings() const {
  static const Findings kNone;
  return auditor_ ? auditor_->findings() : kNone;
}

}  // namespace foothold::sim
