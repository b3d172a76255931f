#include "sim/replay/rerun.h"

#include <algorithm>
#include <format>
#include <map>

#include "reports/format/text.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/errors.h"
#include "sim/replay/recorder.h"
#include "sim/replay/resume.h"

namespace foothold::sim {
namespace {

// A broken invariant names its line of code, which any edit moves.
std::string FailureWithoutLine(const replay::v1::End& end) {
  const std::string& text = end.failure();
  if (!end.has_failure()) return end.has_audit_failure() ? end.audit_failure() : "none";
  return text.starts_with("broken invariant") ? text.substr(0, text.rfind(" (")) : text;
}

}  // namespace

Result<Rerun> Rerun::Begin(const Recording& trace) {
  if (trace.is_checkpoint()) {
    return Error{
        "replay.wrong_kind", trace.file.string(),
        "is a checkpoint, not a trace; 'run --resume FILE --trace TRACE' makes a trace from it"};
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckPlatform(trace));
  FOOTHOLD_ASSIGN_OR_RETURN(RecordedRows rows, RecordedRows::Open(trace));
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<Simulation> simulation, StartTrace(trace));
  Rerun rerun(trace, std::move(rows), std::move(simulation));
  FOOTHOLD_RETURN_IF_ERROR(rerun.CheckRow());
  return rerun;
}

void Rerun::Audit() {
  if (!trace_->state) runner_.AuditIfAsked();
}

// An audit builds twins of the run, from the trace's files.
void Rerun::StepRunner() {
  const scenarios::BundleScope scope = scenarios::BundleScope::Sealed(trace_->setup.files);
  runner_.Step();
}

Status Rerun::Step() {
  const Tick now = simulation_->ticks();
  if (simulation_->finished())
    return Diverged(std::format("at tick {}, before which the rerun ends", now));
  StepRunner();
  if (const auto& failure = simulation_->failure())
    return Diverged(std::format("at tick {}, where only the rerun fails: {}", now, *failure));
  FOOTHOLD_RETURN_IF_ERROR(rows_.Advance());
  return CheckRow();
}

Status Rerun::RunTo(Tick ticks, const Progress& progress) {
  while (simulation_->ticks() < ticks && !at_end()) {
    FOOTHOLD_RETURN_IF_ERROR(Step());
    if (progress) progress(simulation_->ticks(), ticks);
  }
  return {};
}

Status Rerun::Finish() {
  const Tick now = simulation_->ticks();
  if (trace_->end.has_failure() && !simulation_->finished()) StepRunner();
  if (trace_->end.has_failure() && !simulation_->failure()) {
    return Diverged(
        std::format("at tick {}, where only the trace fails: {}", now, trace_->end.failure()));
  }
  if (!simulation_->finished() && !trace_->end.has_audit_failure())
    return Diverged(std::format("at tick {}, before which the trace ends", now));
  const std::vector<FieldDifference> fields = EndDifferences(trace_->end, Conclude());
  if (fields.empty()) return {};
  return Diverged(std::format("in its result: {} is {} in the trace, and {} in the rerun",
                              fields[0].path, fields[0].a, fields[0].b));
}

replay::v1::End Rerun::Conclude() {
  replay::v1::End end = EndOf(*simulation_);
  if (runner_.audited()) {
    runner_.Conclude();
    if (const auto& violation = runner_.findings().violation)
      end.set_audit_failure(violation->ToString());
  } else if (trace_->end.has_audit_failure()) {
    end.set_audit_failure(trace_->end.audit_failure());
  }
  return end;
}

Status Rerun::CheckRow() const {
  const std::vector<std::string> names = DifferingSubsystems(rows_.row(), HashRowOf(*simulation_));
  if (names.empty()) return {};
  return Diverged(WhenReached(simulation_->ticks()) + ", in " + reports::ListInWords(names));
}

Error Rerun::Diverged(std::string_view how) const {
  std::string message = std::format("the rerun first differs {}", how);
  if (!HasThisSource(trace_->header.build()))
    message +=
        "; the trace was written by a different build, " + BuildInWords(trace_->header.build());
  return {std::string(kDiverged), trace_->file.string(), std::move(message)};
}

Status Replay(const Recording& trace, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(trace));
  rerun.Audit();
  FOOTHOLD_RETURN_IF_ERROR(rerun.RunTo(trace.end.ticks(), progress));
  return rerun.Finish();
}

std::vector<FieldDifference> EndDifferences(const replay::v1::End& a, const replay::v1::End& b) {
  if (FailureWithoutLine(a) != FailureWithoutLine(b))
    return {{"failure", FailureWithoutLine(a), FailureWithoutLine(b)}};
  if (a.ticks() != b.ticks())
    return {{"ticks", std::to_string(a.ticks()), std::to_string(b.ticks())}};
  std::map<std::string_view, double> others;
  for (const auto& value : b.results()) others[value.name()] = value.number();
  std::vector<FieldDifference> fields;
  for (const auto& value : a.results()) {
    const auto other = others.find(value.name());
    if (other == others.end() || other->second == value.number()) continue;
    fields.push_back(
        {value.name(), std::format("{}", value.number()), std::format("{}", other->second)});
  }
  return fields;
}

}  // namespace foothold::sim
