#include "sim/replay/rerun.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/recorder.h"

namespace foothold::sim {
namespace {

// Empty if the simulation is where the recording begins.
Result<std::string> WhatIsAmiss(const Recording& recording, const Simulation& simulation) {
  if (simulation.ticks() != recording.header.first_ticks())
    return "it stops after " + reports::Counted(simulation.ticks(), "tick");
  if (!HashesAlike(recording.header.build())) return std::string();
  FOOTHOLD_ASSIGN_OR_RETURN(const RecordedRows rows, RecordedRows::Open(recording));
  const std::vector<std::string> names = DifferingSubsystems(rows.row(), HashRowOf(simulation));
  if (!names.empty()) return "it differs in " + reports::ListInWords(names);
  return std::string(simulation.hash() == recording.header.first_hash() ? "" : "its hash differs");
}

Result<std::unique_ptr<Simulation>> RestoreStored(const Recording& recording) {
  const auto damaged = [&](const std::string& cause) {
    return Error{kDamaged, recording.file.string(),
                 "is damaged: its state does not fit its scenario and hashes: " + cause};
  };
  Result<std::unique_ptr<Simulation>> simulation = RestoreRun(recording.setup, *recording.state);
  if (!simulation.ok()) return damaged(simulation.error().ToString());
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string amiss, WhatIsAmiss(recording, **simulation));
  if (!amiss.empty()) return damaged(amiss);
  return simulation;
}

// A broken invariant names its line of code, which any edit moves.
std::string FailureWithoutLine(const replay::v1::End& end) {
  const std::string& text = end.failure();
  if (!end.has_failure()) return end.has_audit_failure() ? end.audit_failure() : "none";
  return text.starts_with("broken invariant") ? text.substr(0, text.rfind(" (")) : text;
}

}  // namespace

bool HasReadableState(const Recording& recording) {
  return recording.state && HasThisSource(recording.header.build()) &&
         CheckPlatform(recording).ok();
}

Result<std::unique_ptr<Simulation>> Resume(const Recording& recording, const Progress& progress) {
  return HasReadableState(recording) ? RestoreStored(recording)
                                     : RerunToBeginning(recording, progress);
}

Result<std::unique_ptr<Simulation>> StartTrace(const Recording& trace) {
  return trace.state ? Resume(trace) : StartRun(trace.setup);
}

Result<std::unique_ptr<Simulation>> RerunToBeginning(const Recording& recording,
                                                     const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<Simulation> simulation, StartRun(recording.setup));
  const Tick wanted = recording.header.first_ticks();
  while (simulation->ticks() < wanted && !simulation->finished()) {
    simulation->Step();
    if (progress) progress(simulation->ticks(), wanted);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string amiss, WhatIsAmiss(recording, *simulation));
  if (amiss.empty()) return simulation;
  return Error{kNotComparable, recording.file.string(),
               std::format("not comparable: {} on {} saved it after {}, and when this program runs "
                           "its scenario that far, {}",
                           BuildInWords(recording.header.build()),
                           recording.header.build().platform_fingerprint(),
                           reports::Counted(wanted, "tick"), amiss)};
}

Status CheckPlatform(const Recording& recording) {
  const std::string here = ThisBuildIdentity().platform_fingerprint();
  const std::string& there = recording.header.build().platform_fingerprint();
  if (here == there) return {};
  return Error{kNotComparable, recording.file.string(),
               std::format("not comparable: it was written on {}, and this is {}", there, here)};
}

Result<Rerun> Rerun::Begin(const Recording& trace) {
  // With no hashes to check on the way, only its result shows that the run is still the same.
  if (!HashesAlike(trace.header.build())) FOOTHOLD_RETURN_IF_ERROR(Replay(trace));
  return Open(trace);
}

Result<Rerun> Rerun::Open(const Recording& trace) {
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
  if (!HashesAlike(trace_->header.build())) return {};
  const std::vector<std::string> names = DifferingSubsystems(rows_.row(), HashRowOf(*simulation_));
  if (names.empty()) return {};
  return Diverged(WhenReached(simulation_->ticks()) + ", in " + reports::ListInWords(names));
}

Error Rerun::Diverged(std::string_view how) const {
  std::string message = std::format("the rerun first differs {}", how);
  if (!HasThisSource(trace_->header.build()))
    message +=
        "; the trace was written by a different build, " + BuildInWords(trace_->header.build());
  return {kDiverged, trace_->file.string(), std::move(message)};
}

Status Replay(const Recording& trace, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Open(trace));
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
